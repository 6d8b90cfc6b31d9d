"""One device for the whole table. One viewer plays every seat, and sees for one of them at a time.

The viewer sits in the first seat, on which the others depend for being present. Whoever is on turn has to
ask for the device. From then until their turn ends, the viewer knows what that player knows, and at any
other time no more than a spectator.
"""

from collections.abc import Sequence

from engine.game.play import MAX_PLAYERS, MIN_PLAYERS
from engine.refusal import Code, Refused
from engine.table.changes import arrivals, seats
from engine.table.client_info import Profile
from engine.table.events import Happened
from engine.table.state import Seat, TableState, Viewer
from engine.text import fold, typed_name


def names_in(text: str) -> list[str]:
    """Commas part the names, so that a name can have spaces. Without a comma, spaces do."""
    parts = text.split(",") if "," in text else text.split()
    names = [typed_name(part) for part in parts if part.strip()]
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise Refused(Code.BAD_REQUEST, "Name 2 to 12 players, with commas between them.")
    for place, name in enumerate(names):
        if fold(name) in map(fold, names[:place]):
            raise Refused(Code.NAME_TAKEN, "Two players are called {name}.", name=name)
    return names


def seat_everyone(table: TableState, viewer: Viewer, names: Sequence[str]) -> None:
    """At a table that has just been opened."""
    table.shared = True
    arrivals.join(table, viewer, None)
    viewer.person.take_name(None, names[0])
    for name in names[1:]:
        seat = seats.add_seat(table, table.people.add(None, Profile(name)))
        seat.host = viewer.seat
        table.tell(Happened(seat.id, "joined"))


def seat_in_hand(table: TableState, viewer: Viewer) -> Seat | None:
    """The seat for which the viewer moves and sees now. At any other table it is simply their own."""
    if not (table.shared and viewer.seat):
        return viewer.seat
    seat = table.on_turn
    return seat if seat and seat.id == viewer.held_by else None


def has_turn(table: TableState, viewer: Viewer) -> bool:
    """In a running game."""
    return seat_in_hand(table, viewer) is table.on_turn


def awaited_player(table: TableState, viewer: Viewer) -> Seat | None:
    """Who is on turn, and has not asked for the device yet."""
    seat = table.on_turn if table.shared and viewer.seat else None
    return seat if seat and not seat.person.bot and seat.id != viewer.held_by else None
