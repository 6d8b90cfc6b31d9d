"""Players who connect, play a game on a real screen and leave, and what they leave behind."""

import asyncio
from time import perf_counter

from tests.bench.figures import Figure
from tests.bench.players import CTRL_C, Player
from tests.bench.servers import Mia, running, watched
from tests.bench.tables import SHORT_GAMES
from tests.support.servers import new_key

TABLES = 8
WARM_UP_SHARE = 1 / 3  # in which the caches fill
RECLAIM_SECONDS = 10  # for a server that tidies up at a quiet moment
# Leaving the table first; from the table; from a dialog; and a dead link.
WAYS_OUT = (f"q{CTRL_C}", CTRL_C, f"?{CTRL_C}", None)


async def measure(options):
    warm_up = round(options.cycles * WARM_UP_SHARE)
    async with running(Mia, 4 * TABLES) as server:
        hosts = [
            await server.open_table(f"t{number}", "host", new_key(), SHORT_GAMES) for number in range(TABLES)
        ]
        before = await server.ask("census")
        await _visits(server, hosts, range(warm_up))
        warm_mb = server.megabytes
        async with watched(server) as usage:
            await _visits(server, hosts, range(warm_up, options.cycles))
        final_mb = server.megabytes
        uncollected = await _census_when_quiet(server, before)
        await server.ask("collect")
        after = await server.ask("census")
        errors = server.errors
    yield (
        f"cycles: {options.cycles} visits, of which {warm_up} to warm up",
        [
            Figure("visits a second", (options.cycles - warm_up) / usage.seconds),
            Figure("server's CPU", usage.cpu_percent, "% of a core"),
            Figure("generator's CPU", usage.generator_cpu_percent, "% of a core"),
            Figure("memory after warm-up", warm_mb, "MB"),
            Figure("memory at its peak", usage.peak_mb, "MB"),
            Figure("growth by the end", (final_mb / warm_mb - 1) * 100, "%").must_be("<", 10),
            Figure("longest stall of the loop", usage.stall_ms, "ms"),
            Figure("tasks left over", after["tasks"] - before["tasks"]).must_be("<=", 0),
            Figure("apps awaiting the collector", uncollected["apps"] - after["apps"]),
            Figure("apps left over, frozen ones included", after["apps"]).must_be("=", 0),
            Figure("errors in the server's log", len(errors)).must_be("=", 0),
        ],
    )


async def _visits(server, hosts, numbers):
    waiting = iter(numbers)

    async def play_with(host):
        for number in waiting:
            await _visit(server, host, number)
            host.messages.clear()

    await asyncio.gather(*map(play_with, hosts))


async def _visit(server, host, number):
    """The host plays through the API, and so sees that each of the player's keys had its effect."""
    client = Player(f"v{number}", host.state["table"], new_key() if number % 3 else None)
    await client.arrive(server)
    host.send("start")
    host.send("move", move="roll")
    host.send("move", move="claim", value="31")
    await host.until(turn=client.name)
    client.type("r41\r")
    await host.until(claim={"by": client.name, "value": "41"})
    host.send("move", move="lift")
    await host.until(phase="over")
    if keys := WAYS_OUT[number % len(WAYS_OUT)]:
        await client.leave(keys)
    else:
        client.connection.abort()
    await host.until(lambda state: sum(not seat["away"] for seat in state["seats"]) == 1, type="state")


async def _census_when_quiet(server, before):
    deadline = perf_counter() + RECLAIM_SECONDS
    while (census := await server.ask("census")) != before and perf_counter() < deadline:
        await asyncio.sleep(0.5)
    return census
