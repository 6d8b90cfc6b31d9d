"""`normal` plays the odds."""

from engine.bots.mix import CONCEDE, LIFT, PEEK, ROLL, Mix, either, weighted
from engine.game.dice import value_of, ways
from engine.game.moves import Move
from engine.game.view import GameView


def strategy(view: GameView) -> Mix:
    rules, legal = view.rules, view.choices
    if "peek" in legal.moves:
        return {PEEK: 1.0}
    if view.rolled:
        if view.dice and value_of(view.dice) in legal.claims:
            return {Move("claim", value_of(view.dice)): 1.0}
        return weighted({Move("claim", v): ways(v) * 0.7**step for step, v in enumerate(legal.claims)})
    if view.claim is None:
        return {ROLL: 1.0}
    if legal.moves == ("lift",):
        return {LIFT: 1.0}
    believe = CONCEDE if "concede" in legal.moves else ROLL
    return either(LIFT, 1 - rules.rolls_above(view.claim.value) / 18, believe)
