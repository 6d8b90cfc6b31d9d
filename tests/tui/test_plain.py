import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text import printable
from tests.tui.plain_stage import Stage
from tui.plain import commands


@pytest.fixture
def stage():
    return Stage()


@pytest.fixture
def pair(stage):
    ana, ben = stage.player("ana", "kitchen"), stage.player("ben", "kitchen")
    ana("set first ana", "start")
    ben()
    return ana, ben


@pytest.mark.parametrize(
    ("line", "claimed"),
    [
        ("54", "54"),
        ("45", "54"),
        ("5 4", "54"),
        ("  CLAIM 4 5 ", "54"),
        ("Double 3", "33 (double 3)"),
        ("claim double 1", "11 (double 1)"),
        ("mIA", "21 (Mia)"),
    ],
)
def test_a_value_is_taken_as_people_write_it(pair, line, claimed):
    ana, ben = pair
    assert f"ana claims {claimed}" in ana("roll", line)
    assert f"ana claims {claimed}" in ben()


def test_a_round_reads_like_this(stage, pair):
    ana, ben = pair
    stage.dice.load("43")
    assert ana("roll").splitlines() == [
        "ana rolls",
        "Your dice: 43",
        "Your turn: make your claim. Type: claim 31 .. 21",
    ]
    ana("54")
    assert ben("lift").splitlines() == [
        "ana rolls",
        "ana claims 54",
        "18 rolls in 36 beat 54 (50%).",
        "Your turn: believe 54, or lift? Type: roll, blind, lift",
        "ben lifts the cup: 43, a lie",
        "ana said 54 but had only 43.",
        "ana loses a life",
        "ana: 5 lives; ben: 6 lives",
        "Round 2: ben opens",
        "Your turn: roll to open. Type: roll, blind",
    ]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("dance", "'dance' is no command. Type help, or say TEXT to talk."),
        ("lfit", "Did you mean lift?"),
        ("7 7", "is no value"),
        ("claim", "Type: claim VALUE"),
        ("claim 77", "is no value"),
        ("lift", "Nobody has claimed yet"),
        ("say " + "x" * 201, "200 characters"),
        ("rules poker", "Allowed for preset: mia, maya"),
    ],
)
def test_a_wrong_line_gets_a_reason(pair, line, reason):
    assert reason in pair[0](line)


def test_options_are_set_by_their_keys(stage):
    ana = stage.player("ana", "kitchen")
    ana("set preset Maya", "set lives=3", "set pass_on on")
    assert "Maya, 3 glasses of 3 sips." in ana("status")
    assert "Unseen pass: on." in ana("status")
    assert "Allowed for lives: 1-12." in ana("set lives 13")
    assert "no option 'luck'" in ana("set luck 1")
    options = ana("options")
    for line in options.splitlines():
        assert "changes the options" in ana("set " + line.partition(":")[0])
    assert "lives = 3" in options


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("seats 8", "Seats: 8."),
        ("lives 2", "Lives or sips: 2."),
        ("keep off", "Keep the table: off."),
        (
            "preset maya",
            "Maya, 3 glasses of 6 sips. About 13 minutes for 2 players. "
            "The French game: play for sips, and only exact claims are true.",
        ),
    ],
)
def test_the_others_hear_which_option_changed(stage, change, said):
    ana, ben = stage.player("ana", "kitchen"), stage.player("ben", "kitchen")
    ben()
    ana(f"set {change}")
    assert ben().splitlines() == ["ana changes the options", said]


def test_glasses_are_not_mentioned_in_a_game_for_lives(stage):
    ana = stage.player("ana", "kitchen")
    ana("set glasses 1")
    assert "Glasses" not in ana("status")


@pytest.mark.parametrize(("line", "heard"), [("Give up", "ben gives up"), ("doubt", "ben lifts the cup")])
def test_moves_are_taken_in_the_words_of_the_game(pair, line, heard):
    ana, ben = pair
    ana("roll", "mia")
    assert heard in ben(line)


def test_the_question_can_be_answered_in_its_own_word(pair):
    ana, ben = pair
    ana("roll", "54")
    assert "ben rolls" in ben("believe")


def test_whoever_leaves_a_game_hears_of_the_kept_seat(pair):
    ana, _ben = pair
    assert "kitchen: Mia, 2/12, playing, your seat" in ana("leave")
    ana("quit")
    assert "ana+kitchen@" in ana.session.farewell


async def test_the_lobby_has_all_ways_in(stage):
    ana = stage.player("ana")
    await ana.slowly("open garden", "set listed on", "set password Two Words")
    ben = stage.player("")
    assert "garden: Mia, 1/12, open, password" in ben("ben")
    assert "not the table's password" in await ben.slowly("join garden", "two words")
    assert "You are ben at table garden." in await ben.slowly("Two Words")
    assert "hard bot" in ben("leave", "quick hard 1 maya")
    assert "You open" in ben("leave", "learn")


@pytest.mark.parametrize("command", ["quick", "learn"])
def test_a_game_that_starts_by_itself_asks_nobody_to_start_it(stage, command):
    said = stage.player("ana")(command)
    assert "ana starts the game" in said
    assert "Waiting for" not in said
    assert "Type: start" not in said


