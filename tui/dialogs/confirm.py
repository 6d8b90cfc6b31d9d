"""A question before something that cannot be undone."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tui.controls.menu import Item
from tui.conversation import Conversation
from tui.dialogs.base import MenuDialog
from tui.screen import MiaScreen


class Confirm(MenuDialog[bool]):
    """The cursor starts on the harmless answer, and the burst of keys that asked cannot answer."""

    WIDTH = 48
    TAKES_KEYS_AS = "question"

    def __init__(self, conversation: Conversation, title: str, question: str) -> None:
        super().__init__(conversation)
        self._title, self._question = title, question

    def heading(self) -> str:
        return self._title

    def intro(self) -> str:
        return self._question

    def items(self) -> list[Item]:
        return [
            Item("no", self._("No"), key="n", choose=partial(self.dismiss, False)),
            Item("yes", self._("Yes"), key="y", choose=partial(self.dismiss, True)),
        ]


def confirm(screen: MiaScreen[Any], title: str, question: str, action: Callable[[], object]) -> None:
    def answered(yes: bool | None) -> None:
        if yes:
            action()

    screen.app.push_screen(Confirm(screen.conversation, title, question), answered)
