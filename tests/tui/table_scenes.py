"""Every moment of the table, each as a function from a Stage to the player who sees it.

`python -m tests.tui.table_scenes FOLDER [SCENE ...]` draws them as pictures, at every size and in every look.
"""

import asyncio
import sys
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from unittest.mock import patch

from msgspec.structs import replace

from engine.game.moves import Move
from engine.table.commands import CallClaim, Leave, Play, React, Say, SetOptions, Start
from tests.support.pictures import picture, sheet
from tests.support.stage import Stage

SIZES = ((200, 50), (120, 36), (80, 24), (43, 39), (40, 16), (50, 12), (40, 10))
DOZEN = ("ana", "ben", "cem", "dora", "Maximiliane-Luis", "小林さくら", "Bartholomew_Jr.", "hedy", "ivo")
DOZEN += ("Juno-Wilhelmina", "kai", "léa")
SCENES = {}


def scene(build):
    SCENES[build.__name__] = build
    return build


class Table:
    """One player has a screen. The others act through their handles, which costs far less."""

    def __init__(self, stage, seen_by, preferences):
        self.stage, self.seen_by, self.preferences = stage, seen_by, preferences
        self.clients = {}

    async def enter(self, name, *, guest=False):
        client = self.clients[name] = self.stage.client(name, guest=guest)
        if name != self.seen_by:
            client.join("kitchen", create=True)
            return
        client.set_preferences(replace(client.preferences, **self.preferences))
        self.player = await self.stage.player(name, "kitchen", client=client)

    async def seat(self, *names, guests=(), rules=(), settings=(), start=True):
        for name in names:
            await self.enter(name, guest=name in guests)
        self[names[0]].do(SetOptions(dict(rules), {"first": names[0], "bot_chat": False, **dict(settings)}))
        if start:
            self[names[0]].do(Start())
        return self

    def __getitem__(self, name):
        return self.clients[name].handle

    def play(self, script):
        """Turns such as `41>54` (roll 41, claim 54), and the names of other moves."""
        for word in script.split():
            rolled, _, claimed = word.partition(">")
            handle = self[next(each.handle for each in self.clients.values() if each.handle).view.game.turn]
            if claimed:
                self.stage.dice.load(rolled)
                handle.do(Play("roll"))
            handle.do(Play.of(Move("claim", claimed) if claimed else Move(word)))

    async def wait(self, seconds):
        await wait(self.stage, seconds)

    async def type(self, keys):
        await self.stage.settle()
        await self.player.type(keys)


@contextmanager
def motion_by_clock(stage):
    """Motion stands still until `wait` moves the stage's clock, however loaded the machine is."""
    with (
        patch("tui.screens.table.motion.monotonic", stage.clock.now),
        patch("tui.runtime.RemoteApp.busy", False),
    ):
        yield


async def wait(stage, seconds):
    await stage.advance(seconds)
    for player in stage.players:
        table = player.app.screen_stack[0]
        table.tick()  # as its timer would
    await stage.settle()


@asynccontextmanager
async def staged(name, size=(80, 24), language="en", term="xterm-direct", **preferences):
    """The player of a scene."""
    async with Stage(size, {"LANG": f"{language}.UTF-8"}, term, animation=True) as stage:
        with patch("engine.table.credentials.new_code", lambda: "7K2M9QXW4B"), motion_by_clock(stage):
            table = Table(stage, "cem", {"rules_offered": True, **preferences})
            await SCENES[name](table)
            await stage.settle()
            yield table.player


async def _mid_game(table, **options):
    """The fifth round, with cem to answer ben's 62."""
    await table.seat("ana", "ben", "cem", "dora", guests=["cem"], **options)
    table.play("41>63 lift 41>63 lift 41>63 lift 43>43 64>54 lift")
    table["dora"].do(Say("never again"))
    table.play("31>31 32>43 53>53 31>62")
    table["ana"].do(Say("ben cannot keep a straight face"))
    await table.wait(1)


@scene
async def waiting(table):
    await table.seat("cem", "ben", guests=["cem"], settings={"first": None}, start=False)
    await table.type("a")


@scene
async def invited(table):
    table.preferences["rules_offered"] = False
    rules = {"preset": "maya", "pass_on": True, "direction": "counterclockwise"}
    await table.seat(*DOZEN[:5], rules=rules, settings={"turn_seconds": 30}, start=False)


@scene
async def opening(table):
    await table.seat("ana", "ben", "cem")
    table.play("roll")
    await table.wait(1)


@scene
async def facing_a_claim(table):
    await _mid_game(table, rules={"pass_on": True}, settings={"turn_seconds": 60})
    table["ana"].do(React("laugh"))


