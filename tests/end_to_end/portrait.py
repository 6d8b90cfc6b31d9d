"""The README's picture: a real game over SSH, with loaded dice. `python -m tests.end_to_end.portrait FILE`"""

import asyncio
import sys
import tempfile
from pathlib import Path

from tests.support.pictures import picture
from tests.support.servers import InProcessServer, new_key

NAMES = ("ana", "ben", "cem", "dora")
# Who acts, what they roll, and their keys.
PLAY = (
    ("ana", "41", "r53\r"),
    ("ben", None, "l"),
    ("ben", "65", "r65\r"),
    ("cem", "32", "r22\r"),
    ("dora", None, "l"),
    ("dora", "43", "r43\r"),
    ("ana", "31", "r54\r"),
    ("ben", None, "l"),
    ("ben", "52", "r52\r"),
    ("cem", "61", "r61\r"),
    ("dora", "42", "r33\r"),
    ("ana", None, "l"),
)


async def portrait(folder):
    server = InProcessServer(folder, folder, public_address="dice.example:2222")
    await server.host.start()
    terminals = {}
    for name in NAMES:
        terminals[name] = await server.terminal(
            f"{name}+kitchen", key=new_key(), term="xterm-direct", size=(96, 31)
        )
        await terminals[name].until(f"{name} sits down")
    ana = terminals["ana"]
    server.dice.load("66", "31", "32", "41", *(dice for _name, dice, _keys in PLAY if dice))
    ana.type("s")
    for name, _dice, keys in PLAY:
        await terminals[name].until("Your turn")
        terminals[name].type(keys)
        await terminals[name].until(f"{name} lifts" if keys == "l" else f"{name} claims {keys[1:3]}")
    for name, text in (("dora", "how did you know?"), ("ana", "you always smile at doubles")):
        terminals[name].type(f"t{text}\r")
        await ana.until(text)
    await ana.until("A LIE!")
    image = picture(ana.screen)
    await server.close()
    return image


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        asyncio.run(portrait(Path(home))).quantize(128).save(sys.argv[1], optimize=True)
