"""The house rules. A field's annotation is all that is needed to check it and to offer its choices."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine import options
from engine.game.dice import LADDERS, TOP, Ranking, Value, ways
from engine.game.events import RoundEnd, Uncovered

Preset = Literal["mia", "maya", "maexchen", "meyer"]
Direction = Literal["clockwise", "counterclockwise"]


class Rules(Struct, frozen=True, kw_only=True, cache_hash=True):
    """The defaults are `mia`. A new rule's default must be how games stored without it were played."""

    preset: Preset = "mia"
    stakes: Literal["lives", "sips"] = "lives"
    lives: Annotated[int, Meta(ge=1, le=12)] = 6
    glasses: Annotated[int, Meta(ge=0, le=9)] = 3
    penalty: Annotated[int, Meta(ge=1, le=6)] = 1
    ending: Literal["first_out", "last_standing"] = "first_out"
    truth: Literal["at_least", "exact"] = "at_least"
    ranking: Ranking = "standard"
    equal_claims: bool = False
    blind: bool = True
    reroll: bool = False
    pass_on: bool = False
    on_top: Literal["concede", "match", "roll_on", "show"] = "concede"
    top_stakes: Literal["doubter", "both", "all"] = "doubter"
    top_hits: Literal["next", "everyone"] = "next"
    top_reverses: bool = False
    opener: Literal["after_loser", "loser", "lifter"] = "after_loser"
    direction: Direction = "clockwise"

    @property
    def ladder(self) -> tuple[Value, ...]:
        """Every value, from low to high."""
        return LADDERS[self.ranking]

    @property
    def endless(self) -> bool:
        return self.stakes == "sips" and self.glasses == 0

    def rank(self, value: Value) -> int:
        return self.ladder.index(value)

    def above(self, value: Value) -> tuple[Value, ...]:
        return self.ladder[self.rank(value) + 1 :]

    def claimable(self, over: Value | None) -> tuple[Value, ...]:
        """What a player who has rolled against `over` may claim."""
        if over is None:
            return self.ladder
        return (over, *self.above(over)) if self.equal_claims or over == TOP else self.above(over)

    def turns_direction(self, end: RoundEnd) -> bool:
        """Whether a round that ends so sends the cup the other way round."""
        return self.top_reverses and isinstance(end, Uncovered) and end.truthful and end.value == TOP

    def rolls_above(self, value: Value) -> int:
        """How many of the 36 rolls beat `value`."""
        return sum(map(ways, self.above(value)))

    def is_true(self, claimed: Value, rolled: Value) -> bool:
        if self.truth == "exact":
            return rolled == claimed
        return self.rank(rolled) >= self.rank(claimed)

    def changed(self, changes: Mapping[str, object]) -> "Rules":
        """Naming a preset starts afresh from it; the other keys then apply on top."""
        base = PRESETS[options.changed(self, changes).preset] if "preset" in changes else self
        return options.changed(base, changes)


PRESETS: dict[Preset, Rules] = {
    "mia": Rules(),
    "maya": Rules(
        preset="maya",
        stakes="sips",
        truth="exact",
        blind=False,
        on_top="match",
        top_stakes="all",
        opener="loser",
    ),
    "maexchen": Rules(
        preset="maexchen",
        lives=3,
        ending="last_standing",
        reroll=True,
        pass_on=True,
        top_stakes="both",
        opener="loser",
    ),
    "meyer": Rules(
        preset="meyer",
        ending="last_standing",
        ranking="little_meyer",
        equal_claims=True,
        blind=False,
        reroll=True,
        on_top="roll_on",
        top_stakes="both",
        opener="loser",
    ),
}
