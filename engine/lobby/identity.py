"""What a change of name, or being forgotten, means for the tables that know a player."""

from msgspec.structs import replace

from engine.table.client_info import ClientInfo
from engine.table.events import Happened
from engine.table.match import Match
from engine.table.table import Table


def rename_at(table: Table, old: ClientInfo, new: ClientInfo) -> None:
    """A seat in a running game keeps the old name."""
    seat = table.seating.seat_of(old.id)
    assert seat
    seat.holder = new.id
    if table.phase != "playing" and seat.away:
        seat.name = ""
        seat.name = table.seating.free_name(new.name)
    table.publish()


def forget_at(table: Table, info: ClientInfo, played_as: str | None) -> None:
    """Leaves only the seat that `person` sits in, or may return to in a running game."""
    seat, match, playing = table.seating.seat_of(info.id), table.match, table.phase == "playing"
    played_as = played_as or (seat.played_as if seat else None)
    if table.opened_by == info.account:
        table.opened_by = f"forgotten {table.name}"
    if match and played_as:
        history = [
            replace(entry, roll=None) if entry.roll and entry.roll.by == played_as else entry
            for entry in match.history
        ]
        # Under a new id, so that the journal writes the whole history again.
        table.match = Match(match.game, show_rolls=match.show_rolls, history=history)
    if seat and seat.left:
        seat.holder = None
    elif seat and seat.away and not playing:
        table.seating.remove_seat(seat)
        table.publish(Happened(seat.name, "left"))
        return
    table.publish()
