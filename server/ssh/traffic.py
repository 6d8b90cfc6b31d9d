"""Meters a connection's packets of every kind: keys, resizes, key exchanges, keepalives, padding."""

import asyncio
from collections.abc import Callable

from engine.table.limits import Rate
from server.link import UNLIMITED, Budget
from server.peer import Peer
from server.session.output import BUFFERS_AT_MOST
from server.session.throttle import InputRate, Throttle, per_second
from server.settings import Settings
from server.ssh.workarounds import KEY_EXCHANGE_PACKETS, PatchedConnection

PIECE_BYTES = 2048
BYTES_PER_PACKET = 1024  # a large packet counts as several
# Of processor time. An estimate, because asyncssh finishes a packet in tasks that cannot be timed.
PACKET_SECONDS = 0.00007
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
        ssh: PatchedConnection,
        transport: asyncio.Transport,
        settings: Settings,
        peer: Peer,
        addresses: Rate,
        budget: Budget,
        on_not_reading: Callable[[], None],
    ) -> None:
        def take(backlog: bytearray) -> tuple[int, float]:
            piece = bytes(backlog[:PIECE_BYTES])
            cost = ssh.process(piece) + len(piece) / BYTES_PER_PACKET
            if self.budget is not UNLIMITED:
                # A login waits its turn once, and pays for its key exchange ahead. Later packets only
                # pay, since among them are those that keep the connection alive.
                self.budget = UNLIMITED
                budget.charge(KEY_EXCHANGE_PACKETS * PACKET_SECONDS)
            budget.charge(cost * PACKET_SECONDS)
            # asyncssh's own replies pile up too, if a client keeps asking and never reads.
            if ssh.unsent > settings.output_buffer_bytes * BUFFERS_AT_MOST:
                on_not_reading()
            return len(piece), cost

        self._own = InputRate(per_second(settings.packets_per_second, BURST_SECONDS))
        self._peer = peer
        self._addresses = addresses
        super().__init__(take, self._allowances("login"), budget, _Socket(transport))

    def note_session(self) -> None:
        """Those who play do not share an allowance with those who only try to log in."""
        self.allowances = [] if self._peer.trusted else self._allowances("play")

    def _allowances(self, stage: str) -> list[InputRate]:
        shared = InputRate(self._addresses, f"{stage} {self._peer.origin}")
        return [self._own] if self._peer.trusted else [self._own, shared]
