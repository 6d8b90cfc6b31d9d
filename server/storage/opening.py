"""Opens `mia.db`. Nothing is written to it until it is known to be ours, and not too new."""

import logging
import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from server.storage.errors import StorageError, cause, damaged, unusable
from server.storage.files import PRIVATE, back_up, backup_name, connect, format_copy, is_sound
from server.storage.integrity import is_large
from server.storage.schema import APPLICATION_ID, MIGRATIONS, Migration, migrate, version_of

log = logging.getLogger("mia.storage")

STARTUP_WAIT = 1.0  # for another program's lock; once games run there is no waiting


def open_file(path: Path, migrations: Sequence[Migration] = MIGRATIONS) -> sqlite3.Connection:
    try:
        _make_private(path)
        with closing(connect(path, read_only=True, wait=STARTUP_WAIT)) as reader:
            version = _examine(reader, path, migrations)
        with ExitStack() as on_failure:
            connection = on_failure.enter_context(closing(connect(path, wait=STARTUP_WAIT)))
            connection.execute("PRAGMA journal_mode = WAL")
            if version == 0:
                migrate(connection, migrations)
            elif version < len(migrations):
                _upgrade(connection, path, version, migrations)
            _tune(connection)
            on_failure.pop_all()
    except (OSError, sqlite3.Error) as error:
        raise unusable(path, error) from None
    return connection


def open_memory(migrations: Sequence[Migration] = MIGRATIONS) -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    migrate(connection, migrations)
    _tune(connection)
    return connection


def _tune(connection: sqlite3.Connection) -> None:
    for setting in (
        "busy_timeout = 0",
        "synchronous = NORMAL",
        "wal_autocheckpoint = 0",  # see checkpoint.py
        f"journal_size_limit = {16 * 2**20}",
        "foreign_keys = ON",
        "secure_delete = ON",  # what a player asked us to forget must not linger in free pages
        "temp_store = MEMORY",
    ):
        connection.execute(f"PRAGMA {setting}")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _make_private(path: Path) -> None:
    """SQLite gives a new -wal or -shm the mode of the database."""
    wal, shm = Path(f"{path}-wal"), Path(f"{path}-shm")
    if _size(wal) and not _size(path):
        raise damaged(path, "only its -wal file holds anything")  # which SQLite would delete
    if not path.exists():
        path.touch(PRIVATE)
    for each in (path, wal, shm):
        try:
            if each.is_file() and each.stat().st_mode & 0o077:
                each.chmod(PRIVATE)
        except PermissionError:
            log.warning("others on this machine can read the hidden rolls: chmod 600 %s", each)


def _layout(connection: sqlite3.Connection) -> set[tuple[str, str]]:
    columns = (
        "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'"
    )
    return set(connection.execute(columns))


def _examine(reader: sqlite3.Connection, path: Path, migrations: Sequence[Migration]) -> int:
    """The database's version, which is 0 for an empty one."""
    version, layout = version_of(reader), _layout(reader)
    if not version and not layout:
        return 0
    if version < 1 or reader.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise StorageError(
            f"{path} is not a Mia database and was left as it is. Move it away, or use another --home."
        )
    if version > len(migrations):
        raise StorageError(
            f"{path} is from a newer Mia (format {version}; this one reads up to {len(migrations)}) and was "
            "left as it is. Upgrade Mia, or restore a backup from before the newer one ran."
        )
    if not is_large(path) and not is_sound(reader):
        raise damaged(path, "it fails SQLite's check")
    with closing(open_memory(migrations[:version])) as model:
        if missing := _layout(model) - layout:
            raise damaged(path, f"{'.'.join(min(missing))} is missing")
    return version


def _upgrade(connection: sqlite3.Connection, path: Path, old: int, migrations: Sequence[Migration]) -> None:
    # One name for each format, so that a service which fails and restarts does not fill the disk.
    backup = format_copy(path, old)
    fresh = path.with_name(backup_name())
    back_up(path, fresh)
    fresh.replace(backup)
    try:
        migrate(connection, migrations)
    except Exception as error:
        raise StorageError(
            f"Could not upgrade {path} from format {old} ({cause(error)}), so it is unchanged. "
            "Check that the disk has room, or go back to the Mia that wrote it."
        ) from None
    log.info("database upgraded from=%d to=%d backup=%s", old, len(migrations), backup)
