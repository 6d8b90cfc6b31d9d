"""What `hard` would do in the viewer's place, and why. Data only: each screen words it."""

from typing import Literal

from msgspec import Struct

from engine.bots import hard
from engine.bots.levels import chances, has_stalled
from engine.game.dice import value_of
from engine.game.moves import Move
from engine.game.view import GameView

# Why the first of the options comes first.
Reason = Literal[
    "opening",  # no claim stands, so roll
    "forced",  # there is one legal move
    "stalled",  # lift: two laps have gone by with no raise
    "likely_lie",  # lift: the claim is more likely false than true
    "hard_to_beat",  # lift: the claim may well be true, but believing it costs more
    "prolong",  # the other player of this turn is nearly out, and the viewer is not ahead yet
    "toss_up",  # lifting and believing are worth about the same, so vary them
    "likely_true",  # roll, pass or concede: the claim is more likely true than false
    "safer_to_believe",  # roll, pass or concede: the claim may well be false, but a lift risks more
    "look",  # peek: knowing the dice helps
    "second_chance",  # reroll: new dice, unseen, promise more than these
    "truth",  # claim what the dice show
    "undersell",  # claim less than the dice show, which is still true
    "must_bluff",  # no legal claim is true, so tell a believable lie
    "bluff",  # a true claim is possible, but a lie gains more
    "unseen",  # claim without knowing the dice
]

_TOSS_UP = (0.2, 0.8)


class Advice(Struct, frozen=True):
    options: tuple[tuple[Move, float], ...]  # with their probabilities, the likeliest first
    basis: hard.Basis
    lie_chance: float | None  # that the standing claim is false; None unless the viewer may lift it
    reason: Reason

    def __repr__(self) -> str:
        return "Advice(hidden)"  # it gives the viewer's dice away


def advise(view: GameView) -> Advice | None:
    """None unless it is the viewer's turn."""
    if not view.choices.moves:
        return None
    options = tuple(sorted(chances("hard", view).items(), key=lambda option: -option[1]))
    lie_chance = hard.suspicion(view) if "lift" in view.choices.moves else None
    return Advice(options, hard.basis(view), lie_chance, _reason(view, options, lie_chance))


def _reason(view: GameView, options: tuple[tuple[Move, float], ...], lie_chance: float | None) -> Reason:
    move = options[0][0]
    if (view.dice or (view.claim and not view.rolled)) and hard.spares_a_neighbour(view):
        return "prolong"
    if view.rolled:
        return _after_rolling(view, move)
    if lie_chance is None:
        return "opening"
    if len(view.choices.moves) == 1:
        return "forced"
    if has_stalled(view):
        return "stalled"
    if _TOSS_UP[0] < sum(chance for each, chance in options if each.kind == "lift") < _TOSS_UP[1]:
        return "toss_up"
    if move.kind == "lift":
        return "likely_lie" if lie_chance > 0.5 else "hard_to_beat"
    return "safer_to_believe" if lie_chance > 0.5 else "likely_true"


def _after_rolling(view: GameView, move: Move) -> Reason:
    if move.value is None:
        return "look" if move.kind == "peek" else "second_chance"
    if view.dice is None:
        return "unseen"
    held = value_of(view.dice)
    if view.rules.is_true(move.value, held):
        return "truth" if move.value == held else "undersell"
    return "bluff" if any(view.rules.is_true(value, held) for value in view.choices.claims) else "must_bluff"
