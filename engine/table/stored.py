"""What the journal keeps, hidden rolls included. Every person in it is an id.

These types, and those inside them, are a released format: add fields with defaults, and rename nothing
without a migration.
"""

from msgspec import Struct

from engine.advice.replay import Played
from engine.bots import Level
from engine.game.events import Bluff
from engine.game.rules import Rules
from engine.game.state import Entry, Game
from engine.table.group import Group
from engine.table.people import Person
from engine.table.settings import TableSettings


class StoredSeat(Struct, frozen=True, omit_defaults=True):
    id: str
    person: str
    left: bool = False
    seen_up_to: int | None = None


class MatchNotes(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a game needs besides its history. All of it is public."""

    id: str  # random, and new with each game
    seated: tuple[str, ...]  # everyone who has had a seat in it
    show_rolls: bool = False  # as chosen before it began
    lesson: bool = False  # its dice and its bot's moves are set, and it counts for nothing
    erasures: int = 0  # how often rolls were erased from its history
    ended_early: bool = False
    dealt_in: dict[str, int] = {}  # latecomers, and their first round
    successors: dict[str, str] = {}  # for seats that changed hands, who has them now
    calls: dict[str, tuple[int, int]] = {}  # right and wrong
    bluffs: tuple[Bluff, ...] = ()  # shown by their own players


class StoredTable(Struct, frozen=True, kw_only=True):
    name: str
    opened_by: str  # digests of the account and the address that it counts against
    opened_from: str | None
    kept_by: str | None  # of the founder's account, while it is kept
    visited_at: float  # when a player was last there
    rules: Rules
    settings: TableSettings
    password_hash: str | None
    solo: bool
    borrowed: bool
    step: int
    games: int
    people: tuple[Person, ...]
    group: Group
    seats: tuple[StoredSeat, ...]
    owner: str | None
    game: Game | None
    notes: MatchNotes | None
    shared: bool = False


class Participant(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    player: str | None = None  # a ClientInfo's id
    name: str = ""  # a guest's or a bot's
    bot: Level | None = None


class FinishedGame(Struct, frozen=True, kw_only=True):
    id: str
    table: str
    ended_at: float
    ended_early: bool
    rules: Rules
    show_rolls: bool
    seats: tuple[str, ...]  # of those who finished it, clockwise
    participants: tuple[Participant, ...]  # everyone whom its history names
    winners: tuple[str, ...]
    losers: tuple[str, ...]
    history: tuple[Entry, ...]

    def played_by(self, seat: str) -> Played:
        levels = {each.id: each.bot for each in self.participants if each.bot}
        return Played.of(self.rules, self.seats, levels, self.history, seat)
