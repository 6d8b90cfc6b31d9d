"""What tables have handed over and the database does not have yet. It is empty unless storage fails."""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice

from msgspec.structs import replace

from engine.game.state import Entry
from engine.refusal import Refused
from engine.table.client_info import ClientInfo
from engine.table.group import StoredEvening
from engine.table.stored import FinishedGame, StoredTable
from engine.text import fold
from server.storage import devices, players, tables
from server.storage.archive import Archive
from server.storage.database import Database

log = logging.getLogger("mia.storage")

TABLES_KEPT = 2000
GAMES_KEPT = 1000
PLAYERS_KEPT = 10_000
EVENTS_KEPT = 250_000  # in those games
GAMES_AT_ONCE = 16


@dataclass(slots=True, repr=False)
class Unsaved:
    """All that waits under one table's name."""

    removed: bool = False  # the stored table of this name is no more
    reason: str | None = None  # with this, it is set aside rather than deleted
    table: StoredTable | None = None
    history: Sequence[Entry] = ()
    evenings: dict[int, StoredEvening] = field(default_factory=dict)
    games: dict[str, FinishedGame] = field(default_factory=dict)

    def drop_table(self) -> None:
        self.table, self.history, self.evenings = None, (), {}


class Backlog:
    def __init__(self, database: Database, archive: Archive) -> None:
        self._database = database
        self._archive = archive
        self._waiting: dict[str, Unsaved] = {}  # by folded name, next to be tried first
        self.players: dict[str, ClientInfo] = {}  # new ones, by id
        self.lost = 0  # tables and games for which there was no room

    def __len__(self) -> int:
        return sum(bool(each.removed or each.table) + len(each.games) for each in self._waiting.values())

    def __bool__(self) -> bool:
        return bool(self._waiting)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that first stores the new players, so that nothing stored names an unknown one."""
        with self._database.writing() as connection:
            for uid, info in self.players.items():
                players.add(connection, uid, info.key or "", info.name)
                devices.note_browser(connection, info)
            yield connection
        self.players.clear()

    def add_player(self, info: ClientInfo) -> None:
        self.players[info.id] = info
        if len(self.players) > PLAYERS_KEPT:
            del self.players[next(iter(self.players))]

    def forget_guest(self, guest: str) -> None:
        """Or a game that is stored late would bring the name back."""
        for games in (unsaved.games for unsaved in self._waiting.values()):
            for game in list(games.values()):
                nameless = (
                    replace(each, name="") if guest in (each.id, each.player) else each
                    for each in game.participants
                )
                games[game.id] = replace(game, participants=tuple(nameless))

    def is_removed(self, name: str) -> bool:
        """Whether the database still holds a table of this folded name that is no more."""
        return name in self._waiting and self._waiting[name].removed

    @property
    def unsaved_tables(self) -> int:
        return sum(bool(each.removed or each.table) for each in self._waiting.values())

    def save(self, table: StoredTable, history: Sequence[Entry], finished: Sequence[FinishedGame]) -> bool:
        name = fold(table.name)
        unsaved = self._waiting.setdefault(name, Unsaved())
        unsaved.table, unsaved.history = table, history
        unsaved.games.update((game.id, game) for game in finished)
        if evening := table.group.evening:
            unsaved.evenings[evening.number] = evening
            unsaved.evenings.pop(evening.number - tables.EVENINGS_KEPT, None)
        if self._write(name):
            return name not in self._waiting
        unsaved.history = tuple(history)  # the table goes on changing its own
        self._keep_within_bounds()
        return False

    def remove(self, name: str, reason: str | None = None) -> None:
        unsaved = self._waiting.setdefault(name, Unsaved())
        unsaved.drop_table()
        if not unsaved.removed:
            unsaved.removed, unsaved.reason = True, reason
        if not self._write(name):
            # A table that came and went within the outage leaves nothing to do.
            with suppress(Refused), self._database.reading() as connection:
                unsaved.removed = tables.exists(connection, name)
            self._drop_if_empty(name)

    def catch_up(self) -> bool:
        """Writes what waits under one name, if anything does, and says whether it did."""
        return bool(self._waiting) and self._write(next(iter(self._waiting)))

    def flush(self) -> None:
        """Tries everything, since one table that cannot be written must not hold back the others."""
        for name in list(self._waiting):
            self._flush(name)

    def flush_games_of(self, player: str) -> None:
        for name, unsaved in list(self._waiting.items()):
            if any(each.player == player for game in unsaved.games.values() for each in game.participants):
                self._flush(name)

    def _flush(self, name: str) -> None:
        while name in self._waiting and self._write(name):
            pass

    def _write(self, name: str) -> bool:
        unsaved = self._waiting[name] = self._waiting.pop(name)
        games = list(islice(unsaved.games.values(), GAMES_AT_ONCE))
        try:
            with self.writing() as connection:
                if unsaved.removed and unsaved.reason:
                    tables.set_aside(connection, name, unsaved.reason)
                elif unsaved.removed:
                    tables.delete(connection, name)
                if unsaved.table:
                    tables.write(connection, unsaved.table, unsaved.history, list(unsaved.evenings.values()))
                for game in games:
                    self._archive.add(connection, game)
        except Refused:
            return False
        unsaved.removed = False
        unsaved.drop_table()
        for game in games:
            del unsaved.games[game.id]
        self._drop_if_empty(name)
        return True

    def _drop_if_empty(self, name: str) -> None:
        unsaved = self._waiting[name]
        if not (unsaved.removed or unsaved.table or unsaved.games):
            del self._waiting[name]

    def _keep_within_bounds(self) -> None:
        with_tables = [name for name, each in self._waiting.items() if each.table]
        for name in with_tables[:-TABLES_KEPT]:
            self._waiting[name].drop_table()
            self._note_loss(name, "a table's latest moves")
        games = [(name, game) for name, each in self._waiting.items() for game in each.games.values()]
        count, events = len(games), sum(len(game.history) for _, game in games)
        while count > GAMES_KEPT or events > EVENTS_KEPT:
            name, oldest = min(games, key=lambda each: each[1].ended_at)
            games.remove((name, oldest))
            del self._waiting[name].games[oldest.id]
            count, events = count - 1, events - len(oldest.history)
            self._note_loss(name, "a finished game")

    def _note_loss(self, name: str, what: str) -> None:
        self._drop_if_empty(name)
        self.lost += 1
        if self.lost.bit_count() == 1:  # the disk may be full, so ever fewer lines
            log.error(
                "storage has failed for too long, and has lost %s table=%s lost=%d", what, name, self.lost
            )
