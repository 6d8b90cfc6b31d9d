"""A strategy gives a mix of moves, not a move, so that the coach and the tests can read its exact odds."""

from collections.abc import Mapping
from typing import Protocol

from engine.game.dice import Value
from engine.game.moves import Move
from engine.game.view import GameView

Mix = dict[Move, float]  # positive chances that add up to 1

ROLL = Move("roll")
PEEK = Move("peek")
REROLL = Move("reroll")
LIFT = Move("lift")
CONCEDE = Move("concede")


class Strategy(Protocol):
    def claim(self, view: GameView) -> Mix:
        """After a roll: a claim, or the reroll."""

    def answer(self, view: GameView, value: Value) -> Mix:
        """At the start of a turn, facing a claim of `value` that need not be lifted."""


def weighted(weights: Mapping[Move, float]) -> Mix:
    total = sum(weight for weight in weights.values() if weight > 0)
    return {move: weight / total for move, weight in weights.items() if weight > 0}


def either(move: Move, chance: float, otherwise: Move) -> Mix:
    return weighted({move: chance, otherwise: 1 - chance})


def believing(view: GameView) -> Move:
    """The move of a player who takes the standing claim at its word."""
    return CONCEDE if "concede" in view.choices.moves else ROLL
