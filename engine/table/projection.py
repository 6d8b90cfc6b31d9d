"""Builds the views of a table. The game gets into one only through the filter."""

from msgspec.structs import replace

from engine.game.public import Player
from engine.game.view import view
from engine.table import pace
from engine.table.seating import Seat, Viewer
from engine.table.state import TableState
from engine.table.views import Listing, SeatView, Spectator, TableView


def public_view(table: TableState, now: float) -> TableView:
    """What is the same for every viewer."""
    seating, seat = table.seating, table.waited_for
    players = {player.name: player for player in table.match.game.players} if table.match else {}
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
        seats=tuple(_seat_view(each, players.get(each.played_as or "", fresh)) for each in seating.seats),
        spectators=tuple(Spectator(viewer.name, viewer.waiting) for viewer in seating.spectators),
        log=tuple(table.log),
        chat=tuple(table.chat),
        paused=table.phase == "playing" and seat is None,
        deadline=table.pace.deadline(seat, table.settings) if seat else None,
        turn_idle=seat is not None and pace.is_due(table.pace.turn_idle_at(seat), now),
        owner_idle=pace.is_due(pace.owner_idle_at(seating), now),
        unsaved=table.retry_save_at is not None,
    )


def own_view(table: TableState, public: TableView, viewer: Viewer) -> TableView:
    seat = viewer.seat
    return replace(
        public,
        me=viewer.name,
        you=seat.name if seat else None,
        code=seat.code if seat else None,
        game=view(table.match.game, seat.played_as if seat else None) if table.match else None,
    )


def _seat_view(seat: Seat, player: Player) -> SeatView:
    return SeatView(
        name=seat.name,
        lives=player.lives,
        glasses=player.glasses,
        out=player.out,
        bot=seat.bot,
        guest=seat.code_hash is not None,
        away=seat.away,
        stand_in=seat.stand_in,
        wins=seat.wins,
        losses=seat.losses,
        left=seat.left,
    )


def listing(table: TableView) -> Listing:
    return Listing(
        name=table.name,
        rules=table.rules,
        phase=table.phase,
        players=sum(table.phase == "playing" or not seat.left for seat in table.seats),
        seats=table.settings.seats,
        locked=table.locked,
    )
