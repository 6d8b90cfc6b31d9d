"""What is on disk must cost next to nothing: python -m tests.bench.stored

Each home has the kept table "friday", which is opened from disk after each start.
"""

import asyncio
import signal
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from time import perf_counter

import psutil
from msgspec.structs import replace

from engine.table.commands import Start
from engine.table.match import HISTORY_KEPT
from tests.bench.figures import Figure, ratio
from tests.bench.servers import Mia
from tests.server.storage.world import World, act, client_info
from tests.support.clock import FakeClock
from tests.support.servers import new_key

KEPT_TABLES = 10_000
GAMES = 10_000
GAMES_AN_EVENING = 10
PAUSED_GAMES = 1000
STARTS = 3
REQUESTS = 20
WEEK = 7 * 24 * 3600
UNITS = {"start-up": "s", "memory": "MB", "opening the table": "ms", "its standings": "ms"}


async def play_evenings(world, key, games):
    """Weekly, with the last one today."""
    for evening in range(0, games, GAMES_AN_EVENING):
        world.clock.advance(WEEK)
        clients = (
            world.lobby.enter(replace(client_info("ana"), key=key.get_fingerprint())),
            world.enter("ben"),
        )
        ana, ben = (
            each.join("friday", rules={"lives": 1}, settings={"first": "ana", "keep": True})
            for each in clients
        )
        for _ in range(min(GAMES_AN_EVENING, games - evening)):
            ana.do(Start())
            first, second = (ana, ben) if ana.view.my_turn else (ben, ana)
            act(first, "roll", "claim 43")
            act(second, "lift")
        for client in clients:
            client.close()
        await asyncio.sleep(0)


async def add_kept_tables(world):
    friday, history = world.store.journal.load("friday")
    assert friday.group.kept
    for number in range(1, KEPT_TABLES):
        world.store.journal.save(_copy(friday, f"kept{number}"), history, ())
        await asyncio.sleep(0)


async def add_paused_games(world):
    seats = world.game("cem", "dora", table="paused", preset="maya", glasses=0, settings={"keep": False})
    while len(world.lobby.find("paused").match.history) < HISTORY_KEPT:
        opener, lifter = seats if seats[0].view.my_turn else seats[::-1]
        act(opener, "roll", "claim 43")
        act(lifter, "lift")
    paused, _ = world.store.journal.load("paused")
    for number in range(1, PAUSED_GAMES):
        world.store.journal.save(_copy(paused, f"paused{number}"), (), ())
        with world.store.database.writing() as connection:
            connection.execute(
                """INSERT INTO history SELECT (SELECT max(id) FROM tables), number, entry FROM history
                WHERE table_id = (SELECT id FROM tables WHERE folded_name = 'paused' AND set_aside IS NULL)"""
            )
        await asyncio.sleep(0)


def _copy(table, name):
    return replace(table, name=name, opened_by=name, kept_by=table.kept_by and name, people=_own(table, name))


def _own(table, name):
    """Guests of its own, in place of the players."""
    return tuple(
        replace(each, player=f"guest {name}{each.id}", named_after=None, name=f"guest{number}")
        for number, each in enumerate(table.people)
    )


# A home's games at "friday", what else it holds, and the figures that have a target.
HOMES = {
    "a new server": (1, None, ()),
    f"{KEPT_TABLES:,} kept tables": (1, add_kept_tables, tuple(UNITS)),
    f"a table of {GAMES:,} games": (GAMES, None, tuple(UNITS)),
    f"{PAUSED_GAMES:,} paused games of {HISTORY_KEPT:,} events": (
        1,
        add_paused_games,
        ("start-up", "memory"),
    ),
}


async def fill(home, key, games, add):
    world = World(home, clock=FakeClock(time.time() - WEEK * len(range(0, games, GAMES_AN_EVENING))))
    world.store.start()
    await play_evenings(world, key, games)
    if add:
        await add(world)
    assert await world.store.close() == 0


async def start_once(home, key, games):
    server = Mia(home, home.parent)
    try:
        began = perf_counter()
        await server.start()
        seconds = perf_counter() - began
        ana = await server.api("ana", key=key)
        began = perf_counter()
        await ana.ask("join", table="friday")
        opening, standings = perf_counter() - began, []
        for _ in range(REQUESTS):
            began = perf_counter()
            ana.send("standings")
            rows = (await ana.until(type="standings"))["rows"]
            standings.append(perf_counter() - began)
        assert [row["games"] for row in rows] == [games, games]
        await asyncio.sleep(1)
        megabytes = psutil.Process(server.process.pid).memory_info().rss / 1e6
        assert (await server.stop(signal.SIGTERM), server.errors) == (0, [])
    finally:
        await server.close()
    return dict(zip(UNITS, (seconds, megabytes, opening * 1000, median(standings) * 1000), strict=True))


async def measure(_options=None):
    key, samples = new_key(), defaultdict(list)
    with tempfile.TemporaryDirectory(prefix="mia-bench-") as folder:
        homes = {label: Path(folder, str(number)) for number, label in enumerate(HOMES)}
        for label, (games, add, _) in HOMES.items():
            await fill(homes[label], key, games, add)
        for _ in range(STARTS):  # in turns, so that a busy moment of the machine is not one home's alone
            for label, (games, _, _) in HOMES.items():
                for name, value in (await start_once(homes[label], key, games)).items():
                    samples[label, name].append(value)
        sizes = {label: (home / "mia.db").stat().st_size / 1e6 for label, home in homes.items()}
    for label, (_, _, held) in HOMES.items():
        figures = [Figure("mia.db", sizes[label], "MB")]
        for name, unit in UNITS.items():
            value, new = median(samples[label, name]), median(samples["a new server", name])
            figures.append(Figure(name, value, unit))
            if name in held:
                figures.append(
                    Figure(f"{name}, against a new server", ratio(value, new), "x").must_be("<=", 2)
                )
        yield f"stored: {label}, median of {STARTS} starts", figures


async def main():
    failed = False
    async for heading, figures in measure():
        print(heading, *figures, sep="\n")
        failed |= any(figure.holds is False for figure in figures)
    return failed


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
