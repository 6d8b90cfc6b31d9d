"""All that the table's drawing depends on, but for the clock."""

from dataclasses import dataclass

from engine.game.dice import Value
from engine.table.views import TableView
from tui.arrival import Arrival
from tui.text.language import Words


@dataclass(slots=True, kw_only=True, repr=False)
class Scene:
    words: Words
    view: TableView  # with `h`, already without my dice and code, so nothing drawn can hint at them
    arrival: Arrival
    hidden: bool
    hiding_dice: bool
    coach: bool
    pickable: tuple[Value, ...]
    picked: Value | None
    typed: str
    passing: bool
    new_bot: str | None  # whose level the next digit sets
    shake: int
    cup_raised: float | None  # while it is rising
