"""What to expect of an ordinary person and of each level, before anything has been learned about them.

Claims and hands are depths, as in `turns`. A forecast is made in the first turn that needs it, while every
table waits, so the work for one turn grows with its claims, and not with its claims times its hands.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import mul
from typing import Literal

from engine.bots import easy, normal, odds, strategies
from engine.bots.outlook import Forecast
from engine.bots.turns import REROLL_KEY, TurnStrategy, Weights
from engine.game.dice import Value, ways
from engine.game.rules import Rules

Style = Literal["ordinary", "easy", "normal", "hard"]
_Row = Sequence[float]  # by claim

_MIND_THE_SEATS = ("normal", "hard")  # the others play alike at any table, and are worked out once
_SLIP = 0.001  # keeps every claim possible with any dice, since a stand-in or a guess may have made it
_WILD = 0.35  # the share of an ordinary person's lies that are not small steps
_LOW_DICE, _WHIM_WITH_LOW_DICE = 16, 0.3  # how often they ignore 43 or less, although it would do
_LIFTS_A_TOP = 0.5  # how often they lift a 21 that was not forced, if they may give up


def forecast(style: Style, rules: Rules, seats: int) -> Forecast:
    return _forecast(style, rules, seats if style in _MIND_THE_SEATS else 2)


@lru_cache(maxsize=128)
def _forecast(style: Style, rules: Rules, seats: int) -> Forecast:
    values, counts = rules.ladder[::-1], range(1, len(rules.ladder) + 1)
    lifts: Sequence[_Row]
    if style == "hard":
        turns = [_solved_turn(rules, seats, count) for count in counts]
        claims, lies = zip(*(_solved_claims(rules, turn) for turn in turns), strict=True)
        lifts = [_solved_lifts(turn) for turn in turns]
    else:
        claims, lies = zip(*(_plain_claims(style, rules, count) for count in counts), strict=True)
        if style == "normal":
            by_claim = [normal.lift_chance(rules, seats, value) for value in values]
            lifts = [[chance(lie) for chance, lie in zip(by_claim, row, strict=False)] for row in lies]
        elif style == "easy":
            always = [easy.lift_chance(rules, value) for value in values]
            lifts = [always[:count] for count in counts]
        else:
            lifts = [_ordinary_lifts(rules, count) for count in counts]
    return Forecast([(), *claims], [(), *lies], [(), *lifts])


def answering_as(strategy: TurnStrategy, usual: Forecast) -> Forecast:
    """`usual`, but for the answers in the one turn that `strategy` is for."""
    lifts, known = list(usual.lifts), _solved_lifts(strategy)
    lifts[len(known)] = known
    return Forecast(usual.claims, usual.lies, lifts)


@lru_cache(maxsize=128)
def hands(rules: Rules, count: int) -> Sequence[float]:
    """The chance of each hand, in a turn with `count` legal claims."""
    rolls = [ways(value) for value in rules.ladder[::-1][:count]]
    return [each / 36 for each in (*rolls, 36 - sum(rolls))]


def odds_by_hand(style: Style, rules: Rules, seats: int, count: int, said: int) -> list[float]:
    """The chance of claiming `said` with each hand."""
    if style == "hard":
        return solved_odds(_solved_turn(rules, seats, count), said)
    lie = forced_lies(style, rules, seats, count).get(said, 0)
    # `normal` bluffs upwards. That matters for a claim that stands, and hardly for its forecast.
    bluffs = [_lies(rules, hand or 1).get(said, 0) for hand in range(count)] if style == "normal" else None
    chances = [*map(mul, _whims(style, count), bluffs or [lie] * count), lie]
    chances[said] += 1 - _whims(style, count)[said]
    return chances


def solved_odds(strategy: TurnStrategy, said: int) -> list[float]:
    """Likewise for a solved turn."""
    rows = (strategy.claims_with(hand) for hand in range(len(strategy.lifts[0]) + 1))
    reroll = said == strategy.unseen  # it counts as the claim that follows it
    return [(row.get(said, 0) + reroll * row.get(REROLL_KEY, 0)) / strategy.whole for row in rows]


def likelihood(rules: Rules, by_hand: Sequence[float]) -> Callable[[Value], float]:
    """From a roll to the chance that its holder makes the claim."""
    chances = {value: by_hand[min(hand, len(by_hand) - 1)] for hand, value in enumerate(rules.ladder[::-1])}
    return lambda held: chances[held] + _SLIP / len(by_hand)


@lru_cache(maxsize=512)
def forced_lies(style: Style, rules: Rules, seats: int, count: int) -> Weights:
    """What is claimed with dice that are too low."""
    if style == "hard":
        turn = _solved_turn(rules, seats, count)
        return {claim: weight / turn.whole for claim, weight in turn.claims_with(count).items() if claim >= 0}
    if style == "easy":
        return {count - 1: 1.0}
    believable = _lies(rules, count)
    if style == "normal":
        return believable
    # A person may say anything, and likes to say 21 if that can be believed.
    anything = list(hands(rules, count)[:count])
    if count > 1:
        anything[0] *= {"concede": 3, "show": 0}.get(rules.on_top, 1)
    wild = _WILD / sum(anything)
    return {claim: (1 - _WILD) * believable[claim] + wild * each for claim, each in enumerate(anything)}


@lru_cache(maxsize=256)
def _lies(rules: Rules, count: int) -> Weights:
    chances = odds.believable_lies(rules, rules.ladder[-count:]).values()
    return dict(zip(range(count - 1, -1, -1), chances, strict=True))


@lru_cache(maxsize=64)
def _whims(style: Style, count: int) -> Sequence[float]:
    """By hand: how often dice that would do are ignored."""
    usual, low = {"easy": (0, 0), "normal": (odds.WHIM, odds.WHIM)}.get(
        style, (odds.WHIM, _WHIM_WITH_LOW_DICE)
    )
    return [low if hand >= _LOW_DICE else usual for hand in range(count)]


def _ordinary_lifts(rules: Rules, count: int) -> _Row:
    """A person lifts what is hard to beat, and what the claimant probably had to lie about."""
    *beaten, good = accumulate(hands(rules, count)[:count], initial=0)
    unbeatable = [(1 - each) ** 3 for each in beaten]
    if rules.on_top == "concede":
        unbeatable[0] = _LIFTS_A_TOP
    unforced = 1 - (1 - good) ** 2
    return [1 - (1 - chance) * unforced for chance in unbeatable]


@lru_cache(maxsize=512)
def _plain_claims(style: Style, rules: Rules, count: int) -> tuple[_Row, _Row]:
    """The chance that each claim is made, and that it is then false."""
    chances, lies = hands(rules, count), forced_lies(style, rules, 2, count)
    ignored = [*map(mul, chances, _whims(style, count)), chances[count]]
    lying = sum(ignored)
    made = [chances[claim] - ignored[claim] + lying * lies.get(claim, 0) for claim in range(count)]
    true_anyway = ignored if rules.truth == "exact" else list(accumulate(ignored))
    return made, _shares([(lying - true_anyway[claim]) * lies.get(claim, 0) for claim in range(count)], made)


@lru_cache(maxsize=512)
def _solved_turn(rules: Rules, seats: int, count: int) -> TurnStrategy:
    standing = None if count == len(rules.ladder) else rules.ladder[::-1][count - rules.equal_claims]
    return strategies.read(strategies.ROUNDS, strategies.find_round(rules, seats), rules, standing)


def _solved_claims(rules: Rules, turn: TurnStrategy) -> tuple[_Row, _Row]:
    """As `_plain_claims`."""
    count, exact = len(turn.lifts[0]), rules.truth == "exact"
    made, false = [0.0] * count, [0.0] * count
    for hand, (chance, weights) in enumerate(zip(hands(rules, count), turn.claims, strict=False)):
        for key, weight in weights.items():
            claim, share = turn.unseen if key == REROLL_KEY else key, chance * weight / turn.whole
            made[claim] += share
            if hand > claim or (exact and hand < claim):
                false[claim] += share
    return made, _shares(false, made)


def _solved_lifts(turn: TurnStrategy) -> _Row:
    return [lift / turn.whole for lift in turn.lifts[0]]


def _shares(false: _Row, made: _Row) -> _Row:
    return [lies / total if total else 1 for lies, total in zip(false, made, strict=True)]
