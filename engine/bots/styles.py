"""What to expect of an ordinary person and of each level, before anything has been learned about them.

Claims and hands are depths, as in `turns`.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal

from engine.bots import easy, normal, odds, strategies
from engine.bots.mix import LIFT
from engine.bots.outlook import Forecast
from engine.bots.turns import TurnStrategy, Weights
from engine.game.dice import TOP, Value, ways
from engine.game.rules import Rules

Style = Literal["ordinary", "easy", "normal", "hard"]

_MIND_THE_SEATS = ("normal", "hard")  # the others play alike at any table, and are worked out once
_SLIP = 0.001  # keeps every claim possible with any dice, since a stand-in or a guess may have made it
_WILD = 0.35  # the share of an ordinary person's lies that are not small steps
_LOW_DICE, _WHIM_WITH_LOW_DICE = 16, 0.3  # how often they ignore 43 or less, although it would do
_LIFTS_A_TOP = 0.5  # how often they lift a 21 that was not forced, if they may give up


def forecast(style: Style, rules: Rules, seats: int) -> Forecast:
    return _forecast(style, rules, seats if style in _MIND_THE_SEATS else 2)


@lru_cache(maxsize=128)
def _forecast(style: Style, rules: Rules, seats: int) -> Forecast:
    turns = (turn(style, rules, seats, count) for count in range(1, len(rules.ladder) + 1))
    rows = [(*_made_and_false(rules, claims, len(lifts)), lifts) for claims, lifts in turns]
    return Forecast(*zip(((), (), ()), *rows, strict=True))


def answering_as(strategy: TurnStrategy, usual: Forecast) -> Forecast:
    """`usual`, but for the answers in the one turn that `strategy` is for."""
    lifts, (_, known) = list(usual.lifts), solved(strategy)
    lifts[len(known)] = known
    return Forecast(usual.claims, usual.lies, lifts)


def solved(strategy: TurnStrategy) -> tuple[Sequence[Weights], Sequence[float]]:
    """A solved turn in the form that `turn` gives. A reroll counts as the claim that follows it."""
    claims: list[Weights] = []
    for weights in strategy.claims:
        claims.append({})
        for key, weight in weights.items():
            claim = strategy.unseen if key < 0 else key
            claims[-1][claim] = claims[-1].get(claim, 0) + weight / strategy.whole
    return claims, [lift / strategy.whole for lift in strategy.lifts[0]]


def turn(style: Style, rules: Rules, seats: int, count: int) -> tuple[Sequence[Weights], Sequence[float]]:
    """With `count` legal claims: how often each hand makes each claim, and how often each claim is lifted."""
    return _turn(style, rules, seats if style in _MIND_THE_SEATS else 2, count)


@lru_cache(maxsize=1024)
def _turn(style: Style, rules: Rules, seats: int, count: int) -> tuple[Sequence[Weights], Sequence[float]]:
    values = rules.ladder[::-1][:count]
    if style == "hard":
        standing = None if count == len(rules.ladder) else rules.ladder[::-1][count - rules.equal_claims]
        key = strategies.find_round(rules, seats)
        return solved(strategies.read(strategies.ROUNDS, key, rules, standing))
    if style == "easy":
        claims = [{min(hand, count - 1): 1.0} for hand in range(count + 1)]
        return claims, [easy.lift_chance(rules, value) for value in values]
    if style == "ordinary":
        lies = _ordinary_lies(rules, count)
        whims = (_WHIM_WITH_LOW_DICE if hand >= _LOW_DICE else odds.WHIM for hand in range(count))
        return [*(_mostly(hand, whim, lies) for hand, whim in enumerate(whims)), lies], _ordinary_lifts(
            rules, count
        )
    lies = _lies(rules, count)
    # `normal` itself bluffs upwards, but expects others to lie as if their dice were too low.
    expected = [*(_mostly(hand, odds.WHIM, lies) for hand in range(count)), lies]
    answers = (
        normal.weigh(rules, seats, value, lie, may_pass=False, checks=True)
        for value, lie in zip(values, _made_and_false(rules, expected, count)[1], strict=True)
    )
    claims = [_mostly(hand, odds.WHIM, _lies(rules, hand or 1)) for hand in range(count)]
    return [*claims, lies], [mix.get(LIFT, 0) for mix in answers]


def likelihood(rules: Rules, claims: Sequence[Weights], said: int) -> Callable[[Value], float]:
    """From a roll to the chance that its holder claims `said`."""
    hands = {value: min(hand, len(claims) - 1) for hand, value in enumerate(rules.ladder[::-1])}
    return lambda held: claims[hands[held]].get(said, 0) + _SLIP / len(claims)


def _mostly(truth: int, whim: float, bluff: Weights) -> Weights:
    weights = {claim: whim * chance for claim, chance in bluff.items()}
    weights[truth] = weights.get(truth, 0) + 1 - whim
    return weights


@lru_cache(maxsize=256)
def _lies(rules: Rules, count: int) -> Weights:
    chances = odds.believable_lies(rules, rules.ladder[-count:]).values()
    return dict(zip(range(count - 1, -1, -1), chances, strict=True))


def _ordinary_lies(rules: Rules, count: int) -> Weights:
    """Mostly believable ones. But a person may say anything, and likes to say 21 if that can be believed."""
    anything = {claim: ways(value) for claim, value in enumerate(rules.ladder[::-1][:count])}
    if count > 1:
        anything[0] *= {"concede": 3, "show": 0}.get(rules.on_top, 1)
    total, believable = sum(anything.values()), _lies(rules, count)
    return {claim: (1 - _WILD) * believable[claim] + _WILD * anything[claim] / total for claim in anything}


def _ordinary_lifts(rules: Rules, count: int) -> list[float]:
    """A person lifts what is hard to beat, and what the claimant probably had to lie about."""
    beaten, unbeatable = 0.0, []
    for value in rules.ladder[::-1][:count]:
        unbeatable.append(_LIFTS_A_TOP if value == TOP and rules.on_top == "concede" else (1 - beaten) ** 3)
        beaten += ways(value) / 36
    forced = (1 - beaten) ** 2
    return [1 - (1 - chance) * (1 - forced) for chance in unbeatable]


def _made_and_false(rules: Rules, claims: Sequence[Weights], count: int) -> tuple[list[float], list[float]]:
    """By claim: the chance that it is made, and that it is then false."""
    exact = rules.truth == "exact"
    rolls = [ways(value) / 36 for value in rules.ladder[::-1][:count]]
    made, false = [0.0] * count, [0.0] * count
    for hand, (chance, weights) in enumerate(zip([*rolls, max(1 - sum(rolls), 0)], claims, strict=False)):
        for claim, weight in weights.items():
            made[claim] += chance * weight
            if hand > claim or (exact and hand < claim):
                false[claim] += chance * weight
    return made, [lies / total if total else 1 for lies, total in zip(false, made, strict=True)]
