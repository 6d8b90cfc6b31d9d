"""The four levels, and what they have in common."""

from random import Random
from typing import Literal

from engine.bots import easy, hard, normal
from engine.bots.memory import Memory
from engine.bots.mix import LIFT, PEEK, ROLL, Mix, Strategy, weighted
from engine.bots.odds import still_in
from engine.bots.shark import Shark
from engine.game.dice import TOP, value_of
from engine.game.moves import Move
from engine.game.view import GameView

Level = Literal["easy", "normal", "hard", "shark"]
LEVELS: tuple[Level, ...] = ("easy", "normal", "hard", "shark")

LAPS_WITHOUT_A_RAISE = 2

_STRATEGIES: dict[Level, Strategy] = {"easy": easy, "normal": normal, "hard": hard}


def has_stalled(view: GameView) -> bool:
    """Equal claims let a round go on for ever, unless somebody lifts."""
    return view.claim is not None and view.claim.repeats >= LAPS_WITHOUT_A_RAISE * still_in(view)


def chances(level: Level, view: GameView, memory: Memory | None = None) -> Mix:
    """Each move that `level` may make on the viewer's turn, with its probability."""
    strategy = Shark(memory or Memory()) if level == "shark" else _STRATEGIES[level]
    if "peek" in view.choices.moves:
        return {PEEK: 1.0}
    if view.rolled:
        return _honest_about_a_shown_top(view, strategy.claim(view))
    if view.claim is None:
        return {ROLL: 1.0}
    if view.choices.moves == ("lift",) or has_stalled(view):
        return {LIFT: 1.0}
    return strategy.answer(view, view.claim.value)


def _honest_about_a_shown_top(view: GameView, mix: Mix) -> Mix:
    """Where 21 is shown at once, it is claimed with the dice for it, and else only if nothing is left."""
    top = Move("claim", TOP)
    if view.rules.on_top != "show":
        return mix
    if view.dice and value_of(view.dice) == TOP:
        return {top: 1.0}
    return weighted(mix | {top: 0}) or {view.choices.plainest: 1.0}


def choose(level: Level, view: GameView, rng: Random, memory: Memory | None = None) -> Move:
    """One move on the viewer's turn: a roll now, and its claim in a later call."""
    mix = chances(level, view, memory)
    return rng.choices(tuple(mix), tuple(mix.values()))[0]
