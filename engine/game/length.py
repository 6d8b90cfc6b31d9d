"""A short or a full game, and about how long a game takes."""

from math import exp, sqrt
from statistics import NormalDist
from typing import Literal, get_args

from engine.game.rules import PRESETS, Rules

Length = Literal["full", "short"]
LENGTHS: tuple[Length, ...] = get_args(Length)

# Assumed, for people who talk while they play.
_PERSON_SECONDS = 10.0  # a turn
_BOT_SECONDS = 2.4
_VERDICT_SECONDS = 5.0
# Fitted to games between `normal` bots.
_TURNS_IN_A_ROUND = 3.3
_TURNS_PASSED_PER_PLAYER = 0.65
_ROUNDS_LOST_TO_21 = {"doubter": 0.04, "both": 0.12, "all": 0.12}
_LUCK = {"doubter": 1.2, "both": 1.2, "all": 2.1}  # how much sooner the unluckiest player is out


def changes_for(rules: Rules, length: Length) -> dict[str, object]:
    """A full game is the preset's. A short one has half the lives, or a single glass."""
    preset = PRESETS[rules.preset]
    if rules.stakes == "sips":
        return {"glasses": preset.glasses if length == "full" else 1}
    return {"lives": preset.lives if length == "full" else (preset.lives + 1) // 2}


def length_of(rules: Rules) -> Length | None:
    """None if the table has chosen its own number of lives or glasses."""
    return next((each for each in LENGTHS if rules.changed(changes_for(rules, each)) == rules), None)


def _losses_until_out(rules: Rules) -> float:
    ordinary, to_21 = -(-rules.lives // rules.penalty), _ROUNDS_LOST_TO_21[rules.top_stakes]
    losses = (1 - (1 - to_21) ** ordinary) / to_21 if rules.top_stakes == "all" else ordinary / (1 + to_21)
    return max(1, losses) * (rules.glasses if rules.stakes == "sips" else 1)


def expected_rounds(rules: Rules, players: int) -> float:
    losses = _losses_until_out(rules)
    if rules.ending == "last_standing":
        return players * losses - sqrt(losses)  # the winner keeps a few
    unluckiest = _LUCK[rules.top_stakes] * NormalDist().inv_cdf(players / (players + 1))
    return max(1, players * losses * exp(-unluckiest / sqrt(losses)))


def minutes(rules: Rules, people: int, bots: int = 0) -> int | None:
    """Rounded to five from a quarter of an hour up. None for a game without an end."""
    if rules.endless:
        return None
    players = people + bots
    turn = (people * _PERSON_SECONDS + bots * _BOT_SECONDS) / players
    turns = _TURNS_IN_A_ROUND + _TURNS_PASSED_PER_PLAYER * players * rules.pass_on
    exact = expected_rounds(rules, players) * (turns * turn + _VERDICT_SECONDS) / 60
    return max(1, round(exact)) if exact < 15 else 5 * round(exact / 5)
