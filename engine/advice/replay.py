"""A finished game as one of its players knows it, and its rounds played again from that knowledge."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import cycle

from msgspec import Struct

from engine.bots import Level
from engine.bots.mix import CONCEDE, LIFT, PEEK, REROLL, ROLL
from engine.bots.scores import in_order
from engine.game import play, stakes
from engine.game.dice import Dice, Roller
from engine.game.events import (
    Claimed,
    Conceded,
    GameEvent,
    Lifted,
    Lost,
    Opened,
    Passed,
    Peeked,
    Rerolled,
    Rolled,
    RollOff,
    Shown,
    Uncovered,
)
from engine.game.moves import Move
from engine.game.public import Player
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
    odds: bytes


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
            lines.append(PlayedLine(event, dice, entry.by_stand_in, entry.odds))
        return cls(rules=rules, seats=tuple(seats), levels=levels, you=you, lines=tuple(lines[::-1]))


class Round(Struct, frozen=True):
    start: Game
    lines: list[PlayedLine]  # after its opening
    after: dict[str, Player]


class ReplayStep(Struct, frozen=True, gc=False):
    before: Game
    move: Move
    by_stand_in: bool


def rounds(played: Played) -> Sequence[Round]:
    """None at all if they do not add up: the seats changed, or the beginning is missing.

    This only follows the cup and the score, since making every move again would take too long.
    """
    rules, lines = played.rules, [line for line in played.lines if not isinstance(line.event, RollOff)]
    if not lines or lines[0].event != Opened(lines[0].event.by, 1) or played.you not in played.seats:
        return ()
    players, turned = {name: Player(name, rules.lives) for name in played.seats}, False
    found: list[Round] = []
    for line in lines:
        event = line.event
        if event.by not in players or players[event.by].out or _is_lost_roll(played, line):
            return ()
        if isinstance(event, Opened):
            seated, players = tuple(players.values()), players.copy()
            start = Game(rules=rules, players=seated, turn=event.by, round=event.round, turned=turned)
            found.append(Round(start, [], players))
            order = cycle(in_order(seated, start.direction, event.by))
            turn = next(order).name
            continue
        found[-1].lines.append(line)
        if isinstance(event, Lost):
            players[event.by] = stakes.charged(rules, players[event.by], event.amount)
            if players[event.by].out != event.out:
                return ()
        elif event.by != turn and not isinstance(event, Shown):
            return ()
        elif isinstance(event, Claimed | Passed):
            turn = next(order).name
        elif isinstance(event, Uncovered):
            turned ^= rules.turns_direction(event)
    return found


def replay(played: Round) -> Iterator[ReplayStep]:
    """Each move. It stops at one that was legal when it was made, but is no longer."""
    game = played.start
    with suppress(Refused):
        for line in played.lines:
            if move := _move(line.event):
                before, (game, _) = game, play.apply(game, line.event.by, move, _throwing(line.dice))
                yield ReplayStep(before, move, line.by_stand_in)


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
