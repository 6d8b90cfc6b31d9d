"""Advice on my turn."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from tui.controls.text_view import BLANK, Paragraph
from tui.conversation import Conversation
from tui.dialogs.base import TextDialog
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
        _, handle = conversation.look.words, conversation.client.at_table()
        (verdict,), figures, (why,), (basis,) = coach.advice(_, handle, hidden=conversation.hidden)
        super().__init__(conversation)
        self._advice = [
            Paragraph(verdict, "gold"),
            *(Paragraph(line, "strong") for line in figures),
            *(BLANK, Paragraph(why), BLANK, Paragraph(basis, "muted")),
        ]

    def heading(self) -> str:
        return self._("Coach")

    def paragraphs(self) -> Sequence[Paragraph]:
        return self._advice

    def action_pass_on(self, key: str) -> None:
        self.dismiss(key)
