"""SQLite's check of a whole database. It reads every page, so a large one is checked after the start."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

from server.storage.database import Database
from server.storage.files import connect, is_sound

CHECKED_AT_START = 16 * 2**20  # bytes
_INTERRUPT_SECONDS = 0.05


def is_large(path: Path) -> bool:
    return path.stat().st_size > CHECKED_AT_START


class BackgroundCheck:
    def __init__(self, database: Database, path: Path) -> None:
        self._database = database
        self._reader: sqlite3.Connection | None = None
        self._stopping = False
        self._task = asyncio.create_task(self._run(path), name="storage check")

    async def stop(self) -> None:
        self._stopping = True
        while not self._task.done():  # an interrupt that comes before the statement does nothing
            if self._reader:
                self._reader.interrupt()
            await asyncio.wait([self._task], timeout=_INTERRUPT_SECONDS)

    async def _run(self, path: Path) -> None:
        try:
            self._reader = connect(path, read_only=True, wait=1, any_thread=True)
            with closing(self._reader):
                sound = await asyncio.to_thread(is_sound, self._reader)
            if not sound and not self._stopping:
                self._database.note_damage("it fails SQLite's check")
        except sqlite3.Error as error:
            if not self._stopping:
                self._database.note_failure(error)
