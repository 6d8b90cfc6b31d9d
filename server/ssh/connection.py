"""One client, from its first byte through its login. It may open sessions, and nothing else.

A key counts only in `key_proven`. Merely offering one, which anybody can do with a public key, gives nothing.
"""

import asyncio
from collections.abc import Callable
from dataclasses import replace

import asyncssh
from asyncssh.auth import KbdIntChallenge, KbdIntResponse
from asyncssh.constants import DISC_BY_APPLICATION, DISC_NO_MORE_AUTH_METHODS_AVAILABLE

from engine.refusal import Code, Refused
from engine.table.limits import Rate
from engine.text import quoted
from server.peer import Peer
from server.session.access import Login
from server.session.context import ServerContext
from server.session.session import not_reading
from server.ssh.channel import ChannelHandler
from server.ssh.login_name import LoginName
from server.ssh.proxy_header import starts_with_header
from server.ssh.traffic import Traffic
from server.ssh.workarounds import PatchedConnection

KEYS_LOGGED = 6

# The client's language is not known until it has logged in.
_SEND_A_KEY = (
    "This Mia server is for invited friends. If it does not let you in,\r\n"
    "send the host your public key: the one line in ~/.ssh/id_ed25519.pub.\r\n"
    "If you have none, `ssh-keygen -t ed25519` makes it.\r\n"
)
_ASK_FOR_AN_INVITATION = (
    "This Mia server is for invited friends. If it does not let you in,\r\n"
    "ask the host for an invitation, and type the whole line that you are sent.\r\n"
)
_HAS_PASSWORD = "This Mia server has a password. Ask the host for it"
_OR_A_KEY = ", or send the host your public key (~/.ssh/id_ed25519.pub)"


