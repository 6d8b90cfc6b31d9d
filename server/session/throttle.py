"""Hands a client's bytes on in small pieces, one for each turn of the loop, so that nobody holds it."""

import asyncio
from collections.abc import Callable, Sequence
from time import monotonic as _now
from typing import NamedTuple, Protocol

from engine.table.limits import Rate
from server.link import Budget

_SHORTEST_WAIT = 0.002  # loops round their timers, and a wait of nothing would spin


class Source(Protocol):
    def pause_reading(self) -> None: ...

    def resume_reading(self) -> None: ...


class InputRate(NamedTuple):
    rate: Rate
    key: str = ""  # those with the same rate and key share it


def per_second(amount: float, burst_seconds: float) -> Rate:
    return Rate(amount * 60, amount * burst_seconds)


class Throttle:
    """What arrives while nothing waits goes straight through, so a key press gains no delay.

    `take` handles the start of the backlog, and returns how many bytes it used and what they cost.
    If it uses none, the throttle waits for `resume`. The cost is spent from each allowance. The budget is
    only waited for: charging it is up to `take`.
    """

    def __init__(
        self,
        take: Callable[[bytearray], tuple[int, float]],
        allowances: Sequence[InputRate],
        budget: Budget,
        source: Source | None,
    ) -> None:
        self.allowances = allowances
        self.budget = budget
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
            self._pause(bool(self._backlog))

    def end(self, callback: Callable[[], None]) -> None:
        """Calls back once all that was put has been taken."""
        if self._take:
            self._at_end = callback
            self.resume()

    def resume(self) -> None:
        if self._next is None:
            self._step()

    def discard(self) -> None:
        self._backlog.clear()

    def close(self) -> None:
        """Drops the backlog, and all that is put from now on."""
        self._take = self._at_end = None
        self._backlog = bytearray()
        if self._next:
            self._next.cancel()
        self._pause(False)
        self._source = self._next = None

    def _delay(self) -> float:
        now = _now()
        debt = max((rate.wait(key, now, 0) for rate, key in self.allowances), default=0)
        return max(debt, _SHORTEST_WAIT) if debt else self.budget.delay()

    def _spend(self, cost: float) -> None:
        now = _now()
        for rate, key in self.allowances:
            rate.spend(key, now, cost)

    def _step(self) -> None:
        self._next = None
        loop = asyncio.get_running_loop()
        if self._take and self._backlog:
            if seconds := self._delay():
                self._next = loop.call_later(seconds, self._step)
                return
            used, cost = self._take(self._backlog)
            del self._backlog[:used]
            self._spend(cost)
            if used:
                self._next = loop.call_soon(self._step)
            self._pause(bool(self._backlog))
        elif self._at_end:
            at_end, self._at_end = self._at_end, None
            at_end()

    def _pause(self, paused: bool) -> None:
        if self._source is None or paused == self._paused:
            return
        self._paused = paused
        if paused:
            self._source.pause_reading()
        else:
            self._source.resume_reading()
