"""`easy` has habits that a beginner can learn to read. docs/bots.md gives them away."""

from engine.bots.mix import LIFT, Mix, believing, either
from engine.game.dice import DOUBLES, Value, value_of
from engine.game.moves import Move
from engine.game.view import GameView

_LIFTS_A_SIX = 0.25


def claim(view: GameView) -> Mix:
    """The truth if it will do, and otherwise the smallest lie."""
    held = value_of(view.dice) if view.dice else None
    return {Move("claim", held if held in view.choices.claims else view.choices.claims[0]): 1.0}


def answer(view: GameView, value: Value) -> Mix:
    """Trusts small claims, seldom doubts a six, and never believes a double or better."""
    if view.rules.rank(value) >= min(map(view.rules.rank, DOUBLES)):
        return {LIFT: 1.0}
    return either(LIFT, _LIFTS_A_SIX if value.startswith("6") else 0, believing(view))
