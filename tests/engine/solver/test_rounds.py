import pytest

from engine.game.rules import PRESETS
from engine.solver.duel import single_round
from engine.solver.rounds import solve_rounds

MIA, MAYA = PRESETS["mia"], PRESETS["maya"]


def test_for_two_players_regret_minimisation_agrees_with_the_linear_programs():
    batch = [MIA, MAYA, MIA.changed({"ranking": "little_meyer", "top_stakes": "both"})]
    for rules, solution in zip(batch, solve_rounds(batch, 2, steps=200), strict=True):
        assert solution.gains[0] == pytest.approx(single_round(rules).worth(None), abs=0.005)


@pytest.mark.parametrize("preset", ["maexchen", "meyer"])
def test_a_table_of_three_is_learned_with_little_regret_left(preset):
    (solution,) = solve_rounds([PRESETS[preset]], 3, steps=200)
    assert solution.gap < 0.01
    assert solution.gains[0] > 0 > solution.gains[1]


def test_opening_is_worth_more_when_the_winner_opens_again_and_less_when_the_loser_does():
    batch = [MIA, MIA.changed({"opener": "loser"})]
    winner, loser = solve_rounds(batch, 2, ahead=1, steps=100)
    assert winner.gains[0] > single_round(MIA).worth(None) > loser.gains[0]
