"""All tables and all visitors of one server."""

import logging
import random
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from engine.game.dice import Roller, roll_dice
from engine.game.state import Entry
from engine.lobby.client import Client
from engine.lobby.limits import Limits
from engine.lobby.quotas import Quotas
from engine.refusal import Refused
from engine.table.client_info import ClientInfo
from engine.table.handle import configure
from engine.table.inbox import Announcement, LobbyChanged
from engine.table.projection import listing
from engine.table.protocols import Clock, Journal, Profiles, Timer
from engine.table.stored import StoredTable
from engine.table.table import Surroundings, Table
from engine.table.views import Listing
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
        self.clients: set[Client] = set()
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

    def enter(self, info: ClientInfo) -> Client:
        """The caller closes the visitor when the connection ends."""
        visitor = Client(self, info)
        self.clients.add(visitor)
        return visitor

    def find(self, name: str) -> Table | None:
        return self.tables.get(fold(name))

    def open(
        self, name: str, info: ClientInfo, rules: Mapping[str, object], settings: Mapping[str, object]
    ) -> Table:
        table = Table(name, info.account, self._around)
        table.opened_from = info.origin
        configure(table, rules, settings, trusted=info.trusted)
        self.quotas.make_room_for_table(info)
        self.tables[fold(name)] = table
        log.info("table opened table=%s by=%s", name, info.name)
        return table

    def restore(self, stored: StoredTable, history: Iterable[Entry]) -> None:
        self.tables[fold(stored.name)] = Table.restored(stored, history, self._around)
        self.listings_changed()

    def _remove(self, table: Table) -> None:
        del self.tables[fold(table.name)]
        self.listings_changed()

    def tables_of(self, info: ClientInfo) -> list[Table]:
        """Where `person` has a seat."""
        player_id = info.id
        return [table for table in self.tables.values() if player_id in table.holders]

    def knows(self, info: ClientInfo) -> bool:
        """Whether this player is connected, or has a seat."""
        return any(each.info.id == info.id for each in self.clients) or bool(self.tables_of(info))

    def holds_seat(self, info: ClientInfo, table_name: str | None = None, code: str | None = None) -> bool:
        """Whether a full server should still let `person` in. A wrong code counts as a guess."""
        if code is None:
            return bool(self.tables_of(info))
        try:
            self.quotas.check_guess(info)
        except Refused:
            return False
        table = self.find(table_name or "")
        if table and table.seating.seat_for_code(code):
            return True
        self.quotas.guessed_wrong(info)
        return False

    def listings(self, info: ClientInfo | None = None) -> list[Listing]:
        """`person`'s own seats, then the listed tables, those that can be joined now first."""
        if self._listed is None:
            listed = [listing(table.public) for table in self.tables.values() if table.settings.listed]
            listed.sort(
                key=lambda each: (each.phase == "playing", each.players >= each.seats, fold(each.name))
            )
            self._listed = listed[:LISTINGS_SHOWN]
        mine = [replace(listing(table.public), mine=True) for table in self.tables_of(info)] if info else []
        names = {each.name for each in mine}
        return mine + [each for each in self._listed if each.name not in names]

    def listings_changed(self) -> None:
        self._listed = None
        if self._listing_timer is None:
            self._listing_timer = self.clock.call_later(LISTING_DELAY, self._tell_browsers)

    def _tell_browsers(self) -> None:
        self._listing_timer = None
        for visitor in self.clients:
            if visitor.browsing and visitor.handle is None:
                visitor.inbox.put(LobbyChanged())

    def announce(self, text: str) -> None:
        message = Announcement(clean_chat(text))
        for visitor in self.clients:
            visitor.inbox.put(message)
