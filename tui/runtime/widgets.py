"""Widgets that cost little when a thousand screens show them."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.reactive import Reactive, var
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from tui.runtime.lines import Line, cropped, line_of, segments

Value = TypeVar("Value", bound=Hashable)
Lines = Sequence[Line]

PICTURES_KEPT = 1024  # for the other screens of a table, for motion and for newcomers


@lru_cache(maxsize=PICTURES_KEPT)
def _picture(draw: Callable[[Any, int, int], Lines], value: Hashable, size: Size) -> Sequence[Line]:
    """A picture is found by all that it depends on, so it can hold nothing of another player's."""
    return draw(value, *size)


class QuickVar(var[Value]):
    """A `var` with no `compute_` or `validate_` method. Textual looks for those at each read and write."""

    def __get__(self, node: Any, kind: Any = None) -> Any:
        try:
            return node.__dict__[self.internal_name]
        except (AttributeError, KeyError):
            return super().__get__(node, kind)

    def __set__(self, node: Any, value: Value) -> None:
        if value != self.__get__(node):
            super().__set__(node, value)


class Box(Widget):
    """A container that only lays out its children, on a plain background."""

    BLANK = True

    def _size_updated(
        self, size: Size, virtual_size: Size, container_size: Size, layout: bool = True
    ) -> bool:
        """It never scrolls, so the size that a layout gave it needs no second layout."""
        return super()._size_updated(size, virtual_size, container_size, layout=False)


class ValueWidget(Box, Generic[Value]):
    """Shows one frozen value through a pure function. Screens that show the same share the lines.

    It has no border or padding, and its size comes from the stylesheet, never from its content.
    """

    @staticmethod
    def draw(value: Value, width: int, height: int, /) -> Lines:
        """Exactly `height` lines of exactly `width` cells."""
        raise NotImplementedError

    def __init__(self, value: Value | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.disable_messages(events.Resize, events.Show, events.Hide)  # it sees its size when it is drawn
        self.value = value
        self.on_change: Callable[[ValueWidget[Any]], None] | None = None  # set by the canvas that draws it
        self.last_lines: Sequence[Line] = ()
        self._picture_size: Size | None = None

    def show(self, value: Value) -> None:
        """Tells the canvas directly, because `refresh` would take three messages."""
        if value != self.value:
            self.value, self._picture_size = value, None
            if self.on_change:
                self.on_change(self)

    def lines(self, size: Size) -> Sequence[Line]:
        if self.value is None:
            return [line_of(strip, size.width) for strip in super().render_lines(size.region)]
        if size != self._picture_size:
            self.last_lines, self._picture_size = _picture(self.draw, self.value, size), size
        return self.last_lines

    def render_lines(self, crop: Region) -> list[Strip]:
        """For Textual's own uses, such as finding what is under the mouse."""
        lines = self.lines(self.outer_size)[crop.y : crop.bottom]
        return [Strip(segments(cropped(line, crop.x, crop.right))) for line in lines]


class LineInput(Input):
    """A line of text with the terminal's own cursor, which costs nothing to blink."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("alt+b,alt+left", "cursor_left_word", show=False),
        Binding("alt+f,alt+right", "cursor_right_word", show=False),
        Binding("alt+backspace,ctrl+backspace", "delete_left_word", show=False),
        Binding("alt+d", "delete_right_word", show=False),
    ]

    virtual_size = Reactive(Size(0, 0))  # Textual's would lay the screen out again for each letter

    class Overflowed(Message):
        """Some of what was typed or pasted did not fit."""

        def __init__(self, limit: int) -> None:
            super().__init__()
            self.limit = limit

    def __init__(self, value: str = "", *, limit: int, clean: Callable[[str], str], **options: Any) -> None:
        """`clean` takes out of pasted text whatever a terminal would obey."""
        super().__init__(value, max_length=limit, select_on_focus=False, compact=True, **options)
        self.set_reactive(Input.cursor_blink, False)
        self.disable_messages(Input.Changed, Input.Blurred)
        self._limit, self._clean = limit, clean

    def _on_paste(self, event: events.Paste) -> None:
        """Textual would keep the first line alone, and drop all of a paste that is too long."""
        event.stop()
        event.prevent_default()
        self._put(event.text, *sorted(self.selection))

    def extend(self, text: str, *, instead_of: str = "") -> None:
        self._put(text, len(self.value.removesuffix(instead_of)), len(self.value))

    def _put(self, text: str, start: int, end: int) -> None:
        text = self._clean(text.strip("\r\n"))
        room = self._limit - len(self.value) + end - start
        self.replace(text[:room], start, end)
        if len(text) > room:
            self.restricted()

    def key_joiner(self, event: events.Key) -> None:
        event.stop()
        self.insert_text_at_cursor(event.character or "")

    def restricted(self) -> None:
        self.post_message(self.Overflowed(self._limit))
