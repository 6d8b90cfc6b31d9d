"""Finds an event loop's longest stall, from inside it."""

import asyncio
import gc
from time import perf_counter, thread_time

BEAT_SECONDS = 0.005


class Heartbeat:
    """A stall is the whole gap between two beats, so it may be overstated by one beat, and never missed."""

    def __init__(self):
        self._stall = self._stall_cpu = self._collection = 0.0
        self._collection_began = perf_counter()
        gc.callbacks.append(self._time_collection)
        self._schedule()

    def stop(self):
        """`stall_cpu_ms` is the loop's own work in that stall. Much less means that it had to wait."""
        self._beat()
        self._timer.cancel()
        gc.callbacks.remove(self._time_collection)
        return {
            "stall_ms": self._stall * 1e3,
            "stall_cpu_ms": self._stall_cpu * 1e3,
            "collection_ms": self._collection * 1e3,
        }

    def _schedule(self):
        self._last, self._last_cpu = perf_counter(), thread_time()
        self._timer = asyncio.get_running_loop().call_later(BEAT_SECONDS, self._beat)

    def _beat(self):
        gap = perf_counter() - self._last
        if gap > self._stall:
            self._stall, self._stall_cpu = gap, thread_time() - self._last_cpu
        self._timer.cancel()
        self._schedule()

    def _time_collection(self, phase, _details):
        if phase == "start":
            self._collection_began = perf_counter()
        else:
            self._collection = max(self._collection, perf_counter() - self._collection_began)
