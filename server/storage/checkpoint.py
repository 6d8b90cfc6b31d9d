"""Copies the -wal into the database, with every writer shut out.

Before 3.44.6, 3.50.7 and 3.51.3, SQLite can damage a database if one connection starts the -wal afresh while
another checkpoints it (https://sqlite.org/wal.html#walresetbug). Debian 12 has 3.40.
"""

import os
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock

from server.storage.files import connect


def checkpoint(path: Path, write_lock: Lock, *, erase: bool) -> bool:
    """Blocks on the disk, so it runs in a thread. Says whether no other program's read held it up.

    With `erase` it also empties the -wal, whose old pages would otherwise stay until they are overwritten.
    """
    _flush(Path(f"{path}-wal"))
    # The event loop waits at our lock, where SQLite's would fail its write. SQLite's stops other processes.
    with write_lock, closing(connect(path)) as writer, closing(connect(path)) as copier:
        writer.execute("BEGIN IMMEDIATE")
        busy, pages, copied = copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        writer.execute("ROLLBACK")
        if busy or copied < pages:
            return False
        return not (erase and copier.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])


def _flush(wal: Path) -> None:
    """Does most of SQLite's first flush while moves can still be written.

    Closing a file drops this process's locks on it, but SQLite keeps none on the -wal.
    """
    with suppress(OSError), wal.open("rb") as file:  # SQLite reports a fault when it flushes
        os.fsync(file)
