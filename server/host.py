"""One running server: its store, its lobby and its doors. `mia serve` and the tests both start this."""

import logging
import random
from contextlib import AsyncExitStack

from engine.game.dice import Roller, roll_dice
from engine.lobby.lobby import Lobby
from engine.refusal import Code, Refused
from engine.table.protocols import Clock
from server.admin import AdminSocket
from server.clock import SystemClock
from server.settings import Settings
from server.ssh.access import Access
from server.ssh.crowd import Crowd
from server.ssh.door import Door
from server.ssh.host_key import load_host_key
from server.ssh.house import House
from server.storage import Store

log = logging.getLogger("mia.host")


class Host:
    # Set by `start`.
    store: Store
    lobby: Lobby
    access: Access
    port: int
    fingerprint: str

    def __init__(
        self,
        settings: Settings,
        *,
        clock: Clock | None = None,
        roll: Roller = roll_dice,
        rng: random.Random | None = None,
    ) -> None:
        """Only tests pass `clock`, `roll` and `rng`."""
        self.settings = settings
        self.clock = clock or SystemClock()
        self.connections = Crowd(settings, self.clock)
        self._roll = roll
        self._rng = rng
        self._running = AsyncExitStack()

    async def start(self) -> None:
        """Raises HostError or StorageError, and then leaves nothing open."""
        settings = self.settings
        async with AsyncExitStack() as started:
            self.store = store = Store.open(settings.home, keep_games_days=settings.keep_games_days)
            started.push_async_callback(store.close)
            key = load_host_key(settings.home / "keys")
            self.fingerprint = key.get_fingerprint()
            self.access = Access(settings, self.clock)
            self.lobby = Lobby(
                self.clock, store.journal, store.profiles, settings.limits, roll=self._roll, rng=self._rng
            )
            store.restore_into(self.lobby)
            store.start()

            admin = AdminSocket(self)
            await admin.start()
            started.push_async_callback(admin.close)

            door = Door(House(settings, self.lobby, store.bans, self.access, self.connections), key)
            self.port = await door.open()
            started.push_async_callback(self._send_everyone_home, door)
            self._running = started.pop_all()
        log.info("listening port=%d tables=%d", self.port, len(self.lobby.tables))

    async def stop(self) -> None:
        await self._running.aclose()

    async def _send_everyone_home(self, door: Door) -> None:
        log.info("stopping sessions=%d", len(self.connections.sessions))
        door.close()
        await self.connections.dismiss(
            Refused(Code.UNAVAILABLE, "The server is stopping. Your seat is kept: connect again in a moment.")
        )
