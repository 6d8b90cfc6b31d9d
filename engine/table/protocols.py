"""What the engine needs from the outside world. The server implements these."""

from collections.abc import Callable, Sequence
from typing import Protocol

from engine.game.state import Entry
from engine.lobby.records import Records, Standing
from engine.table.client_info import ClientInfo, Preferences
from engine.table.stored import FinishedGame, StoredTable


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since the epoch, never running backwards."""

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Timer:
        """Runs `callback` in a fresh context, so that it never acts as one player's app."""


class Journal(Protocol):
    """Called on the event loop before each broadcast, so it never waits and never raises."""

    def save(self, table: StoredTable, history: Sequence[Entry], finished: Sequence[FinishedGame]) -> bool:
        """Commits all three or nothing, and says which. After a failure the table offers them again.

        `history` is the latest part of game `table.game_id`, with numbers that rise by one.
        """

    def delete(self, table_name: str) -> None: ...


class Profiles(Protocol):
    """Preferences and records of keyed players. What a fault prevents is refused as UNAVAILABLE.

    `last_name`, `arrive` and `save_preferences` never raise: a failing disk keeps nobody from playing.
    """

    def last_name(self, key: str) -> str | None: ...

    def arrive(self, info: ClientInfo) -> Preferences:
        """Notes the name as the key's last."""

    def save_preferences(self, info: ClientInfo, preferences: Preferences) -> None: ...

    def rename(self, info: ClientInfo, renamed: ClientInfo) -> None:
        """Moves everything to the new name, or refuses with NAME_TAKEN."""

    def records(self, info: ClientInfo) -> Records: ...

    def leaderboard(self, viewer: ClientInfo) -> tuple[Standing, ...]: ...

    def past_game(self, info: ClientInfo, game_id: str) -> tuple[FinishedGame, str] | None:
        """A game that `person` played in, and their name in it."""

    def forget(self, info: ClientInfo) -> None: ...
