"""The README's animation: one round as ana's terminal received it over SSH, with loaded dice.

`python -m tests.end_to_end.portrait FILE.gif`
"""

import asyncio
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from time import monotonic
from unittest.mock import patch

from PIL import Image

from tests.support.pictures import picture, sheet
from tests.support.servers import InProcessServer, new_key
from tests.support.terminals import Emulator

SIZE = (120, 36)
OTHERS = ("ben", "cem", "dora", "eli")
ROLL_OFF = ("31", "66", "32", "41", "42")
# So that there are lives lost. A turn is a name, a roll and a claim; a name alone lifts.
EARLIER = "ben 41 53, cem, cem 65 65, dora, eli 32 61, ana, ana 43 43, ben 31 62, cem, cem 43 43, dora 52 54"
SHORTEST_FRAME = 0.02  # seconds; browsers slow a shorter one down


class Game:
    def __init__(self, server):
        self.server, self.others = server, {}

    async def start(self):
        self.ana = await self.server.terminal("ana+kitchen", key=new_key(), term="xterm-direct", size=SIZE)
        await self.ana.until("ana sits down")
        for name in OTHERS:
            self.others[name] = await self.server.api(name, key=new_key())
            await self.others[name].ask("join", table="kitchen")
        self.server.dice.load(*ROLL_OFF)
        self.ana.type("s")
        await self.ana.until("ben opens")

    async def turn(self, name, rolls=None, claims=None, *, pause=0):
        """ana plays by her keys, and the others through the API."""
        self.server.dice.load(*[rolls] if rolls else [])
        if name == "ana":
            for key in f"r{claims}\r" if rolls else "l":
                self.ana.type(key)
                await asyncio.sleep(pause * {"r": 1.6, "\r": 0}.get(key, 0.6))
            await self.ana.until(f"ana claims {claims}" if rolls else "ana lifts the cup")
        elif rolls:
            await self.others[name].move("roll")
            await asyncio.sleep(pause * 0.7)
            await self.others[name].move("claim", claims)
        else:
            await self.others[name].move("lift")
        await self.others["ben"].sync()
        await asyncio.sleep(pause * 1.3)

    async def the_round(self):
        await asyncio.sleep(1.5)
        await self.turn("eli", "62", "62", pause=1)
        await self.turn("ana", "41", "65", pause=1)
        await self.turn("ben", "53", "21", pause=1)
        await self.others["dora"].ask("react", reaction="gasp")
        await self.others["ben"].ask("chat", text="would I lie to you?")
        await self.others["dora"].ask("call", call="true")
        await self.others["eli"].ask("call", call="lie")
        await asyncio.sleep(1)
        self.ana.type("n")
        await asyncio.sleep(1.8)
        await self.turn("cem", pause=1)
        await self.others["ben"].ask("chat", text="worth a try")
        await asyncio.sleep(3.2)


async def record(folder):
    """Returns all that ana received, and how much of it she had at each moment of the round."""
    server = InProcessServer(folder, folder, public_address="dice.example:2222")
    await server.host.start()
    game = Game(server)
    await game.start()
    for turn in EARLIER.split(", "):
        await game.turn(*turn.split())
    await game.others["cem"].ask("chat", text="ben has not told the truth all evening")
    await asyncio.sleep(1)
    ana, receive = game.ana, game.ana.data_received
    marks = [(monotonic(), len(ana.output))]
    ana.data_received = lambda *data: (receive(*data), marks.append((monotonic(), len(ana.output))))
    await game.the_round()
    output, moments = bytes(ana.output), [*marks, (monotonic(), len(ana.output))]
    await server.close()
    return output, moments


def save(output, moments, path):
    terminal, frames, durations = Emulator(SIZE), [], []
    for (began, length), (ended, _) in pairwise(moments):
        if ended - began >= SHORTEST_FRAME:
            terminal.output[:] = output[:length]
            frames.append(picture(terminal.screen))
            durations.append(round(1000 * (ended - began)))
    used = sheet(frames, 0).getcolors(1 << 24)
    palette = Image.new("P", (1, 1))
    palette.putpalette([part for _count, colour in sorted(used, reverse=True)[:255] for part in colour])
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


if __name__ == "__main__":
    # A loaded machine would skip the motion.
    with tempfile.TemporaryDirectory() as home, patch("tui.runtime.RemoteApp.busy", False):
        save(*asyncio.run(record(Path(home))), sys.argv[1])