class Connection(asyncssh.SSHServer):
    """Implements `server.session.registry.Waiting`."""

    info = None
    mode = "login"

    def __init__(
        self,
        context: ServerContext,
        peer: Peer,
        transport: asyncio.Transport,
        options: asyncssh.SSHServerConnectionOptions,
        packets: Rate,
        on_close: Callable[["Connection"], None],
    ) -> None:
        self.peer = peer
        self.address = peer.address
        self.ssh = PatchedConnection(options, self)
        self.budget = context.budgets.of(peer)
        self._context = context
        self._access = context.access
        self._on_close = on_close
        self._login_name = LoginName("")
        self._login = Login(peer=peer)
        self._offered_key: str | None = None
        self._has_spoken = False
        self._attempts = 0
        self._channels_opened = 0
        self._sessions = 0
        self._advised = False
        self._refusal: Refused | None = None  # the latest, until the client has logged in
        self._refused_keys: dict[str, None] = {}
        self._traffic = Traffic(
            self.ssh, transport, context.settings, peer, packets, self.budget, self._drop_for_not_reading
        )

    @property
    def is_silent(self) -> bool:
        return not self._attempts

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._context.registry.start_waiting(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._traffic.close()
        self._context.registry.stop_waiting(self)
        self._on_close(self)
        if self._refusal:  # only now, because a client tries its keys one after the other
            self._context.refusals.note(self._login, self._refusal, list(self._refused_keys))
        if isinstance(exc, asyncssh.KeyExchangeFailed):
            client = quoted(self.ssh.get_extra_info("client_version", ""), 64)
            # The rest of asyncssh's reason lists every algorithm of both sides.
            cause = quoted(exc.reason.partition(",")[0], 64)
            self._note("refused: no algorithm in common", client=client, cause=cause)
        elif isinstance(exc, asyncssh.ProtocolError):
            self._note("dropped: broke the SSH protocol", cause=quoted(exc.reason, 64))
        elif exc and not isinstance(exc, asyncssh.Error | OSError):
            self._context.stranger_log.note("connection failed", address=self.address, crash=exc)

    def drop(self, reason: Refused) -> None:
        self._traffic.close()
        self._context.registry.stop_waiting(self)
        self.ssh.disconnect(DISC_BY_APPLICATION, str(reason))

    def _drop_for_not_reading(self) -> None:
        self._note("dropped: not reading")
        self.drop(not_reading())

    def bytes_arrived(self, data: bytes) -> None:
        if not self._has_spoken and starts_with_header(data):
            self._note("refused: PROXY header from an address that is not in proxies")
        self._has_spoken = True
        self._traffic.put(data)

    def _note(self, event: str, **fields: str | None) -> None:
        self._context.stranger_log.note(event, crash=None, address=self.address, **fields)

    # Logging in. Even an open server refuses the method "none", or no client would show its key.

    def login_attempted(self, login: str) -> None:
        self._attempts += 1
        # asyncssh counts failures alone, and a client can offer an accepted key for ever.
        if self._attempts > self._context.settings.login_attempts:
            self._note("refused: too many login attempts")
            raise asyncssh.DisconnectError(DISC_NO_MORE_AUTH_METHODS_AVAILABLE, "Too many login attempts.")
        parsed = LoginName.parse(login)
        if parsed != self._login_name:  # what was proven for one name does not count for another
            self._login_name = parsed
            self._login = Login(peer=self.peer, name=parsed.name, table=parsed.table, code=parsed.code)

    def begin_auth(self, username: str) -> bool:
        return True

    def auth_completed(self) -> None:
        self._refusal = None

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        self._offered_key = key.get_fingerprint()
        if self._may_enter(replace(self._login, device=self._offered_key)):
            return True
        # The key cannot let them in, but it can say who they are once the password has.
        return self._access.has_password and self._login.device is None

    def key_proven(self) -> bool:
        if not self.peer.is_self:  # which must leave no player behind
            self._login = replace(self._login, device=self._offered_key)
        return self._may_enter(self._login)

    def kbdint_auth_supported(self) -> bool:
        return self._access.has_password or not self._advised or self._may_enter(self._login)

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> KbdIntChallenge:
        """With no question, this is how somebody without a key walks in."""
        if self._may_enter(self._login):
            return True
        if not self._access.has_password:
            return False
        advice = f"{_HAS_PASSWORD}{_OR_A_KEY if self._access.has_list() else ''}."
        return "", advice, "en", [("Password: ", False)]

    async def validate_kbdint_response(self, username: str, responses: KbdIntResponse) -> bool:
        return len(responses) == 1 and await self.validate_password(username, responses[0])

    def password_auth_supported(self) -> bool:
        """Some programs know no other way in without a key."""
        access, login = self._access, self._login
        return access.has_password or access.is_open() or bool(login.code and self._may_enter(login))

    async def validate_password(self, username: str, password: str) -> bool:
        if self._may_enter(self._login):
            return True
        try:
            await self._access.check_password(self.peer, password)
        except Refused as refused:
            self._refusal = refused
            return False
        self._login = replace(self._login, knows_password=True)
        return True

    def _may_enter(self, login: Login) -> bool:
        try:
            self._access.check(login)
        except Refused as refused:
            if self._refusal is None or self._refusal.code != Code.WRONG_PASSWORD:
                self._refusal = refused
            if login.device and len(self._refused_keys) < KEYS_LOGGED:
                self._refused_keys[login.device] = None
            if not self._advised and (login.invitation or not self._access.has_password):
                self._advise(login, refused)
            return False
        return True

    def _advise(self, login: Login, refused: Refused) -> None:
        self._advised = True
        if login.invitation:
            self.ssh.send_auth_banner(f"{refused}\r\n")
        else:
            invite_only = self._context.settings.invite_only
            self.ssh.send_auth_banner(_ASK_FOR_AN_INVITATION if invite_only else _SEND_A_KEY)

    # Sessions

    def session_requested(self) -> ChannelHandler:
        if self._channels_opened:
            try:
                self._context.registry.check_pace(self.peer)
            except Refused as refused:
                raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, str(refused)) from None
        self._channels_opened += 1
        return ChannelHandler(self._context, self, self._login, self._login_name)

    def session_began(self) -> None:
        self._sessions += 1
        self._context.registry.stop_waiting(self)
        self._traffic.note_session()

    def session_ended(self) -> None:
        self._sessions -= 1
        if not self._sessions and self.ssh.is_open:
            self._context.registry.start_waiting(self)
