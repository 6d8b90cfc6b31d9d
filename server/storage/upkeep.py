"""Background work: checkpoints, pruning, and deletes that failed. An idle server wakes once an hour.

Only the event loop ever writes. A writer in a thread would hold the lock that the next move needs.
"""

import asyncio
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from engine.refusal import Refused
from server.storage.archive import Archive
from server.storage.database import Database
from server.storage.files import connect
from server.storage.journal import SqliteJournal

IDLE_SECONDS = 3600.0
CHECKPOINT_SECONDS = 20.0  # after a write; also the most play that a power cut can undo
CHECKPOINT_WRITES = 500
CHECKPOINT_PASSES = 4
LONG_WAL_PAGES = 8192
STEP_PAUSE = 0.02


class Upkeep:
    def __init__(self, database: Database, journal: SqliteJournal, archive: Archive) -> None:
        self._database = database
        self._journal = journal
        self._archive = archive
        self._writes = 0
        self._written = asyncio.Event()
        self._due = asyncio.Event()
        self._stopping = False
        database.on_write = self._note_write
        self._task = asyncio.create_task(self._run(), name="storage upkeep")

    async def stop(self) -> None:
        """Waits rather than cancels, so that no thread still has the database open."""
        self._stopping = True
        self._written.set()
        self._due.set()
        await self._task

    def _note_write(self) -> None:
        self._writes += 1
        self._written.set()
        if self._writes >= CHECKPOINT_WRITES:
            self._due.set()

    async def _run(self) -> None:
        while not self._stopping:
            while not self._stopping and not self._due.is_set() and self._tidy_step():
                await asyncio.sleep(STEP_PAUSE)
            if await _wait(self._written, IDLE_SECONDS):
                await _wait(self._due, CHECKPOINT_SECONDS)
                if not self._stopping:
                    await self._checkpoint()

    def _tidy_step(self) -> bool:
        with suppress(Refused):
            if self._journal.catch_up():
                return True
            with self._database.writing() as connection:
                return self._archive.prune(connection)
        return False

    async def _checkpoint(self) -> None:
        database, quiet = self._database, not self._writes
        self._writes = 0
        self._written.clear()
        self._due.clear()
        if database.path is None or database.damaged:
            return
        try:
            pages, moving = await asyncio.to_thread(_copy_wal, database.path)
        except sqlite3.Error as error:
            database.note_failure(error)
            return
        with suppress(Refused), database.reading() as connection:
            if moving and database.holds_forgotten and quiet and not self._writes:
                # Emptying the -wal takes the write lock and some milliseconds, so it waits for a lull.
                busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                database.holds_forgotten = bool(busy)
            elif moving and pages > LONG_WAL_PAGES:
                # The -wal starts again from the top only once all of it is copied. If moves never leave
                # a gap for that, the loop copies the last few pages itself.
                connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        if database.holds_forgotten:
            self._written.set()


def _copy_wal(path: Path) -> tuple[int, bool]:
    """Returns the length of the -wal in pages, and False if another program's read holds the copying up."""
    pages = copied = 0
    with closing(connect(path)) as connection:
        for _ in range(CHECKPOINT_PASSES):
            before = copied
            _, pages, copied = connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            if copied == before:
                return pages, copied == pages
    return pages, True


async def _wait(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
