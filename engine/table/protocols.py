"""What a table needs from outside. The server implements the clock, the journal and the players."""

from collections.abc import Callable, Collection, Sequence
from typing import Protocol

from engine.advice.review import Notes
from engine.game.state import Entry
from engine.table.client_info import Profile
from engine.table.group import StoredEvening
from engine.table.stored import FinishedGame, StoredTable


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since the epoch, never running backwards."""

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Timer:
        """Runs `callback` in a fresh context, so that it never acts as one player's app."""


class Journal(Protocol):
    """Called on the event loop, so it never waits. Writes never raise; a read that fails is UNAVAILABLE.

    A read may miss a save that has failed, so a table stays in memory until it is saved.
    """

    def save(self, table: StoredTable, history: Sequence[Entry], finished: Sequence[FinishedGame]) -> bool:
        """Commits all three or nothing, and says which. What failed, the journal keeps and tries again.

        `history` is the latest part of the table's game, with numbers that rise by one.
        """

    def delete(self, table_name: str) -> None: ...

    def set_aside(self, table_name: str, reason: str) -> None:
        """Keeps a table that cannot go on out of the way, and frees its name."""

    def load(self, table_name: str) -> tuple[StoredTable, list[Entry]] | None: ...

    def peek(self, table_name: str) -> StoredTable | None:
        """Without the history, which is what makes loading slow."""

    def names_of(self, player: str) -> list[str]:
        """The tables that know the player, the one visited last first."""

    def count(self, kept: bool, by: str | None = None, origin: str | None = None) -> int: ...

    def idle(self, kept: bool, before: float, limit: int) -> list[str]:
        """The tables last visited before that time, the longest ago first."""

    def kept_with_game(self, before: float, limit: int) -> list[str]:
        """The kept tables last visited before that time that still hold a game."""

    def evenings(self, table_name: str, limit: int) -> list[StoredEvening]:
        """The latest first."""


class Players(Protocol):
    def look_up(self, players: Collection[str]) -> dict[str, Profile | None]:
        """None for those who were forgotten. Whoever one of them is linked to is included."""

    def merge(self, player: str, same_as: str | None) -> None:
        """Counts `player` in the other's row of the leaderboard, or with None in their own again."""

    def notes(self, player: str, *, before: str | None = None) -> list[Notes]:
        """Of the player's kept games, the latest first. With a game's id, only those that came before it."""

    def forget_guest(self, guest: str) -> None:
        """Takes the name that goes with a person's or a guest's id out of past games."""
