"""The event loop's one connection: transactions that wait for no other program, and one warning an outage."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from engine.refusal import Code, Refused
from server.storage.errors import RESTORE, cause, is_damage, is_lock, remedy
from server.storage.files import connect

log = logging.getLogger("mia.storage")

WARNING_GAP = 300.0  # a disk that is nearly full fails and recovers with every other move


def unavailable() -> Refused:
    return Refused(Code.UNAVAILABLE, "The server cannot reach its records just now. Try again later.")


class Database:
    """Whatever fails inside `reading` or `writing` is rolled back, and refused as UNAVAILABLE."""

    def __init__(self, connection: sqlite3.Connection, path: Path | None) -> None:
        self.path = path
        self.fault: str | None = None  # why the last write failed
        self.damaged = False
        self.locked_out = False  # by another program
        self.holds_forgotten = False  # the -wal still has pages from before a "forget me"
        self.on_write: Callable[[], None] = lambda: None  # also after one that failed
        # Held for each write and each checkpoint. See checkpoint.py.
        self.write_lock = threading.Lock()
        self._connection = connection
        self._closed = False
        self._warned = False
        self._warned_at = -WARNING_GAP

    @property
    def size(self) -> int:
        """In bytes, without the -wal. 0 if that cannot be told."""
        with suppress(OSError):
            return self.path.stat().st_size if self.path else 0
        return 0

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        if self._closed:
            raise unavailable()
        try:
            yield self._connection
        except Refused:
            raise
        except Exception as error:
            self.note_failure(error)
            raise unavailable() from None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        if self.damaged:
            raise unavailable()
        with self.reading() as connection:
            changes = connection.total_changes
            with self.write_lock, connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
        # A transaction that changes nothing succeeds on a full disk too.
        if connection.total_changes != changes or self.locked_out:
            self._note_success()

    def note_failure(self, error: Exception) -> None:
        self._note_fault(f"{cause(error)}. {remedy(error)}", damaged=is_damage(error), locked=is_lock(error))

    def note_damage(self, detail: str) -> None:
        self._note_fault(f"{detail}. {RESTORE}", damaged=True, locked=False)

    def _note_fault(self, fault: str, *, damaged: bool, locked: bool) -> None:
        if self.damaged:
            return
        self.fault, self.damaged, self.locked_out = fault, damaged, locked
        if self.damaged or (not self._warned and time.monotonic() >= self._warned_at + WARNING_GAP):
            self._warned, self._warned_at = True, time.monotonic()
            log.warning("storage is failing, and games go on in memory only: %s: %s", self.path, self.fault)
        self.on_write()

    def _note_success(self) -> None:
        if self._warned:
            log.info("storage works again")
        self.fault, self._warned, self.locked_out = None, False, False
        self.on_write()

    def close(self) -> None:
        self._closed = True
        # Closing is a checkpoint too.
        with self.write_lock, ExitStack() as last, suppress(sqlite3.Error), closing(self._connection):
            if self.damaged and self.path:
                # The last connection to close writes the -wal into the file, unless it is read-only.
                last.enter_context(closing(connect(self.path, read_only=True))).execute("PRAGMA user_version")
