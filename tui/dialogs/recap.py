"""A finished game, round by round."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from engine.table.views import Recap
from tui.controls.text_view import BLANK, Paragraph
from tui.conversation import Conversation
from tui.dialogs.base import TextDialog
from tui.text import records


class RecapDialog(TextDialog[None]):
    WIDTH = 64
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,v", "close")]

    def __init__(self, conversation: Conversation, recap: Recap) -> None:
        super().__init__(conversation)
        self._story: list[Paragraph] = []
        for text, is_heading in records.recap_lines(self._, recap, hide_dice=conversation.hidden):
            self._story += [BLANK, Paragraph(text, "gold")] if is_heading else [Paragraph(f"  {text}")]

    def heading(self) -> str:
        return self._("Recap")

    def paragraphs(self) -> Sequence[Paragraph]:
        return self._story[1:]  # without the blank line before the first heading
