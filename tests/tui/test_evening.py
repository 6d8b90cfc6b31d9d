"""What there is to do between one's own turns: calling, catching up and muting."""

import pytest

from engine.table.commands import React, Say
from server.ssh.printouts import answer
from tests.support.stage import ADDRESS, Stage
from tests.tui.plain_stage import Stage as PlainStage
from tests.tui.table_scenes import motion_by_clock, wait
from tui.text.language import Words


async def test_a_seated_players_call_changes_no_other_screen_and_is_void_without_a_lift():
    async def outputs(keys):
        async with Stage() as stage:
            ana, ben, cem = await stage.table("ana", "ben", "cem")
            await stage.turn(ana, "43", "54")
            assert ("Your call" in cem.text, "Your call" in ana.text + ben.text) == (True, False)
            assert ("lie?" in (await cem.type(keys)).splitlines()[15]) == (keys == "yn")
            await stage.turn(ben, "31", "61")
            await cem.type("l")
            await ana.type("w")
            return ana.output, ben.output

    assert await outputs("") == await outputs("y") == await outputs("yn")


async def test_calls_show_at_the_seats_as_the_cup_rises_and_are_scored_once_it_is_up():
    async with Stage(animation=True) as stage:
        with motion_by_clock(stage):
            ana, ben, cem, dora = await stage.table("ana", "ben", "cem", "dora")
            await stage.turn(ana, "43", "54")
            assert "cannot call" in await ana.type("n")
            await cem.type("n")
            await dora.type("y")
            rising = await ben.type("l")
            assert [words in rising for words in ("cem  lie?", "dora  true?", "right")] == [True, True, False]
            await wait(stage, 1)
            told = [words in ben.text for words in ("cem  right call", "dora wrong call", "called it")]
            assert told == [True, True, False]
            assert "Best reader: cem, right in 1 of 1." in await ben.type("w")


@pytest.mark.parametrize("show_rolls", [False, True])
async def test_the_story_so_far_has_no_dice_but_the_lifted_ones(stage, show_rolls):
    ana, ben = await stage.table("ana", "ben", settings={"show_rolls_after": show_rolls})
    assert "Nobody has claimed anything yet." in await ana.type("v")
    await stage.turn(ana, "43", "54")
    await stage.turn(ben, "31", "61")
    await ana.type("\x1bl")
    assert "ana said 54. ben had 31 and bluffed 61." in await ana.type("v")


async def test_a_long_story_opens_at_its_latest_round(stage):
    ana, ben = await stage.table("ana", "ben", rules={"lives": 12, "opener": "loser"})
    for _ in range(9):
        await stage.turn(ana, "43", "54")
        await ben.type("l")
    assert "The game goes on." in await ben.type("v")


async def test_whoever_comes_back_is_told_what_they_missed_until_their_next_move(stage):
    ana, ben = await stage.table("ana", "ben", rules={"on_top": "show"})
    ben.client.close()
    await stage.turn(ana, "21", "21")
    ben = await stage.player("ben", "kitchen")
    assert "You missed a round, which cost you 2" in ben.text
    assert "v story so far" in ben.text
    await stage.turn(ana, "43", "43")
    assert "You missed" not in await ben.type("r")


async def test_an_office_can_wait_all_day_and_the_lobby_says_where_it_is_my_turn(stage):
    ana, ben = await stage.table("ana", "ben", start=False)
    assert "Stand-in after: off." in await ana.type("o↑\r↑↑↑↑←←\x1b\x1b")
    await ana.type("s")
    ben.client.close()
    lobby = await stage.player("ben")
    assert "your turn" not in lobby.text
    await stage.turn(ana, "43", "54")
    await stage.advance(8 * 3600)
    assert "your turn" in lobby.text
    assert "your turn" in answer(["tables"], stage.lobby, lobby.client.info, ADDRESS, Words("en"))[0]


async def test_muting_hides_one_persons_chat_and_reactions_from_me_alone(stage):
    ana, ben, cem = await stage.table("ana", "ben", "cem")
    ana.client.handle.do(Say("earlier"))
    assert "muted" in await ben.type("k\r↓\r")
    await ben.type("\x1b")
    ana.client.handle.do(React("laugh"))
    cem.client.handle.do(Say("mine"))
    await stage.settle()
    assert [word in ben.text for word in ("earlier", "haha", "mine")] == [False, False, True]
    assert [word in cem.text for word in ("earlier", "haha")] == [True, True]
    assert "earlier" in await ben.type("k\r↓\r\x1b")


def test_plain_mode_has_all_of_it():
    stage = PlainStage()
    ana, ben, cem = stage.table("ana", "ben", "cem", options=["stand_in_seconds 0"])
    stage.turn(ana, "43", "54")
    assert "ben's turn. Type: true, lie" in cem()
    assert cem("lie", "mute ana").endswith("Muted: ana")
    ana("say psst")
    ana.drop()
    assert "cem rightly called it a lie" in ben("lift")
    assert "psst" not in cem()
    assert cem("unmute ana") == "Nobody is muted."
    assert "Best reader: cem" in cem("standings")
    ben.drop()
    assert "your turn" in stage.player("ben")()
    ana = stage.player("ana", "kitchen")
    assert "You missed a round, which cost you 1 life. Type: story" in ana()
    assert "ana had 43 and bluffed 54." in ana("story")
