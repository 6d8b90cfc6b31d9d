"""A recap told round by round. It is made from what the filter has already let through."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from engine.game.dice import Dice, Value, value_of
from engine.game.events import (
    Claimed,
    Conceded,
    Lifted,
    Lost,
    Opened,
    Passed,
    Peeked,
    Rerolled,
    Rolled,
    RoundEnd,
    Shown,
)
from engine.game.public import Outcome
from engine.game.rules import Rules
from engine.game.view import RecapLine


class StoryTurn(Struct, frozen=True, kw_only=True, gc=False):
    by: str
    value: Value
    passed: bool  # handed on without a roll
    blind: bool  # claimed without having seen the dice
    dice: Dice | None  # under the cup, if the viewer may know or the cup was lifted
    bluff: bool | None  # the claim was untrue; None if the dice are not known


class RoundStory(Struct, frozen=True):
    number: int
    turns: tuple[StoryTurn, ...]
    outcome: Outcome | None  # None if the round was broken off


def story(lines: Iterable[RecapLine], rules: Rules) -> tuple[RoundStory, ...]:
    """Leaves out a round in which nothing was claimed, or whose beginning is no longer kept."""
    rounds: list[tuple[int, list[RecapLine]]] = []
    for line in lines:
        if isinstance(line.event, Opened):
            rounds.append((line.event.round, []))
        elif rounds:
            rounds[-1][1].append(line)
    told = (_round(number, its_lines, rules) for number, its_lines in rounds)
    return tuple(each for each in told if each.turns)


def _round(number: int, lines: list[RecapLine], rules: Rules) -> RoundStory:
    def with_dice(turn: StoryTurn, dice: Dice | None) -> StoryTurn:
        bluff = not rules.is_true(turn.value, value_of(dice)) if dice else None
        return replace(turn, dice=dice, bluff=bluff)

    turns: list[StoryTurn] = []
    dice: Dice | None = None
    blind, since_roll = False, 0
    call: RoundEnd | None = None
    losses: list[Lost] = []
    for line in lines:
        match event := line.event:
            case Rolled() | Rerolled():
                dice, since_roll, blind = line.dice, len(turns), isinstance(event, Rerolled) or event.blind
            case Peeked():
                blind = False
            case Claimed() | Passed():
                passed = isinstance(event, Passed)
                turn = StoryTurn(
                    by=event.by,
                    value=event.value,
                    passed=passed,
                    blind=blind or passed,
                    dice=None,
                    bluff=None,
                )
                turns.append(with_dice(turn, dice))
            case Lifted() | Shown():
                call = event
                turns[since_roll:] = [with_dice(turn, event.dice) for turn in turns[since_roll:]]
            case Conceded():
                call = event
            case Lost():
                losses.append(event)
    outcome = Outcome(call, losses[0], tuple(losses[1:])) if call and losses else None
    return RoundStory(number, tuple(turns), outcome)
