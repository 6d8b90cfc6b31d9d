"""Plain mode tells all that the screens show, and can do all that they can."""

import re

import pytest

from engine.refusal import Refused
from tests.tui.plain_stage import Stage
from tui.arrival import PublicAddress

WEEK = 7 * 24 * 3600


@pytest.fixture
def stage():
    return Stage()


def finished(stage, **table):
    """ana gets away with 41 on a 31, and then loses her one life by lifting a true 62."""
    ana, ben = stage.table("ana", "ben", options=["lives 1"], **table)
    stage.turn(ana, "31", "41")
    stage.turn(ben, "65", "62")
    ana(), ben()
    ana.session.enter("lift")
    return ana, ben


def test_facing_21_each_choice_has_its_cost(stage):
    ana, ben = stage.table("ana", "ben")
    stage.turn(ana, "31", "21")
    assert "Lift: lose 2 lives if it is real, or ana loses 1 life. Give up: lose 1 life." in ben()


def test_status_has_the_round_so_far_and_each_record(stage):
    ana, ben = stage.table("ana", "ben")
    stage.turn(ana, "31", "54")
    ben("lift")
    stage.turn(ben, "42", "42")
    stage.turn(ana, "43", "43")
    assert {
        "ana. Caught lying: 1 of 1.",
        "ben. Right to lift: 1 of 1.",
        "This round: ben 42, ana 43",
    } <= set(ben("status").splitlines())


@pytest.mark.parametrize(
    ("word", "heard"),
    [("laugh", "laughs"), ("gasp", "gasps"), ("hmm", "looks doubtful"), ("bravo", "applauds")],
)
def test_a_reaction_is_one_line(stage, word, heard):
    ana, ben = stage.table("ana", "ben")
    ana(word)
    assert ben() == f"ana {heard}"


def test_a_call_stays_secret_until_the_lift(stage):
    ana, ben = stage.table("ana", "ben")
    cem = stage.player("cem")
    cem("watch kitchen")
    stage.turn(ana, "31", "54")
    assert cem().endswith("ben's turn. Type: true, lie")
    ben()
    assert "You call it a lie." in cem("lie")
    assert ben() == ""
    assert "cem rightly called it a lie" in ben("lift")
    assert "Right calls: cem 1/1" in ana("status")


def test_the_finale_names_the_loser_and_keeps_secrets(stage):
    ana, ben = finished(stage, guests=["ben"])
    mine, theirs = ana(), ben()
    assert "Game over. ben wins! ana loses!" in theirs
    assert mine.splitlines()[-2:] == [
        "Your best bluff, a secret: 41 on 31.",
        "Type: start, bluff, review, recap, standings",
    ]
    in_full = ben("result")
    assert in_full.endswith("ben: 1, 1\nana: 1, 0")
    assert "31" not in theirs + in_full + ben("recap")
    assert ben.session.table.code not in theirs + in_full
    assert "31" not in ana("hide", "recap", "result")
    ana("bluff")
    assert ben() == "ana got away with 41 on a 31 in round 1"


def test_the_recap_is_a_story(stage):
    ana, _ben = finished(stage)
    ana()
    assert ana("recap").splitlines() == [
        "Round 1",
        "ana had 31 and bluffed 41. ben had 65 and said 62.",
        "ana lifted and found 65: true. ana loses a life and is out.",
        "ben wins!",
    ]


@pytest.mark.parametrize("rolled", [False, True])
def test_the_wait_for_a_dropped_player_has_an_end(stage, rolled):
    ana, ben = stage.table("ana", "ben")
    if rolled:
        ana("roll")
    ana.drop()
    assert ben().endswith("Waiting for ana, who is away. A stand-in takes over in 60 s.")


def test_an_owner_who_waits_for_friends_is_not_called_idle(stage):
    stage.player("ana", "kitchen")
    ben = stage.player("ben", "kitchen")
    ben()
    stage.clock.advance(120)
    assert ben() == ""


def test_the_table_is_there_next_week(stage):
    ana, ben = finished(stage, guests=["ben"])
    assert "Tonight.\nben. Won 1 and lost 0 of 1. Caught lying: 0 of 1.\nana." in ana("standings")
    code = re.search(r"ben\+kitchen\+(\w+)@", ben("leave"))[1]
    ana("leave")
    stage.clock.advance(WEEK)
    stage.player("ben", "kitchen", guest=True, code=code)
    assert re.search(r"kitchen: .*your table. There now: ben", ana("tables"))
    assert "It belongs to ana." in ana("join kitchen")
    assert ana("standings").startswith("All time.\nben. Won 1")
    assert ana("evenings") == "evenings 1: 15 Jan 2027: 1 game"
    assert "ana. Won 0 and lost 1 of 1." in ana("evenings 1")
    assert "Type evenings" in ana("evenings 2")


