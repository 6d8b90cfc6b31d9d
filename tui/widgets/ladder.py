"""The values from low to high: what is gone, what stands, and what I am about to say."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from textual import events
from textual.geometry import Region
from textual.message import Message

from engine.game.dice import Value
from tui.art.palette import Colour
from tui.art.picture import Picture
from tui.art.text import Run
from tui.runtime import Lines, ValueWidget
from tui.terminal import Look

_NARROWEST, _WIDEST = 3, 4  # columns for one value


class LadderValue(Struct, frozen=True, cache_hash=True, gc=False):
    look: Look
    values: tuple[Value, ...] = ()  # none between games
    claim: Value | None = None
    pickable: tuple[Value, ...] = ()
    picked: Value | None = None
    truth: Value | None = None


class _Rung(NamedTuple):
    box: Region
    value: Value
    label: str  # the value, or an arrow that leads to it


@lru_cache(maxsize=256)
def _rungs(values: tuple[Value, ...], focus: Value | None, width: int) -> tuple[_Rung, ...]:
    """Where not all fit, those around `focus` are shown, between arrows to the others."""
    room = max(3, min((width - 1) // _NARROWEST, len(values)))
    step = min(width // room, _WIDEST)
    shown = [(value, value) for value in values]
    if len(values) > room:
        at = values.index(focus) if focus in values else 0
        first = max(0, min(at - room // 3, len(values) - room))
        shown = shown[first : first + room]
        if first:
            shown[0] = values[first], "◄"
        if first + room < len(values):
            shown[-1] = shown[-1][0], "►"
    x = (width - step * len(shown) + 1) // 2
    return tuple(
        _Rung(Region(x + index * step, 0, step, 1), value, label)
        for index, (value, label) in enumerate(shown)
    )


def _shown(ladder: LadderValue, width: int) -> tuple[_Rung, ...]:
    return _rungs(ladder.values, ladder.picked or ladder.claim, width)


def draw_ladder(ladder: LadderValue, width: int, height: int) -> Lines:
    picture = Picture(ladder.look, width, height, Colour.PANEL)
    gone = ladder.values[: ladder.values.index(ladder.claim)] if ladder.claim else ()
    for box, value, label in _shown(ladder, width):
        colour = Colour.TEXT if value in ladder.pickable else Colour.DIM
        run = Run(label, colour)
        if label != value:
            pass
        elif value == ladder.picked:
            run = Run(f"[{value}]", Colour.BLACK, "bold", Colour.GOLD)
        elif value == ladder.truth:
            run = Run(value, Colour.GOOD, "underline")
        elif value == ladder.claim:
            run = Run(value, Colour.ACCENT)
        elif value in gone:
            run = Run("··", Colour.FAINT)
        picture.put(box.x - (run.on is not None), box.y, run)
    return picture.lines()


class Ladder(ValueWidget[LadderValue]):
    draw = staticmethod(draw_ladder)

    class Picked(Message):
        def __init__(self, value: Value) -> None:
            super().__init__()
            self.value = value

    def on_click(self, event: events.Click) -> None:
        for rung in _shown(self.value, self.size.width) if self.value else ():
            if rung.box.contains_point(event.offset):
                self.post_message(self.Picked(rung.value))
