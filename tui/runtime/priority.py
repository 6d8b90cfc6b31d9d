"""Lets moves go before the work that can wait: typing text, opening a dialog, arriving and leaving.

An event loop runs whatever is ready in order, so a move would otherwise queue behind every step of every
dialog that is being built. Here such a step waits for a round of the loop in which no move was worked on.
"""

import asyncio
from heapq import heappop, heappush
from itertools import count
from time import monotonic
from weakref import WeakKeyDictionary

PATIENCE_SECONDS = 1.0  # after which waiting work gets as many steps as the moves do


class Priority:
    def __init__(self) -> None:
        self.urgent_steps = 0  # in this round of the loop; whoever takes one counts it
        self._waiting: list[tuple[float, int, asyncio.Future[None]]] = []  # a heap, the oldest work first
        self._numbers = count()
        self._scheduled = False

    def wait(self, since: float) -> asyncio.Future[None]:
        """Is done when a step may be taken for work that has been wanted `since` then."""
        loop = asyncio.get_running_loop()
        heappush(self._waiting, (since, next(self._numbers), future := loop.create_future()))
        if not self._scheduled:
            self._scheduled, self.urgent_steps = True, 0
            loop.call_soon(self._next_round)
        return future

    def _next_round(self) -> None:
        urgent, self.urgent_steps, waiting = self.urgent_steps, 0, self._waiting
        overdue = waiting[0][0] < monotonic() - PATIENCE_SECONDS
        for _ in range(min(len(waiting), urgent * overdue if urgent else 1)):
            if not (future := heappop(waiting)[2]).done():
                future.set_result(None)
        self._scheduled = bool(waiting)
        if waiting:
            asyncio.get_running_loop().call_soon(self._next_round)


_by_loop: WeakKeyDictionary[asyncio.AbstractEventLoop, Priority] = WeakKeyDictionary()


def loops_priority() -> Priority:
    return _by_loop.setdefault(asyncio.get_running_loop(), Priority())
