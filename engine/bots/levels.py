"""The four levels, and what they have in common."""

from random import Random
from typing import Literal

from msgspec.structs import replace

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
    if "peek" in view.choices.moves:
        return {PEEK: 1.0}
    if view.rolled:
        return _claims(_strategy(level, view, memory), view)
    if view.claim is None:
        return {ROLL: 1.0}
    if view.choices.moves == ("lift",) or has_stalled(view):
        return {LIFT: 1.0}
    return _strategy(level, view, memory).answer(view, view.claim.value)


def chances_by_hand(level: Level, view: GameView, claim: Move, memory: Memory) -> list[float]:
    """How often `level` would make `claim` now with each hand of `turns`. The real dice play no part."""
    strategy, hands = _strategy(level, view, memory), view.rules.ladder[::-1][: len(view.choices.claims) + 1]
    views = (replace(view, dice=divmod(int(held), 10)) for held in hands)
    return [_claims(strategy, each).get(claim, 0) for each in views]


def _strategy(level: Level, view: GameView, memory: Memory | None) -> Strategy:
    return Shark(view, memory or Memory()) if level == "shark" else _STRATEGIES[level]


def _claims(strategy: Strategy, view: GameView) -> Mix:
    """Where 21 is shown at once, it is claimed with the dice for it, and else only if nothing is left."""
    mix, top = strategy.claim(view), Move("claim", TOP)
    if view.rules.on_top != "show":
        return mix
    if view.dice and value_of(view.dice) == TOP:
        return {top: 1.0}
    return weighted(mix | {top: 0}) or {view.choices.plainest: 1.0}


def choose(level: Level, view: GameView, rng: Random, memory: Memory | None = None) -> Move:
    """One move on the viewer's turn: a roll now, and its claim in a later call."""
    mix = chances(level, view, memory)
    return rng.choices(tuple(mix), tuple(mix.values()))[0]
