"""Who is at one table now: the seats, the viewers, and which seat owns it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from engine.bots import Level
from engine.game.play import MAX_PLAYERS
from engine.table.client_info import ClientInfo
from engine.table.events import Call
from engine.table.group import Member
from engine.table.inbox import Inbox
from engine.table.stored import StoredSeat
from engine.table.views import TableView
from engine.text import fold, unused_name


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Viewer:
    """A client at the table, seated or watching."""

    info: ClientInfo
    inbox: Inbox
    on_departure: Callable[[], None]
    name: str = ""
    active_at: float = 0
    member: Member | None = None  # if they are seated, or wait and are known
    code: str | None = None  # their member's. The table itself keeps only its hash
    seat: "Seat | None" = None
    waiting: bool = False  # for a seat
    dealt_in: bool = False  # at the next round
    call: Call | None = None
    namesake: Member | None = None
    asked: bool = False  # to be let in as the namesake
    parting_view: TableView | None = None  # once they are no longer at the table


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Seat:
    """A seat outlives its player's connections. Its rolls belong to `holder` and to the code's owner."""

    name: str
    member: Member
    colour: int = 0
    holder: str | None = None
    bot: Level | None = None
    code_hash: str | None = None
    played_as: str | None = None  # the name in the current or last game
    left: bool = False  # on purpose
    # Not stored:
    viewer: Viewer | None = None
    away_since: float = 0
    stand_in: bool = False
    awaited: bool = False  # has not been back since a restart

    @property
    def away(self) -> bool:
        return self.bot is None and self.viewer is None

    def stored(self) -> StoredSeat:
        return StoredSeat(
            name=self.name,
            holder=self.holder,
            bot=self.bot,
            code_hash=self.code_hash,
            played_as=self.played_as,
            left=self.left,
            member=self.member.id,
            colour=self.colour,
        )

    @classmethod
    def restored(cls, stored: StoredSeat, member: Member) -> "Seat":
        return cls(
            name=stored.name,
            holder=stored.holder,
            bot=stored.bot,
            code_hash=stored.code_hash,
            played_as=stored.played_as,
            left=stored.left,
            member=member,
            colour=stored.colour,
        )

    def occupy(self, viewer: Viewer) -> None:
        self.viewer, viewer.seat, viewer.name, viewer.member = viewer, self, self.name, self.member
        viewer.waiting = viewer.dealt_in = self.left = self.stand_in = self.awaited = False
        viewer.call = None


class Seating:
    def __init__(self) -> None:
        self.seats: list[Seat] = []  # clockwise
        self.viewers: list[Viewer] = []  # in order of arrival
        self.owner: Seat | None = None
        self.last_sat_at = 0.0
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
        """Seats that would still be wanted between games."""
        return sum(not seat.left for seat in self.seats)

    @property
    def held_seats(self) -> list[Seat]:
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

    def seat_of(self, member: Member | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.member is member), None)

    def viewer_of(self, member: Member) -> Viewer | None:
        return next((viewer for viewer in self.viewers if viewer.member is member), None)

    def free_name(self, wanted: str, reserved: Iterable[str]) -> str:
        names = [seat.name for seat in self.seats] + [viewer.name for viewer in self.spectators]
        return unused_name(wanted, [*names, *self.retired_names, *reserved])

    def clear_unwanted(self) -> None:
        """Between games only. The seats of those who left the last game make room."""
        for unwanted in [each for each in self.seats if each.left]:
            self.remove_seat(unwanted)

    def add_seat(self, name: str, member: Member, place: int | None = None) -> Seat:
        """A member who has played here gets their colour again, if it is free."""
        used = {seat.colour for seat in self.seats}
        wanted = [member.colour] if member.regular else []
        member.colour = next(colour for colour in [*wanted, *range(MAX_PLAYERS)] if colour not in used)
        seat = Seat(name=name, member=member, colour=member.colour, bot=member.bot)
        self.seats.insert(len(self.seats) if place is None else place, seat)
        return seat

    def remove_seat(self, seat: Seat) -> None:
        if seat is self.owner:
            self.owner = self.heir()
        self.seats.remove(seat)

    def remove_viewer(self, viewer: Viewer, now: float) -> None:
        self.viewers.remove(viewer)
        if viewer.member:
            viewer.member.seen_at = now
        if viewer.seat:
            viewer.seat.viewer, viewer.seat.away_since = None, now
            viewer.seat = None
        viewer.on_departure()

    def heir(self) -> Seat | None:
        """The next connected player after the owner."""
        start = self.seats.index(self.owner) + 1 if self.owner else 0
        around = self.seats[start:] + self.seats[:start]
        return next((seat for seat in around if seat.viewer and seat is not self.owner), None)
