"""Everyone returns at once to a server that was stopped in the middle of their games."""

import asyncio
import re
import signal
from math import ceil
from time import perf_counter

import asyncssh

from engine.table.credentials import CODE_LENGTH
from tests.bench import replay, script
from tests.bench.figures import Figure, percentile
from tests.bench.servers import Mia, running, watched
from tests.bench.tables import READING_SECONDS, Table, for_each

GUEST_SEATS = (1, 3, 5)
MOVES_BEFORE = 3  # the start, a roll and a claim
PACE = 1
_CODE = re.compile(rf"(?:\+|code: )([0-9A-Z]{{{CODE_LENGTH}}})\b")


async def measure(options):
    count = ceil(options.returning / script.SEATS)
    async with running(Mia, count * script.SEATS) as server:
        tables = [Table(server, f"t{number}", GUEST_SEATS) for number in range(count)]
        players = [player for table in tables for player in table.players]
        await for_each(tables, Table.gather)
        for guest in (player for player in players if player.key is None):
            guest.login += "+" + _CODE.search(guest.text)[1]  # which shows only before a game
        await for_each(tables, lambda table: table.skip(MOVES_BEFORE))
        before = await _states(server, tables)
        await server.stop(signal.SIGTERM)
        errors, stopped = server.errors, perf_counter()
        await server.launch(len(players))
        startup = perf_counter() - stopped
        async with watched(server) as usage:
            waits = await asyncio.gather(*(_wait_for_return(server, player) for player in players))
        seated = sum(map(_seated_as_before, before, await _states(server, tables)))
        await server.ask("send_letters_at_once")
        await asyncio.sleep(READING_SECONDS)
        await asyncio.gather(*(table.play(2 * PACE, PACE) for table in tables))
        await asyncio.sleep(PACE)
        errors += server.errors
    waits = [wait for wait in waits if wait is not None]
    samples = [sample for table in tables for sample in replay.samples(table)]
    yield (
        f"restart: {len(players)} players in running games, {count * len(GUEST_SEATS)} of them guests",
        [
            Figure("the server starts in", startup, "s"),
            Figure("wait for the first frame, median", percentile(waits, 50), "s"),
            Figure("wait for the first frame, longest", percentile(waits, 100), "s"),
            Figure("longest stall of the loop", usage.stall_ms, "ms"),
            Figure("back in their seats, in the same game", seated).must_be("=", len(players)),
            Figure(f"of the next {len(samples)} moves, never shown", replay.never_shown(samples)).must_be(
                "=", 0
            ),
            Figure("errors in the server's log", len(errors)).must_be("=", 0),
        ],
    )


async def _wait_for_return(server, player):
    """Seconds, or None for a player who did not get in. Nobody tries twice."""
    began = perf_counter()
    try:
        await player.arrive(server)
    except (OSError, asyncssh.Error):
        return None
    return perf_counter() - began


async def _states(server, tables):
    referee = await server.api("referee")
    states = [await referee.ask("watch", table=table.name) for table in tables]
    await referee.ask("leave")
    return states


def _seated_as_before(before, after):
    same_game = all(before[field] == after[field] for field in ("step", "turn", "claim"))
    if not (same_game and after["phase"] == "playing"):
        return 0
    return sum(
        old == new and not new["away"] for old, new in zip(before["seats"], after["seats"], strict=False)
    )
