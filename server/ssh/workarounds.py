"""Everything that asyncssh needs before it can face the internet, and every use of its private parts."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, cast

import asyncssh
from asyncssh.constants import MSG_IGNORE, MSG_KEXINIT, MSG_USERAUTH_REQUEST
from asyncssh.kex import get_kex_algs
from asyncssh.packet import SSHPacket

from server.link import Budget, charged_to
from server.settings import Settings
from tui.arrival import CLIENT_VARIABLES

Channel = asyncssh.SSHServerChannel[bytes]

SERVER_VERSION = "Mia"
VERSION_LINE = f"SSH-2.0-{SERVER_VERSION}\r\n".encode()
PACKET_BYTES = 35_000  # what every server must take (RFC 4253, 6.1)
KEEPALIVES_MISSED = 3
WINDOW_BYTES = 64 * 1024  # the most that a client can send on a channel that is not being read
KEY_EXCHANGE_PACKETS = 100  # what one costs, compared with an ordinary packet
_DEFERRED_PACKET_BYTES = 4096  # a guess, because adding them up on each write would be quadratic

# Dropbear fails if ML-KEM comes first. OpenSSH goes by its own order, and warns if ML-KEM is missing.
# The classic groups are left out: each would let a stranger spend 21 ms of everybody's time.
_KEY_EXCHANGES = ("curve25519-sha256", "mlkem768x25519-sha256", "curve25519-sha256@libssh.org")
_CIPHERS = ("aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr")
_MACS = ("hmac-sha2-256-etm@openssh.com", "hmac-sha2-512-etm@openssh.com", "hmac-sha2-256")


def server_options(settings: Settings, host_key: asyncssh.SSHKey) -> asyncssh.SSHServerConnectionOptions:
    # It logs login names, which hold rejoin codes.
    logging.getLogger("asyncssh").setLevel(logging.CRITICAL)
    return asyncssh.SSHServerConnectionOptions(
        server_host_keys=[host_key],
        server_version=SERVER_VERSION,
        kex_algs=[name for name in _KEY_EXCHANGES if name.encode() in get_kex_algs()],
        encryption_algs=_CIPHERS,
        mac_algs=_MACS,
        compression_algs=["none"],  # zlib inflates without bound
        agent_forwarding=False,  # it would make a socket on the host
        x11_forwarding=False,
        gss_host=None,
        host_based_auth=False,
        x509_trusted_certs=None,
        pubkey_signature_algs="*",  # SHA-1 too: older clients can sign with an RSA key in no other way
        accept_env=sorted(CLIENT_VARIABLES),
        line_editor=False,  # it holds keys back
        encoding=None,  # decoding hangs up on broken UTF-8
        window=WINDOW_BYTES,
        max_pktsize=WINDOW_BYTES // 4,
        max_sessions=settings.sessions_per_connection,
        max_auth_tries=settings.login_attempts,
        max_startups=None,  # it would refuse the newcomer, where our limit drops the oldest
        login_timeout=0,  # ours runs until a session starts
        keepalive_interval=settings.keepalive_seconds,
        keepalive_count_max=KEEPALIVES_MISSED,
    )


class Owner(Protocol):
    """What `PatchedConnection` tells an SSHServer beyond asyncssh's own callbacks."""

    def bytes_arrived(self, data: bytes) -> None:
        """The owner passes them to `PatchedConnection.process` at its own pace."""

    @property
    def budget(self) -> Budget: ...

    def login_attempted(self, login: str) -> None:
        """Before every attempt, by any method."""

    def key_proven(self) -> bool:
        """The client has signed with the key that it last offered. Returns whether that is enough."""


class _MaskedLogin(SSHPacket):
    """asyncssh hangs up on a name that fails SASLprep (emoji, Hebrew beside Latin) or is not UTF-8.

    So it gets the name in hexadecimal. Signatures are still checked over the packet as it was sent.
    """

    def get_string(self) -> bytes:
        is_login = len(self.get_consumed_payload()) == 1
        value = super().get_string()
        return value.hex().encode() if is_login else value


