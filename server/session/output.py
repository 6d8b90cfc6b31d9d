"""The way out to one client, guarded against a client that stops reading."""

import asyncio
from collections.abc import Callable

from engine.table.protocols import Clock, Timer
from server.link import Budget
from server.session.transport import NoTransport, Transport
from server.settings import Settings

CHECK_SECONDS = 0.1  # a transport does not say when it has drained
BUFFERS_AT_MOST = 16  # in `output_buffer_bytes`: room for the frame that was being drawn


class Output:
    """Implements `server.link.Link`."""

    def __init__(
        self,
        transport: Transport,
        budget: Budget,
        settings: Settings,
        clock: Clock,
        *,
        on_write: Callable[[], None],
        on_recovery: Callable[[], None],
        on_giving_up: Callable[[], None],
    ) -> None:
        self.budget = budget
        self._transport = transport
        self._settings = settings
        self._clock = clock
        self._on_write = on_write
        self._callbacks: tuple[Callable[[], None], Callable[[], None]] | None = (on_recovery, on_giving_up)
        self._check: asyncio.TimerHandle | None = None
        self._patience: Timer | None = None

    @property
    def stalled(self) -> bool:
        return self._patience is not None or isinstance(self._transport, NoTransport)

    @property
    def is_closed(self) -> bool:
        return self._callbacks is None

    def switch_to(self, transport: Transport) -> None:
        self._stop_timers()
        self._transport = transport

    def write(self, data: bytes) -> None:
        if self._callbacks is None:
            return
        self._transport.write(data)
        self._on_write()
        unsent, limit = self._transport.unsent, self._settings.output_buffer_bytes
        if unsent > limit * BUFFERS_AT_MOST:
            self._give_up()
        elif unsent > limit and self._patience is None:
            self._patience = self._clock.call_later(self._settings.stalled_seconds, self._give_up)
            self._watch()

    def close(self) -> None:
        self._callbacks = None
        self._stop_timers()

    def _watch(self) -> None:
        if self._transport.unsent > self._settings.output_buffer_bytes // 4:
            self._check = asyncio.get_running_loop().call_later(CHECK_SECONDS, self._watch)
        elif self._callbacks:
            self._stop_timers()
            self._callbacks[0]()

    def _give_up(self) -> None:
        callbacks = self._callbacks
        self.close()
        if callbacks:
            callbacks[1]()

    def _stop_timers(self) -> None:
        for timer in (self._check, self._patience):
            if timer:
                timer.cancel()
        self._check = self._patience = None
