import gc
import weakref

from server.memory import QUIET_SESSIONS, Collector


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
        crowd = [[] for _ in range(300_000)]  # more than enough to start a full collection by itself
        collector.sweep_if_due()
        assert watched() is not None
        sessions = QUIET_SESSIONS
        collector.sweep_if_due()
        assert watched() is None
        del crowd
    finally:
        collector.stop()
    assert gc.get_threshold() == thresholds
