"""Paragraphs that scroll. Only the lines in sight are drawn, however long the text is."""

from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tui.art.text import width_of, wrap
from tui.themes import style_of


class TextBlock(NamedTuple):
    text: str
    colour: Literal["ink", "muted", "gold", "strong"] = "ink"


BLANK = TextBlock("")


def prose(*texts: str) -> list[TextBlock]:
    """With a blank line between them."""
    return [paragraph for text in texts if text for paragraph in (TextBlock(text), BLANK)][:-1]


def _hanging(text: str) -> int:
    """List items wrap under their own text, and rows of two columns under the second."""
    if text.startswith(("- ", "<")):
        return 2
    label, gap, rest = text.partition("  ")
    return len(text) - len(rest.lstrip()) if gap and len(label) < 12 else 0


def wrapped(text: str, width: int) -> Sequence[str]:
    # Not through the cache, which a long text would only fill.
    return (text,) if width_of(text) <= width else wrap(text, width, _hanging(text))


class TextView(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "page_down")]

    def __init__(self, *, follows_end: bool = False) -> None:
        super().__init__()
        self._follows_end = follows_end
        self._shown: tuple[Sequence[TextBlock], int, str] = ((), 0, "")
        self._lines: list[TextBlock] = []

    def show(self, paragraphs: Sequence[TextBlock], width: int, theme: str) -> None:
        """`width` includes the scroll bar."""
        if (paragraphs, width, theme) == self._shown:
            return
        self._shown, at_end = (paragraphs, width, theme), self.scroll_y >= self.max_scroll_y
        self._lines = [
            TextBlock(line, colour) for text, colour in paragraphs for line in wrapped(text, width - 2)
        ]
        self.virtual_size = Size(width - 1, len(self._lines))
        self.refresh(layout=True)
        if self._follows_end and at_end:
            self.scroll_end(animate=False)

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        text, colour = self._lines[index] if index < len(self._lines) else BLANK
        style = style_of(self._shown[2], colour) + Style(bold=colour == "gold")
        return Strip([Segment(text, style)]).adjust_cell_length(self.size.width, style)
