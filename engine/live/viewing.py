"""Builds the views of a table. The game gets into one only through the filter."""

from msgspec.structs import replace

from engine.game.public import Player
from engine.game.view import view
from engine.live import pace
from engine.live.seating import Chair, Member
from engine.live.table_state import TableState
from engine.live.views import Listing, SeatView, Spectator, TableView


def public_view(table: TableState, now: float) -> TableView:
    """What is the same for every viewer."""
    seating, chair = table.seating, table.waited_for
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
        seats=tuple(_seat_view(each, players.get(each.played_as or "", fresh)) for each in seating.chairs),
        spectators=tuple(Spectator(member.name, member.waiting) for member in seating.spectators),
        log=tuple(table.log),
        chat=tuple(table.chat),
        paused=table.phase == "playing" and chair is None,
        deadline=table.pace.deadline(chair, table.settings) if chair else None,
        turn_idle=chair is not None and pace.is_due(table.pace.turn_idle_at(chair), now),
        owner_idle=pace.is_due(pace.owner_idle_at(seating), now),
        unsaved=table.retry_save_at is not None,
    )


def own_view(table: TableState, public: TableView, member: Member) -> TableView:
    chair = member.chair
    return replace(
        public,
        me=member.name,
        you=chair.name if chair else None,
        code=chair.code if chair else None,
        game=view(table.match.game, chair.played_as if chair else None) if table.match else None,
    )


def _seat_view(chair: Chair, player: Player) -> SeatView:
    return SeatView(
        name=chair.name,
        lives=player.lives,
        glasses=player.glasses,
        out=player.out,
        bot=chair.bot,
        guest=chair.code_hash is not None,
        away=chair.away,
        stand_in=chair.stand_in,
        wins=chair.wins,
        losses=chair.losses,
        left=chair.left,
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
