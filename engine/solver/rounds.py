"""A round at any table under any house rules, approximately: turn by turn from the top claim down.

The score is left out, and a loss counts as a gain shared among the others. With three players or more
nothing guarantees an equilibrium, so each turn's distance from one is measured.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.bots import book
from engine.game.rules import Rules
from engine.solver.table_turn import TableTurn, ending
from engine.solver.turn import Array

STEPS = 600
_ROUGH_STEPS = 100
_DISCOUNT = 0.9  # for each round further ahead, since the game may be over by then


@dataclass(frozen=True)
class Solution:
    chapter: book.Chapter
    gains: Array  # by seat from the opener, in ordinary losses
    gap: float  # the most that any seat gains in any one turn by playing otherwise


def solve_rounds(batch: Sequence[Rules], seats: int, *, ahead: int = 0, steps: int = STEPS) -> list[Solution]:
    """It matters who opens the next round and who must answer: `ahead` rough solutions estimate how much.

    The rules in `batch` must agree on `equal_claims` and `pass_on`, which set the shape of the arrays.
    """
    sequel = np.zeros((len(batch), seats))
    for _ in range(ahead):
        gains = np.array([each.gains for each in _solve(batch, sequel, _ROUGH_STEPS)])
        sequel = (sequel + _DISCOUNT * gains) / 2  # whole steps swing to and fro
    return _solve(batch, sequel, steps)


def _solve(batch: Sequence[Rules], sequel: Array, steps: int) -> list[Solution]:
    depths = len(batch[0].ladder) + 1  # every standing claim from the top down, and last the opening
    worth = np.zeros((len(batch), depths, sequel.shape[-1]))
    pages: list[list[book.Page]] = []
    gaps = np.zeros(len(batch))
    for depth in range(depths):
        worth[:, depth] = worth[:, max(depth - 1, 0)]  # a first guess, for a claim that may be repeated
        turn = TableTurn(batch, depth, worth, sequel)
        turn.learn(steps)
        for index, rules in enumerate(batch):
            if depth == 0 and rules.on_top == "concede":
                worth[index, 0] = ending(rules, np.array(rules.penalty), 0, 0, sequel[index])[0]
        pages.insert(0, turn.pages())
        gaps = np.maximum(gaps, turn.gap())
    pages.append(turn.unseen_pages())
    return [
        Solution([page[index] for page in pages], worth[index, -1], float(gaps[index]))
        for index in range(len(batch))
    ]
