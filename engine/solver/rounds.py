"""A round at any table under any house rules, approximately: turn by turn from the top claim down.

The score is left out, and a loss counts as a gain shared among the others. With three players or more
an equilibrium protects nobody from the mistakes of others, so every seat allows for plain players.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from engine.bots.strategies import RoundStrategy
from engine.bots.turns import TurnStrategy
from engine.game.rules import Rules
from engine.solver.table_turn import TableTurn, ending
from engine.solver.turn import Array

STEPS = 400
_ROUGH_STEPS = 40
_DISCOUNT = 0.9  # for each round further ahead, since the game may be over by then


@dataclass(frozen=True)
class Solution:
    strategy: RoundStrategy
    gains: Array  # by seat from the opener, in ordinary losses
    gap: float  # the most that any seat expects to gain in one turn by playing otherwise than it learned


def solve_rounds(batch: Sequence[Rules], seats: int, *, ahead: int = 0, steps: int = STEPS) -> list[Solution]:
    """It matters who opens the next round and who must answer: `ahead` rough solutions estimate how much.

    The rules in `batch` must agree on `equal_claims` and `pass_on`, which set the shape of the arrays.
    """
    wary = _solve_looking_ahead(batch, seats, ahead, steps, wary=True)
    if seats == 2:
        return wary
    # Claims do best when they count on plain answers too. But the answers learned beside such claims leave
    # it to the plain players to deter lies, and at a real table there may be none.
    bold = _solve_looking_ahead(batch, seats, ahead, steps, wary=False)
    return list(map(_joined, bold, wary))


def _joined(claiming: Solution, answering: Solution) -> Solution:
    strategy = [
        replace(answers, claims=claims.claims, unseen=claims.unseen)
        for claims, answers in zip(claiming.strategy, answering.strategy, strict=True)
    ]
    return Solution(strategy, answering.gains, max(claiming.gap, answering.gap))


def _solve_looking_ahead(
    batch: Sequence[Rules], seats: int, ahead: int, steps: int, *, wary: bool
) -> list[Solution]:
    sequel = np.zeros((len(batch), seats))
    for _ in range(ahead):
        gains = np.array([each.gains for each in _solve(batch, sequel, _ROUGH_STEPS, wary=wary)])
        sequel = (sequel + _DISCOUNT * gains) / 2  # whole steps swing to and fro
    return _solve(batch, sequel, steps, wary=wary)


def _solve(batch: Sequence[Rules], sequel: Array, steps: int, *, wary: bool) -> list[Solution]:
    depths = len(batch[0].ladder) + 1  # every standing claim from the top down, and last the opening
    worth = np.zeros((len(batch), depths, sequel.shape[-1]))
    turns: list[list[TurnStrategy]] = []
    gaps = np.zeros(len(batch))
    for depth in range(depths):
        worth[:, depth] = worth[:, max(depth - 1, 0)]  # a first guess, for a claim that may be repeated
        turn = TableTurn(batch, depth, worth, sequel, wary=wary)
        turn.learn(steps)
        for index, rules in enumerate(batch):
            if depth == 0 and rules.on_top == "concede":
                worth[index, 0] = ending(rules, np.array(rules.penalty), 0, 0, sequel[index])[0]
        turns.insert(0, turn.strategies())
        gaps = np.maximum(gaps, turn.gap())
    turns.append(turn.unseen_strategies())
    return [
        Solution([each[index] for each in turns], worth[index, -1], float(gaps[index]))
        for index in range(len(batch))
    ]
