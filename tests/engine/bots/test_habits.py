"""How `easy` and `normal` play."""

import pytest

from engine.bots.levels import chances
from engine.bots.mix import CONCEDE, LIFT, REROLL, ROLL
from engine.game.moves import Move
from tests.engine.bots.positions import facing


@pytest.mark.parametrize(
    ("script", "mix"),
    [
        ("roll 31", {Move("claim", "31"): 1}),
        ("roll 31, claim 54, roll 33", {Move("claim", "33"): 1}),
        ("roll 31, claim 54, roll 42", {Move("claim", "61"): 1}),
        ("roll_blind 31, claim 65", {ROLL: 1}),
        ("roll 31, claim 11", {LIFT: 0.5, ROLL: 0.5}),
        ("roll 21, claim 21", {LIFT: 1}),
    ],
)
def test_easy_keeps_to_its_habits(script, mix):
    assert chances("easy", facing(script, reroll=True, pass_on=True)) == mix


def test_normal_mostly_tells_the_truth_when_it_will_do():
    assert 0.8 < chances("normal", facing("roll 62"))[Move("claim", "62")] < 1


def test_normal_spreads_its_lies_and_keeps_them_believable():
    lies = {
        move.value: chance for move, chance in chances("normal", facing("roll 31, claim 54, roll 42")).items()
    }
    assert 0.5 > lies["61"] > lies["62"] > lies["65"] > lies["33"]


def test_normal_hardly_ever_stakes_a_glass_on_a_lie_that_it_could_avoid():
    assert chances("normal", facing("roll 31, claim 44, roll 42", "maya"))[Move("claim", "21")] < 0.02


def test_normal_doubts_a_forced_claim_more_than_a_free_one():
    free = chances("normal", facing("roll 11, claim 11"))
    forced = chances("normal", facing("roll 65, claim 65, roll 11, claim 11"))
    assert free[LIFT] < 0.3 < 0.9 < forced[LIFT]


def test_normal_knows_the_odds_of_a_blind_roll():
    assert chances("normal", facing("roll_blind 21, claim 66")) == {LIFT: 1}
    assert chances("normal", facing("roll_blind 31, claim 41")) == {ROLL: 1}


def test_normal_cannot_be_beaten_by_always_claiming_mia():
    mix = chances("normal", facing("roll 31, claim 21"))
    assert mix[CONCEDE] > mix[LIFT] > 1 / 3


def test_normal_uses_the_reroll_and_the_pass():
    assert REROLL in chances("normal", facing("roll 31, claim 53, roll 42", "meyer"))
    assert chances("normal", facing("roll 33, claim 33", "maexchen", 4))[Move("pass", "33")] > 0.5
