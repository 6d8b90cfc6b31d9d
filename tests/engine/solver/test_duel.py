from dataclasses import replace

import numpy as np
import pytest

from engine.bots import strategies
from engine.game.rules import PRESETS
from engine.solver.duel import Duel, single_round
from engine.solver.linear import TurnGame
from engine.solver.turn import turn_against

MIA = PRESETS["mia"]


@pytest.fixture(scope="module")
def mia():
    return Duel(MIA)


def test_the_opener_gains_three_tenths_of_a_life_a_round():
    assert single_round(MIA).worth(None) == pytest.approx(0.297142688, abs=5e-10)


def test_the_first_openers_chance_to_win_a_whole_game(mia):
    chances = [mia.chance_to_win(lives, lives) for lives in (1, 2, 3, 6)]
    assert chances == pytest.approx([0.647939, 0.577148, 0.557175, 0.537091], abs=5e-7)


def test_more_lives_never_hurt(mia):
    chances = [mia.chance_to_win(lives, 3) for lives in range(1, 7)]
    assert chances == sorted(chances)


@pytest.mark.parametrize("preset", strategies.DUEL_PRESETS)
def test_the_shipped_tables_are_worth_what_the_solver_computes(preset, mia):
    # Values are compared and not moves, since another HiGHS may break a tie another way.
    rules = PRESETS[preset]
    solved = (mia if rules == MIA else Duel(rules.changed({"glasses": 1}))).rounds[2, 3]
    for standing in (None, *rules.ladder[:-1]):
        turn = turn_against(rules, standing)
        stored = strategies.read(strategies.DUELS, strategies.duel_key(preset, 2, 3), rules, standing)
        lifted, believed = solved.payoffs(turn)
        lifts = np.array(stored.lifts[0]) / stored.whole
        best = (believed + lifts * (lifted - believed)).max(axis=1)
        assert turn.chances @ best == pytest.approx(solved.worth(standing), abs=2e-4)


def test_both_sides_of_a_turn_guarantee_its_value():
    solved, turn = single_round(MIA), turn_against(MIA, "52")
    lifted, believed = solved.payoffs(turn)
    game = TurnGame(turn, lifted, believed)
    said = turn.chances[:, None] * game.claims()
    at_least = np.minimum((said * lifted).sum(axis=0), said.sum(axis=0) * believed).sum()
    at_most = turn.chances @ (believed + game.lifts() * (lifted - believed)).max(axis=1)
    assert (at_least, at_most) == pytest.approx((game.value, game.value), abs=1e-5)


def test_of_the_optimal_strategies_one_that_punishes_a_plain_player_is_chosen():
    solved, gained_lifting, gained_claiming = single_round(PRESETS["maya"]), [], []
    for standing in (None, *MIA.ladder[:-1]):
        turn = turn_against(solved.rules, standing)
        lifted, believed = solved.payoffs(turn)
        # Just as optimal, but with ties broken for the opposite kind of opponent.
        contrary = replace(turn, plain_claims=-turn.plain_claims, plain_lifts=1 - turn.plain_lifts)
        chosen, other = TurnGame(turn, lifted, believed), TurnGame(contrary, lifted, believed)
        swing = lifted - believed
        gained_lifting.append((turn.plain_claims * swing * (other.lifts() - chosen.lifts())).sum())
        against_plain = turn.chances[:, None] * (believed + turn.plain_lifts * swing)
        gained_claiming.append((against_plain * (chosen.claims() - other.claims())).sum())
    assert min(gained_lifting + gained_claiming) > -1e-5
    assert max(gained_lifting) > 0.001
    assert max(gained_claiming) > 0.001


def test_rules_whose_claims_need_not_rise_are_refused():
    with pytest.raises(ValueError, match="rises"):
        single_round(PRESETS["meyer"])
