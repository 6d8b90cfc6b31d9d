"""The parts of a game that everyone at the table may know."""

from msgspec import Struct

from engine.game.dice import Value
from engine.game.events import Conceded, Lifted, Lost


class Player(Struct, frozen=True):
    name: str
    lives: int  # with sips: what is left in the glass
    glasses: int = 0  # emptied
    out: bool = False


class Claim(Struct, frozen=True):
    by: str  # who answers for it now
    value: Value
    origin: str  # who claimed it, or raised to it
    over: Value | None = None  # the value that stood before
    repeats: int = 0  # turns since the last raise


class Outcome(Struct, frozen=True):
    """How a round ended."""

    call: Lifted | Conceded
    loss: Lost
