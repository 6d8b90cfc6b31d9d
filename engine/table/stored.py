"""What the journal keeps, hidden rolls included.

These types, and those inside them, are a released format: add fields with defaults, and rename nothing
without a migration.
"""

from msgspec import Struct, field

from engine.bots import Level
from engine.game.events import Bluff
from engine.game.rules import Rules
from engine.game.state import Entry, Game
from engine.table.score import Score
from engine.table.settings import TableSettings


class StoredSeat(Struct, frozen=True, kw_only=True):
    name: str
    holder: str | None  # a ClientInfo's id; None for a bot
    bot: Level | None
    code_hash: str | None  # guests only
    played_as: str | None
    left: bool
    wins: int = 0  # read only from tables that were stored without members
    losses: int = 0
    member: int = 0
    colour: int = 0


class StoredMember(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int  # never used twice at one table
    name: str
    holders: tuple[str, ...] = ()  # the ids of the players who count as this member
    code_hash: str | None = None
    admission: int | None = None  # the invitation that the code stands for
    bot: Level | None = None
    colour: int = 0
    joined_at: float = 0
    seen_at: float = 0
    played_as: str | None = None  # the name in the table's current or last game
    missed_place: int | None = None  # where they sat, if they were away when that game started
    regular: bool = False  # has finished a game here
    outsider: bool = False  # but only at the kept table, and never with one of its group
    total: Score = Score()


class EveningRow(Struct, frozen=True):
    member: int
    score: Score


class StoredEvening(Struct, frozen=True, kw_only=True):
    number: int
    began_at: float
    ended_at: float
    games: int = 0
    rows: tuple[EveningRow, ...] = ()


class MatchNotes(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a game's finale needs besides its history. All of it is public."""

    ended_early: bool = False
    dealt_in: dict[str, int] = {}  # latecomers, and their first round
    renamed: dict[str, str] = {}  # seats that changed hands
    calls: dict[str, tuple[int, int]] = {}  # right and wrong
    bluffs: tuple[Bluff, ...] = ()  # shown by their own players


class UsualOptions(Struct, frozen=True, kw_only=True):
    """A kept table as its group left it, before someone from outside the group changed it."""

    rules: Rules
    settings: TableSettings
    members_made: int  # bots with higher ids are not the group's


class StoredTable(Struct, frozen=True, kw_only=True):
    name: str
    opened_by: str
    rules: Rules
    settings: TableSettings
    password_hash: str | None
    solo: bool
    guided: bool
    seats: tuple[StoredSeat, ...] = field(name="chairs")
    owner: str | None
    retired_names: tuple[str, ...]
    step: int
    games: int
    game_id: str | None  # random, and new with each game
    game: Game | None
    show_rolls: bool  # as chosen before the game began
    history_version: int = 0  # rises when earlier entries have changed
    notes: MatchNotes = MatchNotes()
    opened_from: str | None = None  # a digest of the origin
    visited_at: float = 0  # when a player was last there
    kept: bool = False
    kept_by: str | None = None  # the account, and the digest of the origin, that it counts against
    kept_from: str | None = None
    founder: int | None = None
    members: tuple[StoredMember, ...] = ()
    members_made: int = 0
    evening: StoredEvening | None = None  # the current or last one
    first_evening: int = 0  # those with lower numbers are deleted
    usual: UsualOptions | None = None

    @property
    def holders(self) -> set[str]:
        """The ids of the players with a seat or a membership."""
        seated = {seat.holder for seat in self.seats if seat.holder}
        return seated.union(*(member.holders for member in self.members))

    def waives_password(self, player_id: str) -> bool:
        """For those who have a seat to return to, and for the group of a table that is to be kept."""
        return any(seat.holder == player_id for seat in self.seats) or any(
            member.missed_place is not None or (self.settings.keep and not member.outsider)
            for member in self.members
            if player_id in member.holders
        )


class Participant(Struct, frozen=True, kw_only=True):
    name: str
    player: str | None  # the id of a player with a key
    bot: Level | None


class FinishedGame(Struct, frozen=True, kw_only=True):
    id: str
    table: str
    ended_at: float
    ended_early: bool
    rules: Rules
    show_rolls: bool
    participants: tuple[Participant, ...]
    winners: tuple[str, ...]
    losers: tuple[str, ...]
    history: tuple[Entry, ...]
