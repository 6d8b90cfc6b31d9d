"""Listens, and turns away whom it can before any cryptography is spent on them."""

import asyncio
import socket
import struct
from collections.abc import Callable
from dataclasses import replace
from typing import cast

import asyncssh
from asyncssh.constants import DISC_TOO_MANY_CONNECTIONS, MSG_DISCONNECT
from asyncssh.packet import Byte, String, UInt32

from engine.refusal import Refused
from server.listening import listen
from server.peer import Peer, is_among, plain_address
from server.session.context import ServerContext
from server.ssh import self_check
from server.ssh.connection import Connection
from server.ssh.proxy_header import read_header
from server.ssh.traffic import rate_for_addresses
from server.ssh.workarounds import VERSION_LINE, server_options

SEND_BUFFER_BYTES = 64 * 1024  # or the kernel would keep megabytes for each client that stops reading
LINGERING_KEPT = 64
LINGER_SECONDS = 2


class SshListener:
    _server: asyncio.Server  # set by `open`

    def __init__(self, context: ServerContext, host_key: asyncssh.SSHKey) -> None:
        self._context = context
        self._host_key = host_key
        self._options = server_options(context.settings, host_key)
        self._packets = rate_for_addresses(context.settings)
        self._connections: set[Connection] = set()
        self._lingering: dict[asyncio.Transport, asyncio.TimerHandle] = {}
        self._own_sockets: set[tuple[str, int]] = set()

    async def open(self) -> int:
        """Returns the port."""
        settings = self._context.settings
        self._server = await listen(lambda: _Accepted(self._greet), settings.host, settings.port, "port")
        return int(self._server.sockets[0].getsockname()[1])

    def close(self) -> None:
        """Accepts no more. Those who are connected stay."""
        self._server.close()
        for transport in list(self._lingering):
            self._hang_up(transport)

    async def disconnect_all(self, reason: Refused) -> None:
        connections = list(self._connections)
        for connection in connections:
            connection.drop(reason)
        for connection in connections:
            await connection.ssh.wait_closed()

    async def check_login(self) -> None:
        """Raises HostError unless a client can log in here and is shown a screen."""
        await self_check.log_in(self._server, self._host_key, self._own_sockets)

    def _greet(self, transport: asyncio.Transport) -> None:
        context, name = self._context, transport.get_extra_info("peername")
        if not name:  # already gone
            transport.abort()
            return
        # At once, because some clients say nothing until they have heard it.
        transport.write(VERSION_LINE)
        peer = context.peer_at(name[0])
        if (str(plain_address(name[0])), name[1]) in self._own_sockets:
            self._accept(transport, replace(peer, trusted=True, is_self=True))
        elif is_among(peer.address, context.settings.proxies):
            transport.set_protocol(_BehindProxy(context, transport, peer, self._accept))
        else:
            self._accept(transport, peer)

    def _accept(self, transport: asyncio.Transport, peer: Peer, heard: bytes = b"") -> None:
        try:
            self._context.check_newcomer(peer)
        except Refused as refused:
            self._turn_away(transport, refused)
            return
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        connection = Connection(
            self._context, peer, transport, self._options, self._packets, self._connections.discard
        )
        self._connections.add(connection)
        transport.set_protocol(connection.ssh)
        connection.ssh.connection_made(transport)  # which also sets TCP_NODELAY
        if heard:
            connection.bytes_arrived(heard)

    def _turn_away(self, transport: asyncio.Transport, reason: Refused) -> None:
        """Closing at once would reset the connection when the client speaks, and lose it the reason."""
        transport.set_protocol(_TurnedAway(lambda: self._hang_up(transport)))
        transport.write(_disconnect_packet(reason))
        if len(self._lingering) >= LINGERING_KEPT:
            self._hang_up(next(iter(self._lingering)))
        self._lingering[transport] = asyncio.get_running_loop().call_later(
            LINGER_SECONDS, self._hang_up, transport
        )

    def _hang_up(self, transport: asyncio.Transport) -> None:
        if timer := self._lingering.pop(transport, None):
            timer.cancel()
            transport.abort()


class _Accepted(asyncio.Protocol):
    def __init__(self, greet: Callable[[asyncio.Transport], None]) -> None:
        self._greet = greet

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._greet(cast(asyncio.Transport, transport))


class _BehindProxy(asyncio.Protocol):
    """Waits for the first bytes. With no PROXY header, the client is on the proxy's own machine."""

    info = None
    mode = "login"
    is_silent = True

    def __init__(
        self,
        context: ServerContext,
        transport: asyncio.Transport,
        proxy: Peer,
        accept: Callable[[asyncio.Transport, Peer, bytes], None],
    ) -> None:
        self.peer = replace(proxy, trusted=True)  # for now, since it stands for many
        self.address = proxy.address
        self._context = context
        self._transport = transport
        self._accept = accept
        self._heard = b""
        context.registry.start_waiting(self)

    def data_received(self, data: bytes) -> None:
        self._heard += data
        try:
            header = read_header(self._heard)
        except ValueError:
            self._context.stranger_log.note("refused: bad PROXY header", address=self.address)
            self._transport.abort()
            return
        if header:
            self._context.registry.stop_waiting(self)
            peer = self._context.peer_at(header.source or self.address)
            self._accept(self._transport, peer, self._heard[header.length :])

    def drop(self, reason: Refused) -> None:
        self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._context.registry.stop_waiting(self)


class _TurnedAway(asyncio.Protocol):
    def __init__(self, hang_up: Callable[[], None]) -> None:
        self._hang_up = hang_up
        self._heard = 0

    def data_received(self, data: bytes) -> None:
        self._heard += len(data)
        if self._heard > SEND_BUFFER_BYTES:
            self._hang_up()

    def connection_lost(self, exc: Exception | None) -> None:
        self._hang_up()


def _disconnect_packet(reason: Refused) -> bytes:
    """Unencrypted (RFC 4253, 6 and 11.1). Clients print its reason."""
    payload = Byte(MSG_DISCONNECT) + UInt32(DISC_TOO_MANY_CONNECTIONS) + String(str(reason)) + String("en")
    padding = 4 + -(len(payload) + 9) % 8
    return struct.pack("!IB", 1 + len(payload) + padding, padding) + payload + bytes(padding)
