"""A normal table, first alone and then beside a bad neighbour, on a fresh server for each."""

import asyncio
import json
import re
import subprocess
import sys
from contextlib import asynccontextmanager
from time import perf_counter

from tests.bench import replay, script
from tests.bench.crowds import CROWDS, SESSIONS
from tests.bench.figures import Figure, percentile, ratio
from tests.bench.offenders import STRANGER
from tests.bench.servers import Mia, running, watched
from tests.bench.tables import Table
from tests.support.servers import ROOT
from tests.support.waiting import patiently

PACE = 0.1
WARM_UP_MOVES = 10
QUIET_SECONDS = 2
GATHER_SECONDS = 120
GROWTH_MB = 50  # what counts as bounded
SETTINGS = {"MIA_STALLED_SECONDS": "1"}  # the usual minute's patience would outlast the run
_LOGGED = re.compile(rf"((?:dropped|refused): .*) address={re.escape(STRANGER[0])}\b")


async def measure(options):
    for name in options.offences:
        yield await _run(name, options.crowd_seconds if name in CROWDS else options.neighbour_seconds)


async def _run(name, seconds):
    async with running(Mia, script.SEATS + SESSIONS, SETTINGS) as server:
        table = Table(server, "normal")
        await table.gather()
        await table.skip(WARM_UP_MOVES)
        async with watched(server) as alone:
            await table.play(QUIET_SECONDS, PACE)
        async with _offender(name, server.port, table.name, seconds) as offender:
            assert await asyncio.wait_for(offender.stdout.readline(), GATHER_SECONDS)
            base_mb = server.megabytes if name in CROWDS else alone.peak_mb
            began = perf_counter()
            async with watched(server) as beside:
                await table.play(seconds, PACE)
            report = json.loads(await patiently(offender.stdout.readline()))
        errors = server.errors
        # asyncssh's client keeps some reasons to itself, so the server's log is a witness too.
        checks = report["checks"] + [
            f'logged "{event}"' for event in sorted(set(_LOGGED.findall(server.log)))
        ]
    samples = replay.samples(table)
    quiet = percentile(replay.move_times(each for each in samples if each.pressed_at < began), 50)
    times = replay.move_times(each for each in samples if each.pressed_at >= began)
    median = percentile(times, 50)
    # A crowd stays within every limit but its budget, which need not bind if its work is cheap.
    held_back = None if name in CROWDS else bool(checks)
    title = (
        f"neighbour {name}: median {quiet:.1f} ms alone and {median:.1f} ms beside it, "
        f"longest {max(times):.0f} ms, server's CPU {alone.cpu_percent:.0f}% and {beside.cpu_percent:.0f}%"
    )
    return title, [
        Figure("median against its quiet value", ratio(median, quiet), "x").must_be("<=", 2),
        Figure("p99", percentile(times, 99), "ms").must_be("<", 100),
        Figure("growth of the server's memory", beside.peak_mb - base_mb, "MB").must_be("<", GROWTH_MB),
        Figure("moves never shown, and errors in the log", replay.never_shown(samples) + len(errors)).must_be(
            "=", 0
        ),
        Figure("longest garbage collection", beside.collection_ms, "ms"),
        Figure("server kept waiting for a core", beside.starved_percent, "% of the time"),
        Figure("the offender", "; ".join(checks + report["notes"]) or "unhindered", holds=held_back),
    ]


@asynccontextmanager
async def _offender(*arguments):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-W", "ignore", "-m", "tests.bench.offenders", *map(str, arguments)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        cwd=ROOT,
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
