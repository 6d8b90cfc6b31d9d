"""What the table shows when: motion, secrets, company, waiting, and the end."""

from unittest.mock import patch

import pytest
from msgspec.structs import replace

from engine.table.commands import Play, SetOptions
from tests.support.stage import Stage
from tests.tui.table_scenes import DOZEN, motion_by_clock, staged, wait
from tui.runtime import Alarm
from tui.screens.table import felt


@pytest.fixture
async def moving():
    async with Stage(animation=True) as stage:
        with motion_by_clock(stage):
            yield stage


def has_timer(player):
    return player.app.screen._alarm.is_set


@pytest.mark.parametrize("size", [(40, 16), (80, 24), (120, 36)])
async def test_with_my_dice_hidden_no_cell_depends_on_them(size):
    async def frames(dice):
        async with Stage(size) as stage:
            ana, ben = await stage.table("ana", "ben")
            await stage.turn(ana, "31", "54")
            stage.dice.load(dice)
            await ben.type("r→")
            return [await ben.type(key) and ben.cells for key in "h→c\x1b"]

    assert await frames("41") == await frames("66") == await frames("21")


async def test_a_game_shows_no_code_and_no_address_but_each_is_one_key_away(stage):
    ana, _ben = await stage.table("ana", "ben", guests=["ana"], start=False)
    code = ana.view.code
    assert code in ana.text
    await ana.type("s")
    assert f"ana+kitchen+{code}@" in await ana.type("?")
    assert code not in await ana.type("\x1bh?")
    assert "+kitchen@" in await ana.type("\x1b+")
    for keys in ("\x1bh", "ey"):
        await ana.type(keys)
        for size in ((200, 50), (80, 24), (43, 39), (40, 10)):
            assert code not in await ana.resize(*size)
            assert "ssh" not in ana.text
    assert "Game over" in ana.text


async def test_while_the_cup_rises_a_lie_looks_like_the_truth():
    async def frames(dice):
        async with Stage((120, 36), animation=True) as stage:
            with motion_by_clock(stage):
                ana, ben = await stage.table("ana", "ben", rules={"lives": 1})
                eve = await stage.player("eve", "kitchen")
                await stage.turn(ana, dice, "54")
                await eve.type("n")
                assert "ben lifts the cup..." in await ben.type("l")
                return ben.cells, eve.cells

    assert await frames("43") == await frames("65")


@pytest.mark.parametrize(("dice", "verdict"), [("43", "43, a lie"), ("65", "65, true")])
async def test_the_opener_need_not_wait_for_the_cup_and_takes_the_lift_from_nobody_else(
    moving, dice, verdict
):
    ana, ben, cem = await moving.table("ana", "ben", "cem")
    await moving.turn(ana, dice, "54")
    opener, other = (ben, cem) if dice == "43" else (cem, ben)
    await ben.type("l")
    assert "only you see this" in await opener.type("r")
    for player in (ana, other):
        assert "ben lifts the cup..." in player.text
        assert verdict not in player.text
    await wait(moving, 1)
    for player in (ana, other):
        assert verdict in player.text
        assert f"the dice: {dice}" in player.text
    await opener.type("61\r")
    assert "the dice:" not in ana.text


async def test_the_last_verdict_shows_before_the_finale(moving):
    ana, ben = await moving.table("ana", "ben", rules={"lives": 1})
    await moving.turn(ana, "43", "54")
    await ben.type("l")
    await wait(moving, 1)
    assert "the dice: 43" in ben.text
    assert "wins" not in ben.text
    await wait(moving, 3)
    assert "loses!" not in ben.text  # the headline says that, in large capitals
    assert ben.text.count("ben wins!") == 1
    assert "ana loses!" in await ben.resize(40, 10)
    assert not has_timer(ben)


async def test_without_motion_the_verdict_is_there_at_once(moving):
    ana, ben = await moving.table("ana", "ben")
    ben.client.set_preferences(replace(ben.client.preferences, animation=False))
    await moving.turn(ana, "65", "54")
    assert "ben loses a life" in await ben.type("l")
    assert not has_timer(ben)
    assert "ben loses a life" not in ana.text


async def test_a_busy_screen_skips_the_rising_cup_and_waits_as_long_for_the_verdict(moving):
    ana, ben = await moving.table("ana", "ben")
    ben.app.busy = True
    await moving.turn(ana, "65", "54")
    await ben.type("l")
    still = ben.cells
    await wait(moving, 0.75)
    assert ben.cells == still
    assert "ben loses a life" not in ana.text + ben.text
    await wait(moving, 0.05)
    assert "ben loses a life" in ana.text
    assert "ben loses a life" in ben.text


