"""Starting a game, moving it on, and counting it."""

import logging
import secrets
from collections.abc import Mapping

from engine import bots
from engine.advice import lesson, tells
from engine.advice.luck import claim_odds
from engine.advice.replay import Played
from engine.advice.review import Notes
from engine.bots.company import remark
from engine.crashes import describe_crash
from engine.game import play
from engine.game.events import Lifted, Opened, Uncovered
from engine.game.moves import Move
from engine.game.view import view
from engine.refusal import Code, Refused
from engine.table import pace
from engine.table.changes import seats
from engine.table.events import Called, Happened, Reacted, Remarked
from engine.table.match import Match
from engine.table.score import Score, tally
from engine.table.state import Seat, TableState, Viewer
from engine.table.stored import FinishedGame, MatchNotes, Participant

log = logging.getLogger("mia.table")

STAND_IN: bots.Level = "normal"


def match_at(table: TableState) -> Match:
    assert table.match
    return table.match


def seat_on_turn(table: TableState) -> Seat:
    seat = table.on_turn
    assert seat
    return seat


def played_by(table: TableState, seat: Seat) -> Played:
    match = match_at(table)
    ids = [player.name for player in match.game.players]
    return Played.of(match.game.rules, ids, table.bots, match.history, seat.id)


def start(table: TableState, by: str, *, is_lesson: bool = False) -> None:
    """Frees the seats of those who are away, and gives them to those who wait."""
    people, settings = table.people, table.settings
    missed = [(seat.person, table.seats.index(seat)) for seat in table.held_seats]
    clear(table)
    seats.remove(table, *table.held_seats)
    for person, place in () if table.borrowed else missed:
        person.missed_place = place
    for viewer in table.waiting[: settings.seats - len(table.seats)]:
        seats.sit(table, viewer)
    ids, wanted = [seat.id for seat in table.seats], people.by_id.get(settings.first or "")
    first = people.named(people.name(wanted) if wanted else settings.first or "", table.at_table)
    result = play.start(table.rules, ids, people.seat_id(first) if first else None, table.around.roll)
    notes = MatchNotes(
        id=secrets.token_hex(8), seated=tuple(ids), show_rolls=settings.show_rolls_after, lesson=is_lesson
    )
    table.match = Match(result[0], notes)
    table.match.record(result)
    table.step += 1
    table.games += 1
    pace.begin_turn(table)
    log.info("game started table=%s preset=%s players=%d", table.name, table.rules.preset, len(ids))
    table.tell(Happened(by, "started"), *result[1])


def clear(table: TableState) -> None:
    """Takes the last game off the table."""
    table.match = None
    seats.remove_leavers(table)
    for seat in table.seats:
        seat.stand_in, seat.seen_up_to = False, None
    for viewer in table.viewers:
        viewer.call = viewer.missed = None
    for person in table.people:
        person.missed_place, person.dealt_in = None, False


def attempt(table: TableState, seat: Seat, move: Move) -> play.Result:
    """What `move` would lead to. This is the only place where dice are set."""
    game = match_at(table).game
    step = lesson.step(view(game, None)) if table.in_lesson else None
    if step is None:
        return play.apply(game, seat.id, move, table.around.roll)
    if move not in step.moves:
        raise Refused(Code.ILLEGAL_MOVE, "In the lesson, follow the tip.")
    return play.apply(game, seat.id, move, lambda: step.dice or table.around.roll())


def move_by_bot(table: TableState) -> None:
    """For the seat on turn, as its own bot or as the stand-in."""
    game, seat, around = match_at(table).game, seat_on_turn(table), table.around
    seen, level, odds = view(game, seat.id), seat.person.bot or STAND_IN, b""
    try:
        if table.in_lesson and (step := lesson.step(seen)):
            chosen = step.moves[0]
        else:
            chosen = bots.choose(level, seen, around.rng, table.bot_memory)
            odds = claim_odds(level, seen, chosen, table.bot_memory)
        result = attempt(table, seat, chosen)
    except Exception as error:
        # A bot's fault must not stall the table.
        log.error("bot failed table=%s %s", table.name, describe_crash(error))
        result, odds = play.apply(game, seat.id, seen.choices.plainest, around.roll), b""
    moved(table, result, by_stand_in=not seat.person.bot, odds=odds)


def call_stand_in(table: TableState) -> None:
    """Moves for the player on turn now, and from now on until they are back."""
    seat = seat_on_turn(table)
    seat.stand_in = True
    seats.look_away(table, seat)
    table.tell(Happened(seat.id, "stand_in"))
    move_by_bot(table)


def time_out(table: TableState) -> None:
    """The stand-in finishes this one turn."""
    table.timed_out = True
    table.tell(Happened(seat_on_turn(table).id, "timed_out"))
    move_by_bot(table)


