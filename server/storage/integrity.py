"""SQLite's check of a whole database. It reads every page, so a large one is checked after the start."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

from server.storage.database import Database
from server.storage.files import connect, is_sound

CHECKED_AT_START = 16 * 2**20  # bytes
_STEPS_BETWEEN_LOOKS = 10_000


def is_large(path: Path) -> bool:
    return path.stat().st_size > CHECKED_AT_START


class BackgroundCheck:
    def __init__(self, database: Database, path: Path) -> None:
        self._database = database
        self._stopping = False
        self._task = asyncio.create_task(self._run(path), name="storage check")

    async def stop(self) -> None:
        self._stopping = True
        await self._task

    async def _run(self, path: Path) -> None:
        try:
            if not await asyncio.to_thread(self._is_sound, path):
                self._database.note_damage("it fails SQLite's check")
        except sqlite3.Error as error:
            if not self._stopping:
                self._database.note_failure(error)

    def _is_sound(self, path: Path) -> bool:
        with closing(connect(path, read_only=True, wait=5)) as reader:
            reader.set_progress_handler(lambda: self._stopping, _STEPS_BETWEEN_LOOKS)
            return is_sound(reader)
