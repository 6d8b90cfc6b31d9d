from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.game import dice
from engine.game.dice import LADDERS, ordered, parse_value, roll_dice, value_of, ways
from engine.game.rules import Rules
from engine.refusal import Code, Refused
from tests.engine.game.playing import VALUES, refused
from tests.support.text import only_shows

ALL_ROLLS = Counter(value_of(ordered(*faces)) for faces in product(range(1, 7), repeat=2))
PLAIN = "31 32 41 42 43 51 52 53 54 61 62 63 64 65"


@pytest.mark.parametrize(
    ("ranking", "order"),
    [
        ("standard", f"{PLAIN} 11 22 33 44 55 66 21"),
        ("reversed_doubles", f"{PLAIN} 66 55 44 33 22 11 21"),
        ("little_meyer", f"{PLAIN[3:]} 11 22 33 44 55 66 31 21"),
    ],
)
def test_values_rank_from_low_to_high(ranking, order):
    assert " ".join(LADDERS[ranking]) == order


def test_a_double_falls_one_way_and_any_other_value_two():
    assert {value: ways(value) for value in VALUES} == ALL_ROLLS


def test_of_the_36_rolls_18_beat_54_and_14_beat_62_and_4_are_55_or_better():
    rules = Rules()
    assert rules.rolls_above("54") == 18
    assert rules.rolls_above("62") == 14
    assert sum(count for value, count in ALL_ROLLS.items() if rules.is_true("55", value)) == 4


def test_real_dice_turn_the_36_random_numbers_into_the_36_rolls(monkeypatch):
    numbers = iter(range(36))
    monkeypatch.setattr(dice.secrets, "randbelow", lambda limit: next(numbers) % limit)
    assert Counter(value_of(roll_dice()) for _ in range(36)) == ALL_ROLLS


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        ("54", ["54", "45", "5 4", "4,5", "5-4", " 54\r\n"]),
        ("33", ["33", "double 3", "DOUBLE3", "Pasch 3", "3er Pasch", "3er-pasch"]),
        ("21", ["21", "12", "Mia", "MAYA", "Mäxchen", "Ma\u0308xchen", "maexchen", "meyer", "Kimito"]),
        ("54", ["５４"]),
    ],
)
def test_a_value_is_read_as_people_write_it(value, spellings):
    assert {parse_value(text) for text in spellings} == {value}


@pytest.mark.parametrize("text", ["", "5", "70", "545", "double 7", "double", "5\n4", "-54"])
def test_anything_else_is_no_value(text):
    with refused(Code.BAD_VALUE):
        parse_value(text)


@given(st.text(st.characters()) | st.text("0123456789 ,-doublepasch"))
def test_any_text_is_a_value_or_gets_a_short_printable_refusal(text):
    try:
        assert parse_value(text) in VALUES
    except Refused as refusal:
        assert only_shows(str(refusal)) and len(str(refusal)) < 100
