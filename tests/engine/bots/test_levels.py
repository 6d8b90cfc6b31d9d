"""What holds for every level."""

import subprocess
import sys
from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from engine.advice.coach import advise
from engine.bots import LEVELS, choose
from engine.bots.levels import chances
from engine.bots.mix import LIFT, PEEK
from engine.game.moves import Move
from engine.game.rules import PRESETS
from engine.game.view import view
from tests.engine.bots.positions import facing, wander
from tests.engine.game.playing import legal_moves, random_rules
from tests.support.dice import dice_of


@pytest.mark.parametrize("seats", (2, 3, 4, 5, 7, 12))
def test_every_move_that_a_bot_might_make_is_legal(seats):
    rng = Random(seats)
    for rules in [*PRESETS.values(), *(random_rules(rng) for _ in range(20))]:
        for game in wander(rules, seats, rng, 40, changing_seats=True):
            seen = view(game, game.turn)
            for level in LEVELS:
                mix = chances(level, seen)
                assert set(mix) <= set(legal_moves(seen.choices)), (level, rules, game)
                assert min(mix.values()) > 0
                assert abs(sum(mix.values()) - 1) < 1e-9
            advice = advise(seen, {each.name: rng.choice(LEVELS) for each in seen.players[::2]})
            assert {option.move for option in advice.options} <= set(legal_moves(seen.choices))
            assert all(0 <= option.risk <= 1 for option in advice.options)
            assert 0 <= (advice.lie_chance or 0) <= 1


@pytest.mark.parametrize("preset", PRESETS)
def test_a_choice_does_not_change_with_dice_that_the_bot_has_not_seen(preset):
    rules, rng, compared = PRESETS[preset], Random(preset), 0

    def thoughts(game):
        seen = view(game, game.turn)
        return [choose(level, seen, Random(compared)) for level in LEVELS], advise(seen, {})

    for seats in (2, 3, 5):
        for game in wander(rules, seats, rng, 40):
            if game.cup and not (game.cup.seen and game.cup.by == game.turn):
                expected = thoughts(game)
                for value in rules.ladder[::4]:
                    assert thoughts(replace(game, cup=replace(game.cup, dice=dice_of(value)))) == expected
                compared += 1
    assert compared > 30


@pytest.mark.parametrize("level", LEVELS)
def test_a_choice_does_change_with_dice_that_the_bot_has_seen(level):
    assert chances(level, facing("roll 66")) != chances(level, facing("roll 31"))


@pytest.mark.parametrize("level", LEVELS)
def test_moves_are_drawn_with_the_stated_odds(level):
    seen, rng = facing("roll 65, claim 65, roll 31"), Random(1)
    drawn = Counter(choose(level, seen, rng) for _ in range(2000))
    assert {move: count / 2000 for move, count in drawn.items()} == pytest.approx(
        {move: chances(level, seen)[move] for move in drawn}, abs=0.04
    )


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seats", [2, 5])
def test_bots_lift_after_two_laps_with_no_raise(level, seats):
    def after_repeats(repeats):
        return chances(level, facing("roll 32, claim 32, " * (1 + repeats), "meyer", seats))

    assert after_repeats(2 * seats - 1) != {LIFT: 1}
    assert after_repeats(2 * seats) == {LIFT: 1}


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_that_takes_over_after_a_blind_roll_looks_first(level):
    assert chances(level, facing("roll_blind 54")) == {PEEK: 1}


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seats", [2, 4])
def test_where_21_is_shown_at_once_a_bot_lies_with_it_only_if_it_must(level, seats):
    def claims(script):
        return chances(level, facing(script, seats=seats, on_top="show"))

    top = Move("claim", "21")
    assert all(top not in claims(script) for script in ("roll 66", "roll 31", "roll 55, claim 55, roll 31"))
    assert claims("roll 66, claim 66, roll 31") == {top: 1}
    assert claims("roll 21")[top] > 0.9


def test_bots_play_without_the_solver_or_its_libraries():
    program = "import sys, engine.arena, engine.advice.review; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert "engine.bots.hard" in loaded.stdout.split()
    assert not {"numpy", "scipy", "engine.solver"} & set(loaded.stdout.split())
