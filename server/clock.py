"""The real clock."""

import asyncio
import time
from collections.abc import Callable
from contextvars import Context

from engine.table.protocols import Timer


class SystemClock:
    """The time of day at the start, then steady, so that setting the system's clock moves no deadline."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()

    def now(self) -> float:
        return time.monotonic() + self._offset

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Timer:
        return asyncio.get_running_loop().call_later(seconds, callback, context=Context())
