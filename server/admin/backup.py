"""`mia admin backup`. It runs in the command's own process, so no game waits for it.

A backup is a copy of the database with one more table, `home_files`, for the keys and settings.
"""

import os
import sqlite3
import tomllib
from contextlib import nullcontext, suppress
from pathlib import Path

from server.admin.client import home_nearby
from server.admin.messages import AdminError
from server.admin.owner import as_owner_of
from server.home import read_text
from server.storage.files import DATABASE_NAME, back_up, backup_name

LARGEST_FILE = 16 * 2**20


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
