from random import Random
from statistics import fmean

import pytest

from engine.bots import choose
from engine.game import play
from engine.game.length import LENGTHS, changes_for, expected_rounds, length_of, minutes
from engine.game.rules import PRESETS
from engine.game.view import view
from tests.engine.game.playing import random_rules
from tests.support.dice import ScriptedDice


def rounds_played(rules, players, seed):
    rng, dice = Random(seed), ScriptedDice(seed=seed)
    game, _ = play.start(rules, list("ABCDE"[:players]), None, dice)
    while game.turn:
        game, _ = play.apply(game, game.turn, choose("normal", view(game, game.turn), rng), dice)
    return game.round


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("preset", PRESETS)
def test_the_estimate_is_within_a_third_of_what_bots_take(preset, length):
    rules = PRESETS[preset].changed(changes_for(PRESETS[preset], length))
    assert length_of(rules) == length
    for players in (2, 5):
        played = fmean(rounds_played(rules, players, seed) for seed in range(15))
        assert expected_rounds(rules, players) == pytest.approx(played, rel=1 / 3)


@pytest.mark.parametrize("rules", PRESETS.values())
def test_the_presets_are_full_games_and_a_short_one_is_shorter(rules):
    assert length_of(rules) == "full"
    assert minutes(rules.changed(changes_for(rules, "short")), 5) < 0.7 * minutes(rules, 5)


def test_any_rules_that_end_have_a_length():
    rng = Random(0)
    for _ in range(200):
        rules = random_rules(rng)
        estimate = minutes(rules, rng.randint(1, 6), rng.randint(1, 6))
        assert estimate is None if rules.endless else estimate >= 1
