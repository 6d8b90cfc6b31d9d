"""Listens, and turns away whom it can before any cryptography is spent on them."""

import asyncio
import errno
import os
import socket
import struct
from typing import cast

import asyncssh
from asyncssh.constants import DISC_TOO_MANY_CONNECTIONS, MSG_DISCONNECT
from asyncssh.packet import Byte, String, UInt32

from engine.refusal import Refused
from server.home import HostError
from server.peer import peer_at
from server.ssh.connection import Connection
from server.ssh.house import House
from server.ssh.session import banned
from server.ssh.traffic import rate_for_addresses
from server.ssh.workarounds import SERVER_VERSION, server_options

BACKLOG = 1024
SEND_BUFFER_BYTES = 64 * 1024  # or the kernel would keep megabytes for each client that stops reading
LINGERING_KEPT = 64
LINGER_SECONDS = 2

_ADVICE = {
    errno.EADDRINUSE: "Stop the program that uses it, or choose another with --port.",
    errno.EACCES: "Ports below 1024 need CAP_NET_BIND_SERVICE; or choose another with --port.",
}


class Door:
    def __init__(self, house: House, host_key: asyncssh.SSHKey) -> None:
        self._house = house
        self._options = server_options(house.settings, host_key)
        self._packets = rate_for_addresses(house.settings)
        self._listener: asyncio.Server | None = None
        self._lingering: dict[asyncio.Transport, asyncio.TimerHandle] = {}

    async def open(self) -> int:
        """Returns the port."""
        host, port = self._house.settings.host, self._house.settings.port
        loop = asyncio.get_running_loop()
        try:
            if host is None and socket.has_dualstack_ipv6():
                both = socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
                self._listener = await loop.create_server(lambda: _Knock(self), sock=both, backlog=BACKLOG)
            else:
                self._listener = await loop.create_server(
                    lambda: _Knock(self), host or "0.0.0.0", port, backlog=BACKLOG
                )
        except (OSError, UnicodeError) as error:
            number = getattr(error, "errno", None) or 0
            cause = os.strerror(number) if number > 0 else "No such address"
            advice = _ADVICE.get(number, "Give --host an address of this machine, or leave it out.")
            where = f"{host} port {port}" if host else f"port {port}"
            raise HostError(f"Cannot listen on {where}: {cause}. {advice}") from None
        return int(self._listener.sockets[0].getsockname()[1])

    def close(self) -> None:
        if self._listener:
            self._listener.close()
        for transport in list(self._lingering):
            self.hang_up(transport)

    def answer(self, transport: asyncio.Transport) -> None:
        house, name = self._house, transport.get_extra_info("peername")
        if not name:  # already gone
            transport.abort()
            return
        peer = peer_at(name[0], house.settings.trusted)
        try:
            if house.bans.has_address(peer.address):
                house.crowd.stranger_log.note("refused: banned", address=peer.address)
                raise banned()
            house.crowd.check_pace(peer)
        except Refused as refused:
            self._turn_away(transport, refused)
            return
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        wire = Connection(house, peer, transport, self._options, self._packets).wire
        transport.set_protocol(wire)
        wire.connection_made(transport)  # which also sets TCP_NODELAY

    def _turn_away(self, transport: asyncio.Transport, reason: Refused) -> None:
        """Closing at once would reset the connection when the client speaks, and lose it the reason."""
        transport.write(_farewell(reason))
        if len(self._lingering) >= LINGERING_KEPT:
            self.hang_up(next(iter(self._lingering)))
        self._lingering[transport] = asyncio.get_running_loop().call_later(
            LINGER_SECONDS, self.hang_up, transport
        )

    def hang_up(self, transport: asyncio.Transport) -> None:
        if timer := self._lingering.pop(transport, None):
            timer.cancel()
            transport.abort()


class _Knock(asyncio.Protocol):
    """Holds a socket until it is let in, or for good if it is turned away."""

    def __init__(self, door: Door) -> None:
        self._door = door
        self._heard = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._door.answer(self._transport)

    def data_received(self, data: bytes) -> None:
        self._heard += len(data)
        if self._heard > SEND_BUFFER_BYTES:
            self._door.hang_up(self._transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._door.hang_up(self._transport)


def _farewell(reason: Refused) -> bytes:
    """A version line and an unencrypted disconnect packet (RFC 4253, 6 and 11.1), which clients print."""
    payload = Byte(MSG_DISCONNECT) + UInt32(DISC_TOO_MANY_CONNECTIONS) + String(str(reason)) + String("en")
    padding = 4 + -(len(payload) + 9) % 8
    header = struct.pack("!IB", 1 + len(payload) + padding, padding)
    return f"SSH-2.0-{SERVER_VERSION}\r\n".encode() + header + payload + bytes(padding)
