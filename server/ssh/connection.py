"""One client, from its first byte through its login. It may open sessions, and nothing else.

A key counts only in `key_proven`. Merely offering one, which anybody can do with a public key, gives nothing.
"""

import asyncio

import asyncssh
from asyncssh.auth import KbdIntChallenge, KbdIntResponse
from asyncssh.constants import DISC_BY_APPLICATION, DISC_NO_MORE_AUTH_METHODS_AVAILABLE

from engine.lobby.limits import Rate
from engine.refusal import Code, Refused
from server.peer import Peer
from server.ssh.house import House
from server.ssh.login_name import LoginName
from server.ssh.session import Session
from server.ssh.traffic import Traffic
from server.ssh.workarounds import Channel, Wire

# The client's language is not known until it has logged in.
_FRIENDS_ONLY = (
    "This Mia server is for invited friends. If it does not let you in,\r\n"
    "send the host your public key: the one line in ~/.ssh/id_ed25519.pub.\r\n"
    "If you have none, `ssh-keygen -t ed25519` makes it.\r\n"
)
_HAS_PASSWORD = "This Mia server has a password. Ask the host for it"
_OR_A_KEY = ", or send the host your public key (~/.ssh/id_ed25519.pub)"


class Connection(asyncssh.SSHServer):
    # As the host's controls see a connection that has no session.
    info = None
    mode = "login"

    def __init__(
        self,
        house: House,
        peer: Peer,
        transport: asyncio.Transport,
        options: asyncssh.SSHServerConnectionOptions,
        packets: Rate,
    ) -> None:
        self.house = house
        self.peer = peer
        self.address = peer.address
        self.wire = Wire(options, self)
        self.login: LoginName | None = None
        self.key: str | None = None  # the fingerprint of a proven key
        self._offered_key: str | None = None
        self._attempts = 0
        self._sessions_opened = 0
        self._advised = False
        self.traffic = Traffic(self.wire, transport, house.settings, peer, packets, self.drop_for_not_reading)

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.house.crowd.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self.traffic.close()
        self.house.crowd.remove(self)
        if exc and not isinstance(exc, asyncssh.Error | OSError):
            self.house.crowd.stranger_log.note("connection failed", address=self.address, crash=exc)

    def drop(self, reason: Refused) -> None:
        self.traffic.close()
        self.house.crowd.remove(self)
        self.wire.disconnect(DISC_BY_APPLICATION, str(reason))

    def drop_for_not_reading(self) -> None:
        self.house.crowd.stranger_log.note("dropped: not reading", address=self.address)
        self.drop(Refused(Code.LIMIT_REACHED, "Your connection could not keep up. Connect again."))

    def bytes_arrived(self, data: bytes) -> None:
        self.traffic.put(data)

    # Logging in. Even an open server refuses the method "none", or no client would show its key.

    def login_attempted(self, login: str) -> None:
        self._attempts += 1
        if self._attempts > self.house.settings.login_attempts:
            self.house.crowd.stranger_log.note("refused: too many login attempts", address=self.address)
            raise asyncssh.DisconnectError(DISC_NO_MORE_AUTH_METHODS_AVAILABLE, "Too many login attempts.")
        parsed = LoginName.parse(login)
        if parsed != self.login:
            self.login, self.key = parsed, None

    def begin_auth(self, username: str) -> bool:
        return True

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        access = self.house.access
        self._offered_key = key.get_fingerprint()
        if access.admits_key(self._offered_key):
            return True
        if access.has_password:
            # The key cannot let them in, but it can say who they are once the password has.
            return self.key is None
        self._advise()
        return False

    def key_proven(self) -> bool:
        self.key = self._offered_key
        return self.key is not None and self.house.access.admits_key(self.key)

    def kbdint_auth_supported(self) -> bool:
        return not self._advised

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> KbdIntChallenge:
        """With no question, this is how somebody without a key walks in."""
        access = self.house.access
        if access.has_password:
            return (
                "",
                f"{_HAS_PASSWORD}{_OR_A_KEY if access.has_list() else ''}.",
                "en",
                [("Password: ", False)],
            )
        if access.is_open():
            return True
        self._advise()
        return False

    def validate_kbdint_response(self, username: str, responses: KbdIntResponse) -> bool:
        return len(responses) == 1 and self.validate_password(username, responses[0])

    def password_auth_supported(self) -> bool:
        return self.house.access.has_password or self.house.access.is_open()

    def validate_password(self, username: str, password: str) -> bool:
        access = self.house.access
        if not access.may_guess(self.peer):
            raise asyncssh.DisconnectError(
                DISC_NO_MORE_AUTH_METHODS_AVAILABLE, "Too many wrong passwords. Try again in a minute."
            )
        admitted = access.admits_password(password, self.peer)
        if not admitted:
            self.house.crowd.stranger_log.note("refused: wrong password", address=self.address)
        return admitted

    def _advise(self) -> None:
        if not self._advised:
            self._advised = True
            self.wire.send_auth_banner(_FRIENDS_ONLY)
            self.house.crowd.stranger_log.note("key not listed", address=self.address, key=self._offered_key)

    def session_requested(self) -> tuple[Channel, Session]:
        try:
            if self._sessions_opened:
                self.house.crowd.check_pace(self.peer)
        except Refused as refused:
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, str(refused)) from None
        self._sessions_opened += 1
        channel = self.wire.create_server_channel()
        return channel, Session(self, channel)
