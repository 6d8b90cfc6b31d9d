"""One TCP connection to the web port. It serves one request, and has the same limits as one to SSH's port."""

import asyncio
import socket
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from engine.refusal import Refused
from engine.table.limits import Rate
from engine.table.protocols import Timer
from server.link import charged_to
from server.peer import Peer, is_among
from server.session.context import ServerContext
from server.session.throttle import InputRate, Throttle, per_second
from server.settings import Settings

PIECE_BYTES = 2048
BYTES_PER_PACKET = 32  # about the size of the message for one key
BURST_SECONDS = 2
CONNECTIONS_WORTH = 6  # of packets, that one address may send over all its connections
CLOSE_SECONDS = 2  # for the last words to leave
SEND_BUFFER_BYTES = 64 * 1024  # or the kernel would keep megabytes for each client that stops reading


def rate_for_addresses(settings: Settings) -> Rate:
    return per_second(settings.packets_per_second * CONNECTIONS_WORTH, BURST_SECONDS)


class Connection(asyncio.Protocol):
    """Stands between the socket and aiohttp's `parser`, which would take any number of clients and bytes."""

    # As the registry sees a connection that has no session.
    info = None
    mode = "login"

    peer: Peer
    transport: asyncio.Transport

    def __init__(
        self,
        context: ServerContext,
        parser: asyncio.Protocol,
        addresses: Rate,
        connections: set["Connection"],
    ) -> None:
        self.is_silent = True
        self.on_drop: Callable[[Refused], None] | None = None  # set while there is a page to tell why
        self._context = context
        self._parser = parser
        self._addresses = addresses
        self._connections = connections
        self._input: Throttle | None = None
        self._hang_up: asyncio.TimerHandle | None = None
        self._stalled: Timer | None = None

    @property
    def address(self) -> str:
        return self.peer.address

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        name = transport.get_extra_info("peername")
        if not name:  # already gone
            self.transport.abort()
            return
        peer = self._context.peer_at(name[0])
        # A proxy carries many people's requests. Each gets its sender's limits once it names the sender.
        is_proxy = is_among(name[0], self._context.settings.proxies_on_web_port)
        self.peer = replace(peer, trusted=True) if is_proxy else peer
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        self.budget = self._context.budgets.of(self.peer)
        self._input = Throttle(self._parse, self._allowances("login"), self.budget, self)
        self._connections.add(self)
        self._context.registry.start_waiting(self)
        with charged_to(self.budget):
            self._parser.connection_made(transport)

    def begin_request(self, peer: Peer) -> None:
        self.is_silent = False
        if peer != self.peer and self._input:
            self._context.registry.stop_waiting(self)
            self.peer = peer
            self.budget = self._input.budget = self._context.budgets.of(peer)
            self._input.allowances = self._allowances("login")
            self._context.registry.start_waiting(self)

    def begin_session(self) -> None:
        self._context.registry.stop_waiting(self)
        if self._input:
            self._input.allowances = self._allowances("play")

    def drop(self, reason: Refused) -> None:
        if self.on_drop:
            self.on_drop(reason)
        else:
            self.transport.abort()

    def hang_up_soon(self) -> None:
        """A polite close would wait for ever for a client that does not read."""
        if self._input and not self._hang_up:
            self._hang_up = asyncio.get_running_loop().call_later(CLOSE_SECONDS, self.transport.abort)

    def data_received(self, data: bytes) -> None:
        if self._input:
            self._input.put(data)

    def connection_lost(self, exc: Exception | None) -> None:
        for timer in (self._hang_up, self._stalled):
            if timer:
                timer.cancel()
        if self._input:
            self._input.close()
            self._input = self.on_drop = None
            self._connections.discard(self)
            self._context.registry.stop_waiting(self)
            self._parser.connection_lost(exc)

    def pause_writing(self) -> None:
        """aiohttp reads nothing while its answer to a ping waits to leave, so no session would notice."""
        seconds = self._context.settings.stalled_seconds
        self._stalled = self._context.lobby.clock.call_later(seconds, self.transport.abort)
        self._parser.pause_writing()

    def resume_writing(self) -> None:
        if self._stalled:
            self._stalled.cancel()
        self._parser.resume_writing()

    def pause_reading(self) -> None:
        if not self.transport.is_closing():
            self.transport.pause_reading()

    def resume_reading(self) -> None:
        if not self.transport.is_closing():
            self.transport.resume_reading()

    def _parse(self, backlog: bytearray) -> tuple[int, float]:
        piece = bytes(backlog[:PIECE_BYTES])
        with charged_to(self.budget):
            self._parser.data_received(piece)
        return len(piece), 1 + len(piece) // BYTES_PER_PACKET

    def _allowances(self, stage: str) -> list[InputRate]:
        """Those who play do not share an allowance with those who only fetch pages."""
        own = InputRate(per_second(self._context.settings.packets_per_second, BURST_SECONDS))
        return (
            [own] if self.peer.trusted else [own, InputRate(self._addresses, f"{stage} {self.peer.origin}")]
        )
