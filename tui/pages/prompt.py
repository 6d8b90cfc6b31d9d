"""A dialog that asks for a line of text."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.refusal import Code, Refused
from tui.draw import chrome
from tui.draw.canvas import Box, Canvas
from tui.draw.cells import head, tail, width_of, wrap
from tui.draw.chrome import Chrome, Hint
from tui.draw.inks import Ink
from tui.line import Line
from tui.pages.page import Page

if TYPE_CHECKING:
    from tui.ui import Ui


def draw_line(canvas: Canvas, box: Box, line: Line, *, secret: bool = False) -> None:
    """Scrolls to keep the cursor in sight. The cursor is drawn, so it never blinks or costs a byte."""
    text = "*" * len(line.text) if secret else line.text
    before = tail(text[: line.cursor], box.width - 2)
    under, after = text[line.cursor : line.cursor + 1] or " ", text[line.cursor + 1 :]
    after = head(after, box.width - width_of(before + under))
    canvas.fill(box, Ink.BAR)
    canvas.runs(box.x, box.y, [(before, Ink.BAR), (under, Ink.PICK), (after, Ink.BAR)])


def too_long(line: Line) -> Refused:
    return Refused(Code.TOO_LONG, "The limit is {limit} characters.", limit=line.limit)


class Prompt(Page):
    def __init__(
        self,
        ui: "Ui",
        title: str,
        question: str,
        line: Line,
        answer: Callable[[str], None],
        *,
        secret: bool = False,
        cancel: Callable[[], None] | None = None,
    ) -> None:
        """When `answer` is refused, the dialog stays open."""
        super().__init__(ui)
        self._title, self._question, self._line = title, question, line
        self._answer, self._cancel, self._secret = answer, cancel, secret

    def draw(self, canvas: Canvas, frame: Chrome) -> None:
        width = chrome.dialog_width(frame, 50)
        box = chrome.dialog(canvas, frame, self._title, width, len(wrap(self._question, width)) + 2)
        canvas.paragraph(box, self._question, Ink.TEXT)
        draw_line(canvas, box.row(-1), self._line, secret=self._secret)

    def draw_keys(self, canvas: Canvas, frame: Chrome) -> None:
        hints = [Hint("Enter", self._("OK"), essential=True), Hint("Esc", self._("cancel"), essential=True)]
        chrome.keys(canvas, frame.keys, hints, self.ui.press)

    def press(self, key: str) -> None:
        if key == "enter":
            text = self._line.text if self._secret else self._line.text.strip()
            if self._secret:
                self._line = Line(self._line.limit)  # nobody can correct what they cannot read
            self._answer(text)
            self.ui.close(self)
        elif key == "escape":
            self.ui.close(self)
            if self._cancel:
                self._cancel()
        elif not self._line.press(key):
            raise too_long(self._line)

    def paste(self, text: str) -> None:
        if not self._line.insert(text.strip("\r\n")):
            raise too_long(self._line)
