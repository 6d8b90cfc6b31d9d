"""Meters a connection's packets of every kind: keys, resizes, key exchanges, keepalives, padding."""

import asyncio
from collections.abc import Callable

from engine.lobby.limits import Rate
from server.peer import Peer
from server.settings import Settings
from server.ssh.output import BUFFERS_AT_MOST
from server.ssh.throttle import Budget, Throttle, per_second
from server.ssh.workarounds import Wire

PIECE_BYTES = 2048
BYTES_PER_PACKET = 1024  # a large packet counts as several
BURST_SECONDS = 2
CONNECTIONS_WORTH = 6  # of packets, that one address may send over all its connections


def rate_for_addresses(settings: Settings) -> Rate:
    return per_second(settings.packets_per_second * CONNECTIONS_WORTH, BURST_SECONDS)


class _Socket:
    """Can be paused without asking whether it is still open."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport

    def pause_reading(self) -> None:
        if not self._transport.is_closing():
            self._transport.pause_reading()

    def resume_reading(self) -> None:
        if not self._transport.is_closing():
            self._transport.resume_reading()


class Traffic(Throttle):
    def __init__(
        self,
        wire: Wire,
        transport: asyncio.Transport,
        settings: Settings,
        peer: Peer,
        addresses: Rate,
        on_not_reading: Callable[[], None],
    ) -> None:
        def take(backlog: bytearray) -> tuple[int, float]:
            piece = bytes(backlog[:PIECE_BYTES])
            packets = wire.process(piece)
            # asyncssh's own replies pile up too, if a client keeps asking and never reads.
            if wire.unsent > settings.output_buffer_bytes * BUFFERS_AT_MOST:
                on_not_reading()
            return len(piece), packets + len(piece) / BYTES_PER_PACKET

        self._own = Budget(per_second(settings.packets_per_second, BURST_SECONDS))
        self._peer = peer
        self._addresses = addresses
        super().__init__(take, self._budgets("login"), _Socket(transport))

    def note_session(self, *, metered: bool) -> None:
        """Those who play do not share a budget with those who only knock."""
        self.budgets = self._budgets("play") if metered else []

    def _budgets(self, stage: str) -> list[Budget]:
        shared = Budget(self._addresses, f"{stage} {self._peer.origin}")
        return [self._own] if self._peer.trusted else [self._own, shared]
