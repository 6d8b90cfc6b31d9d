"""The storage's files in the home: the lock, and private copies of the database."""

import fcntl
import os
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from server.storage.errors import StorageError, cause, damaged, is_damage, remedy, unusable

DATABASE_NAME = "mia.db"
LOCK_NAME = "mia.lock"
PRIVATE = 0o600


def lock_home(home: Path, advice: str = "Stop it, or give this one another --home.") -> BinaryIO:
    """Held until the file is closed. The kernel frees it however the process ends."""
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.fdopen(os.open(home / LOCK_NAME, os.O_RDWR | os.O_CREAT, PRIVATE), "r+b", buffering=0)
    except OSError as error:
        raise StorageError(
            f"Cannot use {home} as the home: {cause(error)}. Name a folder of your own with --home."
        ) from None
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        with lock:
            holder = lock.read(16).strip()
        if not isinstance(error, BlockingIOError):
            raise StorageError(f"Cannot lock {home}: {cause(error)}. Use a home on a local disk.") from None
        process = f" (process {int(holder)})" if holder.isdigit() else ""
        raise StorageError(f"A Mia server{process} is already using {home}. {advice}") from None
    with suppress(OSError):  # the number is a courtesy, which a full disk must not turn into a refusal
        lock.truncate()
        lock.write(b"%d\n" % os.getpid())
    return lock


def connect(
    path: Path, *, read_only: bool = False, wait: float = 0, any_thread: bool = False
) -> sqlite3.Connection:
    """Never creates the file, since SQLite would let others read it."""
    address = f"{path.absolute().as_uri()}?mode={'ro' if read_only else 'rw'}"
    return sqlite3.connect(
        address, uri=True, timeout=wait, isolation_level=None, check_same_thread=not any_thread
    )


def is_sound(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))


def backup_name() -> str:
    return f"{DATABASE_NAME}.backup-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


def format_copy(database: Path, version: int | str) -> Path:
    """Where the database is copied before it leaves that format, so that the host can go back."""
    return database.with_name(f"{database.name}.format-{version}")


def remove_format_copies(database: Path, older_than: float) -> None:
    for path in database.parent.glob(format_copy(database, "[0-9]").name):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime >= older_than:
                path.unlink()


def back_up(path: Path, target: Path, finish: Callable[[sqlite3.Connection], None] | None = None) -> None:
    """Copies one moment of a database that may be in use. `target` appears whole or not at all.

    `finish` may add to the copy. The database itself is opened read-only, which never checkpoints.
    """
    if os.path.lexists(target):
        raise StorageError(f"{target} exists already. Name a new file.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=f"{DATABASE_NAME}.partial-") as folder:
            partial = Path(folder, DATABASE_NAME)
            partial.touch(PRIVATE)
            _copy(path, partial, finish)
            partial.rename(target)
    except (OSError, sqlite3.Error) as error:
        raise unusable(target, error) from None


def _copy(path: Path, target: Path, finish: Callable[[sqlite3.Connection], None] | None) -> None:
    try:
        with closing(connect(path, read_only=True, wait=5)) as source, closing(connect(target)) as copy:
            # Taken here, the read lock times out. `backup` would wait for it without end.
            source.execute("BEGIN")
            source.execute("SELECT count(*) FROM sqlite_master").fetchall()
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # one file, with no -wal beside it
            sound = is_sound(copy)
            if sound and finish:
                finish(copy)
    except sqlite3.Error as error:
        if is_damage(error):
            raise unusable(path, error) from None
        raise StorageError(f"Cannot back up {path}: {cause(error)}. {remedy(error)}") from None
    if not sound:
        raise damaged(path, "it fails SQLite's check")
