"""`hard` at three seats and more. docs/solver.md has the commands for the games that take too long here."""

import subprocess
import sys
from random import Random

import numpy as np
import pytest

from engine.bots import equilibrium, scores
from engine.bots.equilibrium import Payoffs
from engine.bots.levels import chances, has_stalled
from engine.bots.mix import LIFT
from engine.bots.turns import turn_against
from engine.game.dice import TOP, value_of
from engine.game.events import Peeked, Rolled
from engine.game.rules import PRESETS
from engine.game.view import view
from engine.solver.duel import single_round
from engine.solver.turn import turn_against as as_arrays
from tests.engine.bots.best_response import BestResponse
from tests.engine.bots.positions import facing, wander
from tests.engine.bots.table_best_response import TableBestResponse, odds_of_hard

MIA, MAYA = PRESETS["mia"], PRESETS["maya"].changed({"glasses": 1, "blind": True})


@pytest.mark.parametrize(
    ("rules", "seats"),
    [
        (MIA, 3),
        (MAYA, 3),
        *((MIA.changed({"lives": lives}), seats) for lives, seats in ((3, 4), (2, 5), (2, 6))),
    ],
)
def test_a_best_response_nets_next_to_nothing(rules, seats):
    # Playing as the others do nets 0, so less would be a fault in the calculation.
    assert 0 <= TableBestResponse(rules, seats).nets() < 0.005


def test_the_two_best_responses_agree_on_a_duel():
    rules = MIA.changed({"lives": 2})
    assert TableBestResponse(rules, 2).nets() == pytest.approx(
        2 * BestResponse("hard", rules).wins() - 1, abs=1e-7
    )


@pytest.mark.parametrize(
    "flaw", range(3), ids=["claims at random", "never lifts", "never lifts blind claims"]
)
def test_the_best_response_finds_each_kind_of_flaw(flaw):
    def flawed(*position):
        odds = list(odds_of_hard(*position))
        odds[flaw] = np.zeros_like(odds[flaw]) + (1 / odds[0].shape[1] if flaw == 0 else 0)
        return odds

    assert TableBestResponse(MIA.changed({"lives": 2}), 3, flawed).nets() > 0.02


@pytest.mark.parametrize("seats", [3, 4, 5, 6, 8])
@pytest.mark.parametrize(
    "rules",
    [
        MIA,
        MIA.changed({"direction": "counterclockwise", "ranking": "reversed_doubles"}),
        MAYA,
        PRESETS["maya"],
    ],
)
def test_the_real_bot_plays_the_odds_that_the_best_response_is_given(rules, seats):
    rng, from_the_top, compared = Random(seats), rules.ladder[::-1], 0
    states = TableBestResponse(rules, seats).numbers
    for game in (game for _ in range(3) for game in wander(rules, seats, rng, 60)):
        seen = view(game, game.turn)
        if not (seen.dice or (seen.claim and not seen.rolled)) or seen.choices.moves == ("lift",):
            continue
        assert not has_stalled(seen)
        players = game.players if rules.direction == "clockwise" else game.players[::-1]
        roller = [player.name for player in players].index(game.cup.by)
        score = tuple(states[each.lives, each.glasses] for each in players[roller:] + players[:roller])
        mix = chances("hard", seen)
        if seen.dice:
            claims, _, _ = odds_of_hard(rules, score, seen.claim and seen.claim.value)
            row = claims[from_the_top.index(value_of(seen.dice))]
            expected = {value: chance for value, chance in zip(from_the_top, row, strict=False) if chance > 0}
            assert {move.value: chance for move, chance in mix.items()} == pytest.approx(expected)
        else:
            looked = game.round_events[-2] in (Peeked(game.cup.by), Rolled(game.cup.by, blind=False))
            lifts = odds_of_hard(rules, score, seen.claim.over)[1 if looked else 2]
            assert mix.get(LIFT, 0) == pytest.approx(lifts[from_the_top.index(seen.claim.value)])
        compared += 1
    assert compared > 8


@pytest.mark.parametrize("preset", ["mia", "maya"])
def test_between_two_players_the_equilibrium_is_worth_what_the_linear_program_finds(preset):
    solved = single_round(PRESETS[preset])
    for standing in (None, *solved.rules.ladder[:-1]):
        turn = turn_against(solved.rules, standing)
        lifted, believed = solved.payoffs(as_arrays(solved.rules, standing))
        caught, doubted = lifted.min(axis=0), lifted.max(axis=0)
        caught[-1] = min(caught[-1], solved.endings.caught)  # no hand makes the lowest opening a lie
        roller = Payoffs(caught, doubted, believed)
        found = equilibrium.solve(turn, roller, Payoffs(-caught, -doubted, -believed))
        worth = sum(
            lies * roller.of(claim, 1, lift) + truths * roller.of(claim, 0, lift)
            for claim, (lies, truths, lift) in enumerate(
                zip(found.lies, found.truths, found.lifts, strict=True)
            )
        )
        assert worth == pytest.approx(solved.worth(standing), abs=0.002)


@pytest.mark.parametrize("seats", [3, 4, 6])
def test_no_high_opening_is_safe_from_a_lift(seats):
    for value in ("64", "33", TOP):
        assert chances("hard", facing(f"roll 31, claim {value}", seats=seats))[LIFT] > 0.02


def test_a_blind_claim_that_is_nearly_always_false_is_lifted():
    assert chances("hard", facing("roll_blind 31, claim 66", seats=4)) == {LIFT: 1}


def test_a_larger_table_keeps_the_seats_that_decide_the_game():
    assert scores.nearest(MIA, (4, 3, 5, 4, 1, 4, 6, 4, 2)) == (4, 3, 5, 1, 6, 2)


@pytest.mark.parametrize(
    ("score", "stored"),
    [((18, 7, 13, 12), (12, 1, 7, 6)), ((18, 2, 9, 14), (12, 2, 9, 8)), ((12, 1, 3, 9),) * 2],
)
def test_a_long_game_of_maya_is_played_as_one_with_fewer_glasses(score, stored):
    assert scores.nearest(PRESETS["maya"], score) == stored


def test_a_table_is_read_only_when_a_game_needs_it():
    program = """
import sys
sys.addaudithook(lambda event, args: event == "open" and str(args[0]).endswith(".bin") and print(args[0]))
from engine.arena import Pairing, results
from engine.game.rules import Rules
list(results(Pairing(Rules(), 4, ("easy", "normal")), 1, 1))
list(results(Pairing(Rules(), 3, ("hard", "normal")), 2, 1))
"""
    opened = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert [line.rpartition("/")[2] for line in opened.splitlines()] == ["mia-3.bin"]
