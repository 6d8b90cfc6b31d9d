"""The foot of the lobby and of each dialog: a line for notices, and the keys that apply."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.message import Message

from tui.controls.caption import Caption
from tui.runtime import Box, Lines, ValueWidget, line_of
from tui.themes import style_of

_NARROW = (60, 16)


class FooterHint(NamedTuple):
    key: str  # Textual's name for it
    printed: str
    label: str

    @property
    def width(self) -> int:
        return cell_len(f"{self.printed} {self.label}".strip())


class _Hints(NamedTuple):
    hints: tuple[FooterHint, ...]
    theme: str


def _placed(hints: Sequence[FooterHint], width: int) -> Iterator[tuple[FooterHint, int, int]]:
    x, row = 1, 0
    for hint in hints:
        if x + hint.width > width and x > 1:
            x, row = 1, row + 1
        yield hint, x, row
        x += hint.width + 2


def _draw_hints(value: _Hints, width: int, height: int) -> Lines:
    key, label = style_of(value.theme, "gold", "bar"), style_of(value.theme, "ink", "bar")
    lines = [[Segment(" ", label)] for _ in range(height)]
    for hint, _x, row in _placed(value.hints, width):
        if row < height:
            lines[row] += [Segment(hint.printed, key), Segment(f" {hint.label}".rstrip() + "  ", label)]
    return [line_of(Segment.adjust_line_length(line, width, label), width) for line in lines]


class HintBar(ValueWidget[_Hints]):
    draw = staticmethod(_draw_hints)

    class Pressed(Message):
        def __init__(self, key: str) -> None:
            super().__init__()
            self.key = key

    def on_click(self, event: events.Click) -> None:
        if self.value:
            for hint, x, row in _placed(self.value.hints, self.size.width):
                if row == event.y and x - 1 <= event.x <= x + hint.width:
                    self.post_message(self.Pressed(hint.key))


class Footer(Box):
    def __init__(self) -> None:
        super().__init__(id="footer")
        self.news, self.refusal, self._bar = Caption("news"), Caption("refusal"), HintBar()

    def compose(self) -> ComposeResult:
        yield from (self.news, self.refusal, self._bar)

    def show(self, hints: Sequence[FooterHint], theme: str) -> None:
        """Without hints, the bar takes no room."""
        rows = 1 + max((row for _hint, _x, row in _placed(hints, self.app.size.width)), default=0)
        if self.app.size.width < _NARROW[0] and self.app.size.height >= _NARROW[1]:
            rows = max(rows, 2)  # to cover both rows of the table's keys
        self._bar.styles.height = rows if hints else 0
        self._bar.show(_Hints(tuple(hints), theme))
