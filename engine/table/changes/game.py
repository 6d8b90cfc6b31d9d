"""Starting a game, moving it on, and scoring it."""

import logging
from collections import defaultdict
from random import Random

from msgspec.structs import replace

from engine import bots
from engine.bots.company import remark
from engine.crashes import describe_crash
from engine.game import play
from engine.game.dice import Roller
from engine.game.events import Lifted
from engine.game.moves import Move
from engine.game.state import Game
from engine.game.view import view
from engine.table import judge
from engine.table.changes import seats
from engine.table.events import Called, Events, HandedOver, Happened, Noted, Reacted, Remarked
from engine.table.group import Member
from engine.table.match import Match
from engine.table.score import Score
from engine.table.seating import Seat, Viewer
from engine.table.state import TableState
from engine.table.stored import FinishedGame, Participant

log = logging.getLogger("mia.table")

STAND_IN: bots.Level = "normal"


def _match(table: TableState) -> Match:
    assert table.match
    return table.match


def start(table: TableState, by: str, roll: Roller) -> Events:
    """Frees the seats of those who are away, and gives them to those who wait."""
    seating, settings = table.seating, table.settings
    staying = [seat for seat in seating.seats if not seat.away]
    joining = seating.waiting[: settings.seats - len(staying)]
    names = [seat.name for seat in staying] + [viewer.name for viewer in joining]
    first = settings.first and (seating.seat_named(settings.first) or seating.spectator_named(settings.first))
    game, events = play.start(table.rules, names, first.name if first else None, roll)
    missed = {seat.member: seating.seats.index(seat) for seat in seating.held_seats}
    clear(table)
    seating.seats = staying
    for member, place in missed.items():
        member.missed_place = place
    for viewer in joining:
        seats.sit(table, viewer)
    for seat in seating.seats:
        seat.played_as = seat.member.played_as = seat.name
    table.match = Match(game, show_rolls=settings.show_rolls_after)
    table.match.record((game, events))
    table.step += 1
    table.games += 1
    table.pace.moved(table.now, new_turn=True)
    log.info("game started table=%s preset=%s players=%d", table.name, table.rules.preset, len(names))
    return (*(Happened(viewer.name, "joined") for viewer in joining), Happened(by, "started"), *events)


def clear(table: TableState) -> None:
    """Takes the last game off the table."""
    table.match = None
    table.seating.clear_unwanted()
    table.seating.retired_names.clear()
    for seat in table.seating.seats:
        seat.played_as, seat.stand_in = None, False
    for member in table.group.members:
        member.played_as = member.missed_place = None


def move(table: TableState, seat: Seat, chosen: Move, roll: Roller, rng: Random) -> Events:
    """A player's own move, which also takes the turn back from the stand-in."""
    result = play.apply(_match(table).game, seat.name, chosen, roll)
    back = (Happened(seat.name, "back"),) if seat.stand_in else ()
    seat.stand_in = table.pace.timed_out = False
    return (*back, *_moved(table, result, rng, by_stand_in=False))


def move_for(table: TableState, seat: Seat, roll: Roller, rng: Random) -> Events:
    """The move of a bot or a stand-in."""
    game = _match(table).game
    seen = view(game, seat.name)
    try:
        chosen = bots.choose(seat.bot or STAND_IN, seen, rng, table.bot_memory)
        result = play.apply(game, seat.name, chosen, roll)
    except Exception as error:
        # A bot's fault must not stall the table.
        log.error("bot failed table=%s %s", table.name, describe_crash(error))
        result = play.apply(game, seat.name, seen.choices.plainest, roll)
    return _moved(table, result, rng, by_stand_in=not seat.bot)


def _moved(table: TableState, result: play.Result, rng: Random, *, by_stand_in: bool) -> Events:
    table.step += 1
    if not by_stand_in and any(seat.bot == "shark" for seat in table.seating.seats):
        table.bot_memory.observe(view(_match(table).game, None), result[1])
    return (*_advance(table, result, by_stand_in=by_stand_in), *_remarks(table, result, rng))


def _remarks(table: TableState, result: play.Result, rng: Random) -> Events:
    speakers = [seat.name for seat in table.seating.seats if seat.bot] if table.settings.bot_chat else []
    said = remark(speakers, view(result[0], None), result[1], rng) if speakers else None
    if said and said.line:
        return (Remarked(said.by, said.line),)
    return (Reacted(said.by, said.reaction),) if said and said.reaction else ()


def end(table: TableState, by: str) -> Events:
    return (Happened(by, "ended"), *_advance(table, (play.finish(_match(table).game), ()), early=True))


def withdraw(table: TableState, seat: Seat) -> Events:
    """Takes a seat that is no longer at the table out of the running game."""
    table.seating.retired_names.append(seat.name)
    return _advance(table, play.withdraw(_match(table).game, seat.name), early=True)


def _advance(
    table: TableState, result: play.Result, *, by_stand_in: bool = False, early: bool = False
) -> Events:
    """Takes the running game to its next state."""
    match, (game, events) = _match(table), result
    before = match.game
    match.record(result, by_stand_in=by_stand_in)
    new_round = game.round != before.round
    table.pace.moved(table.now, new_turn=new_round or game.turn != before.turn, new_round=new_round)
    calls = _score_lift(table, events[0], by_stand_in) if events and isinstance(events[0], Lifted) else ()
    if events or game.turn is None:
        for viewer in table.seating.viewers:
            viewer.call = None
    if game.turn is None:
        return (*events, *calls, *_finish(table, early=early))
    if not new_round:
        return events
    return (*events[:-1], *calls, *_begin_round(table), events[-1])


