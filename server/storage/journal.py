"""Stores every table, and finds the stored ones. A read sees each save, even one that is not written yet."""

import json
import logging
import sys
from collections.abc import Callable, Sequence

from engine.game.state import Entry, Game
from engine.game.view import view
from engine.table.client_info import account_of
from engine.table.stored import FinishedGame, StoredEvening, StoredTable
from engine.text import fold, printable
from server.storage import tables
from server.storage.backlog import Backlog
from server.storage.database import Database
from server.storage.tables import Unreadable

log = logging.getLogger("mia.storage")

TABLES_OF_A_PLAYER = 50

_CURRENT = "set_aside IS NULL AND folded_name NOT IN (SELECT value FROM json_each(:overridden))"
_HELD = "id IN (SELECT table_id FROM holders WHERE player = :player)"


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
        if unsaved := self._backlog.overriding(name):
            return (unsaved.table, list(unsaved.history if whole else ())) if unsaved.table else None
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
        name = fold(table_name)
        unsaved, stored = self._backlog.overriding(name), []
        if not (unsaved and unsaved.removed):
            with self._database.reading() as connection:
                stored = tables.read_evenings(connection, name, limit)
        if not (unsaved and unsaved.table):
            return stored
        known = {each.number: each for each in stored} | unsaved.evenings
        numbers = [number for number in known if number >= unsaved.table.first_evening]
        return [known[number] for number in sorted(numbers, reverse=True)[:limit]]

    # Many tables

    def tables_of(self, player_id: str) -> list[StoredTable]:
        names = self._names(_HELD, lambda table: player_id in table.holders, player=player_id)
        return [table for name in names[::-1][:TABLES_OF_A_PLAYER] if (table := self.peek(name))]

    def names_of(self, player_id: str) -> list[str]:
        """Where the player has a place, and those that count against their account."""
        account = account_of(player_id)
        return self._names(
            """id IN (SELECT table_id FROM holders WHERE player = :player
            UNION SELECT id FROM tables WHERE opened_by = :account
            UNION SELECT id FROM tables WHERE kept_by = :account)""",
            lambda table: player_id in table.holders or account in (table.opened_by, table.kept_by),
            player=player_id,
            account=account,
        )

    def idle(self, kept: bool, before: float, limit: int) -> list[str]:
        return self._names(
            "kept = :kept AND visited_at < :before",
            lambda table: table.kept == kept and table.visited_at < before,
            limit,
            kept=kept,
            before=before,
        )

    def kept_with_game(self, before: float, limit: int) -> list[str]:
        return self._names(
            f"id IN (SELECT id FROM tables WHERE {tables.KEPT_WITH_GAME}) AND visited_at < :before",
            lambda table: table.kept and table.game is not None and table.visited_at < before,
            limit,
            before=before,
        )

    def count(self, kept: bool, by: str | None = None, origin: str | None = None) -> int:
        wanted = {"kept_by" if kept else "opened_by": by, "kept_from": origin, "kept": kept}
        wanted = {column: value for column, value in wanted.items() if value is not None}
        # "+" keeps SQLite from the index of all kept tables, where there is a narrower one.
        tests = [f"{'+' * (each == 'kept' and len(wanted) > 1)}{each} = :{each}" for each in wanted]
        with self._database.reading() as connection:
            (stored,) = connection.execute(
                f"SELECT count(*) FROM tables WHERE {' AND '.join(tests)} AND {_CURRENT}",
                {**wanted, "overridden": json.dumps(self._backlog.overridden_names())},
            ).fetchone()
        return int(stored) + sum(
            all(getattr(table, column) == value for column, value in wanted.items())
            for table in self._backlog.tables()
        )

    def count_set_aside(self) -> int:
        with self._database.reading() as connection:
            return int(
                connection.execute("SELECT count(*) FROM tables WHERE set_aside IS NOT NULL").fetchone()[0]
            )

    def _names(
        self, test: str, passes: Callable[[StoredTable], bool], limit: int = sys.maxsize, **values: object
    ) -> list[str]:
        """The longest unvisited first. `test` is for stored tables what `passes` is for unsaved ones."""
        with self._database.reading() as connection:
            found = connection.execute(
                f"""SELECT visited_at, name FROM tables WHERE {test} AND {_CURRENT}
                ORDER BY visited_at LIMIT :n""",
                {**values, "overridden": json.dumps(self._backlog.overridden_names()), "n": limit},
            ).fetchall()
        found += [(table.visited_at, table.name) for table in self._backlog.tables() if passes(table)]
        return [name for _, name in sorted(found)[:limit]]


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
