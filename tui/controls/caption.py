"""A line or two of text that takes no room while it is empty."""

from textual.content import Content
from textual.widgets import Static


class Caption(Static):
    def __init__(self, classes: str = "") -> None:
        super().__init__(markup=False, classes=classes)
        self._text = ""

    def show(self, text: str) -> None:
        if text != self._text:
            self._text, self.display = text, bool(text)
            self.update(Content(text))
