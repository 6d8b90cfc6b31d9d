"""What the lobby, the table and every dialog have in common."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from tui.draw.canvas import Canvas
from tui.draw.chrome import Chrome, Hint
from tui.text.language import Words

if TYPE_CHECKING:
    from tui.ui import Ui


class Page(ABC):
    """The page on top gets every key. A `Refused` raised while handling one is shown to the player."""

    def __init__(self, ui: "Ui") -> None:
        self.ui = ui

    @property
    def _(self) -> Words:
        return self.ui.look.words

    @abstractmethod
    def draw(self, canvas: Canvas, frame: Chrome) -> None: ...

    @abstractmethod
    def draw_keys(self, canvas: Canvas, frame: Chrome) -> None: ...

    @abstractmethod
    def press(self, key: str) -> None:
        """`key` is a character, or a name such as "enter"."""

    def paste(self, text: str) -> None:
        """Pasted text is never taken as keys, so most pages ignore it."""
        return

    def close_hint(self) -> Hint:
        return Hint("Esc", self._("close"), essential=True)
