"""What goes wrong with the database, in words for the host."""

import sqlite3
from pathlib import Path

RESTORE = "Stop the server and restore a backup."


class StorageError(Exception):
    """One line for the host: what is wrong, and what to do."""


def _primary_code(error: Exception) -> int:
    code: int = getattr(error, "sqlite_errorcode", 0)
    return code & 0xFF


def is_damage(error: Exception) -> bool:
    return _primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_lock(error: Exception) -> bool:
    return _primary_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def cause(error: Exception) -> str:
    """Safe to log. Other exceptions than these might quote stored data, and so a hidden roll."""
    if isinstance(error, OSError):
        return error.strerror or type(error).__name__
    return str(error) if isinstance(error, sqlite3.Error) else type(error).__name__


def remedy(error: Exception) -> str:
    if is_damage(error):
        return RESTORE
    if is_lock(error):
        return "Close the other program that is using it."
    return "Check that the disk has room, and that this user may write there."


def damaged(path: Path, detail: str) -> StorageError:
    return StorageError(
        f"{path} is damaged ({detail}) and was left as it is. Put a backup in its place with "
        "`mia admin restore`, or move it away with its -wal and -shm files to start empty."
    )


def unusable(path: Path, error: Exception) -> StorageError:
    if is_damage(error):
        return damaged(path, cause(error))
    return StorageError(f"Cannot use {path}: {cause(error)}. {remedy(error)}")
