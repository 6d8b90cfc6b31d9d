"""All tables and all clients of one server."""

from contextlib import suppress

from msgspec.structs import replace

from engine.lobby.client import Client
from engine.lobby.device_codes import DeviceCodes
from engine.lobby.directory import Directory
from engine.lobby.passwords import Passwords
from engine.refusal import Refused
from engine.table.client_info import ClientInfo
from engine.table.inbox import Announcement, LobbyChanged
from engine.table.people import People, Person
from engine.table.protocols import Timer
from engine.table.stored import StoredTable
from engine.text import clean_chat

LISTING_DELAY = 0.25  # gathers the changes of many tables into one repaint


class Lobby(Directory):
    """Where one of these methods takes a ClientInfo, its key is the one that was proven."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.clients: set[Client] = set()
        self._passwords = Passwords(self.limits, self.clock)
        self._device_codes = DeviceCodes(self.clock)
        self._listing_timer: Timer | None = None

    def enter(self, info: ClientInfo) -> Client:
        """The caller closes the client when the connection ends."""
        return Client(info, self, self.clients, self._device_codes, self._passwords)

    def identify(self, info: ClientInfo) -> ClientInfo:
        """Who a login is, without storing anything. A key that gives no name has its last one."""
        info = self.profiles.recognise(info)
        if info.key and not (info.name or info.in_browser):
            return self.profiles.recognise(replace(info, name=self.profiles.last_name(info.key) or ""))
        return info

    def holds_seat(self, info: ClientInfo, table_name: str | None = None, code: str | None = None) -> bool:
        """Whether a full server should still let this client in."""
        if code is None:
            return any(seat for _, seat in self._places_of(self.profiles.recognise(info)))
        found = self._opened_by(table_name or "", code)
        return found is not None and found[0].seat_of(found[1]) is not None

    def admission_for(self, table_name: str, code: str) -> int | None:
        """The use of an invitation by which the owner of this code came."""
        found = self._opened_by(table_name, code)
        return found[1].admission if found else None

    def _opened_by(self, table_name: str, code: str) -> tuple[StoredTable, Person] | None:
        with suppress(Refused):
            if (table := self.peek(table_name)) and (person := People(table.people).with_code(code)):
                return table, person
        return None

    def _listings_changed(self) -> None:
        super()._listings_changed()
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
