"""Draws a part of a page once, for every frame and every player that shows it.

The six screens of a table mostly show the same things, and a frame mostly shows what the last one did.
A part is found by all of its arguments, so it can hold nothing that they do not. It is kept only as long
as some screen shows it.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Concatenate, ParamSpec
from weakref import WeakValueDictionary

from tui.draw.canvas import Box, Canvas

Arguments = ParamSpec("Arguments")
Drawing = Callable[Concatenate[Canvas, Box, Arguments], None]


def part(draw: Drawing[Arguments]) -> Drawing[Arguments]:
    """For a function that covers all of its box, and depends on nothing but hashable arguments."""
    on_screens: WeakValueDictionary[Hashable, Canvas] = WeakValueDictionary()

    @wraps(draw)
    def place(canvas: Canvas, box: Box, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        key = (box.width, box.height, canvas.ascii_only, args, *kwargs.items())
        drawn = on_screens.get(key)
        if drawn is None:
            drawn = Canvas(box.width, box.height, ascii_only=canvas.ascii_only)
            draw(drawn, drawn.area, *args, **kwargs)
            on_screens[key] = drawn
        canvas.paste(box.x, box.y, drawn)

    return place
