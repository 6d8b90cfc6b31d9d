"""`normal` plays the odds one move ahead, and takes everyone else for a plain player like itself."""

from collections.abc import Callable
from functools import lru_cache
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
    told = odds.last_claim(view)
    lie = odds.lie_chance(view, odds.plain_player(view.rules, told.over, told.said) if told.seen else None)
    rules, seats = view.rules, odds.still_in(view)
    believe, gain, spot_check = _believing(rules, seats, value)
    gains = {LIFT: odds.lift_gain(rules, seats, value, lie), believe: gain}
    if value in view.choices.passes:
        gains[Move("pass", value)] = odds.pass_gain(seats, lie)
    best = max(gains.values())
    mix = weighted({move: _weight(best - gain) for move, gain in gains.items()})
    # It now and then lifts a high claim that it believes, or anyone could win by making those.
    return weighted(mix | {LIFT: max(mix.get(LIFT, 0), spot_check * (told.seen and not view.dice))})


def lift_chance(rules: Rules, seats: int, value: Value) -> Callable[[float], float]:
    """From the chance that a claim made after a look is false, to that of a lift, if there is no pass."""
    _, gain, spot_check = _believing(rules, seats, value)
    if_true, if_false = (odds.lift_gain(rules, seats, value, lie) for lie in (0, 1))

    def chance(lie: float) -> float:
        lead = if_true + lie * (if_false - if_true) - gain
        lift, believe = (1, _weight(lead)) if lead > 0 else (_weight(-lead), 1)
        checked = max(lift, spot_check * (lift + believe))
        return checked / (checked + believe)

    return chance


def _weight(behind_the_best: float) -> float:
    return exp(-behind_the_best / _WAVER) if behind_the_best < 4 * _WAVER else 0


def _lies(rules: Rules, claims: tuple[Value, ...], share: float) -> Mix:
    return {
        Move("claim", value): share * chance for value, chance in odds.believable_lies(rules, claims).items()
    }


def _rolls_that_bear_out(rules: Rules, value: Value) -> int:
    return sum(ways(held) for held in rules.ladder if rules.is_true(value, held))


@lru_cache(maxsize=512)
def _believing(rules: Rules, seats: int, standing: Value) -> tuple[Move, float, float]:
    """The move that believes `standing`, what it gains, and the least odds of a lift."""
    spot_check = _SPOT_CHECKS * (1 - rules.rolls_above(standing) / 36) ** 3 / (seats - 1)
    if standing == TOP and rules.on_top == "concede":
        return CONCEDE, -1, spot_check
    claims = rules.claimable(standing)
    good = sum(map(ways, claims)) / 36
    lost = price(rules, TOP, truthful=False) / rules.penalty if claims == (TOP,) else _CAUGHT
    return ROLL, good * (1 - _CAUGHT) / (seats - 1) - (1 - good) * lost, spot_check
