from typing import get_args

import pytest
from msgspec.structs import replace

from engine.bots.coach import Reason, advise
from engine.bots.levels import chances
from engine.game.moves import Choices
from engine.game.public import Player
from tests.engine.bots.positions import facing

EXAMPLES = {
    "opening": facing(""),
    "forced": facing("roll 31, claim 21, roll 31, claim 21", "maya"),
    "stalled": facing("roll 32, claim 32, " * 5, "meyer"),
    "likely_lie": facing("roll_blind 31, claim 66"),
    "hard_to_beat": facing("roll 66, claim 66", "maya"),
    "prolong": replace(
        facing("roll 31, claim 66", seats=3), players=(Player("a", 1), Player("b", 5), Player("c", 6))
    ),
    "toss_up": facing("roll 33, claim 33"),
    "likely_true": facing("roll 41, claim 41"),
    "safer_to_believe": facing("roll_blind 31, claim 54", "maya", 6, blind=True),
    "look": facing("roll_blind 31"),
    "second_chance": facing("roll 31, claim 53, roll 32", "meyer"),
    "truth": facing("roll 66"),
    "undersell": facing("roll 66", "maexchen"),
    "must_bluff": facing("roll 31, claim 65, roll 31"),
    "bluff": facing("roll 31"),
    "unseen": facing("roll 31, reroll 54", "meyer"),
}


@pytest.mark.parametrize("reason", get_args(Reason))
def test_each_reason_is_given_where_it_fits(reason):
    assert advise(EXAMPLES[reason]).reason == reason


def test_the_options_are_what_hard_would_do_with_the_likeliest_first():
    seen = facing("roll 31, claim 54, roll 31")
    options = advise(seen).options
    assert len(options) > 1
    assert dict(options) == chances("hard", seen)
    assert [chance for _, chance in options] == sorted(dict(options).values(), reverse=True)


def test_there_is_no_advice_out_of_turn():
    assert advise(replace(facing("roll 31, claim 54"), you="a", choices=Choices())) is None


def test_advice_says_whether_it_is_exact():
    bases = [advise(facing("roll 31", seats=seats)).basis for seats in (2, 3, 6, 7)]
    assert bases == ["duel", "equilibrium", "equilibrium", "estimate"]


@pytest.mark.parametrize(
    ("seen", "chance"),
    [
        (facing(""), None),
        (facing("roll 31, claim 54, roll 31"), None),
        (facing("roll_blind 31, claim 61"), 18 / 36),
        (facing("roll 31, reroll 31, claim 55", "maexchen"), 32 / 36),
        (facing("roll_blind 31, claim 61", "maya", blind=True), 34 / 36),
        (facing("roll 43, claim 54, pass 54", "maexchen"), 1),
        (facing("roll 54, claim 54, pass 54", "maexchen"), 0),
        (facing("roll 31, claim 66, roll 31, claim 21"), 34 / 36),
    ],
)
def test_the_chance_of_a_lie_is_exact_where_it_can_be_known(seen, chance):
    assert advise(seen).lie_chance == pytest.approx(chance)


def test_advice_keeps_the_dice_out_of_logs():
    assert "66" not in repr(advise(facing("roll 66")))
