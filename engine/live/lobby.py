"""All tables and all visitors of one server."""

import logging
import random
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from engine.game.dice import Roller, roll_dice
from engine.game.state import Entry
from engine.live.inbox import Announcement, LobbyChanged
from engine.live.limits import Limits
from engine.live.people import Person
from engine.live.protocols import Clock, Journal, Profiles, Timer
from engine.live.quotas import Quotas
from engine.live.seat import configure
from engine.live.stored import StoredTable
from engine.live.table import Surroundings, Table
from engine.live.viewing import listing
from engine.live.views import Listing
from engine.live.visitor import Visitor
from engine.refusal import Refused
from engine.text import clean_chat, fold

log = logging.getLogger("mia.lobby")

LISTING_DELAY = 0.25  # gathers the changes of many tables into one repaint
LISTINGS_SHOWN = 200


class Lobby:
    def __init__(
        self,
        clock: Clock,
        journal: Journal,
        profiles: Profiles,
        limits: Limits | None = None,
        *,
        roll: Roller = roll_dice,
        rng: random.Random | None = None,
    ) -> None:
        """Only tests pass `roll` and `rng`."""
        self.clock = clock
        self.profiles = profiles
        self.tables: dict[str, Table] = {}  # by folded name
        self.visitors: set[Visitor] = set()
        self.quotas = Quotas(limits or Limits(), clock, self.tables.values())
        self._listing_timer: Timer | None = None
        self._listed: list[Listing] | None = None
        self._around = Surroundings(
            clock=clock,
            journal=journal,
            roll=roll,
            rng=rng or random.SystemRandom(),
            on_listing_change=self.listings_changed,
            on_close=self._remove,
        )

    def enter(self, person: Person) -> Visitor:
        """The caller closes the visitor when the connection ends."""
        visitor = Visitor(self, person)
        self.visitors.add(visitor)
        return visitor

    def find(self, name: str) -> Table | None:
        return self.tables.get(fold(name))

    def open(
        self, name: str, person: Person, rules: Mapping[str, object], settings: Mapping[str, object]
    ) -> Table:
        table = Table(name, person.account, self._around)
        table.opened_from = person.origin
        configure(table, rules, settings, trusted=person.trusted)
        self.quotas.make_room_for_table(person)
        self.tables[fold(name)] = table
        log.info("table opened table=%s by=%s", name, person.name)
        return table

    def restore(self, stored: StoredTable, history: Iterable[Entry]) -> None:
        self.tables[fold(stored.name)] = Table.restored(stored, history, self._around)
        self.listings_changed()

    def _remove(self, table: Table) -> None:
        del self.tables[fold(table.name)]
        self.listings_changed()

    def tables_of(self, person: Person) -> list[Table]:
        """Where `person` has a seat."""
        player_id = person.id
        return [table for table in self.tables.values() if player_id in table.holders]

    def knows(self, person: Person) -> bool:
        """Whether this player is connected, or has a seat."""
        return any(each.person.id == person.id for each in self.visitors) or bool(self.tables_of(person))

    def holds_seat(self, person: Person, table_name: str | None = None, code: str | None = None) -> bool:
        """Whether a full server should still let `person` in. A wrong code counts as a guess."""
        if code is None:
            return bool(self.tables_of(person))
        try:
            self.quotas.check_guess(person)
        except Refused:
            return False
        table = self.find(table_name or "")
        if table and table.seating.chair_for_code(code):
            return True
        self.quotas.guessed_wrong(person)
        return False

    def listings(self, person: Person | None = None) -> list[Listing]:
        """`person`'s own seats, then the listed tables, those that can be joined now first."""
        if self._listed is None:
            listed = [listing(table.public) for table in self.tables.values() if table.settings.listed]
            listed.sort(
                key=lambda each: (each.phase == "playing", each.players >= each.seats, fold(each.name))
            )
            self._listed = listed[:LISTINGS_SHOWN]
        mine = (
            [replace(listing(table.public), mine=True) for table in self.tables_of(person)] if person else []
        )
        names = {each.name for each in mine}
        return mine + [each for each in self._listed if each.name not in names]

    def listings_changed(self) -> None:
        self._listed = None
        if self._listing_timer is None:
            self._listing_timer = self.clock.call_later(LISTING_DELAY, self._tell_browsers)

    def _tell_browsers(self) -> None:
        self._listing_timer = None
        for visitor in self.visitors:
            if visitor.browsing and visitor.seat is None:
                visitor.inbox.put(LobbyChanged())

    def announce(self, text: str) -> None:
        message = Announcement(clean_chat(text))
        for visitor in self.visitors:
            visitor.inbox.put(message)
