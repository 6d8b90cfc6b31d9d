"""Everything that one server keeps, behind one handle."""

from contextlib import ExitStack, closing
from pathlib import Path

from engine.lobby.lobby import Lobby
from engine.refusal import Refused
from server.storage.archive import Archive
from server.storage.bans import Bans
from server.storage.database import Database
from server.storage.errors import StorageError
from server.storage.files import DATABASE_NAME, lock_home
from server.storage.journal import SqliteJournal
from server.storage.opening import open_file, open_memory
from server.storage.profiles import SqliteProfiles
from server.storage.upkeep import Upkeep


class Store:
    """For use in the thread that opened it."""

    def __init__(self, database: Database, keep_games_days: int, held: ExitStack) -> None:
        self.database = database
        self._archive = Archive(keep_games_days)
        self.journal = SqliteJournal(database, self._archive)
        self.profiles = SqliteProfiles(database)
        self.bans = Bans(database)
        self._upkeep: Upkeep | None = None
        self._held = held.pop_all()

    @classmethod
    def open(cls, home: Path, *, keep_games_days: int) -> "Store":
        """Raises StorageError."""
        path = home.absolute() / DATABASE_NAME
        with ExitStack() as held:
            held.enter_context(lock_home(home))
            database = held.enter_context(closing(Database(open_file(path), path)))
            try:
                return cls(database, keep_games_days, held)
            except Refused:
                raise _unreadable(database) from None

    @classmethod
    def in_memory(cls) -> "Store":
        held = ExitStack()
        return cls(held.enter_context(closing(Database(open_memory(), None))), 365, held)

    def restore_into(self, lobby: Lobby) -> None:
        """Raises StorageError if the database cannot be read at all, but never for one bad table."""
        try:
            self.journal.restore_into(lobby)
        except Refused:
            raise _unreadable(self.database) from None

    def start(self) -> None:
        self._upkeep = Upkeep(self.database, self.journal, self._archive)

    async def close(self) -> None:
        with self._held:
            if self._upkeep:
                await self._upkeep.stop()
            while self.journal.catch_up():
                pass


def _unreadable(database: Database) -> StorageError:
    return StorageError(f"Cannot read {database.path}: {database.fault}")
