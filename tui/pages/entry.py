"""The questions on the way to a table: a name, and perhaps a password."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.live.settings import PASSWORD_LENGTH
from engine.refusal import Code, Refused
from engine.text import PLAYER_NAME_LENGTH
from tui.line import Line
from tui.pages.prompt import Prompt

if TYPE_CHECKING:
    from tui.ui import Ui


def ask_name(ui: "Ui", then: Callable[[], None] | None = None) -> None:
    """Whoever has no name yet, and gives none, is disconnected."""

    def answer(name: str) -> None:
        ui.visitor.rename(name)
        if then:
            then()

    _, name = ui.look.words, ui.visitor.person.name
    question, line = _("What should the others call you?"), Line(PLAYER_NAME_LENGTH, name)
    ui.open(Prompt(ui, _("Your name"), question, line, answer, cancel=None if name else ui.quit))


def go_to(ui: "Ui", table: str, *, code: str | None = None, watch: bool = False, create: bool = True) -> None:
    def enter(password: str | None) -> None:
        if watch:
            ui.visitor.watch(table, password=password)
        else:
            ui.visitor.join(table, password=password, code=code, create=create)

    try:
        enter(None)
    except Refused as refused:
        if refused.code is not Code.PASSWORD_NEEDED:
            raise
        _ = ui.look.words
        question = _("Type the password for {table}.", table=table)
        ui.open(Prompt(ui, _("Password"), question, Line(PASSWORD_LENGTH), enter, secret=True))
