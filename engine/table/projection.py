"""Builds the views of a table, with names in place of ids. A game gets into one only through the filter."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.advice import lesson
from engine.game.public import Player
from engine.game.rules import Rules
from engine.game.story import story
from engine.game.view import RecapLine, view
from engine.table.changes import identity, sharing
from engine.table.events import Chat, Events, Reacted
from engine.table.group import StoredEvening
from engine.table.match import Match
from engine.table.naming import Names
from engine.table.people import Person
from engine.table.score import Score
from engine.table.seating import Seat, Viewer
from engine.table.state import TableState
from engine.table.views import (
    Caller,
    Evening,
    EveningScore,
    Finale,
    Namesake,
    Recap,
    SeatRequest,
    SeatView,
    Spectator,
    Standings,
    StandingsRow,
    TableView,
)


def public_view(table: TableState, named: Names) -> TableView:
    """What is the same for every viewer, but for the log and the chat."""
    seating, group, match, seat = table.seating, table.group, table.match, table.waited_for
    players = {player.name: player for player in match.game.players} if match else {}
    fresh = Player("", table.rules.lives)
    return TableView(
        name=table.name,
        phase=table.phase,
        step=table.step,
        games=table.games,
        owner=named(seating.owner.id) if seating.owner else None,
        rules=table.rules,
        settings=named(table.settings),
        locked=table.password_hash is not None,
        guided=table.in_lesson,
        seats=tuple(
            _seat_view(table, each, named.name(each.id), players.get(each.id, fresh), on_turn=each is seat)
            for each in seating.seats
        ),
        spectators=tuple(
            Spectator(named(each.person.id), each.waiting, each.person.dealt_in)
            for each in seating.spectators
        ),
        log=(),
        chat=(),
        paused=table.running and seat is None,
        deadline=table.pace.deadline(seat, table.settings) if seat else None,
        turn_idle=table.turn_idle,
        owner_quiet=table.owner_quiet,
        unsaved=table.retry_save_at is not None,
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
    namesake, muted = identity.namesake(table, viewer), table.at_table if person.muted else ()
    askers = identity.askers(table, viewer) if "answer" in ops else ()
    return replace(
        public,
        me=named.name(person.id),
        you=named.name(seat.id) if seat else None,
        code=viewer.code,
        game=game,
        actions=frozenset(ops | {"enter_code"} if namesake else ops),  # a code is entered through the lobby
        chat=named(heard_by(table, viewer, tuple(table.chat))) if person.muted else public.chat,
        my_call=viewer.call,
        my_bluff=named(match.bluff_to_show(in_hand.id)) if match and in_hand and public.finale else None,
        namesake=namesake and Namesake(named(namesake.id), _is_guest(table, namesake), bool(person.asks)),
        requests=tuple(SeatRequest(named(each.person.id), named(each.person.asks or "")) for each in askers),
        missed=viewer.missed,
        needs_link=viewer.info.in_browser and _is_without_code(table, person),
        covered_for=named(awaited.id) if awaited else None,
        dice_hidden=person.dice_hidden,
        muted=tuple(named(each.id) for each in muted if each.speaker in person.muted),
    )


def heard_by(table: TableState, viewer: Viewer, events: Events) -> Events:
    """Without the chat and the reactions of those whom the viewer has muted."""
    people = (*table.people, *table.people.former.values())
    muted = {each.id for each in people if each.speaker in viewer.person.muted}
    return tuple(each for each in events if not (isinstance(each, Chat | Reacted) and each.by in muted))


def _is_without_code(table: TableState, person: Person) -> bool:
    persons = table.people.bound_with(person)
    return (
        table.group.kept and any(each.member for each in persons) and not any(each.codes for each in persons)
    )


def _is_guest(table: TableState, person: Person) -> bool:
    return all(each.guest for each in table.people.bound_with(person))


def _tonight(table: TableState, person: Person) -> Score:
    scores = evening.scores if (evening := table.group.tonight(table.now)) else {}
    own = [scores[each.id] for each in table.people.bound_with(person) if each.id in scores]
    return sum(own[1:], own[0]) if own else Score()


def _seat_view(table: TableState, seat: Seat, name: str, player: Player, *, on_turn: bool) -> SeatView:
    return SeatView(
        name=name,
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
        tonight=_tonight(table, seat.person),
        stand_in_at=table.pace.deadline(seat, table.settings) if on_turn and seat.away else None,
    )


def _callers(match: Match) -> tuple[Caller, ...]:
    callers = (Caller(id_, right, wrong) for id_, (right, wrong) in match.notes.calls.items())
    return tuple(sorted(callers, key=lambda each: (-each.right, each.wrong)))


def _finale(table: TableState, match: Match) -> Finale:
    rows = tuple(
        replace(row, tonight=_tonight(table, person), total=table.people.total(person))
        for row in match.finale().rows
        for person in [table.people.by_id[row.name]]
    )
    return replace(match.finale(), rows=rows, bluffs=match.notes.bluffs)


def recap_of(
    table: str,
    rules: Rules,
    winners: Iterable[str],
    lines: tuple[RecapLine, ...],
    named: Names,
    you: str | None,
) -> Recap:
    lines, winners = named(lines), tuple(map(named, winners))
    return Recap(
        table=table, rules=rules, you=named(you), winners=winners, lines=lines, rounds=story(lines, rules)
    )


def standings(table: TableState, viewer: Viewer) -> Standings:
    people, me = table.people, viewer.person if viewer.seat else table.people.of(viewer.info) or viewer.person
    rows = (
        StandingsRow(
            name=people.name(person),
            tonight=_tonight(table, person),
            total=people.total(person),
            bot=person.bot is not None,
            guest=_is_guest(table, person),
            present=person.bot is not None
            or bool((here := table.viewer_of(person)) and (here.seat or here.waiting)),
            member=people.is_member(person),
            founder=table.is_founder(person),
            mine=people.are_one(person, me),
        )
        for person in table.in_standings
    )
    return Standings(table.name, tuple(sorted(rows, key=lambda row: row.total.order)))


def evenings(table: TableState, stored: Iterable[StoredEvening]) -> tuple[Evening, ...]:
    people = table.people
    rows = {each.id: [bound.id for bound in people.bound_with(each)] for each in table.in_standings}

    def scores(evening: StoredEvening) -> tuple[EveningScore, ...]:
        played = [
            EveningScore(people.name(people.by_id[id_]), sum(own, Score()))
            for id_, ids in rows.items()
            if (own := [evening.scores[each] for each in ids if each in evening.scores])
        ]
        return tuple(sorted(played, key=lambda row: row.score.order))

    return tuple(Evening(each.began_at, each.games, scores(each)) for each in stored if each.games)
