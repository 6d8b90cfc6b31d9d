from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from engine.advice.coach import Option, Reason, advise
from engine.bots.mix import LIFT, ROLL
from engine.game.moves import Choices, Move
from engine.game.public import Player
from engine.game.rules import PRESETS
from engine.game.view import view
from tests.engine.advice.games import follower
from tests.engine.advice.measure import net_among
from tests.engine.bots.positions import facing, wander

FROM_THE_SCORE = ("cheaper", "top_stakes", "top_prize", "prolong", "finish", "solved")


EXAMPLES = {
    "opening": facing(""),
    "forced": facing("roll 31, claim 21, roll 31, claim 21", "maya"),
    "toss_up": facing("roll 53, claim 53, roll 64, claim 64"),
    "likely_lie": facing("roll_blind 31, claim 66"),
    "nothing_to_lose": facing("roll 21, claim 21", lives=1),
    "cheaper": facing("roll 21, claim 21"),
    "likely_true": facing("roll 41, claim 41"),
    "hand_on": facing("roll 65, claim 65", "maexchen", 3),
    "look": facing("roll_blind 31"),
    "second_chance": facing("roll 31, claim 53, roll 32", "meyer"),
    "truth": facing("roll 66"),
    "must_bluff": facing("roll 31, claim 65, roll 31"),
    "bluff": facing("roll 31", seats=3),
    "unseen": facing("roll 31, reroll 54", "meyer"),
    "prolong": replace(facing("roll 33", seats=3), players=tuple(map(Player, "abc", (5, 1, 6)))),
    "finish": replace(facing("roll 33", seats=3), players=tuple(map(Player, "abc", (6, 5, 1)))),
}


@pytest.mark.parametrize("reason", EXAMPLES)
def test_each_reason_is_given_where_it_fits(reason):
    assert advise(EXAMPLES[reason], {}).reason == reason


def test_the_advice_is_the_safest_move_or_says_why_not():
    rng, reasons = Random(1), set()
    for rules in PRESETS.values():
        for seats in (2, 3, 3, 3, 5):
            for game in wander(replace(rules, lives=min(rules.lives, 3)), seats, rng, 80):
                level = rng.choice([None, "easy", "normal", "hard"])
                advice = advise(view(game, game.turn), {each.name: level for each in game.players if level})
                first, *rest = (option.risk for option in advice.options)
                assert rest == sorted(rest)
                assert first <= min(rest, default=1) or advice.reason in FROM_THE_SCORE
                reasons.add(advice.reason)
    assert reasons | EXAMPLES.keys() == set(get_args(Reason))


def test_a_reason_never_contradicts_the_figures():
    tied = replace(facing("roll 62", seats=4), players=tuple(map(Player, "abcd", (3, 4, 1, 1))))
    advice = advise(tied, {"b": "easy", "c": "shark", "d": "normal"})
    assert (advice.options[0].risk, advice.reason) == (advice.options[1].risk, "prolong")
    sure_loss = advise(facing("roll 21, claim 21", "meyer", 3), {"a": "easy"})
    assert (sure_loss.options[1], sure_loss.reason) == (Option(LIFT, 1), "likely_true")
    assert advise(facing("roll 43, claim 43, roll 63, claim 63, roll 31"), {"b": "hard"}).reason == "cornered"


def test_a_low_claim_at_three_seats_is_not_lifted_as_the_solution_would():
    advice = advise(facing("roll 42, claim 42, roll 31, claim 54", seats=3), {})
    (roll, its_risk), (lift, the_other) = ((each.move, each.risk) for each in advice.options)
    assert (roll, lift) == (ROLL, LIFT)
    assert advice.lie_chance == pytest.approx(0.27, abs=0.03)
    assert the_other == round(1 - advice.lie_chance, 2) > 2 * its_risk


def test_it_knows_the_levels_of_bots():
    jump = facing("roll 31, claim 42, roll 31, claim 63")
    assert advise(jump, {"b": "easy"}).lie_chance < 0.001 < 0.1 < advise(jump, {}).lie_chance
    assert not advise(jump, {"b": "easy"}).people
    assert advise(facing("roll 31"), {"b": "easy"}).options[0].move == Move("claim", "65")


def test_where_21_is_shown_at_once_a_false_one_is_a_sure_loss():
    risks = {each.move.value: each.risk for each in advise(facing("roll 66", on_top="show"), {}).options}
    assert risks["21"] == 1


@pytest.mark.parametrize(("level", "least"), [("easy", 0.4), ("normal", 0.2)])
def test_following_it_pays_at_three_seats(level, least):
    assert net_among(level, 3, follower(level), 60).mean > least


def test_there_is_no_advice_out_of_turn():
    assert advise(replace(facing("roll 31, claim 54"), you="a", choices=Choices()), {}) is None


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
    assert advise(seen, {}).lie_chance == pytest.approx(chance)


def test_advice_keeps_the_dice_out_of_logs():
    assert "66" not in repr(advise(facing("roll 66"), {}))
