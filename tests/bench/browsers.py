"""A claim on its way to six browsers' sockets, against six SSH screens.

Both tables play the same games on one server, and take turns, so that whatever else the machine is doing
weighs on both. The time ends when the frame has arrived; a browser's drawing is not part of it.
"""

import asyncio
import re
from time import perf_counter

import aiohttp

from server.web.cookie import new_secret
from tests.bench import replay, script
from tests.bench.figures import Figure, percentile, ratio
from tests.bench.players import Player
from tests.bench.screen import SIZE
from tests.bench.servers import Mia, running
from tests.bench.tables import TURN_SECONDS, Table
from tests.support.servers import LOOPBACK
from tests.support.waiting import eventually, patiently

TURNS = 8
TURN_LENGTH_SECONDS = 2
PACE_SECONDS = 0.3
WARM_UP_MOVES = 10


class BrowserPlayer(Player):
    def __init__(self, name, table, http, url):
        super().__init__(name, table)
        self._table, self._http, self._url = table, http, url
        self._cookie = f"mia={new_secret()}"
        self._tasks = set()

    async def arrive(self, server, **hello):
        self.heard.clear()
        headers = {"Origin": self._url, "Cookie": self._cookie}
        self._socket = await self._http.ws_connect(f"{self._url}/socket", headers=headers)
        self._start(self._record(self._socket))
        place = {"name": self.name, "table": self._table, "width": SIZE[0], "height": SIZE[1]}
        await self._socket.send_json(["hello", {**place, **hello}])
        await patiently(self.heard.wait())

    def type(self, keys):
        self._start(self._socket.send_json(["stdin", keys]))

    async def leave(self):
        await self._socket.close()

    async def _record(self, socket):
        async for frame in socket:
            if frame.type is aiohttp.WSMsgType.BINARY:
                self.output.append((perf_counter(), frame.data))
                self.heard.set()

    def _start(self, coroutine):
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


class BrowserTable(Table):
    def __init__(self, server, name, http):
        super().__init__(server, name)
        url = f"http://{LOOPBACK}:{re.search(r'http://[^ ]+:([0-9]+)', server.welcome)[1]}"
        self.players = [BrowserPlayer(player, name, http, url) for player in script.NAMES]

    async def gather(self):
        """A browser has no API, so the owner sets the table up in plain mode."""
        owner = self.players[0]
        await owner.arrive(self.server, plain=True)
        options = {"lives": 1, "first": owner.name, "seats": script.SEATS, "turn_seconds": TURN_SECONDS}
        owner.type("".join(f"set {name} {value}\n" for name, value in options.items()) + "say ready\n")
        await eventually(lambda: b"> ready" in owner.received, lambda: owner.received.decode())
        await owner.leave()
        owner.output.clear()
        for player in self.players:
            await player.arrive(self.server)
        await self.server.ask("send_letters_at_once")


async def measure(options):
    async with (
        running(Mia, 2 * script.SEATS, {"MIA_WEB_PORT": "0"}) as server,
        aiohttp.ClientSession() as http,
    ):
        tables = {"SSH screens": Table(server, "ssh"), "browsers' sockets": BrowserTable(server, "web", http)}
        for table in tables.values():
            await table.gather()
            await table.skip(WARM_UP_MOVES)
        for _ in range(TURNS):
            for table in tables.values():
                await table.play(TURN_LENGTH_SECONDS, PACE_SECONDS)
        await asyncio.sleep(1)
        errors = server.errors

    figures, medians, missed = [], [], 0
    for label, table in tables.items():
        claims = [each for each in replay.samples(table) if each.kind == "claim"]
        medians.append(percentile(replay.move_times(claims), 50))
        missed += replay.never_shown(claims)
        figures.append(Figure(f"six {label}, median of {len(claims)}", medians[-1], "ms"))
    yield (
        "A claim to six browsers",
        [
            *figures,
            Figure("browsers against SSH", ratio(medians[1], medians[0]), "x").must_be("<=", 1.2),
            Figure("claims never shown", missed).must_be("=", 0),
            Figure("errors in the log", len(errors)).must_be("=", 0),
        ],
    )
