"""Tables by name. One that nobody is at lives in the journal alone, and is loaded when it is asked for."""

import logging
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random

from engine.crashes import describe_crash
from engine.game.dice import Roller
from engine.lobby.limits import Limits
from engine.lobby.making_room import tables_to_close
from engine.lobby.quotas import Quotas
from engine.lobby.summary import Summary, listing_of, summary_of
from engine.options import Changes
from engine.refusal import Refused
from engine.table import pace
from engine.table.changes import identity, keeping
from engine.table.client_info import ClientInfo, Profile
from engine.table.protocols import Clock, Journal, Players, Surroundings
from engine.table.stored import StoredTable
from engine.table.table import Table
from engine.text import fold

log = logging.getLogger("mia.lobby")

FOR_PEOPLE = {"keep": True, "bot_chat": True}  # unless whoever opens the table says otherwise
DAY = 24 * 3600
SWEEP_SECONDS = 3600.0
DELETED_AT_ONCE = 2  # a long game takes milliseconds to delete, and the tables in play wait meanwhile
DELETING_PAUSE = 0.2
UNKEPT_READ_AT_MOST = 1_000_000


class Directory:
    def __init__(
        self,
        clock: Clock,
        journal: Journal,
        players: Players,
        limits: Limits,
        *,
        roll: Roller,
        rng: Random,
        on_listing_change: Callable[[], None],
    ) -> None:
        # All three by folded name.
        self.loaded: dict[str, Table] = {}
        self.resting: dict[str, Summary] = {}  # not loaded, and not kept; `max_tables` bounds them
        self._as_listed: dict[str, object] = {}
        self.journal = journal
        self.quotas = Quotas(limits, clock, journal, self.loaded.values())
        self._clock = clock
        self._started_at = clock.now()
        self._limits = limits
        self._on_listing_change = on_listing_change
        self._around = Surroundings(
            clock=clock,
            journal=journal,
            players=players,
            allowance=self.quotas,
            roll=roll,
            rng=rng,
            on_shown=self._shown,
            on_gone=self._gone,
        )

    def start(self) -> None:
        """Learns what an earlier run left in the journal, and begins to delete what has expired."""
        for name in self.journal.idle(False, math.inf, UNKEPT_READ_AT_MOST):
            if fold(name) not in self.loaded and (stored := self.journal.peek(name)):
                self.resting[fold(name)] = summary_of(stored, self._empty_since(stored))
        self._on_listing_change()
        self._sweep()

    def find(self, name: str) -> Table | None:
        if table := self.loaded.get(fold(name)):
            return table
        found = self.journal.load(name) if self.peek(name) else None
        if found is None:
            self.resting.pop(fold(name), None)
            return None
        self._unload_spare()
        table = self.loaded[fold(name)] = Table(name, self._around)
        try:
            table.resume(*found, started_at=self._started_at)
        except Refused:  # the players' names cannot be read just now
            del self.loaded[fold(name)]
            raise
        except Exception as error:
            del self.loaded[fold(name)]
            self.journal.set_aside(name, describe_crash(error))
        self.resting.pop(fold(name), None)
        return self.loaded.get(fold(name))

    def peek(self, name: str) -> StoredTable | None:
        """A table's state, without loading it."""
        if table := self.loaded.get(fold(name)):
            return table.saved
        stored = self.journal.peek(name)
        if stored and self.has_expired(stored):
            self._delete(stored.name)
            return None
        return stored

    def open(self, name: str, info: ClientInfo, rules: Changes, settings: Changes) -> Table:
        table = Table(name, self._around)
        table.opened_by, table.opened_from = info.account_digest, info.origin_digest
        if settings.get("keep") is True:
            self.quotas.check_keeping(table.opened_by, table.opened_from)
        keeping.configure(table, rules, {**FOR_PEOPLE, **settings}, trusted=info.trusted)
        for spare in tables_to_close(self._unkept(), info, self._limits):
            if loaded := self.loaded.get(fold(spare.name)):
                loaded.close("expired")
            else:
                self._delete(spare.name)
        self._unload_spare()
        self.loaded[fold(name)] = table
        log.info("table opened table=%s by=%s", name, info.name)
        return table

    def follow(self, profiles: Mapping[str, Profile | None], *, stored_too: bool) -> None:
        """Tells the tables in memory what has become of these players.

        A stored table finds that out when it is loaded, so nothing is lost if the server dies meanwhile.
        With `stored_too` it is loaded now: to erase what it holds, or since a guest cannot be looked up.
        """
        for table in list(self.loaded.values()):
            if any(each.player in profiles for each in (*table.people, *table.people.former.values())):
                table.change(identity.follow, profiles)
        with suppress(Refused):
            for name in [name for player in profiles if stored_too for name in self.journal.names_of(player)]:
                if fold(name) not in self.loaded and (found := self.find(name)):
                    found.change(identity.follow, profiles)
                    if _can_unload(found):
                        found.unload()

    def has_expired(self, stored: StoredTable) -> bool:
        if stored.group.kept:
            return stored.visited_at < self._kept_if_visited_since()
        return self._is_past(pace.expires_at(self._empty_since(stored), ever_started=stored.games > 0))

    def _kept_if_visited_since(self) -> float:
        return self._clock.now() - self._limits.keep_tables_days * DAY

    def _empty_since(self, stored: StoredTable) -> float:
        return max(stored.visited_at, self._started_at)

    def _is_past(self, time: float | None) -> bool:
        return pace.is_due(time, self._clock.now())

    def _unkept(self) -> list[Summary]:
        loaded = [_summary(table) for table in self.loaded.values() if not table.group.kept]
        return loaded + [each for each in self.resting.values() if not self._is_past(each.expires_at)]

    def _unload_spare(self) -> None:
        if len(self.loaded) >= self._limits.max_tables:
            deserted = [table for table in self.loaded.values() if _can_unload(table)]
            if deserted:
                min(deserted, key=lambda table: table.visited_at).unload()

    def _sweep(self) -> None:
        expired = [each.name for each in self.resting.values() if self._is_past(each.expires_at)]
        with suppress(Refused):
            old = self.journal.idle(True, self._kept_if_visited_since(), DELETED_AT_ONCE + len(self.loaded))
            expired += [name for name in old if fold(name) not in self.loaded]
        for name in expired[:DELETED_AT_ONCE]:
            self._delete(name)
        busy = len(expired) >= DELETED_AT_ONCE or self._drop_old_game()
        now = self._clock.now()
        waits = [each.expires_at - now for each in self.resting.values() if each.expires_at]
        wait = 0 if busy else min([SWEEP_SECONDS, *waits])
        self._clock.call_later(max(wait, DELETING_PAUSE), self._sweep)

    def _drop_old_game(self) -> bool:
        """Or its history and hidden rolls would lie at a kept table for months. Says if there was one."""
        before = self._clock.now() - pace.PAUSED_TABLE_SECONDS
        if before < self._started_at:
            return False
        with suppress(Refused):
            for name in self.journal.kept_with_game(before, 1 + len(self.loaded)):
                if fold(name) not in self.loaded:
                    if (table := self.find(name)) and _can_unload(table):  # loading begins a new evening
                        table.unload()
                    return True
        return False

    def _delete(self, name: str) -> None:
        """For a table that is not loaded."""
        self.journal.delete(name)
        self.resting.pop(fold(name), None)
        self._on_listing_change()
        log.info("table closed table=%s reason=expired", name)

    def _shown(self, name: str) -> None:
        """Tells the lobby only of changes that its list shows, and so of few moves."""
        table = self.loaded[fold(name)]
        seats = [(seat.id, seat.away and seat is table.on_turn) for seat in table.seating.seats]
        present = [table.people.name(each.person) for each in table.seating.viewers if table.group.kept]
        now = table.settings.listed, listing_of(table.saved, in_memory=True), seats, present
        if self._as_listed.get(fold(name)) != now:
            self._as_listed[fold(name)] = now
            self._on_listing_change()

    def _gone(self, name: str, still_stored: bool) -> None:
        table = self.loaded.pop(fold(name))
        if still_stored and not table.group.kept:
            self.resting[fold(name)] = _summary(table)
        self._as_listed.pop(fold(name), None)
        self._on_listing_change()


def _summary(table: Table) -> Summary:
    return summary_of(table.saved, table.pace.empty_since, deserted=not table.seating.viewers)


def _can_unload(table: Table) -> bool:
    return not table.seating.viewers and table.retry_save_at is None
