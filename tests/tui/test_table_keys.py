"""What keys and taps do at the table, and that none makes a move that was not meant."""

import pytest
from msgspec.structs import replace

from tests.support.stage import Stage
from tui import actions
from tui.screens.table import TableScreen


def claim(player):
    standing = player.view.game.claim
    return standing and standing.value


def prefer(player, **changes):
    player.client.set_preferences(replace(player.client.preferences, **changes))


@pytest.fixture
async def facing(stage):
    """ben, on his turn, facing ana's 43. He will roll 53."""
    ana, ben = await stage.table("ana", "ben")
    await stage.turn(ana, "43", "43")
    stage.dice.load("53")
    return ben


def test_every_action_with_a_key_has_its_method():
    assert [
        each.name for each in actions.ACTIONS if each.key and not hasattr(TableScreen, f"action_{each.name}")
    ] == []


@pytest.mark.parametrize(
    ("keys", "claimed"),
    [
        ("r\r", "53"),
        ("R45\r", "54"),
        ("r→→\r", "61"),
        ("r←\r", "52"),
        ("r6465\r", "65"),
        ("r64\b1\r", "61"),
        ("r66\x1b\r", "53"),
        ("b\r", "51"),
        ("br\r", "53"),
        ("rr\r\r", "53"),
        ("r-(\r", "65"),
        ("ré&\r", "21"),
        ('r""\r', "33"),
        ("r'§\r", "64"),
        ("r745\r", "54"),
        ("r#→\r", "54"),
    ],
)
async def test_a_claim_is_picked_by_digits_or_arrows_and_starts_at_the_truth(facing, keys, claimed):
    await facing.type(keys)
    assert claim(facing) == claimed


@pytest.mark.parametrize(
    "slip", ["7", "5", "09", "57", "è", "%(", "ж", "!!", "\x1b[15~", "\x1b[200~65\x1b[201~"]
)
async def test_after_a_slip_enter_claims_nothing_however_often_it_is_pressed(facing, slip):
    await facing.type("r")
    await facing.send(slip)
    await facing.type("\r\r")
    assert claim(facing) == "43"
    await facing.type("61\r")
    assert claim(facing) == "61"


async def test_a_digit_that_no_die_shows_is_turned_down_at_once(facing):
    assert "Dice show 1 to 6." in await facing.type("r7")


async def test_a_key_that_does_not_apply_says_why(stage):
    players = await stage.table("ana", "ben")
    for who, keys, reason in [
        (1, "r", "It is ana's turn."),
        (1, "5", "It is ana's turn."),
        (1, "e", "Only the owner, ana, can do that."),
        (1, "i", "after a minute"),
        (1, "u", "idle for a minute"),
        (1, "c", "Ask the coach on your turn."),
        (1, "j", "You have a seat"),
        (1, "y", "no claim to call"),
        (1, "z", "no bluff"),
        (0, "l", "Nobody has claimed yet"),
        (0, "5", "Roll first."),
        (0, "\r", "Roll first."),
        (0, "p", "rules do not have that move"),
        (0, "s", "Not while a game is running."),
        (0, "a", "Not while a game is running."),
        (0, "d", "Nobody is waiting"),
        (0, "f", "Nobody is asking"),
        (0, "#", "That key does nothing here."),
        (0, "rr", "You have rolled: now claim."),
        (0, "l", "You have rolled: now claim."),
    ]:
        await players[who].type(keys[:-1])
        step = players[0].view.step
        assert reason in await players[who].type(keys[-1])
        assert players[0].view.step == step


async def test_a_refusal_leaves_my_turn_in_sight_and_goes_with_the_next_move(stage):
    ana, ben = await stage.table("ana", "ben")
    status_line = (await ana.type("s")).splitlines()[-2]
    assert "Your turn: roll to open." in status_line
    assert "Not while a game is running." in status_line
    assert "It is ana's turn." in await ben.type("r")
    await stage.turn(ana, "43", "43")
    assert "It is ana's turn." not in ben.text


async def test_the_second_roll_and_the_pass_have_their_keys(stage):
    ana, ben, cem = await stage.table("ana", "ben", "cem", rules={"preset": "maexchen"})
    stage.dice.load("31", "66")
    assert "only you see" not in await ana.type("rb")
    await ana.type("54\r")
    await ben.type("p\x1bp\r")
    await cem.type("p61\r")
    for line in ("ana claims 54, unseen", "ben passes 54 unseen", "cem passes 61 unseen"):
        assert line in ana.text


async def test_escape_closes_dialogs_and_never_leaves_the_table(stage):
    ana, _ben = await stage.table("ana", "ben")
    before = await ana.type("\x1b")
    for opener in "?okmetw+x\t":
        assert await ana.type(opener) != before
        assert await ana.type("\x1b\x1b") == before


async def test_the_chat_stays_open_after_a_message_and_says_that_it_is_my_turn(facing):
    text = await facing.send("tno way\rliar\r")
    assert [message.text for message in facing.view.chat] == ["no way", "liar"]
    assert claim(facing) == "43"
    assert "Your turn! Close the chat to play." in text
    assert "ben lifts the cup" in await facing.type("\rl")


