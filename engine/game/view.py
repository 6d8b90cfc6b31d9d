"""The one filter. A hidden roll reaches a viewer through `view` or `recap`, or not at all.

Events are public by construction, so only a `Roll` needs a decision:

- During a game, a roll is shown to the player who made it and has looked, until the next one replaces it.
- After a game, it is shown to its roller, or to all if the table chose that before the game.
"""

from collections.abc import Iterable

from msgspec import Struct

from engine.game.dice import Dice
from engine.game.events import GameEvent
from engine.game.moves import Choices
from engine.game.play import choices
from engine.game.public import Claim, Outcome, Player
from engine.game.rules import Rules
from engine.game.state import Entry, Game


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

    def __repr__(self) -> str:
        return f"GameView(you={self.you!r}, round={self.round})"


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
    )


def recap(history: Iterable[Entry], viewer: str | None, *, show_rolls: bool) -> tuple[RecapLine, ...]:
    """A finished game's history. `viewer` is the name under which the viewer played in it, if they did."""
    return tuple(
        RecapLine(entry.event, roll.dice if roll and (show_rolls or _is_own(roll.by, viewer)) else None)
        for entry in history
        for roll in [entry.roll]
    )


def _is_own(roller: str | None, viewer: str | None) -> bool:
    return viewer is not None and roller == viewer
