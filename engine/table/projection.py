"""Builds the views of a table. The game gets into one only through the filter."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.game.public import Player
from engine.game.view import view
from engine.table import judge
from engine.table.match import Match
from engine.table.seating import Seat, Viewer
from engine.table.state import TableState
from engine.table.stored import StoredEvening
from engine.table.views import (
    Caller,
    Evening,
    EveningScore,
    Finale,
    Namesake,
    SeatRequest,
    SeatView,
    Spectator,
    Standings,
    StandingsRow,
    TableView,
)


def public_view(table: TableState) -> TableView:
    """What is the same for every viewer."""
    seating, group, match, seat = table.seating, table.group, table.match, table.waited_for
    players = {player.name: player for player in match.game.players} if match else {}
    fresh = Player("", table.rules.lives)
    return TableView(
        name=table.name,
        phase=table.phase,
        step=table.step,
        games=table.games,
        owner=seating.owner.name if seating.owner else None,
        rules=table.rules,
        settings=table.settings,
        locked=table.password_hash is not None,
        guided=table.guided,
        seats=tuple(
            _seat_view(table, each, players.get(each.played_as or "", fresh), on_turn=each is seat)
            for each in seating.seats
        ),
        spectators=tuple(Spectator(each.name, each.waiting, each.dealt_in) for each in seating.spectators),
        log=tuple(table.log),
        chat=tuple(table.chat),
        paused=table.running and seat is None,
        deadline=table.pace.deadline(seat, table.settings) if seat else None,
        turn_idle=table.turn_idle,
        owner_idle=table.is_due(table.owner_idle_at),
        owner_quiet=table.owner_quiet,
        unsaved=table.retry_save_at is not None,
        last_chain=match.last_chain if match else (),
        calls=match.last_calls if match else (),
        callers=_callers(match) if match else (),
        finale=_finale(table, match) if match and not table.running else None,
        kept=group.kept,
        keep_refused=table.keep_refused,
        founder=group.founder.name if group.kept and group.founder else None,
    )


def own_view(table: TableState, public: TableView, viewer: Viewer) -> TableView:
    seat, namesake = viewer.seat, table.namesake_of(viewer)
    return replace(
        public,
        me=viewer.name,
        you=seat.name if seat else None,
        code=viewer.code,
        game=view(table.match.game, seat.played_as if seat else None) if table.match else None,
        actions=judge.offered(table, viewer),
        my_call=viewer.call,
        my_bluff=judge.bluff_to_show(table, viewer),
        namesake=Namesake(namesake.name, namesake.guest, viewer.asked) if namesake else None,
        requests=tuple(
            SeatRequest(each.name, each.namesake.name) for each in table.askers_for(viewer) if each.namesake
        ),
    )


def _seat_view(table: TableState, seat: Seat, player: Player, *, on_turn: bool) -> SeatView:
    return SeatView(
        name=seat.name,
        lives=player.lives,
        glasses=player.glasses,
        out=player.out,
        bot=seat.bot,
        guest=seat.code_hash is not None,
        away=seat.away,
        stand_in=seat.stand_in,
        left=seat.left,
        colour=seat.colour,
        record=seat.member.total,
        tonight=table.group.tonight(seat.member),
        stand_in_at=table.pace.deadline(seat, table.settings) if on_turn and seat.away else None,
    )


def _callers(match: Match) -> tuple[Caller, ...]:
    callers = (Caller(name, right, wrong) for name, (right, wrong) in match.notes.calls.items())
    return tuple(sorted(callers, key=lambda each: (-each.right, each.wrong)))


def _finale(table: TableState, match: Match) -> Finale:
    members = {member.played_as: member for member in table.group.members}
    rows = tuple(
        replace(row, tonight=table.group.tonight(member), total=member.total) if member else row
        for row in match.finale().rows
        for member in [members.get(row.name)]
    )
    return replace(match.finale(), rows=rows, bluffs=match.notes.bluffs)


def standings(table: TableState, viewer: Viewer) -> Standings:
    group = table.group
    mine = viewer.member or group.member_of(viewer.info.id)
    rows = (
        StandingsRow(
            name=member.name,
            tonight=group.tonight(member),
            total=member.total,
            bot=member.bot is not None,
            guest=member.guest,
            present=member.bot is not None or table.seating.viewer_of(member) is not None,
            founder=group.kept and member is group.founder,
            mine=member is mine,
        )
        for member in group.members
    )
    return Standings(table.name, tuple(sorted(rows, key=lambda row: row.total.order)))


def evenings(table: TableState, stored: Iterable[StoredEvening]) -> tuple[Evening, ...]:
    names = {member.id: member.name for member in table.group.members}

    def scores(evening: StoredEvening) -> tuple[EveningScore, ...]:
        rows = sorted(evening.rows, key=lambda row: row.score.order)
        return tuple(EveningScore(names[row.member], row.score) for row in rows if row.member in names)

    return tuple(Evening(each.began_at, each.games, scores(each)) for each in stored if each.games)
