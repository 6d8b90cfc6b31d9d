"""What all connections to one server share."""

import asyncio
import secrets
from collections.abc import Callable

from engine.lobby.lobby import Lobby
from server.logs import RationedLog
from server.peer import Peer, peer_at
from server.session.access import Access, KeyList, Login, banned
from server.session.budget import Budgets
from server.session.refusals import RefusalLog
from server.session.registry import Registry
from server.settings import Settings
from server.storage import Store
from tui.arrival import PublicAddress

INSTANCE_HEADER = "Mia-Instance"


class ServerContext:
    def __init__(self, settings: Callable[[], Settings], store: Store, lobby: Lobby, keys: KeyList) -> None:
        """`settings` gives the present ones, since a reload replaces them."""
        self.lobby = lobby
        self.instance = secrets.token_hex(
            8
        )  # tells a check of the public link that it has reached this server
        self.player_log = RationedLog("mia.session", lobby.clock, per_minute=120, burst=600)
        self.stranger_log = RationedLog("mia.session", lobby.clock, per_minute=1, burst=10)
        self.access = Access(settings, keys, store, lobby)
        self.refusals = RefusalLog(self.access, store, lobby)
        self.invitations = store.invitations
        self.registry = Registry(settings, lobby.clock, self.stranger_log)
        self.budgets = Budgets(settings().cpu_percent_per_address / 100)
        self.tasks: set[asyncio.Task[None]] = set()  # of sessions; the loop holds them only weakly
        self.on_work: Callable[[], None] = lambda: None  # hears of each new connection, and of all output
        # The host fills these in as the listeners open.
        self.port = settings().port
        self.web_port = settings().web_port
        self._settings = settings
        self._store = store

    @property
    def settings(self) -> Settings:
        return self._settings()

    def storage_works(self) -> bool:
        return self._store.database.fault is None

    def public_address(self, fallback_host: str) -> PublicAddress:
        return self.settings.address_for_friends(fallback_host, self.port, self.web_port)

    def peer_at(self, address: str) -> Peer:
        return peer_at(address, self.settings.trusted)

    def check_bans(self, peer: Peer, device: str | None = None) -> None:
        if self.access.is_banned(peer, device):
            raise banned()

    def check_newcomer(self, peer: Peer) -> None:
        """For each new connection, before any work is spent on it."""
        self.on_work()
        if self.access.is_banned(peer):
            self.refusals.note(Login(peer=peer), banned())
            raise banned()
        self.registry.check_pace(peer)
