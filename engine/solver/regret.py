"""Regret matching, for many decisions at once. The last axis holds a decision's actions."""

import numpy as np

from engine.solver.turn import Array


class Learner:
    """Predictive regret matching+ (Farina, Kroer and Sandholm), with late steps weighted most."""

    def __init__(self, allowed: Array) -> None:
        self._allowed = allowed
        self._regrets = np.zeros_like(allowed)
        self._total = np.zeros_like(allowed)
        self._steps = 0
        self.current = _shares(allowed)

    @property
    def average(self) -> Array:
        return _shares(self._total)

    def learn(self, payoffs: Array) -> None:
        """`payoffs` is what each action would have got against the others' current play."""
        regrets = (payoffs - (self.current * payoffs).sum(axis=-1, keepdims=True)) * self._allowed
        self._regrets = np.maximum(self._regrets + regrets, 0)
        self.current = _shares(np.maximum(self._regrets + regrets, 0) + 1e-15 * self.current)
        self._steps += 1
        self._total += self._steps**2 * self.current


def _shares(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
