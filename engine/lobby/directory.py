"""Tables by name. One that nobody is at lives in the journal alone, and is loaded when it is asked for."""

import logging
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random, SystemRandom

from msgspec.structs import replace

from engine.crashes import describe_crash
from engine.game.dice import Roller, roll_dice
from engine.lobby.making_room import tables_to_close
from engine.lobby.records import Profiles
from engine.options import Changes
from engine.refusal import Refused
from engine.table.changes import keeping
from engine.table.client_info import ClientInfo, Profile
from engine.table.limits import Limits, Quotas
from engine.table.people import People
from engine.table.protocols import Clock, Journal
from engine.table.stored import PAUSED_TABLE_SECONDS, StoredSeat, StoredTable
from engine.table.table import Table
from engine.table.views import Listing
from engine.text import fold

log = logging.getLogger("mia.lobby")

FOR_PEOPLE = {"keep": True, "bot_chat": True}  # unless whoever opens the table says otherwise
DAY = 24 * 3600
SWEEP_SECONDS = 3600.0
DELETED_AT_ONCE = 2  # a long game takes milliseconds to delete, and the tables in play wait meanwhile
DELETING_PAUSE = 0.2
UNKEPT_READ_AT_MOST = 1_000_000
OWN_READ_AT_MOST = 50
LISTINGS_SHOWN = 200


