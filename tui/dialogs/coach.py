"""Advice on my turn."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from engine.refusal import Refused
from tui.controls.text_view import BLANK, TextBlock
from tui.conversation import Conversation
from tui.dialogs.base import TextDialog
from tui.news import TableChanged
from tui.text import coach


class Coach(TextDialog[str]):
    """A key that makes a move closes it too, and is the result."""

    WIDTH = 58
    TAKES_KEYS_AS = "table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,c", "close"),
        *(Binding(key, f"pass_on('{key}')") for key in "rblgp123456"),
    ]

    def __init__(self, conversation: Conversation) -> None:
        self._advice, self._step = self._ask(conversation), conversation.table.step
        super().__init__(conversation)

    def on_table_changed(self, news: TableChanged) -> None:
        """The turn clock can make the move meanwhile."""
        if news.view.step != self._step:
            self._step = news.view.step
            try:
                self._advice = self._ask(self.conversation)
            except Refused as refused:
                self._advice = [TextBlock(self._.refusal(refused))]

    @staticmethod
    def _ask(conversation: Conversation) -> list[TextBlock]:
        _, handle = conversation.look.words, conversation.client.at_table()
        (verdict,), figures, (why,), (basis,) = coach.advice(_, handle, hidden=conversation.hidden)
        return [
            TextBlock(verdict, "gold"),
            *(TextBlock(line, "strong") for line in figures),
            *(BLANK, TextBlock(why), BLANK, TextBlock(basis, "muted")),
        ]

    def heading(self) -> str:
        return self._("Coach")

    def paragraphs(self) -> Sequence[TextBlock]:
        return self._advice

    def action_pass_on(self, key: str) -> None:
        self.dismiss(key)
