"""One turn between two players, as linear programs.

The roller sees a hand and picks a claim. The other lifts or believes, and what one gains the other loses.
`lifted[hand, claim]` and `believed[claim]` are what the roller then gets.
"""

import numpy as np
from scipy.optimize import linprog

from engine.solver.turn import Array, Turn

_SLACK = 1e-7  # HiGHS's own tolerance: with less, it may call the optimum that it found infeasible
_FREE = (None, None)


class TurnGame:
    def __init__(self, turn: Turn, lifted: Array, believed: Array) -> None:
        self._turn = turn
        # At a lopsided score all the payoffs lie within the tolerance of each other, so stretch them.
        low = min(lifted.min(), believed.min())
        span = max(lifted.max(), believed.max()) - low or 1.0
        self._believed = (believed - low) / span
        self._swing = (lifted - believed) / span

        # The unknowns: how often each claim is lifted, and the most that each hand can then get.
        hands, claims = lifted.shape
        self._no_claim_gets_more = np.hstack(
            [
                np.tile(np.eye(claims), (hands, 1)) * self._swing.reshape(-1, 1),
                -np.repeat(np.eye(hands), claims, axis=0),
            ]
        )
        self._limits = -np.tile(self._believed, hands)
        self._bounds = [(0, 1)] * claims + [_FREE] * hands
        self._average = np.concatenate([np.zeros(claims), turn.chances])
        best = _minimise(self._average, A_ub=self._no_claim_gets_more, b_ub=self._limits, bounds=self._bounds)
        self._value = self._average @ best
        self.value = float(low + span * self._value)

    def lifts(self) -> Array:
        """Of all the best ways to answer, the one that takes most from a plain player."""
        hands, claims = self._swing.shape
        best = _minimise(
            np.concatenate([(self._turn.plain_claims * self._swing).sum(axis=0), np.zeros(hands)]),
            A_ub=np.vstack([self._no_claim_gets_more, self._average]),
            b_ub=np.append(self._limits, self._value + _SLACK),
            bounds=self._bounds,
        )
        return best[:claims]

    def claims(self) -> Array:
        """Of all the best ways to claim, the one that takes most from a plain player."""
        # The unknowns: how often each hand makes each claim, and the harm that lifting each claim can do.
        hands, claims = self._swing.shape
        chances = self._turn.chances[:, None]
        swings = np.tile(np.eye(claims), hands) * (chances * self._swing).ravel()
        guaranteed = np.concatenate([(chances * self._believed).ravel(), -np.ones(claims)])
        against_plain = chances * (self._believed + self._turn.plain_lifts * self._swing)
        best = _minimise(
            np.concatenate([-against_plain.ravel(), np.zeros(claims)]),
            A_ub=np.vstack([np.hstack([-swings, -np.eye(claims)]), -guaranteed]),
            b_ub=np.append(np.zeros(claims), _SLACK - self._value),
            A_eq=np.hstack([np.repeat(np.eye(hands), claims, axis=1), np.zeros((hands, claims))]),
            b_eq=np.ones(hands),
        )
        return best[:-claims].reshape(hands, claims)


def _minimise(cost: Array, **constraints: object) -> Array:
    result = linprog(cost, method="highs-ds", options={"presolve": False}, **constraints)
    if not result.success:
        raise ArithmeticError(result.message)
    return np.asarray(result.x)
