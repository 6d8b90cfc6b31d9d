"""Who is at one table: the chairs, the connections, and which of them owns it."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import asdict

from engine.bots import Level
from engine.live import credentials
from engine.live.inbox import Inbox
from engine.live.people import Person
from engine.live.stored import StoredChair
from engine.live.views import TableView
from engine.text import fold, unused_name

BOT_NAMES = ("Ada", "Bo", "Cleo", "Dag", "Elsa", "Finn", "Gus", "Hedy", "Ivo", "Juno", "Kai")


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Member:
    """A connection at the table, seated or watching."""

    person: Person
    inbox: Inbox
    name: str
    active_at: float
    on_departure: Callable[[], None]
    waiting: bool = False  # for a seat
    chair: "Chair | None" = None
    parting_view: TableView | None = None  # once they are no longer at the table


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Chair:
    """A seat, which outlives its player's connections."""

    name: str
    holder: str | None = None
    bot: Level | None = None
    code_hash: str | None = None
    played_as: str | None = None  # the name in the current or last game
    left: bool = False  # on purpose
    wins: int = 0
    losses: int = 0
    # Not stored:
    member: Member | None = None
    code: str | None = None  # unknown after a restart, until the guest brings it back
    away_since: float = 0
    stand_in: bool = False
    awaited: bool = False  # has not been back since a restart

    @property
    def away(self) -> bool:
        return self.bot is None and self.member is None

    def stored(self) -> StoredChair:
        return StoredChair(**{name: getattr(self, name) for name in StoredChair.__struct_fields__})

    @classmethod
    def restored(cls, stored: StoredChair, *, playing: bool) -> "Chair":
        return cls(**asdict(stored), stand_in=stored.left and playing, awaited=True)

    def occupy(self, member: Member) -> None:
        self.member, member.chair, member.name, member.waiting = member, self, self.name, False
        self.left = self.stand_in = self.awaited = False

    def give_to(self, member: Member) -> None:
        """Makes this `member`'s own chair. An earlier code stops working."""
        self.name, self.holder = member.name, member.person.id
        self.code = None if member.person.key else credentials.new_code()
        self.code_hash = credentials.hash_code(self.code) if self.code else None
        self.wins = self.losses = 0
        self.occupy(member)


class Seating:
    def __init__(self) -> None:
        self.chairs: list[Chair] = []  # clockwise
        self.members: list[Member] = []  # in order of arrival
        self.owner: Chair | None = None
        # Rolls in the game's history belong to these names, so nobody else may take one.
        self.retired_names: list[str] = []

    @property
    def spectators(self) -> list[Member]:
        return [member for member in self.members if member.chair is None]

    @property
    def waiting(self) -> list[Member]:
        return [member for member in self.members if member.waiting]

    @property
    def taken(self) -> int:
        """Chairs that would still be wanted between games."""
        return sum(not chair.left for chair in self.chairs)

    @property
    def kept_chairs(self) -> list[Chair]:
        """Those of players who are away, and did not leave on purpose."""
        return [chair for chair in self.chairs if chair.away and not chair.left]

    @property
    def anyone_playing(self) -> bool:
        return any(chair.member for chair in self.chairs)

    def chair_named(self, name: str) -> Chair | None:
        folded = fold(name)
        return next((chair for chair in self.chairs if fold(chair.name) == folded), None)

    def spectator_named(self, name: str) -> Member | None:
        folded = fold(name)
        return next((member for member in self.spectators if fold(member.name) == folded), None)

    def chair_of(self, player_id: str) -> Chair | None:
        return next((chair for chair in self.chairs if chair.holder == player_id), None)

    def chair_for_code(self, code: str) -> Chair | None:
        hashed = credentials.hash_code(code)
        return next((chair for chair in self.chairs if chair.code_hash == hashed), None)

    def free_name(self, wanted: str) -> str:
        names = [chair.name for chair in self.chairs] + [member.name for member in self.spectators]
        return unused_name(wanted, names + self.retired_names)

    def clear_unwanted(self) -> None:
        """Between games only. The chairs of those who left the last game make room."""
        for unwanted in [each for each in self.chairs if each.left]:
            self.remove_chair(unwanted)

    def add_chair(self, chair: Chair) -> Chair:
        self.clear_unwanted()
        self.chairs.append(chair)
        return chair

    def seat(self, member: Member) -> None:
        self.add_chair(Chair(name=member.name)).give_to(member)

    def seat_bot(self, level: Level) -> Chair:
        name = min(map(self.free_name, BOT_NAMES), key=lambda name: name[-1].isdigit())
        return self.add_chair(Chair(name=name, bot=level))

    def remove_chair(self, chair: Chair) -> None:
        if chair is self.owner:
            self.owner = self.heir()
        self.chairs.remove(chair)

    def remove_member(self, member: Member, now: float) -> None:
        self.members.remove(member)
        if member.chair:
            member.chair.member, member.chair.away_since = None, now
            member.chair = None
        member.on_departure()

    def heir(self) -> Chair | None:
        """The next connected player after the owner."""
        start = self.chairs.index(self.owner) + 1 if self.owner else 0
        around = self.chairs[start:] + self.chairs[:start]
        return next((chair for chair in around if chair.member and chair is not self.owner), None)
