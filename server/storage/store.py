"""Everything that one server keeps, behind one handle."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from engine.lobby.lobby import Lobby
from engine.refusal import Refused
from server.storage.archive import Archive
from server.storage.backlog import Backlog
from server.storage.bans import Bans
from server.storage.database import Database
from server.storage.errors import StorageError
from server.storage.files import DATABASE_NAME, lock_home
from server.storage.integrity import BackgroundCheck, is_large
from server.storage.invitations import Invitations
from server.storage.journal import SqliteJournal
from server.storage.opening import open_file, open_memory
from server.storage.profiles import SqliteProfiles
from server.storage.upkeep import Upkeep

log = logging.getLogger("mia.storage")

LAST_SAVE_SECONDS = 2.0  # for another program's lock to end
_LAST_SAVE_PAUSE = 0.1


class Store:
    """For use in the thread that opened it."""

    def __init__(
        self, database: Database, keep_games_days: int, held: ExitStack, now: Callable[[], float]
    ) -> None:
        self.database = database
        self._archive = Archive(keep_games_days)
        self.backlog = Backlog(database, self._archive)
        self.journal = SqliteJournal(database, self.backlog)
        self.profiles = SqliteProfiles(database, self.backlog)
        self.bans = Bans(database)
        self.invitations = Invitations(database, now)
        self._background: list[Upkeep | BackgroundCheck] = []
        self._held = held.pop_all()

    @classmethod
    def open(cls, home: Path, *, keep_games_days: int, now: Callable[[], float] = time.time) -> "Store":
        """Raises StorageError."""
        path = home.absolute() / DATABASE_NAME
        with ExitStack() as held:
            held.enter_context(lock_home(home))
            database = held.enter_context(closing(Database(open_file(path), path)))
            try:
                return cls(database, keep_games_days, held, now)
            except Refused:
                raise _unreadable(database) from None

    @classmethod
    def in_memory(cls) -> "Store":
        held = ExitStack()
        return cls(held.enter_context(closing(Database(open_memory(), None))), 365, held, time.time)

    def restore_into(self, lobby: Lobby) -> None:
        """Raises StorageError if the database cannot be read at all, but never for one bad table."""
        try:
            lobby.start()
        except Refused:
            raise _unreadable(self.database) from None

    def start(self) -> None:
        self._background.append(Upkeep(self.database, self.backlog, self._archive))
        if self.database.path and is_large(self.database.path):
            self._background.append(BackgroundCheck(self.database, self.database.path))

    def check(self) -> None:
        """Raises StorageError unless a move made now would be stored, and every earlier one is."""
        self.backlog.flush()
        with suppress(Refused), self.database.writing() as connection:
            connection.execute("UPDATE totals SET checks = checks + 1")  # a real change, as a full disk needs
        if self.database.fault:
            raise StorageError(f"Moves are not stored: {self.database.fault}")
        if self.backlog:
            raise StorageError(
                f"Tables and games that cannot be stored: {len(self.backlog)}. Look at the log."
            )

    async def close(self) -> int:
        """Returns how many tables and finished games it could not save."""
        with self._held:
            self.backlog.flush()
            while self._background:
                await self._background.pop().stop()
            for _ in range(round(LAST_SAVE_SECONDS / _LAST_SAVE_PAUSE)):
                if not (self.backlog and self.database.locked_out):
                    break
                await asyncio.sleep(_LAST_SAVE_PAUSE)
                self.backlog.flush()
        if unsaved := len(self.backlog):
            log.error(
                "STOPPING WITH UNSAVED MOVES, which are lost count=%d: %s", unsaved, self.database.fault
            )
        return unsaved


def _unreadable(database: Database) -> StorageError:
    return StorageError(f"Cannot read {database.path}: {database.fault}")
