"""`normal` plays the odds one move ahead, and takes everyone else for a plain player like itself."""

from math import exp

from engine.bots import odds
from engine.bots.mix import CONCEDE, LIFT, REROLL, ROLL, Mix, weighted
from engine.game.dice import TOP, Value, value_of, ways
from engine.game.moves import Move
from engine.game.rules import Rules
from engine.game.stakes import price
from engine.game.view import GameView

_CAUGHT = 0.7  # how often it expects a forced lie to be lifted
_SPOT_CHECKS = 0.6  # the least odds of lifting a 21 between two players
_WAVER = 0.08  # in ordinary losses: moves about this close to the best get played too


def claim(view: GameView) -> Mix:
    rules, legal = view.rules, view.choices
    held = value_of(view.dice) if view.dice else None
    if held in legal.claims:
        # A bluff by choice goes upwards, where it puts the next player under pressure.
        return weighted(_lies(rules, rules.above(held), odds.WHIM) | {Move("claim", held): 1 - odds.WHIM})
    if held is None and rules.truth == "at_least":
        return _lies(rules, legal.claims[:2], 1)  # the lowest claims are the likeliest to be true
    if "reroll" in legal.moves:
        # Unseen dice may turn out to be good, but everyone knows that the claim is a guess.
        hope = _rolls_that_bear_out(rules, legal.claims[0]) / 36
        return weighted(_lies(rules, legal.claims, 1 - hope) | {REROLL: hope})
    return _lies(rules, legal.claims, 1)


def answer(view: GameView, value: Value) -> Mix:
    told = odds.story(view)
    lie = odds.lie_chance(view, odds.plain_player(view.rules, told.over, told.said) if told.seen else None)
    gains = {LIFT: odds.lift_gain(view, lie)}
    if "concede" in view.choices.moves:
        gains[CONCEDE] = -1
    else:
        gains[ROLL] = _roll_gain(view, value)
    if value in view.choices.passes:
        gains[Move("pass", value)] = odds.pass_gain(view, lie)
    best = max(gains.values())
    close = {move: exp((gain - best) / _WAVER) for move, gain in gains.items() if best - gain < 4 * _WAVER}
    mix = weighted(close)
    # Trusting every high claim would let anyone win by always making one.
    spot_check = (
        0 if view.dice or not told.seen else _SPOT_CHECKS * (1 - view.rules.rolls_above(value) / 36) ** 3
    )
    return weighted(mix | {LIFT: max(mix.get(LIFT, 0), spot_check / (odds.still_in(view) - 1))})


def _lies(rules: Rules, claims: tuple[Value, ...], share: float) -> Mix:
    return {
        Move("claim", value): share * chance for value, chance in odds.believable_lies(rules, claims).items()
    }


def _rolls_that_bear_out(rules: Rules, value: Value) -> int:
    return sum(ways(held) for held in rules.ladder if rules.is_true(value, held))


def _roll_gain(view: GameView, standing: Value) -> float:
    claims = view.rules.claimable(standing)
    good = sum(map(ways, claims)) / 36
    only_top = claims == (TOP,)
    lost = price(view.rules, TOP, truthful=False) / view.rules.penalty if only_top else _CAUGHT
    return good * (1 - _CAUGHT) / (odds.still_in(view) - 1) - (1 - good) * lost