@pytest.mark.parametrize(
    ("line", "heard"),
    [
        ("transfer ben", "ana passes the table to ben"),
        ("expel ben", "You were removed from kitchen."),
        ("reset", "ana resets the standings"),
        ("delete", "The table kitchen was closed."),
    ],
)
def test_only_the_founder_changes_a_kept_table_and_is_asked_first(stage, line, heard):
    ana, ben = finished(stage)
    assert "Only the founder, ana" in ben(line)
    assert ana(line).endswith("Type: yes, no")
    ana("no")
    assert ben() == ""
    ana(line, "yes")
    assert heard in ben()


def test_a_mistyped_member_is_not_asked_about(stage):
    ana, _ben = finished(stage)
    ana()
    assert ana("expel bne") == "No other member is called 'bne'."
    stage.player("cem", "kitchen")
    ana()
    assert ana("transfer cem") == "cem has not finished a game here yet."


def _locked_out(stage):
    ana, chloe = stage.table("ana", "chloé", guests=["chloé"])
    code = chloe.session.table.code
    chloe.drop()
    return ana, stage.player("chloé", "kitchen", guest=True), code


@pytest.mark.parametrize("typed", ["{}", "ssh -p 2222 chloé+kitchen+{}@dice.example"])
def test_a_guest_without_her_code_is_told_the_ways_back(stage, typed):
    _ana, chloe, code = _locked_out(stage)
    assert "chloé belongs here, and is away. Is that you? Type: code CODE, ask" in chloe()
    assert "opens no seat" in chloe("code 0000000000")
    assert "You are chloé at table kitchen." in chloe("code " + typed.format(code))


@pytest.mark.parametrize(("answer", "seated"), [("allow", "chloé"), ("deny", None)])
def test_the_owner_answers_in_one_word(stage, answer, seated):
    ana, chloe, _code = _locked_out(stage)
    chloe("ask")
    assert ana().splitlines()[-2:] == [
        "You can deal latecomers in at the next round. Type: deal chloé2",
        "chloé2 says they are chloé, and asks to be let back in. Type: allow, deny",
    ]
    ana(answer)
    assert chloe.session.table.you == seated


def test_with_two_requests_the_owner_must_name_one(stage):
    ana, chloe, _code = _locked_out(stage)
    chloe("ask")
    stage.player("chloé", "kitchen", guest=True)("ask")
    ana()
    assert ana("allow") == "Type: allow chloé2, allow chloé3"
    ana("allow chloé2")
    assert chloe.session.table.you == "chloé"


def test_the_owner_is_offered_to_deal_in_a_latecomer(stage):
    ana, ben = stage.table("ana", "ben")
    cem = stage.player("cem", "kitchen")
    assert ana().endswith("Type: deal cem")
    assert "deal" not in ben()
    ana("deal cem")
    stage.turn(ana, "31", "54")
    ben("lift")
    assert "cem: 5 lives" in cem().partition("cem is dealt in")[2]


def test_another_key_takes_over_the_game_by_a_code(stage):
    laptop, _ben = stage.table("ana", "ben")
    stage.dice.load("43")
    code = re.search(r"the code (\S+)\.", laptop("roll", "link"))[1]
    phone = stage.player("phone")
    assert phone(f"link {code}").endswith("Type: yes, no")
    assert "Your dice: 43" in phone("yes")
    assert re.match(r"1\. SSH key ana\n2\. SSH key phone, since .* \(this one\)\n", phone("devices"))
    assert "2." not in phone("unlink 1", "yes").partition("yes, no")[2]


def test_the_invitation_has_the_link_when_browsers_can_play(stage):
    ana = stage.player("ana", "kitchen", address=PublicAddress("dice.example", 22, "https://dice.example"))
    ana()
    assert ana("invite").splitlines() == [
        "Invite your friends: ssh +kitchen@dice.example",
        "In a browser: https://dice.example/t/kitchen",
    ]


def test_a_guest_can_be_forgotten(stage):
    ana, ben = finished(stage, guests=["ben"])
    code = ben.session.table.code
    assert "You are forgotten." in ben("leave", "forget me")
    ana()
    assert "ben" not in ana("standings")
    with pytest.raises(Refused):
        ben.session.client.join("kitchen", code=code)


def test_bots_are_company_unless_switched_off(stage):
    ana, heard = stage.player("ana"), {}
    for setting in ("on", "off"):
        ana("open", "bot", "bot easy", "bot", "set lives 12", f"set bot_chat {setting}", "start")
        lines = []
        while (view := ana.session.table).phase == "playing":
            stage.clock.advance(10)
            lines += ana(*["lift" if view.game.claim else "roll", "31"] * view.my_turn).splitlines()
        heard[setting] = [line for line in lines if line.startswith("<")]
    assert heard["on"]
    assert not heard["off"]
