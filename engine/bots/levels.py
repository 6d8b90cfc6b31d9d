"""The three levels, and what they have in common."""

from random import Random
from typing import Literal

from engine.bots import normal
from engine.bots.mix import LIFT, Mix, Strategy
from engine.game.moves import Move
from engine.game.view import GameView

Level = Literal["easy", "normal", "hard"]
LEVELS: tuple[Level, ...] = ("easy", "normal", "hard")

LAPS_WITHOUT_A_RAISE = 2

_STRATEGIES: dict[Level, Strategy] = dict.fromkeys(LEVELS, normal.strategy)


def has_stalled(view: GameView) -> bool:
    """Equal claims let a round go on for ever, unless somebody lifts."""
    if view.claim is None or "lift" not in view.choices.moves:
        return False
    return view.claim.repeats >= LAPS_WITHOUT_A_RAISE * sum(not player.out for player in view.players)


def chances(level: Level, view: GameView) -> Mix:
    """Each move that `level` may make on the viewer's turn, with its probability."""
    return {LIFT: 1.0} if has_stalled(view) else _STRATEGIES[level](view)


def choose(level: Level, view: GameView, rng: Random) -> Move:
    """One move on the viewer's turn: a roll now, and its claim in a later call."""
    mix = chances(level, view)
    return rng.choices(tuple(mix), tuple(mix.values()))[0]
