"""Many tables at play, on Mia and on bare asyncssh.

Stalls, CPU and the time of moves are measured while all are seated and playing. The rush of arrivals
before that has a line of its own. The server's CPU includes the heartbeat, as the baseline's does.
"""

import asyncio
import random
from math import ceil
from time import perf_counter

from tests.bench import replay, script
from tests.bench.figures import Figure, percentile, ratio
from tests.bench.servers import Bare, Mia, running, watched
from tests.bench.tables import Table, for_each

CHAT_SHARE = 1 / 6
DIALOG_SHARE = 1 / 12
AWAY_SECONDS = 1
SETTLE_SECONDS = 2
FIRST_GAME_MOVES = 10


async def measure(options):
    p99s = []
    for terminals, seconds in zip(options.terminals, options.load_seconds, strict=True):
        title, figures = await _run(Mia, terminals, seconds, options.pace)
        p99s += [figure.value for figure in figures if figure.name == "key to six screens, p99"]
        if len(p99s) > 1:
            name = f"p99 against that at {options.terminals[0]} terminals"
            figures.append(Figure(name, ratio(p99s[-1], p99s[0]), "x").must_be("<=", 3))
        yield title, figures
    if options.baseline_seconds:
        yield await _run(Bare, max(options.terminals), options.baseline_seconds, options.pace)


async def _run(kind, terminals, seconds, pace):
    count, chance = ceil(terminals / script.SEATS), random.Random(0)
    async with running(kind, count * script.SEATS) as server:
        tables = [Table(server, f"t{number}") for number in range(count)]
        async with watched(server) as arriving:
            await for_each(tables, Table.gather)
        # Each table at its own point in a game, so that every kind of move is in the mix from the start.
        await for_each(tables, lambda table: table.skip(chance.randint(1, FIRST_GAME_MOVES)))
        await asyncio.sleep(SETTLE_SECONDS)
        async with watched(server) as playing:
            returns, *_ = await asyncio.gather(
                _come_and_go(tables, seconds, pace, chance),
                *(table.play(seconds, pace, CHAT_SHARE, DIALOG_SHARE * (kind is Mia)) for table in tables),
            )
        await asyncio.sleep(SETTLE_SECONDS)
        errors = server.errors
    samples = [sample for table in tables for sample in replay.samples(table)]
    times = replay.move_times(samples)
    dialogs = [ms for table in tables for ms in table.dialog_ms]
    title = (
        f"load, {kind.label}, {count * script.SEATS} terminals, {seconds:g} s: "
        f"{len(times)} moves, {len(samples) - len(times)} chat lines, {len(dialogs)} dialogs, "
        f"{returns} players left and returned"
    )
    stall = Figure("longest stall of the loop", playing.stall_ms, "ms")
    memory = Figure("server's memory at its peak", max(arriving.peak_mb, playing.peak_mb), "MB")
    return title, [
        Figure("key to six screens, median", percentile(times, 50), "ms"),
        Figure("key to six screens, p99", percentile(times, 99), "ms"),
        Figure("key to six screens, longest", percentile(times, 100), "ms"),
        Figure("moves and chat lines never shown", replay.never_shown(samples)).must_be("=", 0),
        *(
            [
                Figure("key to an open dialog, median", percentile(dialogs, 50), "ms"),
                Figure("dialogs never shown", sum(ms >= replay.SHOW_SECONDS * 1e3 for ms in dialogs)).must_be(
                    "=", 0
                ),
                stall.must_be("<=", 100),
                Figure("  the loop's CPU time in it", playing.stall_cpu_ms, "ms"),
                Figure("longest garbage collection", playing.collection_ms, "ms"),
                Figure(f"longest stall as all arrived, in {arriving.seconds:.0f} s", arriving.stall_ms, "ms"),
                Figure("errors in the server's log", len(errors)).must_be("=", 0),
                memory.must_be("<", 800),
            ]
            if kind is Mia
            else [stall, memory]
        ),
        Figure("server's CPU", playing.cpu_percent, "% of a core"),
        Figure("server kept waiting for a core", playing.starved_percent, "% of the time"),
        Figure("generator's CPU", playing.generator_cpu_percent, "% of a core"),
        Figure("generator's longest stall", playing.generator_stall_ms, "ms"),
    ]


async def _come_and_go(tables, seconds, pace, chance):
    """Each second, somebody leaves or returns, between two moves of their table. Returns how many did."""
    departures = range(0, seconds - AWAY_SECONDS, 2 * AWAY_SECONDS)
    began = perf_counter()
    async with asyncio.TaskGroup() as absences:
        for second in departures:
            await asyncio.sleep(began + second - perf_counter())
            soon = perf_counter() + pace / 3
            resting = [table for table in tables if table.next_move_at > soon and not table.is_busy]
            absences.create_task(chance.choice(resting or tables).step_out(AWAY_SECONDS))
    return len(departures)
