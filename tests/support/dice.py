"""Dice that show what a test wants."""

import random
from collections import deque

from engine.game.dice import ordered


def dice_of(value):
    return ordered(*map(int, value))


class ScriptedDice:
    """A `Roller` that shows the given values in order, and seeded random ones once they run out."""

    def __init__(self, *values, seed=0):
        self.queued = deque(values)
        self._random = random.Random(seed)

    def load(self, *values):
        self.queued.extend(values)

    def __call__(self):
        if self.queued:
            return dice_of(self.queued.popleft())
        return ordered(self._random.randint(1, 6), self._random.randint(1, 6))
