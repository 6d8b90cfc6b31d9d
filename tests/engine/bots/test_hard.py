from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from engine import options
from engine.bots import hard, scores, strategies
from engine.bots.levels import chances
from engine.bots.mix import CONCEDE, LIFT, ROLL
from engine.bots.turns import REROLL_KEY
from engine.game.events import Claimed, Peeked, Rolled
from engine.game.moves import Move
from engine.game.public import Player
from engine.game.rules import PRESETS, Rules
from engine.game.view import view
from tests.engine.bots import best_response
from tests.engine.bots.best_response import BOT, RIVAL, BestResponse
from tests.engine.bots.positions import facing, wander


@pytest.mark.parametrize("preset", ["mia", "maya"])
def test_nobody_wins_more_than_half_of_their_duels_against_hard(preset):
    # The game is symmetric, so a best response below a half would be a fault in the calculation.
    assert 0.5 <= BestResponse("hard", PRESETS[preset]).wins() < 0.501


def test_the_best_response_finds_the_holes_in_a_weaker_bot():
    assert BestResponse("normal", PRESETS["mia"].changed({"lives": 2})).wins() > 0.6


@pytest.mark.parametrize("preset", ["mia", "maya"])
def test_in_a_duel_hard_heeds_no_more_of_the_past_than_the_best_response_assumes(preset):
    rules, rng = PRESETS[preset], Random(preset)
    model = BestResponse("hard", rules)
    for game in (game for _ in range(8) for game in wander(rules, 2, rng, 150)):
        names = {player.name: BOT if player.name == game.turn else RIVAL for player in game.players}
        players = sorted(
            (replace(each, name=names[each.name]) for each in game.players), key=lambda each: each.name
        )
        seen = view(game, game.turn)
        if seen.dice:
            position = BOT, seen.claim and seen.claim.value, (best_response.ROLL,), seen.dice
        elif seen.claim and not seen.rolled:
            last_roll = max(
                index for index, event in enumerate(seen.round_events) if isinstance(event, Rolled)
            )
            position = RIVAL, seen.claim.over, tuple(map(_as_move, seen.round_events[last_roll:]))
        else:
            continue
        assert chances("hard", seen) == model.bot_moves(tuple(players), *position)


def _as_move(event):
    if isinstance(event, Claimed):
        return Move("claim", event.value)
    return Move("peek" if isinstance(event, Peeked) else "roll_blind" if event.blind else "roll")


def test_a_blind_claim_is_judged_by_the_bare_odds_unless_its_maker_peeked():
    assert chances("hard", facing("roll_blind 21, claim 21")) == {LIFT: 1}
    assert chances("hard", facing("roll_blind 21, peek, claim 21")) == chances(
        "hard", facing("roll 21, claim 21")
    )
    assert CONCEDE in chances("hard", facing("roll 21, claim 21"))


@pytest.mark.parametrize(
    ("preset", "seats", "house_rules", "basis"),
    [
        ("mia", 2, {}, "duel"),
        ("mia", 2, {"lives": 3, "blind": False, "ranking": "reversed_doubles"}, "duel"),
        ("maya", 2, {"glasses": 1}, "duel"),
        ("mia", 3, {}, "equilibrium"),
        ("mia", 6, {"lives": 3, "direction": "counterclockwise"}, "equilibrium"),
        ("maya", 3, {}, "equilibrium"),
        ("maya", 4, {"glasses": 2}, "equilibrium"),
        ("maya", 4, {}, "estimate"),
        ("maya", 5, {"glasses": 1}, "estimate"),
        ("mia", 7, {}, "estimate"),
        ("mia", 3, {"lives": 7}, "estimate"),
        ("mia", 3, {"ending": "last_standing"}, "estimate"),
        ("mia", 3, {"opener": "loser"}, "estimate"),
        ("mia", 2, {"lives": 7}, "estimate"),
        ("mia", 2, {"pass_on": True}, "estimate"),
        ("mia", 2, {"penalty": 2}, "estimate"),
        ("maya", 2, {"lives": 5}, "estimate"),
        ("maya", 2, {"glasses": 0}, "estimate"),
        ("meyer", 2, {}, "estimate"),
    ],
)
def test_only_solved_games_are_played_as_solved(preset, seats, house_rules, basis):
    assert basis_of(facing("", preset, seats, **house_rules)) == basis


