"""A strategy gives a mix of moves, not a move, so that the coach and the tests can read its exact odds."""

from collections.abc import Callable, Mapping

from engine.game.moves import Move
from engine.game.view import GameView

Mix = dict[Move, float]  # positive chances that add up to 1
Strategy = Callable[[GameView], Mix]

ROLL = Move("roll")
ROLL_BLIND = Move("roll_blind")
PEEK = Move("peek")
REROLL = Move("reroll")
LIFT = Move("lift")
CONCEDE = Move("concede")


def weighted(weights: Mapping[Move, float]) -> Mix:
    total = sum(weights.values())
    return {move: weight / total for move, weight in weights.items() if weight > 0}


def either(move: Move, chance: float, otherwise: Move) -> Mix:
    chance = min(max(chance, 0.0), 1.0)
    return weighted({move: chance, otherwise: 1 - chance})
