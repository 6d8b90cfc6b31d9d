"""The parts of a game that everyone at the table may know."""

from msgspec import Struct

from engine.game.dice import Value
from engine.game.events import Lost, RoundEnd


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


class Costs(Struct, frozen=True, kw_only=True):
    """What the player who faces 21 stands to lose or take. None is a choice that they do not have."""

    wrong_lift: Lost  # they lift, and it is real
    right_lift: Lost  # they lift, and the claimant pays
    concede: Lost | None
    caught: Lost | None  # they roll, claim 21 without having it, and are lifted on


class Outcome(Struct, frozen=True):
    """How a round ended."""

    call: RoundEnd
    loss: Lost
    further_losses: tuple[Lost, ...] = ()  # when a shown 21 hits everyone

    @property
    def losses(self) -> tuple[Lost, ...]:
        return self.loss, *self.further_losses
