"""`easy` has habits that a beginner can learn to read. docs/bots.md gives them away."""

from engine.bots.mix import LIFT, Mix, believing, either
from engine.game.dice import DOUBLES, TOP, Value, value_of
from engine.game.moves import Move
from engine.game.rules import Rules
from engine.game.view import GameView

_LIFTS_A_DOUBLE = 0.5


def claim(view: GameView) -> Mix:
    """The truth if it will do, and otherwise the smallest lie."""
    held = value_of(view.dice) if view.dice else None
    return {Move("claim", held if held in view.choices.claims else view.choices.claims[0]): 1.0}


def answer(view: GameView, value: Value) -> Mix:
    return either(LIFT, lift_chance(view.rules, value), believing(view))


def lift_chance(rules: Rules, value: Value) -> float:
    """Believes every plain value, doubts a double now and then, and must see a 21."""
    if value == TOP:
        return 1
    return _LIFTS_A_DOUBLE if rules.rank(value) >= min(map(rules.rank, DOUBLES)) else 0
