import re
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine.lobby.client import new_table_name
from engine.refusal import Code, Refused
from engine.text import (
    clean_chat,
    fold,
    player_name,
    printable,
    quoted,
    table_name,
    tidy_name,
    typed_name,
    typed_table_name,
    unused_name,
)
from tests.engine.game.playing import refused
from tests.support.text import only_shows

AWKWARD = (
    "aeS1 -_.+$'\n\x1b\x9b\u0301\u0308\u0323\u0338\u0344\u034f\u200d\u202e\u2028\u1100\u1161\u0958\ufb2cß=<"
)
ANY_TEXT = st.text(st.characters()) | st.text(AWKWARD)
SHELL_SAFE = re.compile(r"(?![-_.])(?:[\w.-]|[^\x00-\xa0\s])+")


@pytest.mark.parametrize("name", ["ana", "Zoë", "7", "a.b-c_d", "李小龙", "नमस्ते", "مريم", "x" * 16])
def test_names_of_any_script_are_kept(name):
    assert player_name(name) == tidy_name(name) == name


@pytest.mark.parametrize(
    "name",
    [
        "",
        "-rf",
        ".a",
        "\u0301a",
        "a b",
        "a+b",
        "a@b",
        "a;b",
        "$x",
        "a\n",
        "a\u202e",
        "\u3164",
        "🎲",
        "x" * 25,
    ],
)
def test_a_table_name_outside_the_rules_is_refused_with_the_limit(name):
    with refused(Code.BAD_NAME, "1 to 24"):
        table_name(name)


@pytest.mark.parametrize(
    ("login", "name"),
    [
        ("Ana Maria", "Ana_Maria"),
        ("--ana", "ana"),
        ("$(reboot)", "reboot"),
        ("Zoe\u0308", "Zoë"),
        ("x" * 999, "x" * 16),
        ("🎲", ""),
    ],
)
def test_a_login_name_is_tidied_to_fit(login, name):
    assert tidy_name(login) == name


def test_names_are_compared_without_case_or_unicode_form():
    assert fold("ZOË") == fold("zoe\u0308") == fold("Ｚｏë")
    assert fold("Straße") == fold("STRASSE")


def test_a_name_in_use_gets_the_first_free_number_and_still_fits():
    assert unused_name("ana", ["ben"]) == "ana"
    assert unused_name("ana", ["ANA", "Ana2"]) == "ana3"
    assert unused_name("x" * 16, ["x" * 16]) == "x" * 15 + "2"


def test_generated_table_names_are_valid_and_do_not_repeat():
    names = {new_table_name() for _ in range(20)}
    assert len({table_name(name) for name in names}) == 20


def test_chat_loses_control_characters_and_keeps_markup_as_text():
    assert clean_chat(" [b]hi\x1b[2J\r\n\u202ethere\ud800 ") == "[b]hi[2J there"


@pytest.mark.parametrize("text", ["می\u200cخواهم", "👩\u200d🚀", "👩🏽\u200d🚀", "क्\u200dष"])
def test_a_joiner_between_letters_or_emoji_is_kept(text):
    assert clean_chat(text) == text


@pytest.mark.parametrize(
    "emoji",
    [
        *("❤️", "❤️\u200d🔥", "1️⃣", "👍🏽", "🇩🇪", "👨\u200d👩\u200d👧", "🙂\u200d↔️", "🩷", "\U0001fae9"),
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    ],
)
def test_an_emoji_stays_whole_in_chat_and_out_of_names(emoji):
    assert clean_chat(f"gut {emoji}") == f"gut {emoji}"
    assert "\ufe0f" not in tidy_name(f"a{emoji}")


def test_invisible_characters_that_belong_to_no_emoji_are_dropped():
    assert clean_chat("\ufe0fa\ufe0f\U000e0067\u2065 ❤\ufe0f\ufe0f") == "a ❤\ufe0f"


def test_any_other_joiner_is_dropped():
    assert (
        clean_chat("\u200da\u200d \u200cb\u200d\u200d\u200cc 1\u200d2 a\u200d🎲\u200d") == "a b\u200cc 12 a🎲"
    )
    assert tidy_name("a\u200dna") == "ana"


def test_a_typed_name_is_tidied_as_a_login_is():
    assert (typed_name(" Oma Gerda "), typed_table_name("Friday night!")) == ("Oma_Gerda", "Friday_night")
    with refused(Code.BAD_NAME):
        typed_name("?!")


def test_a_tower_of_combining_marks_is_cut():
    assert clean_chat("x" + "\u0301\u200d" * 50) == "x" + "\u0301" * 3


def test_long_or_empty_chat_is_refused():
    assert clean_chat("x" * 200) == "x" * 200
    with refused(Code.TOO_LONG, "200"):
        clean_chat("x" * 201)
    with refused(Code.BAD_REQUEST):
        clean_chat(" \x1b\u200b ")


@given(ANY_TEXT)
def test_a_tidied_name_is_valid_safe_in_a_shell_and_one_line(text):
    if name := tidy_name(text):
        assert player_name(name) == name == unicodedata.normalize("NFC", name)
        assert SHELL_SAFE.fullmatch(name) and name.isprintable() and len(name) <= 16
        numbered = unused_name(name, [name])
        assert player_name(numbered) == numbered and fold(numbered) != fold(name)


@given(ANY_TEXT)
@example("A\u200cA")
def test_cleaned_text_holds_nothing_that_a_terminal_obeys(text):
    assert only_shows(printable(text)) and printable(printable(text)) == printable(text)
    assert only_shows(quoted(text)) and len(quoted(text)) <= 34
    try:
        chat = clean_chat(text)
    except Refused as refusal:
        assert refusal.code in (Code.TOO_LONG, Code.BAD_REQUEST)
    else:
        assert only_shows(chat) and 0 < len(chat) <= 200


@given(ANY_TEXT)
def test_folding_twice_is_folding_once(text):
    assert fold(fold(tidy_name(text))) == fold(tidy_name(text))