def _score_lift(table: TableState, lift: Lifted, by_stand_in: bool) -> Events:
    """What a stand-in did says nothing about the player, so it stays off their record."""
    match, members = _match(table), {seat.name: seat.member for seat in table.seating.seats}
    scores: dict[Member, Score] = defaultdict(Score)
    if not by_stand_in:
        scores[members[lift.by]] += Score(bad_lifts=1) if lift.truthful else Score(good_lifts=1)
    if not match.claimed_by_stand_in:
        scores[members[lift.claimant]] += Score(truths=1) if lift.truthful else Score(lies=1)
    table.group.count(scores, table.now)
    callers = [(viewer.name, viewer.call) for viewer in table.seating.viewers if viewer.call]
    match.score_calls(tuple(Called(name, call, (call == "true") == lift.truthful) for name, call in callers))
    return match.last_calls


def _begin_round(table: TableState) -> Events:
    for member in table.group.members:
        member.missed_place = None
    latecomers = [viewer for viewer in table.seating.viewers if viewer.dealt_in]
    for viewer in latecomers:
        join_game(table, viewer, len(table.seating.seats))
    return tuple(Noted(viewer.name, "dealt_in") for viewer in latecomers)


def join_game(table: TableState, viewer: Viewer, place: int) -> None:
    match, seat = _match(table), seats.sit(table, viewer, place)
    _note_player(table, seat)
    match.game = play.deal_in(match.game, seat.name, place)
    match.notes = replace(match.notes, dealt_in={**match.notes.dealt_in, seat.name: match.game.round})


def _note_player(table: TableState, seat: Seat) -> None:
    """A member has one name in a game. Rolls under an earlier one could never be forgotten."""
    seats.erase_rolls(table, seat.member)
    seat.played_as = seat.member.played_as = seat.name
    seat.member.missed_place = None


def deal_in(table: TableState, by: str, name: str) -> Events:
    viewer = seats.waiting_named(table, name)
    viewer.dealt_in = True
    return (Noted(by, "deal_in_next", viewer.name),)


def hand_over(table: TableState, by: str, name: str, to: str) -> Events:
    """Gives an away guest's seat to someone who is waiting for one."""
    seat = table.seating.seat_named(name)
    if seat is None or not judge.can_be_handed_over(seat):
        raise judge.not_handed_over()
    newcomer = seats.waiting_named(table, to)
    old, new, guest = seat.name, newcomer.name, seat.member
    if not (table.group.kept and guest.regular):
        guest.holders, guest.code_hash = (), None
    seat.name, seat.member, seat.played_as = new, seats.enrol(table, newcomer), None
    seats.give(table, seat, newcomer)
    if not table.running:
        return (HandedOver(by, old, new),)
    match = _match(table)
    table.seating.retired_names.append(old)
    _note_player(table, seat)
    renamed = {each: new if now == old else now for each, now in match.notes.renamed.items()} | {old: new}
    dealt_in = {new if each == old else each: first for each, first in match.notes.dealt_in.items()}
    match.notes = replace(match.notes, renamed=renamed, dealt_in=dealt_in)
    return (HandedOver(by, old, new), *_advance(table, (play.hand_over(match.game, old, new), ())))


def show_bluff(table: TableState, viewer: Viewer) -> Events:
    match, bluff = _match(table), judge.bluff_to_show(table, viewer)
    assert bluff
    match.notes = replace(match.notes, bluffs=(*match.notes.bluffs, bluff))
    return (bluff,)


def _result_of(game: Game, name: str) -> Score:
    return Score(games=1, wins=int(name in game.winners), losses=int(name in game.losers))


def _finish(table: TableState, *, early: bool) -> Events:
    match, seating = _match(table), table.seating
    game, match.notes = match.game, replace(match.notes, ended_early=early)
    if game.outcome:  # or else it was a false start, which everyone has "won"
        results = {seat.member: _result_of(game, seat.name) for seat in seating.seats}
        table.group.count(results, table.now, games=1)
    own_game = table.group.note_game([seat.member for seat in seating.seats], counted=bool(game.outcome))
    if own_game and not table.group_returned:
        table.usual = None  # the group has seen the changes, and played by them
    for seat in seating.seats:
        seat.stand_in, seat.member.seen_at = False, table.now
    for viewer in seating.viewers:
        viewer.dealt_in = False
    table.finished = FinishedGame(
        id=match.id,
        table=table.name,
        ended_at=table.now,
        ended_early=early,
        rules=game.rules,
        show_rolls=match.show_rolls,
        participants=tuple(
            Participant(name=seat.name, player=None if seat.code_hash else seat.holder, bot=seat.bot)
            for seat in seating.seats
        ),
        winners=game.winners,
        losers=game.losers,
        history=tuple(match.history),
    )
    log.info("game over table=%s rounds=%d", table.name, game.round)
    return tuple(Happened(name, "won") for name in game.winners)
