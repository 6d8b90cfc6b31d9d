"""Builds the views of a table, with names in place of ids. A game gets into one only through the filter."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from engine.advice import lesson
from engine.game.public import Player
from engine.game.state import Game
from engine.game.story import story
from engine.game.view import RecapLine, view
from engine.table import pace
from engine.table.changes import identity, sharing
from engine.table.events import Chat, Events, Reacted, TableEvent
from engine.table.match import Match
from engine.table.naming import Names
from engine.table.people import Person
from engine.table.state import NEVER, TableState, Viewer
from engine.table.stored import FinishedGame, phase_of
from engine.table.views import Caller, Finale, Namesake, Recap, SeatRequest, SeatView, Spectator, TableView

Line = TypeVar("Line", bound=TableEvent)


def public_view(table: TableState, named: Names, log: Events, chat: tuple[Chat, ...]) -> TableView:
    """What is the same for every viewer. The log and the chat have their names already."""
    group, match, deadline = table.group, table.match, pace.deadline(table)
    return TableView(
        name=table.name,
        phase=phase_of(match.game if match else None),
        step=table.step,
        games=table.games,
        owner=named(table.owner.id) if table.owner else None,
        rules=table.rules,
        settings=named(table.settings),
        locked=table.password_hash is not None,
        guided=table.in_lesson,
        seats=tuple(_seat_views(table, named, deadline)),
        spectators=tuple(
            Spectator(named(each.person.id), each.waiting, each.person.dealt_in) for each in table.spectators
        ),
        log=log,
        chat=chat,
        paused=table.running and table.paused,
        deadline=deadline,
        turn_idle=table.is_due(pace.turn_idle_at(table)),
        owner_quiet=table.is_due(pace.owner_quiet_at(table)),
        unsaved=table.retry_save_at != NEVER,
        last_chain=named(match.last_chain) if match else (),
        calls=named(match.last_calls) if match else (),
        callers=named(_callers(match)) if match else (),
        lifted_at=match.lifted_at if match else None,
        finale=named(_finale(table, match)) if match and not table.running else None,
        borrowed=table.borrowed,
        shared=table.shared,
        kept=group.kept,
        keep_refused=table.keep_refused,
        founder=named(group.founder) if group.kept else None,
        game=named(view(match.game, None)) if match else None,
    )


def own_view(table: TableState, named: Names, public: TableView, viewer: Viewer, ops: set[str]) -> TableView:
    seat, person, match, game = viewer.seat, viewer.person, table.match, public.game
    in_hand, awaited = sharing.seat_in_hand(table, viewer), sharing.awaited_player(table, viewer)
    if game and match and in_hand and in_hand.id in match.notes.seated:
        # By id, since two who were never meant to see each other's rolls may have one name.
        mine = view(match.game, in_hand.id)
        step = lesson.step(mine) if table.in_lesson and mine.choices.moves else None
        game = replace(game, you=named.name(in_hand.id), dice=mine.dice, choices=(step or mine).choices)
    absent, muted = identity.namesake(table, viewer), table.at_table if person.muted else ()
    askers = identity.askers(table, viewer) if "answer" in ops else ()
    return replace(
        public,
        me=named.name(person.id),
        you=named.name(seat.id) if seat else None,
        code=viewer.code,
        game=game,
        actions=frozenset(ops | {"enter_code"} if absent else ops),  # a code is entered through the lobby
        chat=named(heard_by(table, viewer, table.chat)) if person.muted else public.chat,
        my_call=viewer.call,
        my_bluff=named(match.bluff_to_show(in_hand.id)) if match and in_hand and public.finale else None,
        namesake=absent and Namesake(named(absent.id), table.people.is_guest(absent), bool(person.asks)),
        requests=tuple(SeatRequest(named(each.person.id), named(each.person.asks or "")) for each in askers),
        missed=viewer.missed,
        needs_link=viewer.info.in_browser and _is_without_code(table, person),
        covered_for=named(awaited.id) if awaited else None,
        dice_hidden=person.dice_hidden,
        muted=tuple(named(each.id) for each in muted if each.speaker in person.muted),
    )


def heard_by(table: TableState, viewer: Viewer, events: tuple[Line, ...]) -> tuple[Line, ...]:
    """Without the chat and the reactions of those whom the viewer has muted."""
    people = (*table.people, *table.people.former.values())
    muted = {each.id for each in people if each.speaker in viewer.person.muted}
    return tuple(each for each in events if not (isinstance(each, Chat | Reacted) and each.by in muted))


def _is_without_code(table: TableState, person: Person) -> bool:
    return table.in_group(person) and not any(each.codes for each in table.people.bound_with(person))


def _seat_views(table: TableState, named: Names, deadline: float | None) -> Iterator[SeatView]:
    players = {player.name: player for player in table.match.game.players} if table.match else {}
    for seat in table.seats:
        player = players.get(seat.id) or Player(seat.id, table.rules.lives)
        yield SeatView(
            name=named.name(seat.id),
            lives=player.lives,
            glasses=player.glasses,
            out=player.out,
            bot=seat.person.bot,
            guest=seat.person.guest,
            away=seat.away,
            stand_in=seat.stand_in,
            left=seat.left,
            colour=seat.person.colour,
            record=table.people.total(seat.person),
            tonight=table.tonight(seat.person),
            stand_in_at=deadline if seat.away and seat is table.on_turn else None,
        )


def _callers(match: Match) -> tuple[Caller, ...]:
    callers = (Caller(id_, right, wrong) for id_, (right, wrong) in match.notes.calls.items())
    return tuple(sorted(callers, key=lambda each: (-each.right, each.wrong)))


def _finale(table: TableState, match: Match) -> Finale:
    rows = tuple(
        replace(row, tonight=table.tonight(person), total=table.people.total(person))
        for row in match.finale.rows
        for person in [table.people.by_id[row.name]]
    )
    return replace(match.finale, rows=rows, bluffs=match.notes.bluffs)


def recap_of(
    table: str, game: Game | FinishedGame, lines: tuple[RecapLine, ...], named: Names, you: str | None
) -> Recap:
    lines, winners = named(lines), tuple(map(named, game.winners))
    return Recap(table, game.rules, named(you), winners, lines, story(lines, game.rules))
