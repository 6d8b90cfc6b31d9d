"""The process's health, measured only when asked for, so that an idle server pays nothing."""

import asyncio
import resource
import sys
from pathlib import Path
from time import perf_counter

_TICK = 0.01


def memory_bytes() -> int:
    """Resident now. Where there is no /proc, the peak has to do."""
    try:
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    except OSError:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return peak if sys.platform == "darwin" else peak * 1024


async def loop_lags(seconds: float) -> list[float]:
    """How late each of a row of short timers fired."""
    lags: list[float] = []
    end = perf_counter() + seconds
    while (start := perf_counter()) < end or not lags:
        await asyncio.sleep(_TICK)
        lags.append(max(0.0, perf_counter() - start - _TICK))
    return lags
