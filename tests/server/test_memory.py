import asyncio
import gc
import weakref

from server import memory
from server.memory import BLOCKS_PER_SESSION, QUIET_SESSIONS, Collector
from tests.support.waiting import eventually


class Knot:
    def __init__(self):
        self.me = self


async def test_old_garbage_waits_for_a_quiet_moment():
    sessions = QUIET_SESSIONS + 1
    collector, thresholds = Collector(lambda: sessions), gc.get_threshold()
    collector.start()
    try:
        knot = Knot()
        gc.collect(1)
        watched = weakref.ref(knot)
        del knot
        crowd = [[] for _ in range(500_000)]  # more than enough to start a full collection by itself
        collector.sweep_if_due()
        assert watched() is not None
        sessions = QUIET_SESSIONS
        collector.sweep_if_due()
        assert watched() is None
        del crowd
    finally:
        collector.stop()
    assert gc.get_threshold() == thresholds


async def test_what_newcomers_take_up_starts_no_sweep():
    sessions = 0
    collector = Collector(lambda: sessions)
    collector.start()
    try:
        sweeps, sessions = gc.get_stats()[2]["collections"], 50
        crowd = [[] for _ in range(sessions * BLOCKS_PER_SESSION // 2)]
        collector.sweep_if_due()
        assert gc.get_stats()[2]["collections"] == sweeps
        sessions = 0
        collector.sweep_if_due()
        assert gc.get_stats()[2]["collections"] == sweeps + 1
        del crowd
    finally:
        collector.stop()


async def test_a_crowded_server_collects_after_work_and_then_has_no_timer(monkeypatch):
    monkeypatch.setattr(memory, "YOUNG_SECONDS", 0)
    collector, loop = Collector(lambda: QUIET_SESSIONS + 1), asyncio.get_running_loop()
    collector.start()
    try:
        watched = weakref.ref(Knot())
        collector.note_work()
        await eventually(lambda: watched() is None)
        assert [timer for timer in loop._scheduled if not timer.cancelled()] == []
    finally:
        collector.stop()
