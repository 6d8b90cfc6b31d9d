"""All tables and all clients of one server."""

import random
from contextlib import suppress

from msgspec.structs import replace

from engine.game.dice import Roller, roll_dice
from engine.lobby.account import Services
from engine.lobby.client import Client
from engine.lobby.device_codes import DeviceCodes
from engine.lobby.directory import Directory
from engine.lobby.limits import Limits
from engine.lobby.listings import Listings, seat_at
from engine.lobby.passwords import Passwords
from engine.lobby.protocols import Profiles
from engine.refusal import Refused
from engine.table.client_info import ClientInfo
from engine.table.inbox import Announcement, LobbyChanged
from engine.table.people import People, Person
from engine.table.protocols import Clock, Journal, Timer
from engine.table.stored import StoredTable
from engine.table.table import Table
from engine.table.views import Listing
from engine.text import clean_chat

LISTING_DELAY = 0.25  # gathers the changes of many tables into one repaint


class Lobby:
    """Where a method takes a ClientInfo, its key is the one that was proven."""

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
        """A server leaves `roll` and `rng` as they are."""
        limits = limits or Limits()
        self.clock = clock
        self.profiles = profiles
        self.clients: set[Client] = set()
        self._directory = Directory(
            clock,
            journal,
            profiles,
            limits,
            roll=roll,
            rng=rng or random.SystemRandom(),
            on_listing_change=self._listings_changed,
        )
        self.tables = self._directory.loaded  # those in memory, by folded name
        self._listings = Listings(self._directory)
        self._listing_timer: Timer | None = None
        self._services = Services(
            clock=clock,
            tables=self._directory,
            listings=self._listings,
            quotas=self._directory.quotas,
            profiles=profiles,
            passwords=Passwords(limits, clock),
            device_codes=DeviceCodes(clock),
        )

    def start(self) -> None:
        """Takes up what the journal holds. Refuses if that cannot be read."""
        self._directory.start()

    def enter(self, info: ClientInfo) -> Client:
        """The caller closes the client when the connection ends."""
        client = Client(info, self._services, self.clients)
        self.clients.add(client)
        return client

    def identify(self, info: ClientInfo) -> ClientInfo:
        """Who a login is, without storing anything. A key that gives no name has its last one."""
        info = self.profiles.recognise(info)
        if info.key and not (info.name or info.in_browser):
            return self.profiles.recognise(replace(info, name=self.profiles.last_name(info.key) or ""))
        return info

    def find(self, name: str) -> Table | None:
        """Loads the table if need be. It unloads itself again if nobody comes."""
        return self._directory.find(name)

    def holds_seat(self, info: ClientInfo, table_name: str | None = None, code: str | None = None) -> bool:
        """Whether a full server should still let this client in."""
        if code is None:
            return any(seat for _, seat in self._listings.places_of(self.profiles.recognise(info)))
        found = self._opened_by(table_name or "", code)
        return found is not None and seat_at(found[0], found[1].id) is not None

    def admission_for(self, table_name: str, code: str) -> int | None:
        """The use of an invitation by which the owner of this code came."""
        found = self._opened_by(table_name, code)
        return found[1].admission if found else None

    def _opened_by(self, table_name: str, code: str) -> tuple[StoredTable, Person] | None:
        with suppress(Refused):
            if (table := self._directory.peek(table_name)) and (
                person := People(table.people).with_code(code)
            ):
                return table, person
        return None

    def listings(self, info: ClientInfo | None = None) -> list[Listing]:
        return self._listings.shown_to(self.profiles.recognise(info) if info else None)

    def _listings_changed(self) -> None:
        self._listings.changed()
        if self._listing_timer is None:
            self._listing_timer = self.clock.call_later(LISTING_DELAY, self._tell_browsers)

    def _tell_browsers(self) -> None:
        self._listing_timer = None
        for client in self.clients:
            if client.browsing and client.handle is None:
                client.inbox.put(LobbyChanged())

    def announce(self, text: str) -> None:
        message = Announcement(clean_chat(text))
        for client in self.clients:
            client.inbox.put(message)
