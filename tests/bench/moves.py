"""One table on a quiet server: what a move costs, and what a player costs.

The servers run side by side and take turns, move by move, so that whatever else the machine is doing weighs
on all alike. With `--beside`, another build of Mia is among them.
"""

import asyncio
from contextlib import AsyncExitStack
from statistics import median
from time import perf_counter

from tests.bench import replay, script
from tests.bench.figures import Figure, percentile, ratio
from tests.bench.servers import Bare, Mia, other_build, running
from tests.bench.tables import Table

CROWD_TABLES = 19
PACE_SECONDS = 0.5  # longer than the dice shake
LIFT_SECONDS = 0.5  # more, until the cup is up
WARM_UP_MOVES = 9
KEY_SECONDS = 0.04
IDLE_SECONDS = 5
NO_KEEPALIVES = {"MIA_KEEPALIVE_SECONDS": "3600"}  # on a slow machine, the first fall into the idle seconds
RELEASE = "f659b4d"
AGAINST_RELEASE = {"claim to six screens": 0.6, "CPU for a move": 0.55}


async def measure(options):
    kinds = [Mia, *([other_build(options.beside)] if options.beside else []), Bare]
    sessions = (CROWD_TABLES + 1) * script.SEATS
    async with AsyncExitStack() as stack:
        servers = [await stack.enter_async_context(running(kind, sessions, NO_KEEPALIVES)) for kind in kinds]
        played = [await _play(servers, "warm", WARM_UP_MOVES)]
        for number in range(options.tables):
            await _leave(played[-1])
            played.append(await _play(servers, f"t{number}", script.MOVES_IN_THREE_ROUNDS))
        crowds = await _seat_crowd(
            servers
        )  # first, or it would fit into the memory that the last table frees
        await _leave(played[-1])
        idle = await _idle_shares(servers)
        results = [
            _figures([each[server] for each in played[1:]], *crowds[server], idle[server], server.errors)
            for server in servers
        ]
    for server, figures in zip(servers[1:], results[1:], strict=True):
        limits = AGAINST_RELEASE if server.commit.startswith(RELEASE) else {}
        for own, other in zip(results[0][:3], figures[:3], strict=True):
            against = Figure(f"{own.name}, to {server.label}", ratio(own.value, other.value), "x")
            results[0].append(against.must_be("<=", limits[own.name]) if own.name in limits else against)
    for server, figures in zip(servers, results, strict=True):
        yield f"moves: {server.label}", _with_targets(figures) if type(server) is Mia else figures


async def _play(servers, name, moves):
    """Returns each server's table, and its processor time, with the typed digits and all motion."""
    tables = [Table(server, name, one_game=True) for server in servers]
    for table in tables:
        await table.gather()
        await table.skip(1)  # the start
    await asyncio.sleep(PACE_SECONDS)
    began = [server.cpu_seconds for server in servers]
    for _ in range(moves):
        for table in tables:
            action = await table.move(KEY_SECONDS)
            await asyncio.sleep(PACE_SECONDS / len(tables))
        await asyncio.sleep(LIFT_SECONDS * (action.kind == "lift"))
    return {
        table.server: (table, table.server.cpu_seconds - before)
        for table, before in zip(tables, began, strict=True)
    }


async def _leave(played):
    """Or their turn clock would still be drawn each second."""
    for table, _cpu in played.values():
        for player in table.players:
            await player.leave()


async def _seat_crowd(servers):
    """Returns each server's waits for a first frame, and its growth for each player."""
    waits, megabytes = {server: [] for server in servers}, [server.megabytes for server in servers]
    for number in range(CROWD_TABLES):
        for server in servers:
            for player in Table(server, f"crowd{number}").players:
                began = perf_counter()
                await player.arrive(server)
                waits[server].append((perf_counter() - began) * 1e3)
    return {
        server: (waits[server], (server.megabytes - before) / len(waits[server]))
        for server, before in zip(servers, megabytes, strict=True)
    }


async def _idle_shares(servers):
    """Of a core, in percent. The median second counts, since one holds the tidying after the arrivals."""
    shares = {server: [] for server in servers}
    for _ in range(IDLE_SECONDS):
        used = [server.cpu_seconds for server in servers]
        await asyncio.sleep(1)
        for server, before in zip(servers, used, strict=True):
            shares[server].append((server.cpu_seconds - before) * 100)
    return {server: median(each) for server, each in shares.items()}


def _figures(played, waits, megabytes, idle, errors):
    samples = [sample for table, _cpu in played for sample in replay.samples(table)]
    claims = [sample for sample in samples if sample.kind == "claim"]
    return [
        Figure("claim to six screens", percentile(replay.move_times(claims), 50), "ms"),
        Figure("CPU for a move", sum(cpu for _table, cpu in played) / len(samples) * 1e3, "ms"),
        Figure("first frame", median(waits), "ms"),
        Figure("bytes for a claim on one screen", round(median(sample.size for sample in claims))),
        Figure("memory for a player", megabytes, "MB"),
        Figure("CPU while all are idle", idle, "% of a core"),
        Figure("moves never shown, and errors in the log", replay.never_shown(samples) + len(errors)),
    ]


def _with_targets(figures):
    limits = {
        "memory for a player": 0.5,
        "CPU while all are idle": 0,
        "moves never shown, and errors in the log": 0,
    }
    return [each.must_be("<=", limits[each.name]) if each.name in limits else each for each in figures]
