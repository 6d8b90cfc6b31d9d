"""Twelve friends behind one router play briskly, first from a trusted address and then on one budget."""

import asyncio

from tests.bench import replay, script
from tests.bench.figures import Figure, percentile
from tests.bench.offenders import STRANGER
from tests.bench.servers import Mia, running, watched
from tests.bench.tables import Table
from tests.support.servers import LOOPBACK

TABLES = 2
PACE = 1.5
CHAT_SHARE = 1 / 3
DIALOG_SHARE = 1 / 4
UNNOTICED_MS = 50


async def measure(options):
    free, _ = await _play((LOOPBACK, 0), options.friends_seconds)
    limited, usage = await _play(STRANGER, options.friends_seconds)
    figures = [Figure("server's CPU", usage.cpu_percent, "% of a core")]
    for name in ("moves, median", "moves, p95", "dialogs, median"):
        figures.append(Figure(f"{name}, trusted", free[name], "ms"))
        figures.append(
            Figure("  added by the budget", limited[name] - free[name], "ms").must_be("<", UNNOTICED_MS)
        )
    yield f"friends: {TABLES * script.SEATS} screens at one address", figures


async def _play(source, seconds):
    async with running(Mia, TABLES * script.SEATS) as server:
        tables = [Table(server, f"t{number}") for number in range(TABLES)]
        await asyncio.gather(*(table.gather(local_addr=source) for table in tables))
        async with watched(server) as usage:
            await asyncio.gather(*(table.play(seconds, PACE, CHAT_SHARE, DIALOG_SHARE) for table in tables))
            await asyncio.sleep(PACE)
    moves = replay.move_times(sample for table in tables for sample in replay.samples(table))
    return {
        "moves, median": percentile(moves, 50),
        "moves, p95": percentile(moves, 95),
        "dialogs, median": percentile([ms for table in tables for ms in table.dialog_ms], 50) or 0,
    }, usage
