import random

import pytest
from msgspec.structs import replace

from engine.game.rules import PRESETS
from tests.support.stage import Stage
from tests.tui.scenes import DOZEN


@pytest.fixture
def stage():
    return Stage()


def claim(player):
    standing = player.ui.handle.view.game.claim
    return standing and standing.value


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
        ("b\r", "31"),
        ("br\r", "53"),
        ("rr\r\r", "53"),
    ],
)
def test_a_claim_is_picked_by_digits_or_arrows_and_starts_at_the_truth(stage, keys, claimed):
    ana, _ben = stage.table("ana", "ben")
    stage.dice.load("53")
    assert claim(ana.type(keys)) == claimed


@pytest.mark.parametrize("slip", ["7", "5", "09", "57"])
def test_a_mistyped_value_is_refused_however_often_enter_is_pressed(stage, slip):
    ana, _ben = stage.table("ana", "ben")
    assert "is no value" in ana.type(f"r{slip}\r\r").text
    assert claim(ana) is None
    assert claim(ana.type("61\r")) == "61"


@pytest.mark.parametrize(
    ("who", "keys", "reason"),
    [
        (1, "r", "It is ana's turn."),
        (1, "5", "It is ana's turn."),
        (1, "e", "Only the owner, ana, can do that."),
        (0, "l", "Nobody has claimed yet"),
        (0, "5", "Roll first."),
        (0, "\r", "Roll first."),
        (0, "p", "rules do not have that move"),
        (0, "rr", "You have rolled: now claim."),
        (0, "rl", "You have rolled: now claim."),
        (0, "s", "Not while a game is running."),
        (0, "a", "Not while a game is running."),
        (0, "v", "The recap comes when a game is over."),
        (1, "i", "after a minute"),
        (1, "u", "idle for a minute"),
        (1, "c", "Ask the coach on your turn."),
        (0, "x", "That key does nothing here."),
    ],
)
def test_a_key_that_does_not_apply_says_why(stage, who, keys, reason):
    players = stage.table("ana", "ben")
    players[who].type(keys[:-1])
    step = players[0].ui.handle.view.step
    assert reason in players[who].type(keys[-1]).text
    assert players[0].ui.handle.view.step == step


def test_the_second_roll_and_the_pass_have_their_keys(stage):
    ana, ben, cem = stage.table("ana", "ben", "cem", rules={"preset": "maexchen"})
    stage.dice.load("31", "66")
    assert "only you see this" not in ana.type("rb").text
    ana.type("54\r")
    ben.type("p\x1bp\r")
    cem.type("p61\r")
    for line in ("ana claims 54, unseen", "ben passes 54 unseen", "cem passes 61 unseen"):
        assert line in ana.text


def test_escape_closes_dialogs_and_never_leaves_the_table(stage):
    ana, _ben = stage.table("ana", "ben")
    before = ana.text
    for opener in "?okmcet":
        assert ana.type(opener).text != before
        assert ana.type("\x1b\x1b").text == before


def test_half_typed_chat_makes_no_move_and_survives_the_turn_arriving(stage):
    ana, ben = stage.table("ana", "ben")
    ben.type("tl r 54 ")
    stage.turn(ana, "43", "54")
    assert "Your turn" in ben.type("lq").text
    assert claim(ben.type("\r")) == "54"
    assert "<ben> l r 54 lq" in ana.text


def test_pasted_text_is_never_keys(stage):
    ana, _ben = stage.table("ana", "ben")
    ana.ui.paste("r54\rq")
    assert not ana.ui.handle.view.game.rolled
    ana.type("t").ui.paste("one\r\ntwo\x1b[31m " + "x" * 300)
    assert "The limit is 200 characters." in ana.text
    assert "<ana> one two[31m" in ana.type("\r").text


def test_what_was_being_typed_goes_nowhere_after_a_kick(stage):
    ana, ben = stage.table("ana", "ben")
    ben.type("twai")
    ana.ui.handle.kick("ben")
    assert "You were removed" in ben.type("t, please lq").text
    assert ben.ui.client.handle is None
    assert ben.ui.farewell is None


@pytest.mark.parametrize("size", [(40, 16), (80, 24), (140, 45)])
@pytest.mark.parametrize("guided", [False, True])
def test_with_my_dice_hidden_no_cell_depends_on_them(size, guided):
    def frames(dice):
        stage = Stage(size)
        ana, ben = stage.table("ana", "ben")
        stage.lobby.find("kitchen").guided = guided
        stage.turn(ana, "31", "54")
        stage.dice.load(dice)
        ben.type("r→")
        return [(canvas.chars, canvas.inks) for key in "h→c\x1b" for canvas in [ben.type(key).canvas]]

    assert frames("41") == frames("66") == frames("21")