@dataclass(eq=False, repr=False)
class Directory:
    """It is the `Surroundings` of its tables. A server leaves `roll` and `rng` as they are."""

    clock: Clock
    journal: Journal
    profiles: Profiles
    limits: Limits = field(default_factory=Limits)
    roll: Roller = roll_dice
    rng: Random = field(default_factory=SystemRandom)

    def __post_init__(self) -> None:
        self.started_at = self.clock.now()
        self.quotas = Quotas(self.limits, self.clock, self.journal, self._bots_in_play)
        self._listed: list[Listing] | None = None  # until it is out of date
        # All three by folded name.
        self.tables: dict[str, Table] = {}  # those in memory
        self._resting: dict[str, StoredTable] = {}  # not in memory, and not kept; `max_tables` bounds them
        self._as_listed: dict[str, object] = {}

    def start(self) -> None:
        """Learns what an earlier run left in the journal, and begins to delete what has expired.

        Refuses if the journal cannot be read.
        """
        for name in self.journal.idle(False, math.inf, UNKEPT_READ_AT_MOST):
            if fold(name) not in self.tables and (stored := self.journal.peek(name)):
                self._resting[fold(name)] = stored
        self._listings_changed()
        self._sweep()

    def find(self, name: str) -> Table | None:
        """Loads the table if need be. It unloads itself again if nobody comes."""
        key = fold(name)
        if key not in self.tables and self.peek(name) and (found := self.journal.load(name)):
            table = self._hold(Table(name, self))
            try:
                table.resume(*found)
            except Exception as error:
                del self.tables[key]
                if isinstance(error, Refused):  # the players' names cannot be read just now
                    raise
                self.journal.set_aside(name, describe_crash(error))
        self._resting.pop(key, None)
        return self.tables.get(key)

    def peek(self, name: str) -> StoredTable | None:
        """A table's state, without loading it."""
        if table := self.tables.get(fold(name)):
            return table.saved
        stored = self.journal.peek(name)
        if stored and self._has_expired(stored):
            self._delete(stored.name)
            return None
        return stored

    def open(self, name: str, info: ClientInfo, rules: Changes, settings: Changes) -> Table:
        table = Table(name, self)
        table.opened_by, table.opened_from = info.account_digest, info.origin_digest
        if settings.get("keep") is True:
            self.quotas.check_keeping(table.opened_by, table.opened_from)
        keeping.configure(table, rules, {**FOR_PEOPLE, **settings}, trusted=info.trusted)
        unkept = [each.saved for each in self.tables.values() if not each.group.kept]
        unkept += [each for each in self._resting.values() if not self._has_expired(each)]
        in_use = {each.name for each in self.tables.values() if each.viewers}
        for spare in tables_to_close(unkept, in_use, info, self.limits, self.started_at):
            self._delete(spare)
        log.info("table opened table=%s by=%s", name, info.name)
        return self._hold(table)

    def follow(self, profiles: Mapping[str, Profile | None], *, stored_too: bool) -> None:
        """Tells the tables in memory what has become of these players.

        A stored table finds that out when it is loaded, so nothing is lost if the server dies meanwhile.
        With `stored_too` it is loaded now: to erase what it holds, or since a guest cannot be looked up.
        """
        for table in list(self.tables.values()):
            if any(each.player in profiles for each in (*table.people, *table.people.former.values())):
                table.follow(profiles)
        with suppress(Refused):
            for name in [name for player in profiles if stored_too for name in self.journal.names_of(player)]:
                if fold(name) not in self.tables and (found := self.find(name)):
                    found.follow(profiles)
                    found.unload_if_spare()

    def _hold(self, table: Table) -> Table:
        if len(self.tables) >= self.limits.max_tables:
            spare = [each for each in self.tables.values() if each.is_spare]
            if spare:
                min(spare, key=lambda each: each.visited_at).unload()
        self.tables[fold(table.name)] = table
        return table

    def _bots_in_play(self) -> list[str]:
        """The bots of a table without a player do nothing, and do not count."""
        return [table.opened_by for table in self.tables.values() if not table.paused for _ in table.bots]

    # Expiry

    def _has_expired(self, stored: StoredTable) -> bool:
        if stored.group.kept:
            return stored.visited_at < self._kept_if_visited_since()
        return stored.expires_at(self.started_at) <= self.clock.now()

    def _kept_if_visited_since(self) -> float:
        return self.clock.now() - self.limits.keep_tables_days * DAY

    def _sweep(self) -> None:
        expired = [each.name for each in self._resting.values() if self._has_expired(each)]
        with suppress(Refused):
            old = self.journal.idle(True, self._kept_if_visited_since(), DELETED_AT_ONCE + len(self.tables))
            expired += [name for name in old if fold(name) not in self.tables]
        for name in expired[:DELETED_AT_ONCE]:
            self._delete(name)
        busy = len(expired) >= DELETED_AT_ONCE or self._drop_old_game()
        waits = [each.expires_at(self.started_at) - self.clock.now() for each in self._resting.values()]
        wait = 0 if busy else min([SWEEP_SECONDS, *waits])
        self.clock.call_later(max(wait, DELETING_PAUSE), self._sweep)

    def _drop_old_game(self) -> bool:
        """Or its history and hidden rolls would lie at a kept table for months. Says if there was one."""
        before = self.clock.now() - PAUSED_TABLE_SECONDS
        if before < self.started_at:
            return False
        with suppress(Refused):
            for name in self.journal.kept_with_game(before, 1 + len(self.tables)):
                if fold(name) not in self.tables:
                    if table := self.find(name):  # loading begins a new evening
                        table.unload_if_spare()
                    return True
        return False

    def _delete(self, name: str) -> None:
        if table := self.tables.get(fold(name)):
            table.close("expired")
        else:
            self.journal.delete(name)
            self._resting.pop(fold(name), None)
            self._listings_changed()
            log.info("table closed table=%s reason=expired", name)

    # The list of tables. It is made from their stored form, whether they are in memory or not.

    def listings(self, info: ClientInfo | None = None) -> list[Listing]:
        """The player's own tables, then the listed ones, those that can be joined now first."""
        # The own ones first, since finding that one has expired puts `_listed` out of date.
        mine = [self._own_listing(*each) for each in self._places_of(info)] if info else []
        mine.sort(key=lambda each: (not each.my_turn, not each.present))
        if self._listed is None:
            tables = [*(each.saved for each in self.tables.values()), *self._resting.values()]
            listed = [each.listing for each in tables if each.settings.listed]
            listed.sort(key=lambda row: (row.phase == "playing", row.players >= row.seats, fold(row.name)))
            self._listed = listed[:LISTINGS_SHOWN]
        names = {each.name for each in mine}
        return mine + [each for each in self._listed if each.name not in names]

    def _places_of(self, info: ClientInfo) -> Iterator[tuple[StoredTable, StoredSeat | None]]:
        """Where the player has a seat, and the kept tables that they are a member of."""
        known = [table.saved for table in self.tables.values() if table.people.of(info.id)]
        with suppress(Refused):  # the tables in play can still be joined
            names = self.journal.names_of(info.id)[:OWN_READ_AT_MOST]
            known += filter(None, [self.peek(name) for name in names if fold(name) not in self.tables])
        for table in known:
            people = People(table.people)
            if person := people.of(info.id):
                seat = table.seat_of(person)
                if seat or (table.group.kept and people.is_member(person)):
                    yield table, seat

    def _own_listing(self, table: StoredTable, seat: StoredSeat | None) -> Listing:
        live, listing = self.tables.get(fold(table.name)), table.listing
        is_cleared = table.group.kept and not live and listing.phase != "playing"
        return replace(
            listing,
            players=0 if is_cleared else listing.players,
            mine=True,
            my_turn=bool(seat and not seat.left and table.game and table.game.turn == seat.id),
            present=tuple(live.people.name(each.person) for each in live.viewers) if live else (),
        )

    # What the tables report

    def on_shown(self, name: str) -> None:
        """Tells the lobby only of changes that its list shows, and so of few moves."""
        table = self.tables[fold(name)]
        seats = [(seat.id, seat.away and seat is table.on_turn) for seat in table.seats]
        present = [each.view.me for each in table.viewers if table.group.kept and each.view]
        now = table.settings.listed, table.saved.listing, seats, present
        if self._as_listed.get(fold(name)) != now:
            self._as_listed[fold(name)] = now
            self._listings_changed()

    def on_gone(self, name: str, still_stored: bool) -> None:
        table = self.tables.pop(fold(name))
        if still_stored and not table.group.kept:
            self._resting[fold(name)] = table.saved
        self._as_listed.pop(fold(name), None)
        self._listings_changed()

    def _listings_changed(self) -> None:
        self._listed = None
