"""Stores every table, and finds the stored ones."""

import logging
from collections.abc import Sequence

from engine.game.state import Entry, Game
from engine.game.view import view
from engine.table.group import StoredEvening
from engine.table.stored import FinishedGame, StoredTable
from engine.text import fold, printable
from server.storage import tables
from server.storage.backlog import Backlog
from server.storage.database import Database
from server.storage.tables import Unreadable

log = logging.getLogger("mia.storage")


class SqliteJournal:
    """Writes never raise. A read that a fault prevents is refused as UNAVAILABLE."""

    def __init__(self, database: Database, backlog: Backlog) -> None:
        self._database = database
        self._backlog = backlog

    def save(self, table: StoredTable, history: Sequence[Entry], finished: Sequence[FinishedGame]) -> bool:
        return self._backlog.save(table, history, finished)

    def delete(self, table_name: str) -> None:
        self._backlog.remove(fold(table_name))

    def set_aside(self, table_name: str, reason: str) -> None:
        log.warning("table not restored, but kept aside table=%s reason=%s", printable(table_name), reason)
        self._backlog.remove(fold(table_name), reason)

    # One table

    def peek(self, table_name: str) -> StoredTable | None:
        found = self._read(table_name, whole=False)
        return found[0] if found else None

    def load(self, table_name: str) -> tuple[StoredTable, list[Entry]] | None:
        return self._read(table_name, whole=True)

    def _read(self, table_name: str, *, whole: bool) -> tuple[StoredTable, list[Entry]] | None:
        name = fold(table_name)
        if self._backlog.is_removed(name):
            return None
        with self._database.reading() as connection:
            try:
                table = tables.read_state(connection, name)
                if table and table.game and whole:
                    _check(table.game)
                return (table, tables.read_history(connection, name) if whole else []) if table else None
            except Unreadable as error:
                reason = str(error)
        self.set_aside(table_name, reason)
        return None

    def evenings(self, table_name: str, limit: int) -> list[StoredEvening]:
        with self._database.reading() as connection:
            name = fold(table_name)
            return [] if self._backlog.is_removed(name) else tables.read_evenings(connection, name, limit)

    # Many tables

    def names_of(self, player: str) -> list[str]:
        return self._names("id IN (SELECT table_id FROM holders WHERE player = ?)", player)[::-1]

    def idle(self, kept: bool, before: float, limit: int) -> list[str]:
        return self._names("kept = ? AND visited_at < ?", kept, before, limit=limit)

    def kept_with_game(self, before: float, limit: int) -> list[str]:
        with_game = f"id IN (SELECT id FROM tables WHERE {tables.KEPT_WITH_GAME}) AND visited_at < ?"
        return self._names(with_game, before, limit=limit)

    def count(self, kept: bool, by: str | None = None, origin: str | None = None) -> int:
        wanted = {"kept_by" if kept else "opened_by": by, "kept_from": origin, "kept": kept}
        wanted = {column: value for column, value in wanted.items() if value is not None}
        # "+" keeps SQLite from the index of all kept tables, where there is a narrower one.
        tests = [f"{'+' * (each == 'kept' and len(wanted) > 1)}{each} = :{each}" for each in wanted]
        with self._database.reading() as connection:
            query = f"SELECT count(*) FROM tables WHERE {' AND '.join(tests)} AND set_aside IS NULL"
            return int(connection.execute(query, wanted).fetchone()[0])

    def count_set_aside(self) -> int:
        with self._database.reading() as connection:
            return int(
                connection.execute("SELECT count(*) FROM tables WHERE set_aside IS NOT NULL").fetchone()[0]
            )

    def _names(self, test: str, *values: object, limit: int = -1) -> list[str]:
        """The longest unvisited first."""
        with self._database.reading() as connection:
            query = f"SELECT name FROM tables WHERE {test} AND set_aside IS NULL ORDER BY visited_at LIMIT ?"
            found = connection.execute(query, (*values, limit)).fetchall()
        return [name for (name,) in found if not self._backlog.is_removed(fold(name))]


def _check(game: Game) -> None:
    """Fails now on what would otherwise fail in front of the players."""
    if game.turn is None:
        return
    if game.turn not in (player.name for player in game.players):
        raise Unreadable("the player on turn is not in the game")
    if game.cup is None and (game.claim or game.stage != "start"):
        raise Unreadable("the dice are missing")
    try:
        view(game, game.turn)
    except Exception as error:
        raise Unreadable(type(error).__name__) from None
