"""One turn as arrays. Hands and claims run from the top down, as on a page of the book."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.bots.odds import plain_player
from engine.game.dice import Value, ways
from engine.game.rules import Rules

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Turn:
    claims: tuple[Value, ...]
    chances: Array  # of each hand; all the rolls too low to claim are one hand
    true: Array  # 1 or 0, by hand and claim
    plain_claims: Array  # how often a plain player holds each hand and makes each claim
    plain_lifts: Array  # how often a plain player lifts each claim: as often as a roll fails to beat it


@cache
def turn_against(rules: Rules, standing: Value | None) -> Turn:
    claims = rules.claimable(standing)[::-1]
    hands = rules.ladder[::-1][: len(claims) + 1]
    rolls = [ways(hand) for hand in hands[:-1]]
    chances = np.array([*rolls, 36 - sum(rolls)]) / 36
    plain = np.array([list(map(plain_player(rules, standing, said), hands)) for said in claims]).T
    return Turn(
        claims,
        chances,
        true=np.array([[rules.is_true(said, hand) for said in claims] for hand in hands], dtype=float),
        plain_claims=chances[:, None] * plain,
        plain_lifts=np.array([1 - rules.rolls_above(said) / 36 for said in claims]),
    )


def rounded(chances: Array, whole: int) -> tuple[int, ...]:
    return tuple(round(float(chance) * whole) for chance in chances)


def sparse(chances: Array, whole: int) -> dict[int, int]:
    return {key: weight for key, weight in enumerate(rounded(chances, whole)) if weight > 0}
