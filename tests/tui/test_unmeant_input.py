"""Words, bursts and double taps, on whole screens. `test_gate.py` has the rules by themselves."""

import os
from itertools import cycle, islice, product

import pytest
from msgspec.structs import replace

from engine.table.commands import End, Kick, Play
from tests.tui.openers import OPENERS
from tests.tui.test_shared_device import at_one_device
from tui.dialogs.confirm import Confirm

GAPS = (0, 0.05, 0.15, 0.3)  # 0 is one packet
# Each state gets a share of the openers, or with ALL_OPENERS=1 all of them. The speeds take turns.
EXHAUSTIVE = bool(os.environ.get("ALL_OPENERS"))
STATES = ("waiting", "opening", "facing", "facing 21", "rolled", "blind", "not my turn", "watching", "over")


def claim(player):
    standing = player.view.game.claim
    return standing and standing.value


@pytest.fixture
async def facing(stage):
    """ben, on his turn, facing ana's 43. He will roll 53."""
    ana, ben = await stage.table("ana", "ben")
    await stage.turn(ana, "43", "43")
    stage.dice.load("53")
    return ben


async def in_state(stage, state, *, owner):
    """The player who is going to type."""
    first = "ana" if owner == (state in ("opening", "not my turn")) else "ben"
    ana, ben = await stage.table(
        "ana",
        "ben",
        rules={"pass_on": True, "reroll": True},
        settings={"first": first},
        start=state != "waiting",
    )
    me, other = (ana, ben) if owner else (ben, ana)
    if state == "not my turn":
        await stage.turn(me, "43", "43")
    elif state not in ("waiting", "opening"):
        await stage.turn(other, "43", "21" if state == "facing 21" else "43")
    if state in ("rolled", "blind"):
        me.client.handle.do(Play("roll" if state == "rolled" else "roll_blind"))
    elif state == "over":
        me.client.handle.do(Play("lift"))
        ana.client.handle.do(End())
    elif state == "watching":
        me = await stage.player("cem")
        me.client.watch("kitchen")
    await stage.settle()
    return me


CASES = [
    (state, owner) for state in STATES for owner in (True, False) if (state, owner) != ("watching", True)
]


@pytest.mark.parametrize(("state", "owner"), CASES)
async def test_no_opener_makes_a_move_or_changes_the_table(stage, state, owner):
    me = await in_state(stage, state, owner=owner)
    assert me.view.my_turn == (state in ("opening", "facing", "facing 21", "rolled", "blind"))
    before, number = me.view, CASES.index((state, owner))
    share = OPENERS if EXHAUSTIVE else OPENERS[number :: len(CASES)]
    for opener, gap in zip(share, islice(cycle(GAPS), number, None), strict=False):
        await (me.type(opener, gap) if gap else me.send(opener))
        assert me.app.is_typing, opener
        assert me.app.focused.value == opener
        assert me.view == before, opener
        assert (len(me.app.screen_stack), me.conversation.hidden) == (1, False), opener
        me.app.focused.clear()
        await me.type("\x1b")


@pytest.mark.parametrize("gap", [0.05, 0.3])
@pytest.mark.parametrize(("keys", "claimed"), [("r54\r", "54"), ("b62\r", "62"), ("R\r", "53")])
async def test_a_turn_can_be_typed_in_one_go(facing, keys, claimed, gap):
    await facing.type(keys, gap)
    assert claim(facing) == claimed


async def test_bots_can_be_added_and_a_game_started_in_one_go(stage):
    (ana,) = await stage.table("ana", start=False)
    await ana.send("aas")
    assert (len(ana.view.seats), ana.view.phase) == (3, "playing")


async def test_a_move_shows_on_my_screen_before_it_is_sent(stage, facing, monkeypatch):
    monkeypatch.setattr("tui.screens.table.motion.monotonic", stage.clock.now)
    monkeypatch.setattr("tui.runtime.RemoteApp.busy", False)
    facing.client.preferences = replace(facing.client.preferences, animation=True)
    facing.front_end.feed(b"l")
    assert "lift..." in await facing.pause(0)
    assert (facing.app.screen.frame.kind, claim(facing)) == ("shake", "43")
    await facing.pause(0.36)
    assert claim(facing) is None


async def test_a_letter_that_waited_while_the_turn_arrived_makes_no_move(stage):
    ana, ben = await stage.table("ana", "ben")
    await ben.pause()
    ben.front_end.feed(b"l")
    await ben.pause(0)
    await stage.turn(ana, "43", "43")
    await ben.pause()
    assert claim(ben) == "43"


@pytest.mark.parametrize("gap", [0, 0.3])
@pytest.mark.parametrize("keys", ["thmm\r\r66\r", "?\r\r", "w\r66\r", "c\r\r", "66?\r", "-_-\r"])
async def test_what_was_on_its_way_claims_nothing(facing, keys, gap):
    await facing.type("r")
    await facing.type(keys, gap)
    assert claim(facing) == "43"


