"""The lobby and every dialog, as the keys that lead to them.

`python -m tests.tui.dialog_scenes FOLDER` draws them as pictures.
"""

import asyncio
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from msgspec.structs import replace

from engine.table.commands import Play, SetOptions, Start
from tests.support.pictures import picture, sheet
from tests.support.stage import Stage
from tui.arrival import PublicAddress

SIZES = ((80, 24), (43, 39), (40, 16), (40, 10))
# From a kept table whose game is over.
AT_THE_TABLE = {
    "help": "?",
    "options": "o",
    "table_password": "o↓↓↓↓\r",
    "people": "k",
    "manage": "k↓\r",
    "confirm": "k↓\r↑\r",
    "preferences": "m",
    "devices": "m↑\r",
    "device_code": "m↑\r↓\r",
    "recap": "v",
    "standings": "w",
    "evenings": "we",
    "one_evening": "we\r",
    "members": "wk",
    "invitation": "+",
}
IN_THE_LOBBY = {
    "lobby": "",
    "quick_game": "p",
    "new_table": "o",
    "join_by_name": "j",
    "name": "n",
    "leaderboard": "b",
    "records": "r",
}


@asynccontextmanager
async def after_a_game(size, **preferences):
    async with Stage(size) as stage:
        client, ben = stage.client("ana"), stage.client("ben")
        client.set_preferences(replace(client.preferences, rules_offered=True, **preferences))
        address = PublicAddress("dice.example", 2222, "https://dice.example")
        ana = await stage.player("ana", "kitchen", client=client, address=address)
        ben.join("kitchen")
        client.handle.do(SetOptions({"lives": 1}, {"first": "ana"}))
        client.handle.do(Start())
        await stage.turn(ana, "66", "54")
        ben.handle.do(Play("lift"))
        await stage.advance(5)
        yield ana


async def each_scene(ana):
    """Yields the name of each, while `ana` has it on her screen."""
    for scenes in (AT_THE_TABLE, IN_THE_LOBBY):
        for name, keys in scenes.items():
            await ana.type(keys)
            yield name
            await ana.type("\x1b" * (len(ana.app.screen_stack) - 1))
        await ana.type("q" * (scenes is AT_THE_TABLE))


def own_text(player):
    """Without the faded screen behind a dialog."""
    screen, lines = player.app.screen, player.text.splitlines() + [""] * 50
    if not screen.is_modal:
        return player.text
    box, footer = screen.query_one("#dialog").region, screen.footer.region
    own = [lines[y][box.x : box.right] for y in box.line_range] + [lines[y] for y in footer.line_range]
    return "\n".join(own)


async def draw_all(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for language, theme in (("en", "dark"), ("de", "light"), ("fr", "dark")):
        for size in SIZES:
            async with after_a_game(size, language=language, theme=theme) as ana:
                pictures = [picture(ana.screen) async for _name in each_scene(ana)]
            sheet(pictures, 2500).save(folder / f"dialogs-{language}-{size[0]}x{size[1]}.png")


if __name__ == "__main__":
    asyncio.run(draw_all(Path(sys.argv[1])))
