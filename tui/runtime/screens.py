"""A screen that leaves out what a remote terminal has no use for. Textual's own screens work too."""

import asyncio
from collections.abc import Callable
from math import ceil
from typing import Any, TypeVar

from textual import events
from textual.screen import Screen
from textual.widget import Widget

Result = TypeVar("Result")

ALARM_GRID = 0.01  # seconds. Screens that wake together share their work while it is in the processor's cache
_TIMER_SLACK = 0.002  # event loops round their timers


class RemoteScreen(Screen[Result], inherit_bindings=False):
    """It has no border, padding or content of its own, and is taken apart once it has been closed."""

    BLANK = True

    def __init__(self, **options: Any) -> None:
        self._unmounted = False
        self._alarm: asyncio.TimerHandle | None = None
        super().__init__(**options)

    def before_frame(self) -> None:
        """Called when the app has settled, while this screen can be seen. It may be called several times."""

    def unbound_key(self, event: events.Key) -> None:
        """No widget took the key, and no binding for it is allowed now."""

    def wake_in(self, seconds: float | None, callback: Callable[[], None]) -> None:
        """Replaces the screen's one alarm. `set_timer` would start a task for each move on each screen.

        The callback runs outside the app, so it should only note what is due and ask for a frame.
        """
        self._stop_alarm()
        if seconds is not None and not self._unmounted:
            loop = asyncio.get_running_loop()
            due = ceil((loop.time() + seconds + _TIMER_SLACK) / ALARM_GRID) * ALARM_GRID
            self._alarm = loop.call_at(due, callback)

    def _stop_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = None

    def on_unmount(self) -> None:
        self._unmounted = True
        self._stop_alarm()

    def _extend_compose(self, widgets: list[Widget]) -> None:
        """Leaves out the tooltip, and the rack for notifications, which the app mounts when there is one."""