def basis_of(seen):
    now = hard.score(seen)
    if strategies.find_duel(seen.rules, now):
        return "duel"
    return "equilibrium" if scores.nearest(seen.rules, now) == now else "estimate"


def test_the_score_is_read_in_the_direction_that_the_cup_goes_now():
    seen = replace(facing("", seats=3), players=(Player("a", 1), Player("b", 2), Player("c", 3)))
    assert hard.score(seen) == (1, 2, 3)
    assert hard.score(replace(seen, direction="counterclockwise")) == (1, 3, 2)


def test_the_last_two_standing_play_the_solved_game():
    seen = facing("", "mia", 3, ending="last_standing")
    assert (
        basis_of(replace(seen, players=(Player("a", 2), Player("b", 0, out=True), Player("c", 5)))) == "duel"
    )


def test_hard_uses_what_it_knows_when_its_own_dice_come_back():
    def back_with(dice):
        return chances("hard", facing(f"roll {dice}, claim 54, pass 54, pass 54", "maexchen", 3))

    assert back_with("43") == {LIFT: 1}
    assert back_with("54") == {ROLL: 1}
    assert back_with("33") == {Move("pass", "33"): 1}


def test_hard_lifts_a_wild_raise_unless_it_comes_from_the_player_who_has_seen_the_dice():
    assert chances("hard", facing("roll 41, claim 41, pass 33", "maexchen", 3)) == {LIFT: 1}
    assert chances("hard", facing("roll 61, claim 41, pass 41, pass 61", "maexchen")) != {LIFT: 1}


def test_hard_passes_by_the_odds_where_its_round_fits_badly():
    def answers_as_normal(preset, seats, **house_rules):
        seen = facing("roll 62, claim 62", preset, seats, pass_on=True, **house_rules)
        return chances("hard", seen) == chances("normal", seen)

    assert answers_as_normal("mia", 5)
    assert answers_as_normal("maya", 3)
    assert not answers_as_normal("mia", 4)
    assert not answers_as_normal("maexchen", 5)
    assert answers_as_normal("maexchen", 5, ending="first_out")


@pytest.mark.parametrize("script", ["roll 62", "roll 62, claim 62", "roll 62, claim 62, roll 31"])
def test_hard_plays_as_normal_where_its_round_would_lose(script):
    def plays_as_normal(seats):
        seen = facing(script, "meyer", seats, truth="exact", top_stakes="all")
        return chances("hard", seen) == chances("normal", seen)

    assert plays_as_normal(3)
    assert not plays_as_normal(2)


def test_no_preset_falls_back_on_normal():
    for rules, seats in product(PRESETS.values(), range(2, 13)):
        assert not strategies.misleads(rules, seats) and not strategies.misjudges_passes(rules, seats)


def test_every_house_rule_has_a_round_whose_turns_hold_just_the_legal_claims():
    keys = ("equal_claims", "pass_on", "reroll", "truth", "on_top", "top_stakes")
    every = [
        Rules(**dict(zip(keys, each, strict=True)))
        for each in product(*(options.choices(Rules, key) for key in keys))
    ]
    for rules, seats in [*product(every, (2, 12)), *product(PRESETS.values(), range(2, 13))]:
        for standing in (None, *rules.ladder):
            turn = strategies.read(strategies.ROUNDS, strategies.find_round(rules, seats), rules, standing)
            legal = range(len(rules.claimable(standing)))
            assert {key for row in turn.claims for key in row} <= {*legal, *[REROLL_KEY] * rules.reroll}
            assert all(turn.claims) and turn.unseen in legal
            assert {len(row) for row in (*turn.lifts, *turn.passes)} == {len(legal)}
