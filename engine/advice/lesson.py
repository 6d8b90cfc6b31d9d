"""The lesson: a short game for two with set dice, in which a newcomer meets everything once.

Where it stands follows from the game alone, so it needs no state of its own and goes on after a restart.
"""

from typing import Literal

from msgspec import Struct

from engine.bots.mix import CONCEDE, LIFT, ROLL
from engine.game.dice import Dice, Value
from engine.game.moves import Choices, Move
from engine.game.view import GameView

RULES = {"preset": "mia", "lives": 3, "blind": False}

# What the learner is told. Each front end words these.
Tip = Literal[
    "open",
    "read_the_roll",
    "handed_on",
    "truth_is_safe",
    "tell_the_truth",
    "believe",
    "must_bluff",
    "bluff_waits",
    "doubt_a_double",
    "caught_a_lie",
    "own_double",
    "doubt_again",
    "lifted_wrongly",
    "face_the_top",
    "gave_up",
    "last_life",
]


class Step(Struct, frozen=True):
    tip: Tip
    moves: tuple[Move, ...]  # the learner may make any of them, and the teacher makes the first
    dice: Dice | None = None  # what a roll gives

    @property
    def choices(self) -> Choices:
        claims = tuple(move.value for move in self.moves if move.value)
        return Choices(tuple(dict.fromkeys(move.kind for move in self.moves)), claims)


def _roll(tip: Tip, high: int, low: int) -> Step:
    return Step(tip, (ROLL,), (high, low))


def _claim(tip: Tip, *values: Value) -> Step:
    return Step(tip, tuple(Move("claim", value) for value in values))


# The learner opens the first three rounds, and the teacher the others. The last is only for one who gave up.
# fmt: off
_ROUNDS = (
    (_roll("open", 5, 3), _claim("read_the_roll", "53"),
     Step("handed_on", (LIFT,))),
    (_roll("truth_is_safe", 4, 2), _claim("tell_the_truth", "42"),
     _roll("handed_on", 6, 1), _claim("handed_on", "61"),
     _roll("believe", 4, 1), _claim("must_bluff", "62", "63", "64", "65"),
     _roll("bluff_waits", 3, 2), _claim("bluff_waits", "44"),
     Step("doubt_a_double", (LIFT,))),
    (_roll("caught_a_lie", 2, 2), _claim("own_double", "22"),
     _roll("handed_on", 5, 5), _claim("handed_on", "55"),
     Step("doubt_again", (LIFT,))),
    (_roll("lifted_wrongly", 4, 3), _claim("lifted_wrongly", "21"),
     Step("face_the_top", (LIFT, CONCEDE))),
    (_roll("gave_up", 5, 2), _claim("gave_up", "21"),
     Step("last_life", (LIFT,))),
)
# fmt: on


def step(game: GameView) -> Step | None:
    """What comes next, in anyone's view of a lesson. None once it is over."""
    return _ROUNDS[game.round - 1][len(game.round_events)] if game.turn else None
