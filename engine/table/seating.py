"""Who is at one table: the chairs, the connections, and which of them owns it."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import asdict

from engine.bots import Level
from engine.table import credentials
from engine.table.client_info import ClientInfo
from engine.table.inbox import Inbox
from engine.table.stored import StoredSeat
from engine.table.views import TableView
from engine.text import fold, unused_name

BOT_NAMES = ("Ada", "Bo", "Cleo", "Dag", "Elsa", "Finn", "Gus", "Hedy", "Ivo", "Juno", "Kai")


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Viewer:
    """A connection at the table, seated or watching."""

    info: ClientInfo
    inbox: Inbox
    name: str
    active_at: float
    on_departure: Callable[[], None]
    waiting: bool = False  # for a seat
    seat: "Seat | None" = None
    parting_view: TableView | None = None  # once they are no longer at the table


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Seat:
    """A seat, which outlives its player's connections."""

    name: str
    holder: str | None = None
    bot: Level | None = None
    code_hash: str | None = None
    played_as: str | None = None  # the name in the current or last game
    left: bool = False  # on purpose
    wins: int = 0
    losses: int = 0
    member: int = 0
    colour: int = 0
    # Not stored:
    viewer: Viewer | None = None
    code: str | None = None  # unknown after a restart, until the guest brings it back
    away_since: float = 0
    stand_in: bool = False
    awaited: bool = False  # has not been back since a restart

    @property
    def away(self) -> bool:
        return self.bot is None and self.viewer is None

    def stored(self) -> StoredSeat:
        return StoredSeat(**{name: getattr(self, name) for name in StoredSeat.__struct_fields__})

    @classmethod
    def restored(cls, stored: StoredSeat, *, playing: bool) -> "Seat":
        return cls(**asdict(stored), stand_in=stored.left and playing, awaited=True)

    def occupy(self, viewer: Viewer) -> None:
        self.viewer, viewer.seat, viewer.name, viewer.waiting = viewer, self, self.name, False
        self.left = self.stand_in = self.awaited = False

    def give_to(self, viewer: Viewer) -> None:
        """Makes this `member`'s own chair. An earlier code stops working."""
        self.name, self.holder = viewer.name, viewer.info.id
        self.code = None if viewer.info.key else credentials.new_code()
        self.code_hash = credentials.hash_code(self.code) if self.code else None
        self.wins = self.losses = 0
        self.occupy(viewer)


class Seating:
    def __init__(self) -> None:
        self.seats: list[Seat] = []  # clockwise
        self.viewers: list[Viewer] = []  # in order of arrival
        self.owner: Seat | None = None
        # Rolls in the game's history belong to these names, so nobody else may take one.
        self.retired_names: list[str] = []

    @property
    def spectators(self) -> list[Viewer]:
        return [viewer for viewer in self.viewers if viewer.seat is None]

    @property
    def waiting(self) -> list[Viewer]:
        return [viewer for viewer in self.viewers if viewer.waiting]

    @property
    def taken(self) -> int:
        """Chairs that would still be wanted between games."""
        return sum(not seat.left for seat in self.seats)

    @property
    def kept_seats(self) -> list[Seat]:
        """Those of players who are away, and did not leave on purpose."""
        return [seat for seat in self.seats if seat.away and not seat.left]

    @property
    def anyone_playing(self) -> bool:
        return any(seat.viewer for seat in self.seats)

    def seat_named(self, name: str) -> Seat | None:
        folded = fold(name)
        return next((seat for seat in self.seats if fold(seat.name) == folded), None)

    def spectator_named(self, name: str) -> Viewer | None:
        folded = fold(name)
        return next((viewer for viewer in self.spectators if fold(viewer.name) == folded), None)

    def seat_of(self, player_id: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.holder == player_id), None)

    def seat_for_code(self, code: str) -> Seat | None:
        hashed = credentials.hash_code(code)
        return next((seat for seat in self.seats if seat.code_hash == hashed), None)

    def free_name(self, wanted: str) -> str:
        names = [seat.name for seat in self.seats] + [viewer.name for viewer in self.spectators]
        return unused_name(wanted, names + self.retired_names)

    def clear_unwanted(self) -> None:
        """Between games only. The chairs of those who left the last game make room."""
        for unwanted in [each for each in self.seats if each.left]:
            self.remove_seat(unwanted)

    def add_seat(self, seat: Seat) -> Seat:
        self.clear_unwanted()
        self.seats.append(seat)
        return seat

    def seat(self, viewer: Viewer) -> None:
        self.add_seat(Seat(name=viewer.name)).give_to(viewer)

    def seat_bot(self, level: Level) -> Seat:
        name = min(map(self.free_name, BOT_NAMES), key=lambda name: name[-1].isdigit())
        return self.add_seat(Seat(name=name, bot=level))

    def remove_seat(self, seat: Seat) -> None:
        if seat is self.owner:
            self.owner = self.heir()
        self.seats.remove(seat)

    def remove_viewer(self, viewer: Viewer, now: float) -> None:
        self.viewers.remove(viewer)
        if viewer.seat:
            viewer.seat.viewer, viewer.seat.away_since = None, now
            viewer.seat = None
        viewer.on_departure()

    def heir(self) -> Seat | None:
        """The next connected player after the owner."""
        start = self.seats.index(self.owner) + 1 if self.owner else 0
        around = self.seats[start:] + self.seats[:start]
        return next((seat for seat in around if seat.viewer and seat is not self.owner), None)