class PatchedConnection(asyncssh.SSHServerConnection):
    """One client's connection."""

    def __init__(self, options: asyncssh.SSHServerConnectionOptions, owner: Owner) -> None:
        super().__init__(asyncio.get_running_loop(), options)
        self._mia_owner: Owner | None = owner
        self._protocol_factory = lambda: cast(asyncssh.SSHServer, self._mia_owner)
        self._max_recv_pktlen = PACKET_BYTES  # it would take 256 kB, and keep as much for each variable
        self._packets = 0
        self._partly_logged_in = False

    def _cleanup(self, exc: Exception | None) -> None:
        super()._cleanup(exc)
        # Without cycles, a closed connection is freed at once, even if the collector has frozen it.
        self._mia_owner = self._kex = None
        self._protocol_factory = asyncssh.SSHServer
        self._recv_handler = bool

    @property
    def is_open(self) -> bool:
        """`is_closed` stays false until the channels have been told."""
        return self._transport is not None

    async def reload_config(self) -> None:
        """asyncssh would rebuild its options in a thread for each login name."""

    # Traffic. asyncssh works through all that has arrived in one go, and ignores a full send buffer.

    def data_received(self, data: bytes, datatype: int | None = None) -> None:
        if self._mia_owner:
            self._mia_owner.bytes_arrived(data)

    def process(self, data: bytes) -> int:
        """Returns how many packets have been handled since the last call."""
        if self._transport:
            super().data_received(data)
        packets, self._packets = self._packets, 0
        return packets

    def _finish_recv_packet(self, pkttype: int, seq: int, _task: Any = None, is_async: bool = False) -> None:
        self._packets += KEY_EXCHANGE_PACKETS if pkttype == MSG_KEXINIT else 1
        super()._finish_recv_packet(pkttype, seq, _task, is_async)

    @property
    def unsent(self) -> int:
        """Bytes that no channel counts: those in the transport, and those held up by a key exchange."""
        buffered = self._transport.get_write_buffer_size() if self._transport else 0
        return buffered + len(self._deferred_packets) * _DEFERRED_PACKET_BYTES

    def send_packet(self, pkttype: int, *args: bytes, handler: Any = None) -> None:
        # It sends an empty packet before each real one. That protects CBC ciphers, and we offer none.
        if pkttype != MSG_IGNORE:
            super().send_packet(pkttype, *args)

    def log_sent_packet(self, *_: Any, **__: Any) -> None:
        """It would word a line for each frame, although its log is off."""

    def _send(self, data: bytes) -> None:
        if data == VERSION_LINE:  # the listener has sent it, before it knew who was behind a proxy
            return
        # uvloop raises on a transport that has just been lost, before asyncssh has heard of it.
        if self._transport and not self._transport.is_closing():
            super()._send(data)

    # Logging in

    def _attempt_login(self, pkttype: int, pktid: int, packet: SSHPacket) -> Awaitable[None] | None:
        masked = _MaskedLogin(packet.get_full_payload())
        masked.get_byte()
        login = packet.get_string().decode(errors="replace")
        if self._mia_owner and not self._auth_complete:
            self._mia_owner.login_attempted(login)
        return self._process_userauth_request(pkttype, pktid, masked)

    _packet_handlers: dict[int, Callable[..., Any]] = {  # noqa: RUF012
        **asyncssh.SSHServerConnection._packet_handlers,
        MSG_USERAUTH_REQUEST: _attempt_login,
    }

    async def validate_public_key(
        self, username: str, alg: bytes, key_data: bytes, msg: bytes, signature: bytes
    ) -> bool:
        """An SSHServer hears of a key before its signature is checked, and never hears the result."""
        owner = self._mia_owner
        if owner is None:
            return False
        with charged_to(owner.budget):  # it never suspends, since the owner's callbacks do not
            accepted = await super().validate_public_key(username, alg, key_data, msg, signature)
        if not (accepted and msg):
            return accepted
        self._partly_logged_in = not owner.key_proven()
        return not self._partly_logged_in

    def send_userauth_failure(self, partial_success: bool) -> None:
        partly, self._partly_logged_in = self._partly_logged_in, False
        super().send_userauth_failure(partly)