@scene
async def choosing_a_claim(table):
    await _mid_game(table)
    table.stage.dice.load("53")
    await table.type("r→")
    await table.wait(1)


@scene
async def dice_hidden(table):
    await choosing_a_claim(table)
    await table.type("h")


@scene
async def refused(table):
    await choosing_a_claim(table)
    await table.type("41\r")


@scene
async def cup_moved_on(table):
    await choosing_a_claim(table)
    await table.type("\r")
    await table.wait(1)


@scene
async def chatting(table):
    await _mid_game(table)
    await table.type("tnot falling for it")


@scene
async def facing_21(table):
    await table.seat("ana", "ben", "cem", "dora", "eli", "fay")
    table.play("43>54 31>21")
    await table.wait(1)


@scene
async def cup_rising(table):
    await _mid_game(table)
    await table.type("l")
    await table.wait(0.6)


@scene
async def caught_lying(table):
    await cup_rising(table)
    await table.wait(1)


@scene
async def real_21(table):
    await table.seat("ana", "ben", "cem", rules={"preset": "maexchen", "lives": 2})
    table.play("21>21 lift")
    await table.wait(2)


@scene
async def shown_21(table):
    rules = {"preset": "maexchen", "on_top": "show", "top_hits": "everyone", "top_reverses": True}
    await table.seat("ana", "ben", "cem", "dora", rules=rules)
    table.play("43>43 21>21")
    await table.wait(2)


@scene
async def given_up(table):
    await facing_21(table)
    await table.type("g")


@scene
async def maya_matched(table):
    await table.seat("ana", "ben", "cem", rules={"preset": "maya", "penalty": 2})
    table.play("65>54 lift 21>21 42>21")
    await table.wait(1)


@scene
async def twelve_players(table):
    await table.seat(*DOZEN, rules={"preset": "maexchen"}, guests=["cem"])
    table.play("41>63 lift 41>32 41>42 41>51 41>54 41>11")
    table.clients["小林さくら"].close()
    table["Juno-Wilhelmina"].do(Leave())
    table["léa"].do(Say("こんにちは、みなさん"))
    await table.wait(18)


@scene
async def calling(table):
    await table.seat("ana", "ben")
    table.play("41>63")
    await table.enter("cem")
    await table.type("n")


@scene
async def shared_device(table):
    await table.enter("cem")
    with patch("engine.lobby.client.new_table_name", lambda: "kitchen-2"):
        table.clients["cem"].shared_table("cem, léa, ben").do(SetOptions({}, {"first": "cem"}))
    table.stage.dice.load("41")
    await table.type("s\rr54\r")
    await table.wait(1)


@scene
async def calls_at_the_lift(table):
    await table.seat("ana", "ben", "cem", "dora", "eli")
    table.play("41>63")
    for name, call in (("cem", "lie"), ("dora", "true"), ("eli", "lie")):
        table[name].do(CallClaim(call))
    table.play("lift")
    await table.wait(2)


@scene
async def way_back(table):
    table.seen_by = None
    await table.seat("ana", "ben", "cem", guests=["cem"])
    table.clients["cem"].close()
    table.seen_by = "cem"
    await table.enter("cem", guest=True)


@scene
async def finale(table):
    await table.seat("ana", "ben", "cem", "dora", rules={"lives": 5})
    table.play("41>63 lift 65>54 31>66 22>21 lift 41>61 lift 43>43 64>54 lift 32>53 lift 21>21 lift")
    while table["ana"].view.phase == "playing":
        table.play("31>65 lift")
    await table.wait(5)


@scene
async def finale_of_twelve(table):
    await table.seat(*DOZEN, rules={"lives": 2})
    while table["ana"].view.phase == "playing":
        table.play("31>65 lift")
    await table.wait(5)


LOOKS = {
    "dark": {},
    "light": {"theme": "light"},
    "256": {"term": "xterm-256color"},
    "16": {"term": "xterm"},
    "16-light": {"term": "xterm", "theme": "light"},
    "none": {"colours": "none"},
    "ascii": {"symbols": "ascii", "term": "xterm-256color"},
    "vt100": {"symbols": "ascii", "term": "vt100"},
    "de": {"language": "de"},
    "fr": {"language": "fr"},
}


async def draw_all(folder, names):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        for look, details in LOOKS.items():
            async with staged(name, **details) as player:
                pictures = []
                for size in SIZES:
                    await player.resize(*size)
                    pictures.append(picture(player.screen))
            sheet(pictures, 2000).save(folder / f"{name}-{look}.png")


if __name__ == "__main__":
    asyncio.run(draw_all(Path(sys.argv[1]), sys.argv[2:] or SCENES))
