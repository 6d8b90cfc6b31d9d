"""Hands a client's bytes on in small pieces, one for each turn of the loop, so that nobody holds it."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from engine.live.limits import Rate


class Source(Protocol):
    def pause_reading(self) -> None: ...

    def resume_reading(self) -> None: ...


class Throttle:
    """What arrives while nothing waits goes straight through, so a key press gains no delay.

    `take` handles the start of the backlog, and returns how many bytes it used and what they cost.
    If it uses none, the throttle waits for `resume`.
    """

    def __init__(
        self, take: Callable[[bytearray], tuple[int, float]], rate: Rate | None, source: Source | None
    ) -> None:
        self.rate = rate  # None is as fast as the loop turns
        self._take: Callable[[bytearray], tuple[int, float]] | None = take
        self._source = source  # paused while there is a backlog
        self._paused = False
        self._backlog = bytearray()
        self._next: asyncio.Handle | None = None
        self._at_end: Callable[[], None] | None = None

    @property
    def backlog(self) -> int:
        return len(self._backlog)

    def put(self, data: bytes) -> None:
        if self._take:
            self._backlog += data
            self.resume()

    def end(self, callback: Callable[[], None]) -> None:
        """Calls back once all that was put has been taken."""
        if self._take:
            self._at_end = callback
            self.resume()

    def resume(self) -> None:
        if self._next is None:
            self._step()

    def close(self) -> None:
        """Drops the backlog, and all that is put from now on."""
        self._take = self._at_end = None
        self._backlog = bytearray()
        if self._next:
            self._next.cancel()
        self._pause(False)
        self._source = self._next = None

    def _step(self) -> None:
        self._next = None
        loop = asyncio.get_running_loop()
        blocked = False
        if self._take and self._backlog and not self._debt(loop.time()):
            used, cost = self._take(self._backlog)
            del self._backlog[:used]
            blocked = not used
            if self.rate:
                self.rate.spend("", loop.time(), cost)
        if self._backlog and not blocked:
            debt = self._debt(loop.time())
            self._next = loop.call_later(debt, self._step) if debt else loop.call_soon(self._step)
        self._pause(bool(self._backlog))
        if not self._backlog and self._at_end:
            at_end, self._at_end = self._at_end, None
            at_end()

    def _debt(self, now: float) -> float:
        """Seconds until the last piece has been paid for, rounded up to what a loop's timers can do."""
        seconds = self.rate.wait("", now, 0) if self.rate else 0
        return seconds and max(seconds, 0.002)

    def _pause(self, paused: bool) -> None:
        if self._source and paused != self._paused:
            self._paused = paused
            self._source.pause_reading() if paused else self._source.resume_reading()


def per_second(amount: float, burst_seconds: float) -> Rate:
    return Rate(amount * 60, amount * burst_seconds)
