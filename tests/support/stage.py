"""Screens without SSH: a lobby with a fake clock and scripted dice, and real apps on emulated terminals.

async def test_a_claim_shows(stage):
    ana, ben = await stage.table("ana", "ben")
    await ana.type("r54\r")
    assert "ana claims 54" in ben.text
"""

import asyncio
import contextvars
import random
from itertools import count

from msgspec.structs import replace

from engine.lobby.lobby import Lobby
from engine.table.client_info import ClientInfo
from engine.table.commands import Play, SetOptions, Start
from server.link import UNLIMITED
from server.storage import Store
from server.terminal.screen import ScreenFrontEnd
from tests.support.clock import FakeClock
from tests.support.dice import ScriptedDice
from tests.support.terminals import Emulator
from tests.support.waiting import PATIENCE, patiently
from tui.arrival import Arrival, PublicAddress

ADDRESS = PublicAddress("dice.example", 2222)
PAUSE = 1  # seconds that end a burst of input
NAMED_KEYS = {"\b": "\x7f", "←": "\x1b[D", "→": "\x1b[C", "↓": "\x1b[B", "↑": "\x1b[A"}


class Player(Emulator):
    """Also the link of its app. `text` and `screen` are what the terminal shows."""

    stalled = False
    budget = UNLIMITED

    def __init__(self, stage, client, arrival):
        super().__init__(arrival.size)
        self._stage, self.client = stage, client
        context = contextvars.Context()
        self.front_end = context.run(ScreenFrontEnd, client, self, arrival)
        self.app = self.front_end.app
        self.conversation = self.app.conversation
        self.key_clock = FakeClock()
        self.app.pauses.call_later = self.key_clock.call_later
        self.task = asyncio.create_task(self.front_end.run(), context=context)

    def write(self, data):
        self.output += data

    @property
    def view(self):
        return self.client.handle.view

    @property
    def is_settled(self):
        return self.task.done() or bool(self.front_end.app and self.app.is_settled)

    async def type(self, keys, gap=PAUSE):
        """Arrows are ←↑→↓, and \\x1b is the Esc key. Returns the screen's text once all have settled.

        Each key comes by itself, unless the seconds of `gap` are less than a beat.
        """
        self.key_clock.advance(PAUSE)
        for key in keys:
            self.front_end.feed(NAMED_KEYS.get(key, key).encode())
            self.front_end._keyboard.give_up()
            await self.pause(gap)
        return await self.pause()

    async def pause(self, seconds=PAUSE):
        self.key_clock.advance(seconds)
        await self._stage.settle()
        if seconds >= PAUSE and self.key_clock.advance(PAUSE):  # a key that was held has a beat of its own
            await self._stage.settle()
        return self.text

    async def send(self, data):
        """Bytes as a terminal sends them, in one packet."""
        self.key_clock.advance(PAUSE)
        self.front_end.feed(data.encode() if isinstance(data, str) else data)
        return await self.pause()

    async def click(self, words):
        """On the last place that shows `words`."""
        y, line = [(y, line) for y, line in enumerate(self.text.splitlines()) if words in line][-1]
        return await self.click_at(line.index(words), y)

    async def click_at(self, x, y):
        return await self.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    async def resize(self, columns, rows):
        super().resize(columns, rows)
        await self._stage.settle()
        return self.text

    def _tell_size(self, columns, rows):
        self.app.resize(columns, rows)


class Stage:
    def __init__(self, size=(80, 24), env=(), term="xterm-direct", animation=False):
        self.size, self.env, self.term, self.animation = size, dict(env), term, animation
        self.clock, self.dice, self.store = FakeClock(), ScriptedDice(), Store.in_memory()
        self.lobby = Lobby(
            self.clock, self.store.journal, self.store.profiles, roll=self.dice, rng=random.Random(0)
        )
        self.players = []
        self._connections = count()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_error):
        for player in self.players:
            player.front_end.stop()
        await patiently(asyncio.gather(*(player.task for player in self.players)))
        await self.store.close()

    def client(self, name, *, guest=False):
        key = None if guest else f"SHA256:{name}"
        client = self.lobby.enter(
            ClientInfo(name=name, key=key, connection=str(next(self._connections)), trusted=True)
        )
        client.preferences = replace(client.preferences, animation=self.animation)
        return client

    def arrival(self, table=None, **details):
        details = {"address": ADDRESS, "term": self.term, "size": self.size, "env": self.env, **details}
        return Arrival(table=table, **details)

    async def player(self, name, table=None, *, guest=False, client=None, **details):
        player = Player(self, client or self.client(name, guest=guest), self.arrival(table, **details))
        self.players.append(player)
        await self.settle()
        return player

    async def table(self, *names, rules=(), settings=(), guests=(), start=True):
        """Players at `kitchen`. The first owns it and opens."""
        players = [await self.player(name, "kitchen", guest=name in guests) for name in names]
        owner = players[0].client.handle
        owner.do(SetOptions(dict(rules), {"first": names[0], **dict(settings)}))
        if start:
            owner.do(Start())
        await self.settle()
        return players

    async def turn(self, player, rolls, claims):
        self.dice.load(rolls)
        player.client.handle.do(Play("roll"))
        player.client.handle.do(Play("claim", claims))
        await self.settle()

    async def advance(self, seconds):
        await self.settle()
        self.clock.advance(seconds)
        await self.settle()

    async def settle(self):
        """Waits until every screen shows all that has happened. Raises what has crashed one."""
        deadline, calm = asyncio.get_running_loop().time() + PATIENCE, 0
        while calm < 3:  # news takes a turn of the loop to reach an app
            await asyncio.sleep(0)
            for player in self.players:
                if player.front_end.app and player.app.crash:
                    raise player.app.crash
                assert not (player.task.done() and player.task.result()), "a screen crashed"
            calm = calm + 1 if all(player.is_settled for player in self.players) else 0
            assert asyncio.get_running_loop().time() < deadline, "a screen never settled"
