"""A game as it really is, hidden dice included. Only `view.py` decides who sees what of it."""

from typing import Literal

from msgspec import Struct

from engine.game.dice import Dice
from engine.game.events import GameEvent
from engine.game.public import Claim, Outcome, Player
from engine.game.rules import Direction, Rules

# Where the turn is: not yet rolled; may still look; has looked; must claim without a look.
Stage = Literal["start", "blind", "seen", "unseen"]


class Roll(Struct, frozen=True, gc=False):
    dice: Dice
    by: str | None  # None once the roller's seat has changed hands
    seen: bool

    def __repr__(self) -> str:
        return "Roll(hidden)"  # keeps the dice out of every log and traceback


class Game(Struct, frozen=True, kw_only=True):
    rules: Rules
    players: tuple[Player, ...]  # clockwise
    turn: str | None  # None once the game is over
    round: int = 1
    turned: bool = False  # the cup goes against `rules.direction`
    stage: Stage = "start"
    cup: Roll | None = None
    claim: Claim | None = None
    round_events: tuple[GameEvent, ...] = ()
    outcome: Outcome | None = None  # of the last round that ended
    winners: tuple[str, ...] = ()
    losers: tuple[str, ...] = ()

    @property
    def direction(self) -> Direction:
        """The way that the cup goes now."""
        return "clockwise" if (self.rules.direction == "clockwise") != self.turned else "counterclockwise"

    def player(self, name: str) -> Player:
        return next(player for player in self.players if player.name == name)


class Entry(Struct, frozen=True, gc=False):
    """A line of a game's history: an event, with the roll that it put under the cup."""

    number: int
    event: GameEvent
    roll: Roll | None = None
    by_stand_in: bool = False
    odds: bytes = b""  # of a bot's claim, from `advice.luck.claim_odds`. They tell nothing of the real dice
