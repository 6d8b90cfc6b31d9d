"""`make snapshots` rewrites the snapshots."""

import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from server.link import UNLIMITED
from tests.tui.dialog_scenes import after_a_game, each_scene, own_text
from tui.app import MiaApp
from tui.conversation import Conversation
from tui.dialogs.confirm import Confirm
from tui.dialogs.quick_game import QuickGame
from tui.runtime import Terminal
from tui.screens.lobby import LobbyScreen
from tui.screens.table import TableScreen

SNAPSHOTS = Path(__file__).parent / "dialog_snapshots"


async def texts(size, **preferences):
    async with after_a_game(size, **preferences) as ana:
        return {name: own_text(ana) async for name in each_scene(ana)}


@pytest.mark.parametrize("size", [(80, 24), (40, 10)])
async def test_snapshot(size):
    path = SNAPSHOTS / f"{size[0]}x{size[1]}.txt"
    shown = "".join(f"== {name}\n{text}\n" for name, text in (await texts(size)).items())
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(shown, encoding="utf-8")
    assert shown == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("language", ["en", "de", "fr"])
async def test_no_text_of_ours_is_cut_in_a_narrow_window(language):
    shown = await texts((40, 16), language=language)
    assert [line for text in shown.values() for line in text.splitlines() if "…" in line] == []


async def test_ascii_without_colour_is_complete():
    async with after_a_game((80, 24), language="de", symbols="ascii", colours="none") as ana:
        ana.output.clear()
        shown = [ana.text async for _name in each_scene(ana)]
        codes = b";".join(re.findall(rb"\x1b\[([\d;]*)m", ana.output))
        assert ana.output.isascii()
    assert set(codes.split(b";")) <= {b"0", b"1", b"2", b"4", b"7"}
    assert not [line for text in shown for line in text.splitlines() if re.search(r"[ |]\?\?", line)]


async def test_textuals_pilot_can_drive_the_app(stage):
    link = SimpleNamespace(write=lambda _data: None, stalled=False, budget=UNLIMITED)
    conversation = Conversation(stage.client("ana"), stage.arrival())
    app = MiaApp(conversation, Terminal(link))
    async with app.run_test() as pilot:
        assert isinstance(app.screen, LobbyScreen)
        await pilot.press("p")
        assert isinstance(app.screen, QuickGame)
        await pilot.press("down", "right", "up", "enter")
        await pilot.pause()
        assert isinstance(app.screen, TableScreen)
        assert conversation.table.rules.preset == "maya"
        await pilot.press("e")
        assert isinstance(app.screen, Confirm)
        await pilot.press("y")
        assert conversation.table.phase == "over"