def test_hiding_masks_the_code(stage):
    ana, _ben = stage.table("ana", "ben", guests=["ana"])
    code = ana.ui.handle.view.code
    assert code in ana.text
    assert code not in ana.type("h").text
    assert code in ana.type("h").text


def test_the_verdict_waits_for_the_cup_but_keys_do_not(stage, monkeypatch):
    monkeypatch.setattr("tui.table.animation.Animation.affordable", lambda _: True)
    ana, ben = stage.table("ana", "ben")
    stage.turn(ana, "43", "54")
    rising = ben.type("l").text
    assert "ben lifts the cup" in rising
    assert "lie" not in rising.lower()
    assert "5 lives" not in rising
    assert "only you see this" in ben.type("r").text
    assert "ana said 54 but had only 43." in " ".join(line[53:].strip() for line in ben.text.splitlines())


@pytest.mark.parametrize("size", [(40, 16), (80, 24)])
@pytest.mark.parametrize(("dice", "verdict"), [("43", "A LIE!"), ("65", "TRUE!")])
def test_a_quick_opener_takes_the_lift_from_nobody_else(size, dice, verdict, monkeypatch):
    monkeypatch.setattr("tui.table.animation.Animation.affordable", lambda _: True)
    stage = Stage(size)
    ana, ben, cem = stage.table("ana", "ben", "cem")
    stage.turn(ana, dice, "54")
    opener, other = (ben, cem) if verdict == "A LIE!" else (cem, ben)
    ben.type("l")
    opener.type("r")
    for player in (ana, other):
        assert "ben lifts the cup..." in player.text
        assert "the claim: 54" in player.text
    stage.settle(ana)
    for player in (ana, other):
        assert verdict in player.text
        assert f"the dice: {dice}" in player.text
    opener.type("61\r")
    assert "to beat: 61" in ana.text


def test_an_idle_screen_sets_no_timer_and_a_clock_ticks_for_others_only_near_its_end(stage):
    ana, ben = stage.table("ana", "ben")
    assert "Your turn" in ana.text
    assert ana.ui.repaint_in() is None
    ana.ui.handle.end()
    ana.ui.handle.set_options({}, {"turn_seconds": 60})
    assert "60 s" in ana.type("s").text
    assert "60 s" not in ben.text
    assert (ana.ui.repaint_in(), ben.ui.repaint_in()) == (1, 50)


def test_the_owner_sets_every_rule_in_the_dialog_and_everyone_sees_it(stage):
    ana, ben = stage.table("ana", "ben", start=False)
    assert "Maya, 6 sips." in (ana.type("o→") and ben.text)
    assert "Direction: counterclockwise." in (ana.type("↑\r") and ben.text)
    assert "Only the owner" in ben.type("o→").text
    before = ana.ui.handle.view.rules
    ana.type("↑→" * 14)
    after = ana.ui.handle.view.rules
    same = {key for key in before.__struct_fields__ if getattr(before, key) == getattr(after, key)}
    assert same == {"preset", "direction"}


def test_a_digit_after_adding_a_bot_sets_its_level(stage):
    (ana,) = stage.table("ana", start=False)
    ana.type("a3aa1")
    assert [seat.bot for seat in ana.ui.handle.view.seats] == [None, "hard", "normal", "easy"]


def test_the_owner_reorders_and_removes_in_the_list_of_players(stage):
    ana, *_others = stage.table("ana", "ben", "cem", start=False)
    assert [seat.name for seat in ana.type("k→").ui.handle.view.seats] == ["ben", "ana", "cem"]
    assert [seat.name for seat in ana.type("↓\r↑\r").ui.handle.view.seats] == ["ben", "ana"]


def test_the_others_call_the_stand_in_and_take_over_after_a_minute(stage):
    _ana, ben = stage.table("ana", "ben")
    stage.clock.advance(61)
    assert "i call the stand-in" in ben.text
    assert "A stand-in plays for ana" in ben.type("i").text
    assert ben.type("u").ui.handle.view.owner == "ben"


def test_the_coach_is_private_and_can_be_forbidden(stage):
    ana, ben = stage.table("ana", "ben")
    stage.turn(ana, "43", "62")
    before = ana.text
    assert "The solver's choice" in ben.type("c").text
    assert "14 rolls in 36" in ben.text
    assert ana.text == before
    ana.ui.handle.end()
    ana.ui.handle.set_options({}, {"coach": False})
    stage.turn(ana.type("s"), "43", "62")
    assert "in 36" not in ben.type("\x1b").text
    assert "does not allow the coach" in ben.type("c").text


def test_chat_scrolls_back(stage):
    ana, ben = stage.table("ana", "ben")
    for number in range(60):
        ana.ui.handle.say(f"line {number}.")
    ben.ui.press("pageup")
    assert "line 59." in ben.text
    ben.ui.press("home")
    assert "line 0." in ben.text


