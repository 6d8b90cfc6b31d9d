"""One device for the whole table, on the screen and in plain mode."""

import pytest

from tests.support.stage import Stage
from tests.tui.plain_stage import Stage as PlainStage
from tests.tui.table_scenes import motion_by_clock, wait


async def at_one_device(stage):
    device = await stage.player("ana")
    stage.dice.load("66", "31", "32")  # ana wins the roll-off
    await device.type("dben, cem\r")
    assert "ssh" not in device.text
    assert "Pass the device to ana." in await device.type("s")
    return device


@pytest.mark.parametrize("size", [(80, 24), (43, 39), (40, 10)])
async def test_no_cell_depends_on_a_roll_once_it_is_claimed(size, monkeypatch):
    monkeypatch.setattr("engine.lobby.client.new_table_name", lambda: "pub")

    async def frames(dice):
        async with Stage(size) as stage:
            device = await at_one_device(stage)
            stage.dice.load(dice, "31")
            own = await device.type("\rr") and device.cells
            assert "Pass the device to ben." in await device.type("54\r")
            keys = ["", *"lv\x1bw\x1bc\x1bhh\rc\x1bv\x1br"]
            later = [await device.type(key) and device.cells for key in keys]
            assert (device.view.game.you, device.view.game.dice) == ("ben", (3, 1))
            return own, later

    (own, later), (twin_own, twin_later) = await frames("43"), await frames("21")
    assert own != twin_own
    assert later == twin_later


async def test_the_verdict_is_for_everyone_and_the_next_player_is_named_only_after_it():
    async with Stage(animation=True) as stage:
        with motion_by_clock(stage):
            device = await at_one_device(stage)
            stage.dice.load("65")
            assert "cem" not in "".join((await device.type("\rr54\r\rl")).splitlines()[-2:])
            await wait(stage, 1)
            for words in ("ben loses a life", "Pass the device to cem.", "Enter I am cem"):
                assert words in device.text
            assert "ends the game for everyone" in await device.type("q")


def test_in_plain_mode_empty_lines_push_the_dice_out_of_sight():
    stage = PlainStage()
    device = stage.player("zoe")
    assert "ssh" not in device("share ana, ben", "set first ana")
    assert device("start").endswith("Pass the device to ana. Type: ready")
    stage.dice.load("43")
    assert "Your dice: 43" in device("ready", "roll")
    *empty, claim, cover = device("54").splitlines()
    assert (len(empty), "".join(empty).strip(), claim) == (60, "", "ana claims 54")
    assert cover == "Pass the device to ben. Type: ready"
    assert "43" not in device("status", "story", "coach")
    assert "ben lifts the cup: 43, a lie" in device("lift")
    assert "ends the game for everyone" in device("leave")
    assert "You have left" in device("yes")
