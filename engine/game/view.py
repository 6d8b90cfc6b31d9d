"""The one filter. A hidden roll reaches a viewer through `view`, `recap` or `best_bluff`, or not at all.

Events are public by construction, so only a `Roll` needs a decision:

- During a game, a roll is shown to the player who made it and has looked, until the next one replaces it.
- After a game, it is shown to its roller, or to all if the table chose that before the game.
- The roller may then choose to show everyone their best bluff.
"""

from collections.abc import Iterable

from msgspec import Struct

from engine.game.dice import TOP, Dice, value_of
from engine.game.events import (
    Bluff,
    Claimed,
    GameEvent,
    Lifted,
    Opened,
    Passed,
    Peeked,
    Rerolled,
    Rolled,
    Shown,
)
from engine.game.moves import Choices
from engine.game.play import choices
from engine.game.public import Claim, Costs, Outcome, Player
from engine.game.rules import Direction, Rules
from engine.game.stakes import costs_of_top
from engine.game.state import Entry, Game, Roll

Chain = tuple[Claimed | Passed, ...]


class GameView(Struct, frozen=True, kw_only=True):
    """A game as one viewer knows it."""

    you: str | None  # None for a spectator
    dice: Dice | None
    choices: Choices
    rules: Rules
    players: tuple[Player, ...]
    turn: str | None
    rolled: bool  # the player on turn has rolled, and owes a claim
    round: int
    claim: Claim | None
    round_events: tuple[GameEvent, ...]
    outcome: Outcome | None
    winners: tuple[str, ...]
    losers: tuple[str, ...]
    costs: Costs | None = None  # while the player on turn faces 21
    direction: Direction = "clockwise"  # the way that the cup goes now

    def __repr__(self) -> str:
        return f"GameView(you={self.you!r}, round={self.round})"

    @property
    def chain(self) -> Chain:
        return chain_of(self.round_events)


class RecapLine(Struct, frozen=True):
    event: GameEvent
    dice: Dice | None  # what this event put under the cup, if the viewer may know


def view(game: Game, viewer: str | None) -> GameView:
    cup = game.cup
    return GameView(
        you=viewer,
        dice=cup.dice if cup and cup.seen and _is_own(cup.by, viewer) else None,
        choices=choices(game, viewer),
        rules=game.rules,
        players=game.players,
        turn=game.turn,
        rolled=game.stage != "start",
        round=game.round,
        claim=game.claim,
        round_events=game.round_events,
        outcome=game.outcome,
        winners=game.winners,
        losers=game.losers,
        costs=_costs(game),
        direction=game.direction,
    )


def chain_of(events: Iterable[GameEvent]) -> Chain:
    """A round's claims, in order."""
    return tuple(event for event in events if isinstance(event, Claimed | Passed))


def _costs(game: Game) -> Costs | None:
    if not (game.turn and game.claim and game.claim.value == TOP and game.stage == "start"):
        return None
    moves = choices(game, game.turn).moves
    return costs_of_top(game.rules, game.player(game.turn), game.player(game.claim.by), moves)


def recap(history: Iterable[Entry], viewer: str | None, *, show_rolls: bool) -> tuple[RecapLine, ...]:
    """A finished game's history. `viewer` is the name under which the viewer played in it, if they did."""
    return tuple(
        RecapLine(entry.event, roll.dice if roll and (show_rolls or _is_own(roll.by, viewer)) else None)
        for entry in history
        for roll in [entry.roll]
    )


def best_bluff(history: Iterable[Entry], viewer: str | None, rules: Rules) -> Bluff | None:
    """Of a finished game: the viewer's own claim that was furthest from dice which nobody else saw."""
    bluffs: list[Bluff] = []
    cup: Roll | None = None
    seen = standing = False  # standing: the last of `bluffs` is what a lift would show
    round_number = 0
    for entry in history:
        match entry.event:
            case Opened(round=round_number):
                cup, standing = None, False
            case Rolled() | Rerolled():
                cup, standing = entry.roll, False
                seen = cup is not None and cup.seen
            case Peeked():
                seen = True
            case Claimed(by=by, value=value) if cup and seen and _is_own(cup.by, viewer):
                standing = not entry.by_stand_in and not rules.is_true(value, value_of(cup.dice))
                if standing:
                    bluffs.append(Bluff(by, round_number, value, cup.dice))
            case Lifted() | Shown() if standing:
                bluffs.pop()
    return max(
        bluffs, key=lambda bluff: rules.rank(bluff.value) - rules.rank(value_of(bluff.dice)), default=None
    )


def _is_own(roller: str | None, viewer: str | None) -> bool:
    return viewer is not None and roller == viewer
