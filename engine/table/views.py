"""What front ends get to see of tables. The game in a view has been through the filter."""

from typing import Literal

from msgspec import Struct

from engine.bots import Level
from engine.game.rules import Rules
from engine.game.view import GameView, RecapLine
from engine.table.events import Chat, TableEvent
from engine.table.settings import TableSettings

Phase = Literal["waiting", "playing", "over"]


class SeatView(Struct, frozen=True, kw_only=True, gc=False):
    name: str
    lives: int
    glasses: int
    out: bool
    bot: Level | None
    guest: bool
    away: bool
    stand_in: bool
    wins: int  # the running score at this table
    losses: int
    left: bool = False  # away on purpose


class Spectator(Struct, frozen=True, gc=False):
    name: str
    waiting: bool  # for a seat


class TableView(Struct, frozen=True, kw_only=True):
    name: str
    phase: Phase
    step: int
    games: int  # started so far
    owner: str | None
    rules: Rules
    settings: TableSettings
    locked: bool  # has a password
    guided: bool
    seats: tuple[SeatView, ...]
    spectators: tuple[Spectator, ...]
    log: tuple[TableEvent, ...]  # the latest events, without chat
    chat: tuple[Chat, ...]
    paused: bool
    deadline: float | None  # when a stand-in will move for the player on turn, by the Clock
    turn_idle: bool  # the others may call the stand-in
    owner_idle: bool  # the others may take over
    unsaved: bool  # the journal is failing
    # The rest differs between viewers.
    me: str = ""  # my name here, seated or not
    you: str | None = None  # my name if I am seated
    code: str | None = None
    game: GameView | None = None

    def __repr__(self) -> str:
        return f"TableView({self.name!r}, step={self.step})"

    @property
    def my_turn(self) -> bool:
        return self.game is not None and bool(self.game.choices.moves)

    @property
    def i_own(self) -> bool:
        return self.you is not None and self.you == self.owner


class Listing(Struct, frozen=True, kw_only=True):
    """A line of the lobby."""

    name: str
    rules: Rules
    phase: Phase
    players: int
    seats: int
    locked: bool
    mine: bool = False


class Recap(Struct, frozen=True, kw_only=True):
    table: str
    rules: Rules
    you: str | None
    winners: tuple[str, ...]
    lines: tuple[RecapLine, ...]
