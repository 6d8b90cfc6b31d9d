"""The habits that `shark` looks for, and how likely each makes what a player is seen to do.

Claims and hands are depths, as in `turns`, and a turn is known by its `count` of legal claims.
"""

from array import array
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, product
from math import log

from msgspec import Struct

from engine.game.dice import LADDERS, ways

VALUES = LADDERS["standard"][::-1]  # the other rankings differ too little to matter to a habit
SLIP = 0.03  # how often a player does something else than their habit
_ROLLS = [ways(value) / 36 for value in VALUES]
_AT_LEAST = list(accumulate(_ROLLS))

# How far above the lowest possible claim a lie goes: a weight for each step.
_STEPS = (
    (1.0,),
    (0.0, 1.0),
    (1.0,) * 2,
    (1.0,) * 3,
    (0.0, 0.0, 1.0, 1.0, 1.0),
    tuple(0.7**step for step in range(len(VALUES))),
    (1.0,) * len(VALUES),
    (),  # straight to the top
)


class ClaimHabit(Struct, frozen=True):
    honesty: float  # how often dice that would do are claimed as they are
    boasts: bool  # such dice are otherwise overstated, and not ignored
    steps: int  # an index into _STEPS
    floor: int  # the lowest claim that is made by choice

    def chance_with(self, count: int, said: int, hand: int) -> float:
        lowest = min(count - 1, self.floor)
        if hand > lowest:
            return _lies(self.steps, lowest)[said]
        lies = _lies(self.steps, max(hand - 1, 0) if self.boasts else lowest)
        return self.honesty * (said == hand) + (1 - self.honesty) * lies[said]

    def chance(self, count: int, said: int) -> float:
        lowest = min(count - 1, self.floor)
        if said > lowest:
            return 0
        lie, good = _lies(self.steps, lowest)[said], _AT_LEAST[lowest]
        by_choice = _boasts(self.steps, lowest)[said] if self.boasts else good * lie
        return self.honesty * _ROLLS[said] + (1 - self.honesty) * by_choice + (1 - good) * lie

    def chance_of_truth(self, count: int, said: int, *, exact: bool) -> float:
        """That the claim is made, and is true."""
        lowest = min(count - 1, self.floor)
        if said > lowest:
            return 0
        if self.boasts:
            return _ROLLS[said] * (self.honesty if said else 1)
        by_luck = _lies(self.steps, lowest)[said] * (_ROLLS if exact else _AT_LEAST)[said]
        return self.honesty * _ROLLS[said] + (1 - self.honesty) * by_luck


class AnswerHabit(Struct, frozen=True):
    """For claims below the top, which people treat as a case of its own."""

    heeds_the_claim_before: bool  # and not the claim itself
    threshold: int
    below: float  # the chance of a lift
    above: float

    def chance(self, count: int, said: int) -> float:
        return (
            self.above if (count if self.heeds_the_claim_before else said) <= self.threshold else self.below
        )


_HONESTY = ((1, False), (0.7, False), (0.35, False), (0, False), (0.85, True), (0.55, True), (0, True))
_FLOORS = [VALUES.index(value) for value in ("31", "42", "51", "53", "61", "63", "11")]
CLAIM_HABITS = [
    ClaimHabit(honesty, boasts, steps, floor)
    for (honesty, boasts), steps, floor in product(_HONESTY, range(len(_STEPS)), _FLOORS)
]
ANSWER_HABITS = [
    AnswerHabit(*each)
    for each in product((False, True), range(len(VALUES)), (SLIP / 2, 0.15, 0.35), (0.5, 0.75, 1 - SLIP / 2))
]


def with_slips(chance: float, choices: int) -> float:
    return (1 - SLIP) * chance + SLIP / choices


@cache
def claim_evidence(count: int, said: int) -> Sequence[float]:
    """The log likelihood of a claim under each habit."""
    return array("f", [log(with_slips(habit.chance(count, said), count)) for habit in CLAIM_HABITS])


@lru_cache(maxsize=1024)
def cup_evidence(count: int, said: int, hand: int) -> Sequence[float]:
    """What the lifted cup adds to the claim's evidence."""
    chances = [with_slips(habit.chance_with(count, said, hand), count) for habit in CLAIM_HABITS]
    return array(
        "f", [log(now) - known for now, known in zip(chances, claim_evidence(count, said), strict=True)]
    )


@cache
def answer_evidence(count: int, said: int, lifted: bool) -> Sequence[float]:
    chances = [habit.chance(count, said) for habit in ANSWER_HABITS]
    return array("f", [log(chance if lifted else 1 - chance) for chance in chances])


@cache
def _lies(steps: int, lowest: int) -> Sequence[float]:
    """The chance of each claim. Steps that would all overshoot end at the top."""
    weights = dict(zip(range(lowest, -1, -1), _STEPS[steps], strict=False))
    if not (total := sum(weights.values())):
        weights, total = {0: 1}, 1
    return [weights.get(said, 0) / total for said in range(len(VALUES))]


@cache
def _boasts(steps: int, lowest: int) -> Sequence[float]:
    """The chance of holding dice that would do, and overstating them as each claim."""
    lower = _boasts(steps, lowest - 1) if lowest else [0] * len(VALUES)
    return [
        sofar + _ROLLS[lowest] * lie
        for sofar, lie in zip(lower, _lies(steps, max(lowest - 1, 0)), strict=True)
    ]
