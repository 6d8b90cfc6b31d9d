"""The values from low to high: what is gone, what stands, and what I am about to say."""

from functools import lru_cache
from typing import NamedTuple

from textual import events
from textual.geometry import Region
from textual.message import Message

from engine.game.dice import Value
from tui.art.button import draw_button
from tui.art.palette import Colour
from tui.art.picture import Picture
from tui.art.text import Run
from tui.runtime import Lines, ValueWidget
from tui.terminal import Look

_BUTTON_WIDTH, _BUTTON_HEIGHTS = 5, (2, 3)


class LadderValue(NamedTuple):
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


def _rows_needed(values: tuple[Value, ...], width: int) -> int:
    return -(-len(values) // max(1, width // _BUTTON_WIDTH))


@lru_cache(maxsize=256)
def _rungs(values: tuple[Value, ...], focus: Value | None, width: int, height: int) -> tuple[_Rung, ...]:
    """Where not all fit, those around `focus` are shown, between arrows to the others."""
    rows = max(1, min(height // _BUTTON_HEIGHTS[0], _rows_needed(values, width)))
    narrowest = _BUTTON_WIDTH if height > 1 else 3
    columns = max(3, min((width - (height == 1)) // narrowest, -(-len(values) // rows)))
    step, tall = (
        min(width // columns, narrowest + 3 if height > 1 else 4),
        min(_BUTTON_HEIGHTS[1], height // rows),
    )
    shown = [(value, value) for value in values]
    if len(values) > (room := rows * columns):
        at = values.index(focus) if focus in values else 0
        # Buttons stay where they are until the page turns.
        first = at // (room - 2) * (room - 2) - 1 if height > 1 else at - room // 3
        first = max(0, min(first, len(values) - room))
        shown = shown[first : first + room]
        if first:
            shown[0] = values[first], "◄"
        if first + room < len(values):
            shown[-1] = shown[-1][0], "►"
    x = (width - step * min(columns, len(shown)) + 1) // 2
    return tuple(
        _Rung(Region(x + index % columns * step, index // columns * tall, step, tall), value, label)
        for index, (value, label) in enumerate(shown)
    )


def _shown(ladder: LadderValue, width: int, height: int) -> tuple[_Rung, ...]:
    """When buttons are short of room, it goes to the values that can be picked."""
    crowded = height > 1 and _rows_needed(ladder.values, width) * _BUTTON_HEIGHTS[1] > height
    values = ladder.pickable if crowded and ladder.pickable else ladder.values
    return _rungs(values, ladder.picked or ladder.claim, width, height) if values else ()


def draw_ladder(ladder: LadderValue, width: int, height: int) -> Lines:
    picture = Picture(ladder.look, width, height, Colour.PANEL if height == 1 else Colour.PAGE)
    gone = ladder.values[: ladder.values.index(ladder.claim)] if ladder.claim else ()
    for box, value, label in _shown(ladder, width, height):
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
        if height > 1:
            face = run.on or (Colour.BUTTON if value in ladder.pickable else Colour.PAGE)
            draw_button(
                picture, box, face, [(run._replace(text=label),) if run.on and box.width < 6 else (run,)]
            )
        else:
            picture.put(box.x - (run.on is not None), box.y, run)
    return picture.lines()


class Ladder(ValueWidget[LadderValue]):
    draw = staticmethod(draw_ladder)

    class Picked(Message):
        def __init__(self, value: Value) -> None:
            super().__init__()
            self.value = value

    def on_click(self, event: events.Click) -> None:
        for rung in _shown(self.value, *self.size) if self.value else ():
            if rung.box.contains_point(event.offset):
                self.post_message(self.Picked(rung.value))
