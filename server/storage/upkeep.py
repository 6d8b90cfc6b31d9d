"""Background work: the backlog, checkpoints and pruning. An idle server wakes once an hour."""

import asyncio
import sqlite3
from contextlib import suppress
from math import inf

from engine.refusal import Refused
from server.storage.archive import Archive
from server.storage.backlog import Backlog
from server.storage.checkpoint import checkpoint
from server.storage.database import Database
from server.storage.errors import is_lock
from server.storage.files import remove_format_copies

IDLE_SECONDS = 3600.0
CHECKPOINT_SECONDS = 20.0  # after a write; also the most play that a power cut can undo
CHECKPOINT_WRITES = 250
RETRY_SECONDS = 1.0
STEP_PAUSE = 0.02
FORMAT_COPY_SECONDS = 14 * 24 * 3600


class Upkeep:
    def __init__(self, database: Database, backlog: Backlog, archive: Archive) -> None:
        self._database = database
        self._backlog = backlog
        self._archive = archive
        self._writes = 0
        self._written = asyncio.Event()
        self._due = asyncio.Event()
        self._failed = asyncio.Event()
        self._stopping = asyncio.Event()
        database.on_write = self._note_write
        self._tasks = [
            asyncio.create_task(self._run(), name="storage upkeep"),
            asyncio.create_task(self._retry(), name="storage backlog"),
        ]

    async def stop(self) -> None:
        """Waits rather than cancels, so that no thread still has the database open."""
        for event in self._stopping, self._written, self._due, self._failed:
            event.set()
        await asyncio.gather(*self._tasks)
        self._remove_format_copies()

    def _note_write(self) -> None:
        self._writes += not self._database.fault
        self._written.set()
        if self._writes >= CHECKPOINT_WRITES:
            self._due.set()
        if self._backlog and self._database.fault:
            self._failed.set()

    async def _retry(self) -> None:
        while not self._stopping.is_set():
            if not self._backlog or self._database.damaged:
                self._failed.clear()
                await self._failed.wait()
            elif self._backlog.catch_up():
                await asyncio.sleep(0)
            else:
                await _wait(self._stopping, RETRY_SECONDS)

    async def _run(self) -> None:
        while not self._stopping.is_set():
            self._remove_format_copies()
            while not self._due.is_set() and self._prune_step():
                await asyncio.sleep(STEP_PAUSE)
            if await _wait(self._written, IDLE_SECONDS):
                await _wait(self._due, CHECKPOINT_SECONDS)
                if not self._stopping.is_set():
                    await self._checkpoint()

    def _remove_format_copies(self) -> None:
        """A copy would keep a player who has been forgotten. Beside a damaged database, it may be needed."""
        database = self._database
        if database.path and not database.damaged:
            remove_format_copies(database.path, -inf if database.holds_forgotten else FORMAT_COPY_SECONDS)

    def _prune_step(self) -> bool:
        with suppress(Refused), self._database.writing() as connection:
            return self._archive.prune(connection)
        return False

    async def _checkpoint(self) -> None:
        database = self._database
        self._writes = 0
        self._written.clear()
        self._due.clear()
        if database.path is None or database.damaged:
            return
        self._remove_format_copies()
        erase, database.holds_forgotten, done = database.holds_forgotten, False, False
        try:
            done = await asyncio.to_thread(checkpoint, database.path, database.write_lock, erase=erase)
        except sqlite3.Error as error:
            if not is_lock(error):  # which the next write reports, if it lasts
                database.note_failure(error)
        if not done:
            database.holds_forgotten |= erase
            if not self._stopping.is_set():
                self._written.set()


async def _wait(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
