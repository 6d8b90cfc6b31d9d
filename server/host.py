"""One running server: its store, its lobby and its listeners. `mia serve` and the tests both start this."""

import logging
import os
import random
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from engine.game.dice import Roller, roll_dice
from engine.lobby.lobby import Lobby
from engine.refusal import Code, Refused
from engine.table.protocols import Clock
from server.admin.listener import AdminSocket
from server.clock import SystemClock
from server.entry import own_name
from server.home import HostError
from server.session.access import Access
from server.session.context import ServerContext
from server.session.registry import Registry
from server.settings import RELOADABLE, Settings
from server.settings_sources import file_settings
from server.ssh.authorized_keys import AuthorizedKeys
from server.ssh.host_key import FILE_NAME, load_host_key
from server.ssh.listener import SshListener
from server.storage import Store
from tui.arrival import PublicAddress

if TYPE_CHECKING:
    from server.web.listener import WebListener

log = logging.getLogger("mia.host")


class Host:
    # Set by `start`.
    store: Store
    lobby: Lobby
    context: ServerContext
    fingerprint: str
    is_new_key: bool
    _ssh: SshListener

    def __init__(
        self,
        settings: Settings,
        *,
        read_settings: Callable[[], Settings] | None = None,
        clock: Clock | None = None,
        roll: Roller = roll_dice,
        rng: random.Random | None = None,
    ) -> None:
        """`read_settings` is for a reload. Only tests pass `clock`, `roll` and `rng`."""
        self.settings = settings
        self.clock = clock or SystemClock()
        self.unsaved = 0  # what the last save could not store
        self._read_settings = read_settings or (lambda: settings)
        self._roll = roll
        self._rng = rng or random.SystemRandom()
        self._web: WebListener | None = None
        self._running = AsyncExitStack()

    @property
    def port(self) -> int:
        return self.context.port

    @property
    def web_port(self) -> int | None:
        return self.context.web_port

    @property
    def connections(self) -> Registry:
        return self.context.registry

    @property
    def instance(self) -> str:
        return self.context.instance

    @property
    def access(self) -> Access:
        return self.context.access

    def public_address(self) -> PublicAddress:
        return self.context.public_address(own_name(self.settings))

    async def start(self) -> None:
        """Raises HostError or StorageError, and then leaves nothing open."""
        settings = self.settings
        async with AsyncExitStack() as started:
            self.store = store = Store.open(
                settings.home, keep_games_days=settings.keep_games_days, now=self.clock.now
            )
            started.push_async_callback(self._close_store)
            self.is_new_key = not os.path.lexists(settings.home / "keys" / FILE_NAME)
            key = load_host_key(settings.home / "keys")
            self.fingerprint = key.get_fingerprint()
            self.lobby = Lobby(
                self.clock, store.journal, store.profiles, settings.limits, roll=self._roll, rng=self._rng
            )
            store.restore_into(self.lobby)
            store.start()
            keys = AuthorizedKeys(settings.home / "keys" / "authorized_keys")
            keys.check()
            self.context = context = ServerContext(lambda: self.settings, store, self.lobby, keys)

            self._ssh = SshListener(context, key)
            context.port = await self._ssh.open()
            started.push_async_callback(self._disconnect_everyone)
            await self._open_web(settings)

            admin = AdminSocket(self)
            await admin.start()
            started.push_async_callback(admin.close)
            self._running = started.pop_all()
        log.info("listening port=%d tables=%d", self.port, len(self.lobby.tables))

    async def stop(self) -> None:
        await self._running.aclose()

    async def check_login(self) -> None:
        """Raises HostError, with the reason, unless players can enter. It leaves no player or table."""
        await self._ssh.check_login()
        if self._web and self.web_port:
            await self._web.check()

    async def reload(self) -> list[str]:
        """Returns the changed settings that need a restart. On a HostError, the old ones all stay."""
        old, new = self.settings, self._read_settings()
        self._refuse_to_open_by_accident(new)
        changed = [name for name in Settings.model_fields if getattr(old, name) != getattr(new, name)]
        applied = [name for name in changed if name in RELOADABLE]
        if new.web_listener != old.web_listener:
            try:
                await self._open_web(new)
            except HostError:
                await self._open_web(old)
                raise
        self.settings = old.model_copy(update={name: getattr(new, name) for name in applied})
        log.info("settings read again changed=%s", ",".join(applied) or "none")
        waiting = [name for name in changed if name not in RELOADABLE]
        if waiting:
            log.warning("these settings change only at a restart: %s", ", ".join(waiting))
        return waiting

    def _refuse_to_open_by_accident(self, new: Settings) -> None:
        access = self.access
        would_open = not (access.is_open() or access.has_list() or new.password or new.invite_only)
        if would_open and "invite_only" not in file_settings(new.home):
            raise HostError(
                f"{new.home / 'mia.toml'} no longer says who may enter, which would let anybody in. "
                "If you mean that, write invite_only = false in it."
            )

    async def _open_web(self, settings: Settings) -> None:
        """Listens for browsers where `settings` say, and nowhere else."""
        if self._web:
            self._web.close()
        self.context.web_port = None
        if settings.web_listener:
            from server.web.listener import WebListener  # aiohttp is slow to import, and large

            web = self._web or WebListener(self.context)
            self.context.web_port = await web.open(*settings.web_listener)
            self._web = web

    async def _disconnect_everyone(self) -> None:
        log.info("stopping sessions=%d", len(self.connections.sessions))
        reason = Refused(
            Code.UNAVAILABLE, "The server is stopping. Your seat is kept: connect again in a moment."
        )
        self._ssh.close()
        if self._web:
            self._web.close()
        await self.connections.dismiss(reason)
        await self._ssh.disconnect_all(reason)
        if self._web:
            await self._web.wait_closed()

    async def _close_store(self) -> None:
        self.unsaved = await self.store.close()