def test_a_click_picks_a_value_or_presses_a_key(stage):
    ana, _ben = stage.table("ana", "ben")
    for label in ("r roll", "66", "Enter claim"):
        y, line = next((y, line) for y, line in enumerate(ana.text.splitlines()) if label in line)
        ana.ui.click(line.index(label), y)
    assert claim(ana) == "66"


@pytest.mark.parametrize("seed", range(12))
def test_no_run_of_keys_at_any_size_breaks_a_screen(seed):
    rng, stage = random.Random(seed), Stage()
    names = DOZEN[: rng.choice([2, 3, 12])]
    players = stage.table(*names, rules={"preset": rng.choice(list(PRESETS))}, guests=names[::2])
    keys = [*"rrrblgp\r\r\r\r←→↑↓\x1b\x1b\x1b\b 1256sathcveiujokm?ynwq界", "pageup", "end", "f1"]
    frames = set()
    for _ in range(400):
        player = rng.choice(players[:3])
        if player.ui.farewell:
            player.ui.client.close()
            players[players.index(player)] = stage.player(player.ui.client.info.name, "kitchen")
            continue
        player.type([rng.choice(keys)])
        player.size = rng.choice([(80, 24), (40, 16), (rng.randint(1, 170), rng.randint(1, 60))])
        canvas = player.canvas
        assert {len(row) for row in (*canvas.chars, *canvas.inks)} == {player.size[0]}
        frames.add(player.text)
        player.ui.click(rng.randrange(100), rng.randrange(30))
        stage.clock.advance(rng.choice([0, 0.1, 20]))
    assert len(frames) > 100


def test_alerts_mark_the_turn_in_the_title(stage):
    ana, ben = stage.table("ana", "ben")
    ben.ui.catch_up()
    assert (ana.ui.title(), ben.ui.title()) == ("Your turn! Mia: kitchen", "Mia: kitchen")


def test_without_animation_the_verdict_is_there_at_once(stage):
    ana, ben = stage.table("ana", "ben")
    ben.ui.client.set_preferences(replace(ben.ui.client.preferences, animation=False))
    stage.turn(ana, "65", "54")
    assert "TRUE!" in ben.type("l").text
    assert ben.ui.repaint_in() is None


def test_the_deciding_lift_stays_in_the_log_however_many_share_the_win(stage):
    ana, ben, *_others = stage.table(*DOZEN, rules={"lives": 1})
    stage.turn(ana, "43", "54")
    stage.settle(ben.type("l"))
    assert "ben lifts the cup: 43, a lie" in ben.text
    assert "11 players share the win!" in ben.text


def test_the_keys_say_which_of_them_believes(stage):
    ana, ben = stage.table("ana", "ben")
    assert "(believe)" not in ana.text
    stage.turn(ana, "43", "54")
    assert "believe 54, or lift?" in ben.text
    assert "r roll (believe)" in ben.text


def test_enter_is_not_offered_for_a_digit_that_no_die_shows(stage):
    ana, _ben = stage.table("ana", "ben")
    assert "dice show 1 to 6" in ana.type("r7").text


def test_a_refusal_leaves_my_turn_in_sight(stage):
    ana, _ben = stage.table("ana", "ben")
    status_line = ana.type("s").text.splitlines()[-2]
    assert "Your turn: roll to open." in status_line
    assert "Not while a game is running." in status_line


def test_a_phone_with_room_explains_the_verdict():
    stage = Stage((40, 20))
    ana, ben = stage.table("ana", "ben", rules={"preset": "maya"})
    stage.turn(ana, "65", "54")
    stage.settle(ben.type("l"))
    assert "ana said 54 but had 65. A claim must be exact." in " ".join(ben.text.split())
    assert "ben lifts the cup" in ben.text


def test_a_guest_who_presses_q_twice_in_a_game_keeps_a_way_back(stage):
    ana, _ben = stage.table("ana", "ben", guests=["ana"])
    code = ana.ui.handle.view.code
    assert "Enter sit" in ana.type("q").text
    assert f"ana+kitchen+{code}@" in ana.type("q").ui.farewell
    ana.ui.client.close()
    assert stage.client("other").join("kitchen", code=code).view.you == "ana"


def test_no_way_back_is_offered_to_a_seat_that_was_given_up(stage):
    ana, _ben = stage.table("ana", "ben", guests=["ana"], start=False)
    assert ana.type("qq").ui.farewell == "Thanks for playing."


def test_a_phone_says_in_words_which_seat_is_mine_or_that_i_have_none():
    stage = Stage((40, 16))
    ana, _ben = stage.table("ana", "ben")
    assert "ana (you)" in ana.text
    assert "watching" in stage.player("eve", "kitchen").text.splitlines()[0]


def test_the_coachs_advice_can_be_followed_without_closing_it_first(stage):
    ana, _ben = stage.table("ana", "ben")
    assert claim(ana.type("crc54\r")) == "54"
