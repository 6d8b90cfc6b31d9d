"""Keeps every open table in the database, and brings them back after a restart."""

import logging
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

import msgspec

from engine.game.state import Entry, Game
from engine.game.view import view
from engine.lobby.lobby import Lobby
from engine.refusal import Refused
from engine.table.stored import FinishedGame, StoredTable
from engine.text import fold
from server.storage.archive import Archive
from server.storage.database import Database

log = logging.getLogger("mia.storage")

SET_ASIDE_KEPT = 10_000

_encode = msgspec.json.Encoder().encode
_decode_table = msgspec.json.Decoder(StoredTable).decode
_decode_entry = msgspec.json.Decoder(Entry).decode


class _Saved(NamedTuple):
    """How far the database has followed one table."""

    row: int
    game_id: str | None
    last_entry: int


class SqliteJournal:
    def __init__(self, database: Database, archive: Archive) -> None:
        self._database = database
        self._archive = archive
        self.set_aside = 0  # tables that this start, or an earlier one, could not restore
        # Both by folded name.
        self._saved: dict[str, _Saved] = {}
        self._undeleted: dict[str, int] = {}  # rows of tables that closed during an outage

    def save(self, table: StoredTable, history: Sequence[Entry], finished: Sequence[FinishedGame]) -> bool:
        name = fold(table.name)
        try:
            with self._database.writing() as connection:
                if name in self._undeleted:
                    _delete(connection, self._undeleted[name])
                saved = _write(connection, self._saved.get(name), table, history)
                for game in finished:
                    self._archive.add(connection, game)
        except Refused:
            return False
        self._saved[name] = saved
        self._undeleted.pop(name, None)
        self.catch_up()
        return True

    def delete(self, table_name: str) -> None:
        name = fold(table_name)
        if saved := self._saved.pop(name, None):
            self._undeleted[name] = saved.row
            self.catch_up()

    def catch_up(self) -> bool:
        """Deletes the table that closed last, if any is left to delete, and says whether it did."""
        if not self._undeleted:
            return False
        try:
            with self._database.writing() as connection:
                _delete(connection, next(reversed(self._undeleted.values())))
        except Refused:
            return False
        self._undeleted.popitem()
        return True

    def restore_into(self, lobby: Lobby) -> None:
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT id, CAST(name AS BLOB), CAST(state AS BLOB) FROM tables
                WHERE set_aside IS NULL ORDER BY id DESC"""
            ).fetchall()
            self.set_aside = connection.execute("SELECT count(set_aside) FROM tables").fetchone()[0]
        for row, name, state in rows:
            with self._database.reading() as connection:
                entries = connection.execute(
                    "SELECT CAST(entry AS BLOB) FROM history WHERE table_id = ? ORDER BY number", (row,)
                ).fetchall()
            try:
                table, history = _decode_table(state), [_decode_entry(entry) for (entry,) in entries]
                if lobby.find(table.name):
                    raise _Unplayable("a newer table has its name")
                if table.game:
                    _check(table.game)
                lobby.restore(table, history)
            except Exception as error:
                self._set_aside(row, name.decode(errors="replace"), _without_data(error))
            else:
                self._saved[fold(table.name)] = _Saved(row, table.game_id, _last_number(history))
        if self._saved:
            log.info("tables restored count=%d", len(self._saved))

    def _set_aside(self, row: int, name: str, reason: str) -> None:
        self.set_aside += 1
        log.warning("table not restored, but kept aside table=%s id=%d reason=%s", name, row, reason)
        with suppress(Refused), self._database.writing() as connection:
            connection.execute("UPDATE tables SET set_aside = ? WHERE id = ?", (reason, row))
            connection.execute(
                """DELETE FROM tables WHERE id IN
                (SELECT id FROM tables WHERE set_aside IS NOT NULL ORDER BY id DESC LIMIT -1 OFFSET ?)""",
                (SET_ASIDE_KEPT,),
            )


def _last_number(history: Sequence[Entry]) -> int:
    return history[-1].number if history else 0


def _delete(connection: sqlite3.Connection, row: int) -> None:
    connection.execute("DELETE FROM tables WHERE id = ?", (row,))


def _write(
    connection: sqlite3.Connection, saved: _Saved | None, table: StoredTable, history: Sequence[Entry]
) -> _Saved:
    state, update = _encode(table).decode(), "UPDATE tables SET state = ? WHERE id = ?"
    if saved is None or not connection.execute(update, (state, saved.row)).rowcount:
        added = connection.execute("INSERT INTO tables (name, state) VALUES (?, ?)", (table.name, state))
        assert added.lastrowid
        saved = _Saved(added.lastrowid, table.game_id, 0)
    row, last_entry = saved.row, saved.last_entry
    if saved.game_id != table.game_id:
        connection.execute("DELETE FROM history WHERE table_id = ?", (row,))
        last_entry = 0
    elif history and history[0].number > 1:
        connection.execute("DELETE FROM history WHERE table_id = ? AND number < ?", (row, history[0].number))
    new = list(takewhile(lambda entry: entry.number > last_entry, reversed(history)))
    connection.executemany(
        "INSERT INTO history VALUES (?, ?, ?)",
        [(row, entry.number, _encode(entry).decode()) for entry in reversed(new)],
    )
    return _Saved(row, table.game_id, _last_number(history))


class _Unplayable(Exception):
    """Its message is ours, and quotes no data."""


def _check(game: Game) -> None:
    """Fails now on what would otherwise fail in front of the players."""
    if game.turn is None:
        return
    if game.turn not in (player.name for player in game.players):
        raise _Unplayable("the player on turn is not in the game")
    if game.cup is None and (game.claim or game.stage != "start"):
        raise _Unplayable("the dice are missing")
    view(game, game.turn)


def _without_data(error: Exception) -> str:
    if isinstance(error, _Unplayable):
        return str(error)
    _, found, field = str(error).rpartition(" - at ")
    if found and isinstance(error, msgspec.ValidationError):
        return f"bad value at {field}"
    return type(error).__name__
