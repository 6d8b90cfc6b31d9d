"""`mia admin backup` and `restore`. They run in the command's own process, so no game waits for them.

A backup is a copy of the database with one more table, `home_files`, for the keys and settings.
"""

import os
import shutil
import sqlite3
import tempfile
import tomllib
from contextlib import closing, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from server.admin.client import home_nearby
from server.admin.messages import AdminError
from server.admin.owner import as_owner_of
from server.home import read_text
from server.storage.errors import StorageError, cause
from server.storage.files import DATABASE_NAME, PRIVATE, back_up, backup_name, connect, is_sound, lock_home
from server.storage.schema import APPLICATION_ID, MIGRATIONS, version_of

LARGEST_FILE = 16 * 2**20
_DATABASE_FILES = (DATABASE_NAME, f"{DATABASE_NAME}-wal", f"{DATABASE_NAME}-shm")


def make_backup(home: Path, file: str | None) -> str:
    """Returns the backup's path. Raises AdminError, StorageError or OSError."""
    database, target = home / DATABASE_NAME, Path(file or home)
    if not database.exists():
        advice = home_nearby(home) or "Name the server's --home."
        raise AdminError(f"There is no {database}. {advice}")
    if target.is_dir() or (file and file.endswith("/")):
        target /= backup_name()
    if not target.parent.is_dir():
        raise AdminError(f"There is no folder {target.parent}. Make it first, with mkdir.")
    with as_owner_of(home):
        files = {str(path.relative_to(home)): _content(path) for path in _worth_keeping(home)}

    def add_files(copy: sqlite3.Connection) -> None:
        copy.execute("PRAGMA secure_delete = ON")
        copy.execute("DROP TABLE IF EXISTS home_files")  # from a backup that was copied into place by hand
        copy.execute("CREATE TABLE home_files (name TEXT PRIMARY KEY, content BLOB NOT NULL)")
        copy.executemany("INSERT INTO home_files VALUES (?, ?)", files.items())

    with as_owner_of(home) if target.absolute().is_relative_to(home) else nullcontext():
        back_up(database, target, add_files)
    return str(target)


def _worth_keeping(home: Path) -> list[Path]:
    keys, settings = home / "keys", home / "mia.toml"
    paths = [settings, *(sorted(keys.iterdir()) if keys.is_dir() else ())]
    named = [os.environ.get("MIA_PASSWORD_FILE")]
    with suppress(FileNotFoundError, tomllib.TOMLDecodeError):  # wrong settings must not stop a backup
        named.append(tomllib.loads(read_text(settings)).get("password_file"))
    paths += [Path(os.path.normpath(home / name)) for name in named if isinstance(name, str)]
    return [path for path in paths if path.is_relative_to(home) and path.is_file()]


def _content(path: Path) -> bytes:
    if path.stat().st_size > LARGEST_FILE:
        raise AdminError(f"{path} is too large to be a key or a setting. Move it out of the home.")
    return path.read_bytes()


def restore_backup(home: Path, file: Path, *, replace: bool) -> str:
    """Deletes nothing. Raises AdminError, StorageError or OSError."""
    wal = Path(f"{file}-wal")
    if wal.exists() and wal.stat().st_size:
        raise AdminError(f"{file} is a database in use, not a backup. Make one with `mia admin backup`.")
    with (
        file.open("rb") as source,
        as_owner_of(home),
        _locked(home),
        tempfile.TemporaryDirectory(dir=home, prefix="restoring-") as folder,
    ):
        names = _unpack(source, Path(folder), file)
        in_the_way = [name for name in {*names, *_DATABASE_FILES} if os.path.lexists(home / name)]
        if in_the_way and not replace:
            raise AdminError(
                f"{home} has {', '.join(sorted(in_the_way))} already. "
                "Add --replace to move them into a folder in the home."
            )
        aside = home / f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        # The database first: a server refuses to start on a -wal alone, but not the other way round.
        for name in sorted(in_the_way):
            _move(home / name, aside / name)
        for name in names:
            _move(Path(folder, name), home / name)
    done = f"Restored {', '.join(names)} in {home}."
    return f"{done} What they replaced is in {aside}." if in_the_way else done


def _locked(home: Path) -> BinaryIO:
    return lock_home(home, advice="Stop it first.")


def _unpack(source: BinaryIO, folder: Path, file: Path) -> list[str]:
    """Returns the names of the files that it has made."""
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
    return [DATABASE_NAME, *files]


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


def _move(source: Path, target: Path) -> None:
    _make_folder(target.parent)
    shutil.move(source, target)