async def test_a_screen_that_hears_of_a_lift_late_shows_the_verdict_with_the_others(moving):
    ana, ben = await moving.table("ana", "ben")
    await moving.turn(ana, "65", "54")
    ben.client.handle.do(Play("lift"))
    moving.clock.advance(0.5)  # before any screen has had its turn
    await wait(moving, 0.25)
    assert "ben lifts the cup..." in ana.text
    await wait(moving, 0.05)
    assert "ben loses a life" in ana.text


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_what_screens_share_carries_no_byte_of_a_hidden_roll(size):
    """The roller's screen is drawn first, so its lines and changes are there for the others to find."""

    async def received(dice):
        async with Stage(size, animation=True) as stage:
            with motion_by_clock(stage):
                ana, ben, cem = await stage.table("ana", "ben", "cem")
                others = [ben, cem, await stage.player("eve", "kitchen")]
                await cem.type("?")
                stage.dice.load(dice)
                for keys in ("r", "→", "54\r"):
                    await ana.type(keys)
                    for _ in range(4):
                        await wait(stage, 0.081)
                return [bytes(each.output) for each in (ana, *others)]

    (roller, *first), (same_roller, *second) = await received("21"), await received("43")
    assert roller != same_roller
    assert first == second


async def test_a_frame_of_motion_rebuilds_only_the_felt(moving):
    ana, ben = await moving.table("ana", "ben")
    await moving.turn(ana, "65", "54")
    await ben.type("r")
    before = ana.cells
    with patch.multiple("tui.screens.table.screen", people=None, log=None):
        await wait(moving, 0.1)
    assert ana.cells != before


async def test_each_frame_of_a_shake_is_what_the_whole_scene_would_give(moving):
    players = await moving.table("ana", "ben", "cem")
    await moving.turn(players[0], "65", "54")
    await players[1].type("r")
    shakes = []
    for _ in range(3):
        await wait(moving, 0.081)
        for table in (player.app.screen for player in players):
            assert table._felt.value == felt.felt(table._new_scene())
        shakes.append(table.frame.shake)
    assert shakes == [-1, 1, 0]


async def test_motion_ends_by_itself(monkeypatch):
    monkeypatch.setattr("tui.runtime.RemoteApp.busy", False)
    async with Stage(animation=True) as stage:
        ana, ben = await stage.table("ana", "ben")
        await stage.turn(ana, "43", "54")
        await ben.type("l")
        await ben.until("ana loses a life")
        assert not has_timer(ben)


async def test_a_clock_ticks_for_the_others_only_near_its_end(stage):
    ana, ben = await stage.table("ana", "ben", settings={"turn_seconds": 60})
    assert "60 s" in ana.text
    assert "60 s" not in ben.text
    await wait(stage, 52)
    assert "8 s" in ben.text


@pytest.mark.parametrize(
    ("busy", "passed", "tick"), [(False, 0, 1), (True, 0, 10), (True, 47, 3), (True, 50, 1)]
)
async def test_under_load_a_clock_goes_in_tens_until_its_last_ten_seconds(stage, busy, passed, tick):
    ana, _ben = await stage.table("ana", "ben", settings={"turn_seconds": 60})
    await wait(stage, passed)
    with patch("tui.runtime.RemoteApp.busy", busy), patch.object(Alarm, "set") as set_alarm:
        ana.app.screen.tick()
        await stage.settle()
    assert set_alarm.call_args.args[0] == pytest.approx(tick)


async def test_a_dropped_players_seat_counts_down_until_they_are_back(stage):
    ana, ben = await stage.table("ana", "ben")
    ana.client.close()
    stage.players.remove(ana)
    ana.front_end.stop()
    await wait(stage, 18)
    assert "stand-in in 42 s" in ben.text
    await stage.player("ana", "kitchen")
    assert "stand-in" not in ben.text
    assert not has_timer(ben)


async def test_a_reaction_shows_at_the_seat_for_a_while(moving):
    ana, ben = await moving.table("ana", "ben")
    assert ") haha" in await ben.type("x")
    await ben.type(")")
    assert "haha" in ana.text.splitlines()[1]
    await wait(moving, 5)
    assert "haha" not in ana.text


async def test_every_seat_shows_its_glasses_in_one_form_and_more_is_better(stage):
    names = ("ana", "Maximiliane-Luis", "cem", "dora", "eli")
    ana, ben, *_others = await stage.table(*names, rules={"preset": "maya"})
    await stage.turn(ana, "43", "21")
    await ben.type("l")
    for size in ((80, 24), (43, 39), (120, 36)):
        text = await ana.resize(*size)
        assert (text.count("▼▼▼ ●●●●●●"), text.count("▼▼· ●●●●●●")) == (4, 1)


