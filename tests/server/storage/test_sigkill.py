"""Kills `mia serve` at random points while clients play as fast as they can, over real SSH.

Each kill costs a start of the server. For 50 of them, set SIGKILL_RUNS=5.
"""

import asyncio
import json
import os
import random
import sqlite3
from contextlib import closing, suppress

import asyncssh
import pytest

from tests.support.servers import new_key
from tests.support.waiting import patiently

RUNS, KILLS_PER_RUN = int(os.environ.get("SIGKILL_RUNS", "1")), 10
MOVES = ("rolled", "peeked", "rerolled", "claimed", "passed", "lifted", "conceded")
# One game that outlasts every kill, and one table at which a game ends every few moves.
RULES = {
    "endless": {"preset": "maexchen", "stakes": "sips", "glasses": 0},
    "brief": {"preset": "mia", "lives": 1},
}


def of_the_game(state):
    seats = [(seat["name"], seat["lives"], seat["glasses"]) for seat in state["seats"]]
    same = ("phase", "you", "code", "turn", "claim", "dice", "moves", "claims", "passes", "winners")
    return seats, [state[field] for field in same]


class Player:
    def __init__(self, name, table, key):
        self.name, self.table, self.key = name, table, key
        self.last = None  # the latest state seen
        self.moves_seen = {}  # by step: the event, and my dice after it

    async def sit_down(self, server):
        self.client = await server.api(self.name, key=self.key)
        code = {"code": self.last["code"]} if self.last and not self.key else {}
        state = await self.client.ask("join", table=self.table, rules=RULES.get(self.table, {}), **code)
        assert state["you"] == self.name
        if self.last:
            assert state["step"] >= self.last["step"]
            if state["step"] == self.last["step"]:
                assert of_the_game(state) == of_the_game(self.last)
        self.last = state

    async def play(self, rng, on_state):
        """Until the server is dead, and all that it sent has been read."""
        state = self.client.state
        with suppress(asyncssh.Error, OSError):
            while True:
                self._see(state)
                on_state()
                with suppress(OSError):
                    self._answer(state, rng)
                line = await self.client.process.stdout.readline()
                if not line.endswith(b"\n"):
                    return
                state = json.loads(line)
                assert state["type"] == "state", state

    def _see(self, state):
        self.last = state
        for event in state["events"]:
            if event["kind"] in MOVES:
                self.moves_seen[state["step"]] = event, state["dice"]

    def _answer(self, state, rng):
        if state["moves"]:
            move = rng.choice(state["moves"])
            values = {"claim": state["claims"], "pass": state["passes"]}.get(move, [None])
            self.client.send("move", move=move, value=rng.choice(values[:6]), step=state["step"])
        elif state["phase"] != "playing" and state["owner"] == self.name:
            self.client.send("start")


async def play_until_killed(server, players, rng):
    """The signal leaves a moment after a random state has arrived, while other moves are under way."""
    remaining, delay, loop = rng.randrange(20, 200), rng.uniform(0, 0.003), asyncio.get_running_loop()
    ready = asyncio.Barrier(len(players))

    def count_down():
        nonlocal remaining
        remaining -= 1
        if remaining == 0:
            loop.call_later(delay, server.process.kill)

    async def play(player, own_rng):
        await player.client.sync()
        await ready.wait()
        await player.play(own_rng, count_down)

    await patiently(asyncio.gather(*(play(each, random.Random(rng.random())) for each in players)))
    assert await server.process.wait() == -9


async def check_against_the_recap(player):
    player.client.send("recap")
    recap = await player.client.until(type="recap")
    moves = [event for event in recap["events"] if event["kind"] in MOVES]
    assert player.moves_seen
    for step, (event, dice) in player.moves_seen.items():
        kept = moves[step - 2]  # the start was step 1
        assert event.items() <= kept.items()
        if event["kind"] == "rolled" and dice:
            assert kept["dice"] == dice
    cup = None
    for move in moves:
        if move["kind"] in ("rolled", "rerolled"):
            cup = move.get("dice")
        elif move["kind"] == "lifted" and cup:
            assert move["dice"] == cup


@pytest.mark.parametrize("seed", range(RUNS))
async def test_no_move_that_was_seen_is_lost_to_sigkill(spawn_server, home, seed):
    rng = random.Random(seed)
    endless = [Player("ana", "endless", new_key()), Player("gus", "endless", None)]
    brief = [Player("ben", "brief", new_key()), Player("gil", "brief", None)]
    thinker = Player("gia", "still", None)  # holds one roll through every kill

    async def start_and_sit_down():
        server = await spawn_server()
        for player in *endless, *brief, thinker:
            await player.sit_down(server)
        return server

    server = await start_and_sit_down()
    await thinker.client.ask("options", settings={"first": "gia"})
    await thinker.client.ask("add_bot")
    await thinker.client.ask("start")
    thinker.last = held = await thinker.client.move("roll")
    for _ in range(KILLS_PER_RUN):
        await play_until_killed(server, endless + brief, rng)
        server = await start_and_sit_down()
        assert (thinker.last["step"], thinker.last["dice"]) == (held["step"], held["dice"])
        assert "WARNING" not in server.log

    await next(each for each in endless if each.last["owner"] == each.name).client.ask("end")
    for player in endless:
        await check_against_the_recap(player)
    with closing(sqlite3.connect(home / "mia.db")) as database:
        (state,) = database.execute("SELECT state FROM tables WHERE name = 'brief'").fetchone()
        (counted,) = database.execute("SELECT games FROM players WHERE name = 'ben'").fetchone()
    assert counted == json.loads(state)["games"] - (brief[0].last["phase"] == "playing") > 0