def test_hidden_dice_are_not_read_out(stage, pair):
    stage.dice.load("43")
    assert "43" not in pair[0]("hide", "roll", "hide", "status", "coach")
    assert "Your dice: 43" in pair[0]("show")


def test_a_finished_game_has_a_recap_and_counts(stage):
    ana, ben = stage.player("ana", "kitchen"), stage.player("ben", "kitchen")
    stage.dice.load("31", "65")
    ana("set first ana", "set lives 1", "start", "roll", "41")
    ben("roll", "62")
    assert "Game over. ben wins!" in ana("lift")
    assert "ana had 31 and bluffed 41." in ana("recap")
    assert "31" not in ben("leave", "recap 1")
    assert "Games: 1. Wins: 1." in ben("records")
    assert "1. ben." in ben("best")


WORDS = [command.word for command in commands.COMMANDS]
ARGUMENTS = st.sampled_from(
    ["", "54", "ben", "lives", "language", "first", "1e999", "NaN", "[", "+", "=", "me", "1", "all"]
)
LINES = st.text(max_size=20) | st.builds(
    "{} {} {}".format, st.sampled_from(WORDS), ARGUMENTS, ARGUMENTS | st.text(max_size=8)
)


@given(st.lists(LINES | st.just("yes"), max_size=12))
def test_any_lines_get_only_printable_answers(lines):
    stage = Stage()
    ana, ben = stage.player("ana", "kitchen"), stage.player("ben", "kitchen")
    for said in (*ana(*lines).split("\n"), *ben().split("\n")):
        assert printable(said) == said.replace("\xa0", " ")


async def test_a_password_is_switched_off_by_word_and_never_by_accident(stage):
    ana = stage.player("ana", "kitchen")
    assert "Password: on." in await ana.slowly("set password sesame", "set password")
    assert ana.session.table.locked
    ana("set password off")
    assert not ana.session.table.locked


@pytest.mark.parametrize("how", [lambda says: says("Oma Gerda"), lambda says: says("x", "name  Oma Gerda!")])
def test_a_typed_name_is_tidied_as_a_login_is(stage, how):
    says = stage.player("")
    how(says)
    assert "You are Oma_Gerda at table Sunday_club." in says("open Sunday club")
    assert "You are ben at table Sunday_club." in stage.player("ben")("join sunday club")


def test_a_name_of_which_nothing_is_left_is_asked_for_again(stage):
    assert stage.player("")("!!!").endswith("What should the others call you?")


def test_help_explains_what_applies_now_and_names_the_rest(pair):
    ana, _ben = pair
    *explained, others = ana("help").splitlines()
    assert "roll: Roll and look" in explained
    assert not [line for line in explained if line.startswith(("lift", "start"))]
    assert {"lift", "start", "devices"} <= set(others.split(", "))
    assert ana("help l") == "lift: Lift the cup"
    assert "lift: Lift the cup" in ana("help all")


def test_no_two_commands_share_a_word():
    words = [word for command in commands.COMMANDS for word in (command.word, *command.aliases)]
    assert len(words) == len(set(words))


def test_the_manual_has_every_command():
    manual = (Path(__file__).parents[2] / "docs" / "plain.md").read_text(encoding="utf-8")
    assert [word for word in WORDS if not re.search(rf"`{word}[` ]", manual)] == []


@pytest.mark.parametrize("playing", [True, False])
def test_a_sentence_that_only_begins_like_a_command_is_not_that_command(stage, pair, playing):
    ana, ben = pair
    stage.turn(ana, "31", "54")
    stage.turn(ben, "31", "61")
    ana("hide" if playing else "end")
    ben()
    before = ana.session.table
    for word in sorted({*WORDS} - {"say", "t"}):
        for rest in ("it", "me alone", "the cup", "it, please"):
            ana(f"{word} {rest}")
            assert (ben(), ana.session.table, ana.session.farewell) == ("", before, None), (word, rest)
            assert ana.session.hidden == playing


@pytest.mark.parametrize("line", ["help", "HELP", "?", "help all", "rules", "prefer language de"])
def test_a_command_at_the_question_for_a_name_is_no_name(stage, line):
    newcomer = stage.player("")
    question = newcomer()
    assert newcomer(line) not in ("", question)
    assert newcomer.session.client.info.name == ""
    newcomer("zoe")
    assert newcomer.session.client.info.name == "zoe"


def test_a_lift_can_ask_first_and_a_late_yes_lifts_nothing(stage, pair):
    ana, ben = pair
    ana("end", "set turn_seconds 10", "set bot_seconds 0", "start", "roll", "54")
    assert ben("prefer confirm_lift on", "lift").endswith("Lift the cup? Type: yes, no")
    assert ben("") == "Nothing has changed."
    assert "is no command" in ben("lift", "status", "yes")
    ben("lift")
    stage.clock.advance(11)
    assert "Too late" in ben("yes")
    ana("end", "start", "roll", "54")
    assert "ben lifts the cup" in ben("lift", "Yes")


def test_the_host_and_the_rules_greet_an_invited_newcomer_once(stage):
    stage.player("ana", "kitchen")
    ben = stage.player("ben", "kitchen", motd="Games start at eight.\nBring dice.")
    assert "Games start at eight.\nBring dice.\nNew here?" in ben()
    assert "New here?" not in stage.player("ben", "kitchen")()