async def test_a_shown_21_has_the_moment_of_a_lift(moving):
    rules = {"on_top": "show", "top_hits": "everyone", "top_reverses": True}
    ana, ben, _cem = await moving.table("ana", "ben", "cem", rules=rules)
    await moving.turn(ana, "21", "21")
    assert "ana lifts the cup..." in ben.text
    assert not any(word in ben.text for word in ("lose", "-1", "counterclockwise"))
    await wait(moving, 1)
    assert ben.text.count(" -1") == 2
    for words in ("All the others lose 1 life", "The direction turns.", "counterclockwise"):
        assert words in ben.text


async def test_a_call_shows_to_nobody_else_before_the_lift(stage):
    ana, ben = await stage.table("ana", "ben")
    eve = await stage.player("eve", "kitchen")
    await stage.turn(ana, "43", "54")
    before = ana.cells, ben.cells
    assert "You call it a lie." in await eve.type("n")
    assert (ana.cells, ben.cells) == before
    assert "eve rightly called it a lie" in await ben.type("l")


async def test_facing_21_only_i_am_told_what_each_choice_costs(stage):
    ana, ben = await stage.table("ana", "ben", rules={"lives": 2})
    await stage.turn(ana, "43", "21")
    told = " ".join(line[40:].strip() for line in ben.text.splitlines()[18:22]).strip()
    assert told == "Lift: lose the game if it is real, or ana loses 1 life. Give up: lose 1 life."
    assert "Lift:" not in ana.text


async def test_a_bluff_is_shown_only_when_its_player_chooses():
    async with staged("finale") as cem:
        assert "66" not in cem.text
        assert "66" not in await cem.type("hz")
        assert "Your best bluff, a secret: 66 on 31." in await cem.type("hz")
        assert "66" not in await cem.type("\r")
        assert "cem got away with 66" in await cem.type("zy")


async def test_the_deciding_lift_stays_in_the_log_however_many_share_the_win():
    async with staged("finale_of_twelve") as cem:
        assert "ben lifts the cup: 31, a lie" in cem.text
        assert "11 players share the win!" in cem.text
        assert all(name[:3] in cem.text for name in DOZEN)


async def test_new_rules_take_the_old_ending_away(stage):
    ana, ben = await stage.table("ana", "ben")
    assert "Game over" in await ana.type("ey")
    ana.client.handle.do(SetOptions({"lives": 3}))
    await stage.settle()
    assert "Game over" not in ben.text
    assert " ♥♥♥\n" in ben.text


async def test_the_rules_are_offered_once_and_also_to_whoever_comes_first(stage):
    ana, ben = await stage.table("ana", "ben", start=False)
    assert "New here?" in ben.text
    assert ("New here?" in ana.text, "ssh " in ana.text, "ssh " in ben.text) == (True, True, False)
    assert "New here?" not in await ben.type("\x1b")
    await ben.type("q")
    assert "New here?" not in (await stage.player("ben", "kitchen")).text


async def test_the_owner_deals_in_a_latecomer_with_one_key(stage):
    ana, ben = await stage.table("ana", "ben")
    cem = await stage.player("cem", "kitchen")
    assert "d deal in cem" in ana.text
    await ana.type("d")
    assert "You join at the next round." in cem.text
    await stage.turn(ana, "43", "54")
    await ben.type("l")
    assert "cem (you)" in cem.text


async def test_a_guest_without_her_code_is_offered_the_way_back_and_the_owner_answers(stage):
    ana, ben, first = await stage.table("ana", "ben", "chloé", guests=["chloé"])
    await first.send("\x03")
    first.client.close()
    again = await stage.player("chloé", "kitchen", guest=True)
    assert "chloé belongs here, and is away." in again.text
    await again.type("ja")
    assert "chloé2 says they are chloé" in ana.text
    assert "says they are" not in ben.text
    assert "says they are" not in await ana.type("fy")
    assert "chloé (you)" in again.text


async def test_a_guest_who_leaves_is_given_a_way_back_only_if_it_works(stage):
    ana, ben = await stage.table("ana", "ben", guests=["ana", "ben"], start=False)
    await ben.type("qq")
    assert ben.conversation.farewell == "Thanks for playing."
    await stage.player("cem", "kitchen")
    await ana.type("s")
    await stage.turn(ana, "43", "54")
    code = ana.view.code
    await ana.type("eyqq")
    assert f"ana+kitchen+{code}@" in ana.conversation.farewell
    assert "SSH key" in ana.conversation.farewell
    ana.client.close()
    assert stage.client("other", guest=True).join("kitchen", code=code).view.you == "ana"
