"""Six terminals that play the script by keys."""

import asyncio
import random
from contextlib import suppress
from time import perf_counter

from tests.bench import script
from tests.bench.players import ESCAPE, Player
from tests.bench.replay import SHOW_SECONDS
from tests.support.servers import new_key

TURN_SECONDS = 180  # so that no clock runs out while a slow machine seats the other tables
KEY_SECONDS = 0.12  # between the keys of a claim or a chat line
READING_SECONDS = 0.6  # with a dialog open, and once the table is back in view, before which no move counts
JITTER = 0.2  # of the pace, so that tables do not keep in step
ARRIVING_AT_ONCE = 4
# Under either, the script holds whatever the dice show.
SHORT_GAMES = {"lives": 1}
ONE_GAME = {"lives": 12, "opener": "lifter"}


class Table:
    def __init__(self, server, name, guests=(), *, one_game=False):
        self.server = server
        self.name = name
        self._names = script.names_at(name)
        self.players = [
            Player(player, name, None if seat in guests else new_key())
            for seat, player in enumerate(self._names)
        ]
        self.pressed = []  # (time, action)
        self.dialog_ms = []
        self.next_move_at = 0.0
        self._moves = script.moves(self._names, one_game=one_game)
        self._rules = ONE_GAME if one_game else SHORT_GAMES
        self._everyone_here = asyncio.Lock()
        self._random = random.Random(name)

    async def gather(self, **options):
        owner = self.players[0]
        opener = await self.server.open_table(
            self.name, owner.name, owner.key, self._rules, seats=script.SEATS, turn_seconds=TURN_SECONDS
        )
        for player in self.players:
            await player.arrive(self.server, **options)  # the owner takes the seat over from the API
        if opener:
            opener.drop()
        await self.server.ask("send_letters_at_once")

    async def move(self, key_seconds):
        await self._act(action := next(self._moves), key_seconds)
        return action

    async def skip(self, moves):
        """Plays on quickly, and forgets that it did."""
        for _ in range(moves):
            action = next(self._moves)
            await self._type(action.seat, action.typed_first, 0)
            await self._press(action)
            await asyncio.sleep(0.02)
        self.pressed.clear()

    async def play(self, seconds, pace, chat_share=0.0, dialog_share=0.0):
        """A move about every `pace` seconds. Shares of them are followed by a line of chat, or a dialog."""
        end = perf_counter() + seconds
        self.next_move_at = perf_counter() + self._random.uniform(0, pace)
        key_seconds = min(KEY_SECONDS, pace / 4)
        while self.next_move_at < end:
            action = next(self._moves)
            await asyncio.sleep(self.next_move_at - perf_counter() - len(action.typed_first) * key_seconds)
            await self._act(action, key_seconds)
            self.next_move_at = self.pressed[-1][0] + pace * self._random.uniform(1 - JITTER, 1 + JITTER)
            if self._random.random() < chat_share:
                line = script.chat(self._names, self._random.randrange(script.SEATS), len(self.pressed))
                await self._act(line, min(KEY_SECONDS, pace / 40))
            if self._random.random() < dialog_share:
                await self._look_at_dialog()

    async def _look_at_dialog(self):
        """The next move waits, because a dialog may cover the place where it shows."""
        async with self._everyone_here:
            player = self._random.choice(self.players)
            for key in (self._random.choice(script.DIALOG_KEYS), ESCAPE):
                player.heard.clear()
                began = perf_counter()
                player.type(key)
                with suppress(TimeoutError):
                    await asyncio.wait_for(player.heard.wait(), SHOW_SECONDS)
                if key != ESCAPE:
                    self.dialog_ms.append((perf_counter() - began) * 1e3)
                await asyncio.sleep(READING_SECONDS)

    @property
    def is_busy(self):
        return self._everyone_here.locked()

    async def step_out(self, seconds):
        """One player disconnects, and then returns to their seat. The next move waits for them."""
        async with self._everyone_here:
            player = self._random.choice(self.players)
            await player.leave()
            await asyncio.sleep(seconds)
            await player.arrive(self.server)
            await asyncio.sleep(READING_SECONDS)

    async def _act(self, action, key_seconds):
        async with self._everyone_here:
            await self._type(action.seat, action.typed_first, key_seconds)
            await self._press(action)
            await self._type(action.seat, action.typed_after, key_seconds)
            await asyncio.sleep(READING_SECONDS * (action.kind == "chat"))

    async def _type(self, seat, keys, key_seconds):
        for key in keys:
            self.players[seat].type(key)
            await asyncio.sleep(key_seconds)

    async def _press(self, action):
        """Waits for output everywhere, so that the next player's key cannot overtake this one."""
        for player in self.players:
            player.heard.clear()
        self.pressed.append((perf_counter(), action))
        self.players[action.seat].type(self.server.keys_for(action))
        with suppress(TimeoutError):
            async with asyncio.timeout(SHOW_SECONDS):
                for player in self.players:
                    await player.heard.wait()


async def for_each(tables, step):
    """A few tables at a time."""
    waiting = iter(tables)

    async def work():
        for table in waiting:
            await step(table)

    await asyncio.gather(*(work() for _ in range(ARRIVING_AT_ONCE)))
