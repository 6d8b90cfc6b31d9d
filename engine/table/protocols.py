"""What a table needs from outside. The server implements the clock and the journal."""

from collections.abc import Callable, Sequence
from typing import Protocol

from engine.game.state import Entry
from engine.table.client_info import ClientInfo
from engine.table.stored import FinishedGame, StoredEvening, StoredTable


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since the epoch, never running backwards."""

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Timer:
        """Runs `callback` in a fresh context, so that it never acts as one player's app."""


class Journal(Protocol):
    """Called on the event loop, so it never waits. Writes never raise; a read that fails is UNAVAILABLE."""

    def save(self, table: StoredTable, history: Sequence[Entry], finished: Sequence[FinishedGame]) -> bool:
        """Commits all three or nothing, and says which. What failed, the journal keeps and tries again.

        `history` is the latest part of game `table.game_id`, with numbers that rise by one.
        """

    def delete(self, table_name: str) -> None: ...

    def set_aside(self, table_name: str, reason: str) -> None:
        """Keeps a table that cannot go on out of the way, and frees its name."""

    def load(self, table_name: str) -> tuple[StoredTable, list[Entry]] | None: ...

    def peek(self, table_name: str) -> StoredTable | None:
        """Without the history, which is what makes loading slow."""

    def tables_of(self, player_id: str) -> list[StoredTable]:
        """Those that the player holds a seat or membership at, and that were visited last."""

    def names_of(self, player_id: str) -> list[str]:
        """Every table that knows the player, or counts against their key."""

    def count(self, kept: bool, by: str | None = None, origin: str | None = None) -> int: ...

    def idle(self, kept: bool, before: float, limit: int) -> list[str]:
        """The tables last visited before that time, the longest ago first."""

    def kept_with_game(self, before: float, limit: int) -> list[str]:
        """The kept tables last visited before that time that still hold a game."""

    def evenings(self, table_name: str, limit: int) -> list[StoredEvening]:
        """The latest first."""


class Allowance(Protocol):
    """The lobby's limits, as far as they apply at a table. Each method refuses what goes past one."""

    def spend_chat(self, info: ClientInfo) -> None: ...

    def spend_change(self, info: ClientInfo) -> None: ...

    def check_bots(self, info: ClientInfo, opened_by: str, wanted: int) -> None: ...

    def check_keeping(self, opened_by: str, opened_from: str | None) -> None: ...
