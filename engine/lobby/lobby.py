"""All tables and all clients of one server."""

import random
from contextlib import suppress

from msgspec.structs import replace

from engine.game.dice import Roller, roll_dice
from engine.lobby.client import Client
from engine.lobby.device_codes import DeviceCodes
from engine.lobby.directory import Directory
from engine.lobby.limits import Limits
from engine.lobby.listings import Listings
from engine.lobby.passwords import Passwords
from engine.lobby.protocols import Profiles
from engine.lobby.services import Services
from engine.refusal import Refused
from engine.table import credentials
from engine.table.client_info import ClientInfo
from engine.table.inbox import Announcement, LobbyChanged
from engine.table.protocols import Clock, Journal, Timer
from engine.table.stored import StoredMember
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
        client = Client(self._as_player(info), self._services, self.clients)
        self.clients.add(client)
        return client

    def _as_player(self, info: ClientInfo) -> ClientInfo:
        device = info.device or info.key
        return replace(info, device=device, key=self.profiles.account_of(device)) if device else info

    def last_name(self, key: str) -> str | None:
        return self.profiles.last_name(self.profiles.account_of(key))

    def find(self, name: str) -> Table | None:
        """Loads the table if need be. It unloads itself again if nobody comes."""
        return self._directory.find(name)

    def holds_seat(self, info: ClientInfo, table_name: str | None = None, code: str | None = None) -> bool:
        """Whether a full server should still let this client in."""
        with suppress(Refused):
            if code is not None:
                stored, hashed = self._directory.peek(table_name or ""), credentials.hash_code(code)
                return stored is not None and any(seat.code_hash == hashed for seat in stored.seats)
            player = self._as_player(info)
            own = (self._directory.peek(each.name) for each in self._listings.own(player))
            return any(seat.holder == player.id for stored in own if stored for seat in stored.seats)
        return False

    def admission_for(self, table_name: str, code: str) -> int | None:
        """The invitation by which the guest with this code first came."""
        members: tuple[StoredMember, ...] = ()
        with suppress(Refused):
            members = stored.members if (stored := self._directory.peek(table_name)) else ()
        hashed = credentials.hash_code(code)
        return next((member.admission for member in members if member.code_hash == hashed), None)

    def listings(self, info: ClientInfo | None = None) -> list[Listing]:
        return self._listings.shown_to(self._as_player(info) if info else None)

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
