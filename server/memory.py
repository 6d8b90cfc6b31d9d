"""When to collect garbage. With 1,000 players, a full collection stops every table for far too long.

Closed sessions are taken apart and freed at once, so the old generation gathers only stray cycles. It is
swept when few are connected, or when so much has grown old that waiting for that is no longer safe.
"""

import asyncio
import gc
from collections.abc import Callable

QUIET_SESSIONS = 100
# In collections of the middle generation, each of which moves its survivors to the old one.
SWEEP_WHEN_QUIET = 5
SWEEP_ANYWAY = 5000
CHECK_SECONDS = 10
_NEVER = 2**30


class Collector:
    def __init__(self, sessions: Callable[[], int]) -> None:
        self._sessions = sessions
        self._thresholds = gc.get_threshold()
        self._timer: asyncio.TimerHandle | None = None

    def start(self) -> None:
        gc.collect()
        gc.freeze()  # the modules, which no sweep needs to look at again
        gc.set_threshold(*self._thresholds[:2], _NEVER)
        self._check()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        gc.set_threshold(*self._thresholds)
        gc.unfreeze()

    def sweep_if_due(self) -> None:
        promotions = gc.get_count()[2]
        if promotions >= (SWEEP_WHEN_QUIET if self._sessions() <= QUIET_SESSIONS else SWEEP_ANYWAY):
            gc.collect()

    def _check(self) -> None:
        self.sweep_if_due()
        self._timer = asyncio.get_running_loop().call_later(CHECK_SECONDS, self._check)
