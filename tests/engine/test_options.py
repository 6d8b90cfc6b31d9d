import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import options
from engine.game.rules import PRESETS, Rules
from engine.refusal import Code, Refused
from engine.table.settings import TableSettings, checked_password
from tests.engine.game.playing import refused
from tests.support.text import only_shows


def test_naming_a_preset_starts_afresh_and_other_keys_apply_on_top():
    rules = Rules(pass_on=True).changed({"lives": 3, "preset": "maya"})
    assert rules == PRESETS["maya"].changed({"lives": 3})


def test_without_a_preset_earlier_changes_stay():
    assert Rules(pass_on=True).changed({"lives": 3}) == Rules(pass_on=True, lives=3)


@pytest.mark.parametrize(
    ("key", "values", "allowed"),
    [
        ("lives", [0, 13, True, "3", 2.5, None, 10**30], "1-12"),
        ("glasses", [-1, 10], "0-9"),
        ("penalty", [0, 7], "1-6"),
        ("blind", [1, "true", None], "false, true"),
        ("preset", ["poker", [], {}, "\ud800"], "mia, maya, maexchen, meyer"),
    ],
)
def test_a_rule_out_of_range_is_refused_naming_the_key_and_what_is_allowed(key, values, allowed):
    for value in values:
        with refused(Code.BAD_OPTION, f"{key}: {allowed}."):
            Rules().changed({key: value})


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("seats", [1, 13]),
        ("turn_seconds", [-1, 3601]),
        ("bot_seconds", [-1, 61, float("nan"), float("inf"), 10**400, True]),
        ("first", [3, "a b", "$(x)", "\ud800", "x" * 17]),
    ],
)
def test_a_setting_out_of_range_is_refused_naming_the_key(key, values):
    for value in values:
        with refused(Code.BAD_OPTION, key):
            TableSettings().changed({key: value}, trusted=True)


def test_an_unknown_key_is_refused_with_the_known_ones():
    with refused(Code.BAD_OPTION, "no option '[2Jlifes'. Choose from: preset, stakes, lives"):
        Rules().changed({"\x1b[2Jlifes": 3})
    with refused(Code.BAD_OPTION, "password"):
        TableSettings().changed({"pasword": "x"}, trusted=False)


def test_every_choice_that_is_offered_is_accepted():
    for key in Rules.__struct_fields__:
        offered = list(options.choices(Rules, key))
        assert offered and [getattr(Rules().changed({key: each}), key) for each in offered] == offered


def test_a_listed_table_has_a_turn_clock_unless_the_owner_chose_otherwise():
    listed = TableSettings().changed({"listed": True}, trusted=False)
    assert listed.turn_seconds == 60
    assert listed.changed({"listed": False}, trusted=False).turn_seconds == 0
    assert TableSettings(turn_seconds=20).changed({"listed": True}, trusted=False).turn_seconds == 20
    unhurried = TableSettings().changed({"listed": True, "turn_seconds": 0}, trusted=False)
    assert unhurried.changed({"seats": 4}, trusted=False).turn_seconds == 0


def test_only_trusted_addresses_may_make_bots_instant_but_anyone_may_leave_them_so():
    with refused(Code.BAD_OPTION, "0.1-60. Less needs an address that is --trusted"):
        TableSettings().changed({"bot_seconds": 0}, trusted=False)
    instant = TableSettings().changed({"bot_seconds": 0}, trusted=True)
    assert instant.changed({"bot_seconds": 0, "seats": 4}, trusted=False).bot_seconds == 0


@pytest.mark.parametrize("password", [5, "x" * 65, "a\nb", "\ud800", ["x"]])
def test_a_password_is_one_short_line(password):
    with refused(Code.BAD_OPTION, "64"):
        checked_password(password)


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()), st.lists, max_leaves=3
)
KEYS = st.sampled_from([*Rules.__struct_fields__, *TableSettings.__struct_fields__]) | st.text()


@given(KEYS, JSON_VALUES)
def test_any_change_is_made_or_gets_a_printable_refusal(key, value):
    for change in Rules().changed, lambda changes: TableSettings().changed(changes, trusted=False):
        try:
            assert getattr(change({key: value}), key, value) == value or key == "first"
        except Refused as refusal:
            assert refusal.code == Code.BAD_OPTION and only_shows(str(refusal))
