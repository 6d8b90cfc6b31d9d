"""`mia admin restore`. It deletes nothing, and lets more people in only if the host says so."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from server.admin.messages import AdminError
from server.admin.owner import as_owner_of
from server.admin.restore_plan import HomeSetup, barriers_lost, changes, newly_let_in
from server.ssh import host_key
from server.storage.errors import StorageError, cause
from server.storage.files import DATABASE_NAME, PRIVATE, connect, is_sound, lock_home
from server.storage.schema import APPLICATION_ID, MIGRATIONS, version_of

_DATABASE_FILES = (DATABASE_NAME, f"{DATABASE_NAME}-wal", f"{DATABASE_NAME}-shm")


def restore_backup(home: Path, file: Path, *, replace: bool, keep_settings: bool, widen: bool) -> str:
    """Raises AdminError, StorageError or OSError."""
    wal = Path(f"{file}-wal")
    if wal.exists() and wal.stat().st_size:
        raise AdminError(f"{file} is a database in use, not a backup. Make one with `mia admin backup`.")
    with (
        file.open("rb") as source,
        as_owner_of(home),
        lock_home(home, advice="Stop it first."),
        tempfile.TemporaryDirectory(dir=home, prefix="restoring-") as temporary,
    ):
        folder = Path(temporary)
        names = _unpack(source, folder, file)
        if keep_settings:
            names = [name for name in names if name == f"keys/{host_key.FILE_NAME}"]
        old, new = (
            HomeSetup.read(home, {}),
            HomeSetup.read(home, {home / name: folder / name for name in names}),
        )
        changed = "; ".join(changes(old, new))
        would_change = f" The restore would change {changed}." if changed else ""
        in_the_way = sorted(name for name in (*names, *_DATABASE_FILES) if os.path.lexists(home / name))
        if in_the_way and not replace:
            raise AdminError(
                f"{home} has {', '.join(in_the_way)} already. "
                f"Add --replace to move them into a folder in the home.{would_change}"
            )
        by_settings = list(newly_let_in(old, new))
        if not widen and (let_in := by_settings + list(barriers_lost(home, folder / DATABASE_NAME))):
            other_way = ", or --keep-settings to keep this home's settings" if by_settings else ""
            raise AdminError(
                f"Nothing was changed, because this would let in {', and '.join(let_in)}.{would_change} "
                f"Add --widen if you mean that{other_way}."
            )
        aside = home / f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        _put_in_place(names, folder, home, aside)
    lines = [f"Restored {', '.join([DATABASE_NAME, *names])} in {home}."]
    lines += [f"What they replaced is in {aside}."] if in_the_way else []
    lines += [f"This has changed {changed}." if changed else "No setting has changed.", *new.lines()]
    return "\n".join(lines)


def _put_in_place(names: list[str], folder: Path, home: Path, aside: Path) -> None:
    """Wherever this is interrupted, the home is no more open than it was before, or will be after.

    So mia.toml is never missing, and changes only once the list of keys and the password are there.
    """
    for name in sorted(names, key=lambda name: name == "mia.toml"):
        if os.path.lexists(home / name):
            _make_folder((aside / name).parent)
            shutil.copy2(home / name, aside / name, follow_symlinks=False)
        _make_folder((home / name).parent)
        (folder / name).replace(home / name)
    # The database before its -wal: a server refuses to start on a -wal alone, but not the other way round.
    for name in _DATABASE_FILES:
        if os.path.lexists(home / name):
            _make_folder(aside)
            (home / name).rename(aside / name)
    (folder / DATABASE_NAME).rename(home / DATABASE_NAME)


def _unpack(source: BinaryIO, folder: Path, file: Path) -> list[str]:
    """Returns the names of the files that it has made beside the database."""
    database = folder / DATABASE_NAME
    database.touch(PRIVATE)
    with database.open("wb") as copy:
        shutil.copyfileobj(source, copy)
        copy.flush()
        os.fsync(copy)
    try:
        with closing(connect(database)) as connection:
            files = _take_files(connection, file)
    except sqlite3.Error as error:
        raise StorageError(f"Cannot restore {file}: {cause(error)}. Nothing was changed.") from None
    for name, content in files.items():
        path = Path(os.path.normpath(folder / name))
        if not path.is_relative_to(folder) or path.exists():
            raise AdminError(f"{file} holds a file that has no place in a home. Nothing was changed.")
        _make_folder(path.parent)
        path.touch(PRIVATE)
        with path.open("wb") as copy:
            copy.write(content)
            copy.flush()
            os.fsync(copy)
    return list(files)


def _take_files(connection: sqlite3.Connection, file: Path) -> dict[str, bytes]:
    if connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise AdminError(f"{file} is not a backup of Mia's. Nothing was changed.")
    if version_of(connection) > len(MIGRATIONS):
        raise AdminError(f"{file} is from a newer Mia. Upgrade first. Nothing was changed.")
    if not is_sound(connection):
        raise AdminError(f"{file} is damaged. Try an earlier backup. Nothing was changed.")
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'home_files'").fetchone():
        return {}
    files = dict(connection.execute("SELECT name, content FROM home_files ORDER BY name"))
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("DROP TABLE home_files")
    return files


def _make_folder(folder: Path) -> None:
    if not folder.exists():
        _make_folder(folder.parent)
        folder.mkdir(mode=0o700)
