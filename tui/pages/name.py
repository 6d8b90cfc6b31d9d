"""Asks for a player's name."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.text import PLAYER_NAME_LENGTH
from tui.line import Line
from tui.pages.prompt import Prompt

if TYPE_CHECKING:
    from tui.ui import Ui


def ask_name(ui: "Ui", then: Callable[[], None] | None = None) -> None:
    """Whoever has no name yet, and gives none, is disconnected."""

    def answer(name: str) -> None:
        ui.client.rename(name)
        if then:
            then()

    _, name = ui.look.words, ui.client.info.name
    question, line = _("What should the others call you?"), Line(PLAYER_NAME_LENGTH, name)
    ui.open(Prompt(ui, _("Your name"), question, line, answer, cancel=None if name else ui.quit))
