"""A clock that moves only when a test says so."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

_MOST_TIMERS_AT_ONE_INSTANT = 20_000


@dataclass(order=True)
class FakeTimer:
    due: float
    number: int
    callback: Callable[[], None] = field(compare=False)
    waiting: list["FakeTimer"] = field(compare=False, repr=False)

    def cancel(self):
        if self in self.waiting:
            self.waiting.remove(self)


class FakeClock:
    """Implements `engine.table.protocols.Clock`."""

    def __init__(self, now=1_800_000_000.0):
        self._now = now
        self._numbers = itertools.count()
        self.timers = []  # those neither run nor cancelled

    def now(self):
        return self._now

    def call_later(self, seconds, callback):
        timer = FakeTimer(self._now + max(seconds, 0), next(self._numbers), callback, self.timers)
        self.timers.append(timer)
        return timer

    def advance(self, seconds=0):
        """Runs the timers that fall due, in order, with those that they set. Returns how many ran."""
        end = self._now + seconds
        ran = at_this_instant = 0
        while self.timers and (timer := min(self.timers)).due <= end:
            at_this_instant = at_this_instant + 1 if timer.due == self._now else 0
            assert at_this_instant < _MOST_TIMERS_AT_ONE_INSTANT, "a timer spins without time passing"
            timer.cancel()
            self._now = timer.due
            timer.callback()
            ran += 1
        self._now = end
        return ran
