"""One turn as arrays. Hands and claims run from the top down, as in `engine.bots.turns`."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.bots import turns
from engine.game.dice import Value
from engine.game.rules import Rules

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Turn:
    claims: tuple[Value, ...]
    chances: Array  # of each hand
    true: Array  # 1 or 0, by hand and claim
    plain_claims: Array  # how often a plain player holds each hand and makes each claim
    plain_lifts: Array  # how often a plain player lifts each claim: as often as a roll fails to beat it


@cache
def turn_against(rules: Rules, standing: Value | None) -> Turn:
    turn = turns.turn_against(rules, standing)
    every_claim = range(len(turn.claims))
    return Turn(
        turn.claims,
        np.array(turn.chances),
        true=np.array([[claim in true for claim in every_claim] for true in turn.true_claims], dtype=float),
        plain_claims=np.array(turn.plain_claims),
        plain_lifts=np.array([1 - rules.rolls_above(said) / 36 for said in turn.claims]),
    )


def rounded(chances: Array, whole: int) -> tuple[int, ...]:
    return tuple(round(float(chance) * whole) for chance in chances)


def sparse(chances: Array, whole: int) -> turns.Weights:
    return {key: weight for key, weight in enumerate(rounded(chances, whole)) if weight > 0}
