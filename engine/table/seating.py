"""Who is at one table now: the seats, the viewers, and which seat owns it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from engine.advice.review import Notes
from engine.advice.tells import GAMES_COUNTED
from engine.bots import Level
from engine.table.client_info import ClientInfo
from engine.table.events import Call
from engine.table.inbox import Inbox
from engine.table.people import Person
from engine.table.views import Missed, TableView


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Viewer:
    """A client at the table, seated or watching."""

    info: ClientInfo
    inbox: Inbox
    on_departure: Callable[[], None]
    person: Person = field(init=False)  # set on arrival
    code: str | None = None  # that they came with or were given. The table keeps only its hash
    seat: "Seat | None" = None
    waiting: bool = False  # for a seat
    away: bool = False  # their link is down, and their screen waits for it
    active_at: float = 0
    call: Call | None = None
    missed: Missed | None = None
    # By game id, the latest first. A guest's tells come from these, since nothing is stored about them.
    played: deque[tuple[str, Notes]] = field(default_factory=lambda: deque(maxlen=GAMES_COUNTED))
    held_by: str | None = None  # the seat that last asked for a shared device
    view: TableView | None = None  # the last that they were sent


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Seat:
    """A seat outlives its player's connections."""

    id: str  # in the game
    person: Person  # who sat in it last
    left: bool = False  # on purpose
    seen_up_to: int | None = None  # the last entry of the history before they went, or the stand-in came
    # Not stored:
    viewer: Viewer | None = None
    away_since: float = 0
    stand_in: bool = False
    awaited: bool = False  # has not been back since a restart
    host: "Seat | None" = None  # the seat whose device this one shares

    @property
    def present(self) -> bool:
        viewer = (self.host or self).viewer
        return viewer is not None and not viewer.away

    @property
    def away(self) -> bool:
        return not (self.person.bot or self.present)


class Seating:
    def __init__(self) -> None:
        self.seats: list[Seat] = []  # clockwise
        self.viewers: list[Viewer] = []  # in order of arrival
        self.owner: Seat | None = None
        self.last_sat_at = 0.0

    @property
    def spectators(self) -> list[Viewer]:
        return [viewer for viewer in self.viewers if viewer.seat is None]

    @property
    def waiting(self) -> list[Viewer]:
        return [viewer for viewer in self.viewers if viewer.waiting and not viewer.away]

    @property
    def bots(self) -> dict[str, Level]:
        return {seat.id: seat.person.bot for seat in self.seats if seat.person.bot}

    @property
    def taken(self) -> int:
        """Seats that would still be wanted between games."""
        return sum(not seat.left for seat in self.seats)

    @property
    def held_seats(self) -> list[Seat]:
        """Those of players who are away, and did not leave on purpose."""
        return [seat for seat in self.seats if seat.away and not seat.left]

    @property
    def anyone_playing(self) -> bool:
        return any(seat.present for seat in self.seats)

    def remove(self, *seats: Seat) -> None:
        """Whoever is still in one of them waits for another."""
        for seat in seats:
            if seat is self.owner:
                self.owner = self.heir()
            if seat.viewer:
                seat.viewer.seat, seat.viewer.waiting = None, True
            self.seats.remove(seat)

    def remove_leavers(self) -> None:
        """Between games only."""
        self.remove(*(each for each in self.seats if each.left))

    def heir(self) -> Seat | None:
        """The next connected player after the owner."""
        start = self.seats.index(self.owner) + 1 if self.owner else 0
        around = self.seats[start:] + self.seats[:start]
        return next(
            (each for each in around if each.viewer and each.present and each is not self.owner), None
        )