def moved(table: TableState, result: play.Result, *, by_stand_in: bool = False, odds: bytes = b"") -> None:
    table.step += 1
    seated_bots = table.bots
    if not by_stand_in and "shark" in seated_bots.values():
        table.bot_memory.observe(view(match_at(table).game, None), result[1])
    advance(table, result, by_stand_in=by_stand_in, odds=odds)
    if seated_bots and table.settings.bot_chat:
        said = remark(list(seated_bots), view(result[0], None), result[1], table.around.rng)
        if said and said.line:
            table.tell(Remarked(said.by, said.line))
        elif said and said.reaction:
            table.tell(Reacted(said.by, said.reaction))


def end(table: TableState, by: str) -> None:
    table.tell(Happened(by, "ended"))
    advance(table, (play.finish(match_at(table).game), ()), early=True)


def advance(
    table: TableState,
    result: play.Result,
    *,
    by_stand_in: bool = False,
    odds: bytes = b"",
    early: bool = False,
) -> None:
    """Takes the running game to its next state."""
    match, (game, events) = match_at(table), result
    before, length = match.game, match.length
    match.record(result, by_stand_in=by_stand_in, odds=odds)
    new_round = game.round != before.round
    if new_round or game.turn != before.turn:
        pace.begin_turn(table, new_round=new_round)
    else:
        pace.go_on_with_turn(table)
    table.tell(*(event for event in events if not isinstance(event, Opened)))
    if any(isinstance(event, Uncovered) for event in events):
        match.lifted_at = table.now
        _count(table, tally(match.since_round_of(length)))
    if lift := next((event for event in events if isinstance(event, Lifted)), None):
        _score_calls(table, lift)
    if events or game.turn is None:
        for viewer in table.viewers:
            viewer.call = None
    if game.turn is None:
        _finish(table, early=early)
    elif new_round:
        _begin_round(table)
    table.tell(*(event for event in events if isinstance(event, Opened)))


def _count(table: TableState, scores: Mapping[str, Score], *, games: int = 0) -> None:
    if not (table.borrowed or table.in_lesson):
        table.group.count(scores, table.now, games=games)
        for id_, score in scores.items():
            table.people.by_id[id_].total += score


def _score_calls(table: TableState, lift: Lifted) -> None:
    calls = tuple(
        Called(table.people.seat_id(each.person), each.call, (each.call == "true") == lift.truthful)
        for each in table.viewers
        if each.call
    )
    match_at(table).score_calls(calls)
    _count(table, {each.by: Score(good_calls=1) if each.right else Score(bad_calls=1) for each in calls})
    table.tell(*calls)


def _begin_round(table: TableState) -> None:
    for person in table.people:
        person.missed_place = None
    for viewer in [each for each in table.waiting if each.person.dealt_in]:
        join_game(table, viewer, len(table.seats))


def join_game(table: TableState, viewer: Viewer, place: int) -> None:
    match_at(table).deal_in(seats.sit(table, viewer, place).id, place)
    for person in table.people.bound_with(viewer.person):
        person.missed_place, person.dealt_in = None, False


def _finish(table: TableState, *, early: bool) -> None:
    match, people = match_at(table), table.people
    game, sitting = match.game, {seat.id: seat.person for seat in table.seats}
    match.note(ended_early=early)
    persons = {id_: sitting.get(id_) or people.by_id[id_] for id_ in match.notes.seated}
    finished = FinishedGame(
        id=match.notes.id,
        table=table.name,
        ended_at=table.now,
        ended_early=early,
        rules=game.rules,
        show_rolls=match.notes.show_rolls,
        seats=tuple(sitting),
        participants=tuple(
            Participant(id=id_, player=each.player, name=each.name, bot=each.bot)
            for id_, each in persons.items()
        ),
        winners=game.winners,
        losers=game.losers,
        history=tuple(match.history),
    )
    if scores := finished.results():
        _count(table, scores, games=1)
    if not (table.in_lesson or table.shared):  # those count for nobody's records
        table.finished.append(finished)
        for seat in table.seats:
            if seat.viewer and not seat.viewer.info.player:
                seat.viewer.played.appendleft((finished.id, Notes(tells.count(played_by(table, seat)))))
            # A false start founds a group, but joins nobody to one.
            if seat.person.player and not table.borrowed and (scores or not table.group.kept):
                people.by_id[seat.id].member = True
    for seat in table.seats:
        seat.stand_in, seat.person.seen_at = False, table.now
    for person in people:
        person.dealt_in = False
    log.info("game over table=%s rounds=%d", table.name, game.round)
    table.tell(*(Happened(winner, "won") for winner in game.winners))
