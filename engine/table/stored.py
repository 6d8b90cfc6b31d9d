"""What the journal keeps, hidden rolls included.

These types, and those inside them, are a released format: add fields with defaults, and rename nothing
without a migration.
"""

from msgspec import Struct, field

from engine.bots import Level
from engine.game.rules import Rules
from engine.game.state import Entry, Game
from engine.table.settings import TableSettings


class StoredSeat(Struct, frozen=True, kw_only=True):
    name: str
    holder: str | None  # a Person's id; None for a bot
    bot: Level | None
    code_hash: str | None  # guests only
    played_as: str | None
    left: bool
    wins: int
    losses: int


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


class Participant(Struct, frozen=True, kw_only=True):
    name: str
    player: str | None  # a keyed Person's id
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
