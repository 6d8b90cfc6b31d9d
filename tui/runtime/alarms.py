"""One timer for all the screens that are due at about the same time, as those of a table are."""

import asyncio
from collections.abc import Callable
from contextvars import Context, copy_context
from functools import partial
from math import ceil
from time import monotonic
from weakref import WeakKeyDictionary

GRID_SECONDS = 0.01
_SLACK_SECONDS = 0.002  # event loops round their timers

_Slots = dict[int, tuple[asyncio.TimerHandle, set["Alarm"]]]
_by_loop: WeakKeyDictionary[asyncio.AbstractEventLoop, _Slots] = WeakKeyDictionary()


class Alarm:
    """Textual's `set_timer` would start a task for each move on each screen."""

    __slots__ = ("_callback", "_slot", "_slots")

    def __init__(self, callback: Callable[[], None]) -> None:
        """It is called in the present context, but outside the app's tasks."""
        self._callback: Callable[[], None] | None = partial(copy_context().run, callback)
        self._slots = _by_loop.setdefault(asyncio.get_running_loop(), {})
        self._slot: int | None = None

    @property
    def is_set(self) -> bool:
        return self._slot is not None

    def set(self, seconds: float | None) -> None:
        """Replaces the earlier time. With None, it is off."""
        now, slots = monotonic(), self._slots
        slot = None if seconds is None or not self._callback else ceil((now + seconds) / GRID_SECONDS)
        if slot == self._slot:
            return
        if self._slot is not None:
            timer, alarms = slots[self._slot]
            alarms.remove(self)
            if not alarms:
                timer.cancel()
                del slots[self._slot]
        self._slot = slot
        if slot is not None:
            if slot not in slots:
                loop, wait = asyncio.get_running_loop(), slot * GRID_SECONDS - now + _SLACK_SECONDS
                slots[slot] = loop.call_later(wait, self._ring, slots, slot, context=Context()), set()
            slots[slot][1].add(self)

    def close(self) -> None:
        """It stays off, whatever is set later."""
        self._callback = None
        self.set(None)

    @staticmethod
    def _ring(slots: _Slots, slot: int) -> None:
        _timer, alarms = slots.pop(slot)
        for alarm in alarms:
            alarm._slot = None
        for alarm in alarms:
            if alarm._callback:
                alarm._callback()