async def test_alt_b_goes_back_a_word_and_a_draft_outlives_escape(facing):
    await facing.send("tno way\x1bbfair ")
    assert not facing.view.game.rolled
    await facing.type("\x1bt\r")
    assert facing.view.chat[-1].text == "no fair way"


async def test_half_typed_chat_makes_no_move_and_survives_the_turn_arriving(stage):
    ana, ben = await stage.table("ana", "ben")
    await ben.send("tl r 54 ")
    await stage.turn(ana, "43", "54")
    await ben.send("lq\t\x1b[B\r")
    assert claim(ben) == "54"
    assert "<ben> l r 54 lq" in ana.text


async def test_pasted_text_is_never_keys(facing):
    await facing.send("\x1b[200~r54\rq\x1b[201~\r")
    assert facing.view.chat[-1].text == "r54 q"
    assert not facing.view.game.rolled
    assert "The limit is 200 characters." in await facing.send(
        f"\x1b[200~[/b]one\r\ntwo {'x' * 300}\x1b[201~"
    )
    assert "<ben> [/b]one" in await facing.type("\r")


async def test_those_who_prefer_it_are_asked_before_lifting(facing):
    prefer(facing, confirm_lift=True)
    assert "Lift the cup on ana's 43?" in await facing.type("l")
    await facing.type("\r")
    assert claim(facing) == "43"
    assert "ben lifts the cup" in await facing.type("ly")


async def test_a_yes_to_lifting_counts_only_for_the_claim_that_was_asked_about(stage):
    ana, ben = await stage.table("ana", "ben", settings={"turn_seconds": 10})
    prefer(ben, confirm_lift=True)
    await stage.turn(ana, "31", "31")
    await ben.type("l")
    stage.dice.load("32")
    await stage.advance(14)
    await stage.turn(ana, "66", "66")
    assert "Too late" in await ben.type("y")
    assert claim(ben) == "66"


async def test_no_key_acts_behind_a_window_that_is_too_small(facing):
    await facing.resize(39, 9)
    await facing.type("l")
    assert claim(facing) == "43"
    await facing.resize(40, 10)
    assert "TRUE!" in await facing.type("l")


async def test_a_digit_after_adding_a_bot_sets_its_level(stage):
    (ana,) = await stage.table("ana", start=False)
    await ana.type("a3aa1a4a\x1b2")
    assert [seat.bot for seat in ana.view.seats] == [None, "hard", "normal", "easy", "shark", "normal"]


async def test_the_others_call_the_stand_in_and_take_over_after_a_minute(stage):
    _ana, ben = await stage.table("ana", "ben")
    await stage.advance(61)
    assert "i call the stand-in" in ben.text
    assert "A stand-in plays for ana" in await ben.type("i")
    await ben.type("u")
    assert ben.view.owner == "ben"


async def test_the_coachs_advice_can_be_followed_without_closing_it_first(facing):
    assert "in 36" in facing.text
    await facing.type("crc54\r")
    assert claim(facing) == "54"


async def test_a_newcomer_meets_few_keys_and_tab_leads_to_all_the_others():
    async with Stage((40, 10)) as stage:
        ana, _ben = await stage.table("ana", "ben")
        assert len((await ana.resize(80, 24)).splitlines()[-1].replace("   ", "").split("  ")) <= 5
        await ana.resize(40, 10)
        pages = " ".join([(await ana.type("\t")).splitlines()[-1] for _ in range(12)])
        for action in actions.offered(ana.view):
            assert not action.key or action in actions.REACTIONS or f"{action.key} {action.label}" in pages


@pytest.mark.parametrize("size", [(40, 16), (80, 24)])
async def test_a_round_can_be_played_with_a_mouse(size, monkeypatch):
    monkeypatch.setattr("tui.widgets.key_bar.SETTLE_SECONDS", 0)
    async with Stage(size) as stage:
        ana, ben = await stage.table("ana", "ben")
        for player in (ana, ben):
            prefer(player, mouse=True)
            await player.send("\x0c")
        stage.dice.load("31")
        await ana.click("roll blind")
        while " 66" not in ana.text:
            y, line = next((y, line) for y, line in enumerate(ana.text.splitlines()) if line.endswith("►"))
            await ana.click_at(len(line) - 1, y)
        await ana.click("66")
        await ana.click("claim 66")
        assert "ana loses a life" in await ben.click("l lift")


async def test_a_double_click_on_roll_does_not_claim(facing, stage, monkeypatch):
    monkeypatch.setattr("tui.widgets.key_bar.monotonic", stage.clock.now)
    prefer(facing, mouse=True)
    y = len((await facing.send("\x0c")).splitlines()) - 1
    x = facing.text.splitlines()[y].index("roll")
    await stage.advance(1)
    await facing.click_at(x, y)
    assert facing.text.splitlines()[y].index("Enter claim") <= x
    await facing.click_at(x + 1, y)
    assert claim(facing) == "43"
    await stage.advance(1)
    await facing.click_at(x + 1, y)
    assert claim(facing) == "53"
