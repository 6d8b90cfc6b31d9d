"""What happens in a game. Every `GameEvent` is public: none has a field that could hold a hidden roll.

Tags and field names are the API's and the journal's, so released ones stay as they are.
"""

from msgspec import Struct

from engine.game.dice import TOP, Dice, Value


class Event(Struct, frozen=True, tag_field="kind", cache_hash=True, gc=False):
    by: str


class RollOff(Event, frozen=True, tag="roll_off"):
    dice: Dice


class Opened(Event, frozen=True, tag="opened"):
    round: int


class Rolled(Event, frozen=True, tag="rolled"):
    blind: bool


class Peeked(Event, frozen=True, tag="peeked"):
    pass


class Rerolled(Event, frozen=True, tag="rerolled"):
    pass


class Claimed(Event, frozen=True, tag="claimed"):
    value: Value


class Passed(Event, frozen=True, tag="passed"):
    value: Value


class Lifted(Event, frozen=True, tag="lifted"):
    dice: Dice
    truthful: bool
    claimant: str
    value: Value


class Shown(Event, frozen=True, tag="shown"):
    """The dice of a claim of 21, uncovered at once under `on_top = "show"`. It follows its `Claimed`."""

    dice: Dice
    truthful: bool

    @property
    def claimant(self) -> str:
        return self.by

    @property
    def value(self) -> Value:
        return TOP


class Conceded(Event, frozen=True, tag="conceded"):
    claimant: str


class Lost(Event, frozen=True, tag="lost"):
    amount: int
    emptied: bool = False  # a glass
    out: bool = False


Uncovered = Lifted | Shown  # everyone sees the dice
RoundEnd = Uncovered | Conceded
GameEvent = RollOff | Opened | Rolled | Peeked | Rerolled | Claimed | Passed | RoundEnd | Lost


class Bluff(Event, frozen=True, tag="bluff_shown"):
    """An untrue claim that was never lifted. Only `view.best_bluff` makes one, and only for its own player.

    It becomes an event at the table if that player chooses to show it.
    """

    round: int
    value: Value
    dice: Dice
