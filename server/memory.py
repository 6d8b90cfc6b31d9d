"""When to collect garbage. With 1,000 players, a full collection would stop every table for too long.

Closed sessions are taken apart and freed at once, so the old generation gathers only stray cycles. It is
swept when few are connected, or when memory has grown so far that waiting for that is no longer safe.
"""

import asyncio
import gc
import sys
from collections.abc import Callable
from contextvars import Context
from time import monotonic

QUIET_SESSIONS = 24  # a sweep takes 1 to 2.5 ms for each, and every table waits
# Growth since the last sweep, in the allocator's blocks of about 100 bytes.
SWEEP_WHEN_QUIET = 20_000
SWEEP_ANYWAY = 2_000_000
BLOCKS_PER_SESSION = 4000  # well above what a live one has
SWEEP_CHECK_SECONDS = 10
YOUNG_SECONDS = 0.25
YOUNGEST = 10_000  # new objects between collections. At Python's 700, every move would pay for one
_NEVER = 2**30


class Collector:
    def __init__(self, sessions: Callable[[], int]) -> None:
        self._sessions = sessions
        self._thresholds = gc.get_threshold()
        self._blocks = 0
        self._checked_at = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def start(self) -> None:
        self._sweep()
        gc.freeze()  # the modules, which no sweep needs to look at again
        gc.set_threshold(YOUNGEST, 1, _NEVER)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()  # and kept, so that no other is set
        gc.set_threshold(*self._thresholds)
        gc.unfreeze()

    def note_work(self) -> None:
        """Only work makes garbage, so an idle server has no timer."""
        if self._timer is None:
            seconds = SWEEP_CHECK_SECONDS if self._sessions() <= QUIET_SESSIONS else YOUNG_SECONDS
            self._timer = asyncio.get_running_loop().call_later(seconds, self._tidy, context=Context())

    def _tidy(self) -> None:
        self._timer = None
        is_quiet = self._sessions() <= QUIET_SESSIONS
        if not is_quiet:
            # Python collects by net growth, and a new frame only replaces the old one. Left alone,
            # the young generations would come to hold every screen, and be as slow as the old.
            gc.collect(1)
        if is_quiet or monotonic() - self._checked_at >= SWEEP_CHECK_SECONDS:
            self._checked_at = monotonic()
            self.sweep_if_due()

    def sweep_if_due(self) -> None:
        """Each session makes a sweep longer, and may account for some of the growth."""
        sessions = self._sessions()
        allowed = SWEEP_WHEN_QUIET if sessions <= QUIET_SESSIONS else SWEEP_ANYWAY
        allowed += sessions * BLOCKS_PER_SESSION
        if sys.getallocatedblocks() - self._blocks > allowed:
            self._sweep()

    def _sweep(self) -> None:
        gc.collect()
        self._blocks = sys.getallocatedblocks()
