"""A dialog of text that scrolls."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from tui.draw import chrome
from tui.draw.canvas import Canvas, Run
from tui.draw.cells import wrap
from tui.draw.chrome import Chrome, Hint
from tui.draw.inks import Ink
from tui.pages.page import Page

if TYPE_CHECKING:
    from tui.ui import Ui

Paragraphs = Sequence[Run]
_FAR = 10**9


class Reader(Page):
    def __init__(
        self,
        ui: "Ui",
        title: str,
        paragraphs: Paragraphs | Callable[[], Paragraphs],
        *,
        width: int = 72,
        at_end: bool = False,
        closed_by: str = "q?",
        passes_on: str = "",
    ) -> None:
        """A function for `paragraphs` keeps them live. Enter and Esc always close.

        The keys in `passes_on` close it too, and then do what they would have done without it.
        """
        super().__init__(ui)
        self._title = title
        self._paragraphs = paragraphs
        self._width = width
        self._closed_by = {"enter", "escape", *closed_by}
        self._passes_on = set(passes_on)
        self._first = _FAR if at_end else 0
        self._last_first, self._rows = _FAR, 10  # as last drawn
        self._wrapped: tuple[Paragraphs, int, list[Run]] = ((), 0, [])

    def _lines(self, width: int) -> list[Run]:
        paragraphs = self._paragraphs() if callable(self._paragraphs) else self._paragraphs
        if self._wrapped[:2] != (paragraphs, width):
            lines = [(line, ink) for text, ink in paragraphs for line in wrap(text, width, _hanging(text))]
            self._wrapped = paragraphs, width, lines
        return self._wrapped[2]

    def draw(self, canvas: Canvas, frame: Chrome) -> None:
        width = chrome.dialog_width(frame, self._width)
        lines = self._lines(width)
        box = chrome.dialog(canvas, frame, self._title, width, len(lines))
        self._rows, self._last_first = box.height, len(lines) - box.height
        first = min(self._first, self._last_first)
        for index, (line, ink) in enumerate(lines[first : first + box.height]):
            canvas.text(box.row(index), line, ink)
        chrome.scroll_marks(canvas, box, first, len(lines))

    def draw_keys(self, canvas: Canvas, frame: Chrome) -> None:
        scroll = [Hint("↑↓", self._("scroll"))] if self._last_first else []
        chrome.keys(canvas, frame.keys, [*scroll, self.close_hint()], self.ui.press)

    def press(self, key: str) -> None:
        page = self._rows - 1
        steps = {
            "up": -1,
            "down": 1,
            "pageup": -page,
            "pagedown": page,
            " ": page,
            "home": -_FAR,
            "end": _FAR,
        }
        if key.lower() in self._closed_by:
            self.ui.close(self)
        elif key.lower() in self._passes_on:
            self.ui.close(self)
            self.ui.press(key)
        elif key in steps:
            first = max(0, min(self._first, self._last_first) + steps[key])
            self._first = _FAR if first >= self._last_first else first  # the end follows new lines
        else:
            self.ui.say(self._("Press Esc to close this first."))


def _hanging(text: str) -> int:
    """List items wrap under their own text, and rows of two columns under the second."""
    if text.startswith(("- ", "<")):
        return 2
    label, gap, rest = text.partition("  ")
    return len(text) - len(rest.lstrip()) if gap and len(label) < 12 else 0


def plain(*paragraphs: str) -> list[Run]:
    """With a blank line between them."""
    return [run for text in paragraphs for run in ((text, Ink.TEXT), ("", Ink.TEXT))][:-1]