async def test_a_value_that_was_dropped_is_not_replaced_by_the_truth(facing):
    await facing.type("rt")
    assert "too quickly" in await facing.type("\r66", 0.1)
    await facing.type("\r")
    assert claim(facing) == "43"


async def test_the_coachs_advice_can_be_typed_in_one_go(facing):
    await facing.type("c")
    await facing.send("r54\r")
    assert claim(facing) == "54"


@pytest.mark.parametrize("rest", ["l\r", "iar", "\r", "66\r", "r\r"])
async def test_the_rest_of_a_sentence_makes_no_move_on_a_new_connection(stage, facing, rest):
    await facing.type("r" if rest in ("\r", "66\r") else "")
    step = facing.view.step
    back = await stage.player("ben", "kitchen")
    back.front_end.feed(rest.encode())
    await back.pause()
    assert back.view.step == step


@pytest.mark.parametrize(
    ("keys", "gap"), [*product(["e\ry", "e↓\r", "hey", "ey", "ey\r"], [0, 0.1, 0.3]), ("ey", 0.4)]
)
async def test_a_burst_does_not_end_the_game_or_prepare_the_answer(stage, keys, gap):
    ana, _ben = await stage.table("ana", "ben")
    await ana.type(keys, gap)
    await ana.type("\r")
    assert ana.view.phase == "playing"


async def test_no_opener_does_anything_in_the_lobby(stage):
    ana = await stage.player("ana")
    for opener in OPENERS:
        await ana.send(opener + "\r")
        assert (ana.conversation.farewell, ana.client.handle, ana.client.info.name) == (None, None, "ana")
        assert len(ana.app.screen_stack) == 1 or opener[0] == "?", opener
        await ana.type("\x1b")
    assert "one key at a time" in await ana.type("quoi", 0.3)


@pytest.mark.parametrize("word", ["why", "yeah right"])
async def test_a_word_does_not_answer_a_question(stage, word):
    ana, _ben = await stage.table("ana", "ben")
    await ana.type("e")
    await ana.type(word, 0.3)
    assert ana.view.phase == "playing"
    await ana.type("y")
    assert ana.view.phase == "over"


async def test_the_last_player_is_asked_before_leaving_a_game(stage):
    ana, ben = await stage.table("ana", "ben")
    await ben.type("q")
    assert ben.client.handle is None
    await ana.type("q")
    assert isinstance(ana.app.screen, Confirm)
    await ana.type("y")
    assert ana.client.handle is None


async def test_a_sentence_does_not_run_on_into_the_lobby(stage):
    ana, ben = await stage.table("ana", "ben")
    await ben.pause()
    ben.front_end.feed(b"tno")
    await ben.pause(0)
    ana.client.handle.do(Kick("ben"))
    await ben.pause(0.1)
    ben.front_end.feed(b" way\rquite")
    await ben.pause()
    assert ben.conversation.farewell is None


async def test_a_double_click_on_close_makes_no_move(facing):
    facing.client.preferences = replace(facing.client.preferences, mouse=True)
    lines = (await facing.type("?")).splitlines()
    y = max(y for y, line in enumerate(lines) if "close" in line)
    x = lines[y].index("close") + 1
    await facing.send(2 * f"\x1b[<0;{x};{y + 1}M\x1b[<0;{x};{y + 1}m")
    assert (len(facing.app.screen_stack), facing.view.game.rolled, claim(facing)) == (1, False, "43")
    assert not facing.app.is_typing


async def test_without_the_beat_a_letter_acts_at_once(facing):
    facing.client.preferences = replace(facing.client.preferences, beat=False)
    await facing.type("#")
    facing.front_end.feed(b"l")
    await facing.pause(0)
    assert claim(facing) is None


async def test_hidden_dice_stay_hidden_on_a_new_connection_until_they_are_shown(stage, facing):
    await facing.type("rh")
    back = await stage.player("ben", "kitchen")
    assert b"only you see" not in back.output
    assert "only you see" in await back.type("h")
    assert "only you see" in (await stage.player("ben", "kitchen")).text


async def test_a_burst_does_not_run_on_into_the_next_turn_at_a_shared_device(stage):
    device = await at_one_device(stage)
    await device.type("\rr")
    assert "Pass the device to ben." in await device.send("54\r\rl")
    assert claim(device) == "54"


async def test_the_founder_is_asked_before_a_table_stops_being_kept(stage):
    ana, ben = await stage.table("ana", "ben", rules={"lives": 1})
    await stage.turn(ana, "31", "54")
    await ben.type("l")
    await ana.type("o↑\r")
    while ana.app.screen.menu.current.id != "keep":
        await ana.type("↓")
    await ana.type("→")
    assert ana.view.kept
    await ana.type("y")
    assert not ana.view.kept
