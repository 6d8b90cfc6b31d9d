"""A finished game as one of its players knows it, and the same game played again from that knowledge."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from engine.bots import Level
from engine.bots.mix import CONCEDE, LIFT, PEEK, REROLL, ROLL
from engine.game import play
from engine.game.dice import Dice, Roller
from engine.game.events import (
    Claimed,
    Conceded,
    GameEvent,
    Lifted,
    Opened,
    Passed,
    Peeked,
    Rerolled,
    Rolled,
    RollOff,
    Uncovered,
)
from engine.game.moves import Move
from engine.game.rules import Rules
from engine.game.state import Entry, Game
from engine.game.view import recap
from engine.refusal import Refused

MOST_EVENTS = 600  # about seventy rounds; a longer game would hold up the other tables
_UNKNOWN: Dice = (3, 1)  # in place of a roll that was never shown. Nothing reads it
_PLAIN_MOVES: dict[type, Move] = {Peeked: PEEK, Rerolled: REROLL, Lifted: LIFT, Conceded: CONCEDE}


class PlayedLine(Struct, frozen=True, gc=False):
    event: GameEvent
    dice: Dice | None  # what this event put under the cup, if it is the player's own roll or was uncovered
    by_stand_in: bool


class Played(Struct, frozen=True, kw_only=True):
    """It holds nobody else's hidden roll, so nothing that is worked out from it can give one away."""

    rules: Rules
    seats: tuple[str, ...]  # clockwise
    levels: Mapping[str, Level]  # of the seats of bots
    you: str
    lines: tuple[PlayedLine, ...]

    def __repr__(self) -> str:
        return "Played(hidden)"

    @classmethod
    def of(
        cls,
        rules: Rules,
        seats: Iterable[str],
        levels: Mapping[str, Level],
        history: Iterable[Entry],
        you: str,
    ) -> "Played":
        entries = list(history)[-MOST_EVENTS:]
        lines, uncovered = [], None
        for entry, line in zip(entries[::-1], recap(entries, you, show_rolls=False)[::-1], strict=True):
            event, dice = line.event, None
            if isinstance(event, Uncovered):
                uncovered = event.dice
            elif isinstance(event, Rolled | Rerolled):
                dice, uncovered = line.dice or uncovered, None
            lines.append(PlayedLine(event, dice, entry.by_stand_in))
        return cls(rules=rules, seats=tuple(seats), levels=levels, you=you, lines=tuple(lines[::-1]))


class ReplayStep(Struct, frozen=True, gc=False):
    before: Game
    move: Move
    line: PlayedLine  # of the move's first event
    after: Game


def replay(played: Played) -> Sequence[ReplayStep]:
    """Every move, or none if they do not add up: the seats changed, or the beginning is missing."""
    lines = [line for line in played.lines if not isinstance(line.event, RollOff)]
    if not lines or lines[0].event != Opened(lines[0].event.by, 1) or played.you not in played.seats:
        return ()
    steps: list[ReplayStep] = []
    try:
        game, events = play.start(played.rules, played.seats, lines[0].event.by, _throwing(None))
        done = len(events)
        while done < len(lines):
            line = lines[done]
            if (move := _move(line.event)) is None or _is_lost_roll(played, line):
                return ()
            before, (game, events) = game, play.apply(game, line.event.by, move, _throwing(line.dice))
            if list(events) != [each.event for each in lines[done : done + len(events)]]:
                return ()
            steps.append(ReplayStep(before, move, line, game))
            done += len(events)
    except Refused:
        return ()
    return steps


def _throwing(dice: Dice | None) -> Roller:
    return lambda: dice or _UNKNOWN


def _is_lost_roll(played: Played, line: PlayedLine) -> bool:
    """A seat that changed hands keeps the rolls of its earlier player from the later one."""
    return line.event.by == played.you and line.dice is None and isinstance(line.event, Rolled | Rerolled)


def _move(event: GameEvent) -> Move | None:
    match event:
        case Rolled():
            return Move("roll_blind") if event.blind else ROLL
        case Claimed():
            return Move("claim", event.value)
        case Passed():
            return Move("pass", event.value)
    return _PLAIN_MOVES.get(type(event))
