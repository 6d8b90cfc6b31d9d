"""Texts under headings that are for me alone: a game's review, and my tells and progress."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from engine.advice.review import Review
from tui.controls.text_view import BLANK, TextBlock, prose
from tui.conversation import Conversation
from tui.dialogs.base import TextDialog
from tui.text.review import Section, sections


class ReviewDialog(TextDialog[None]):
    WIDTH = 64
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,c", "close")]

    def __init__(self, conversation: Conversation, title: str, sections: Sequence[Section]) -> None:
        super().__init__(conversation)
        self._heading = title
        parts = [(BLANK, TextBlock(heading, "gold"), *prose(*texts)) for heading, texts in sections]
        self._paragraphs = [paragraph for part in parts for paragraph in part][1:]

    @classmethod
    def of(cls, conversation: Conversation, review: Review) -> "ReviewDialog":
        _ = conversation.look.words
        return cls(conversation, _("Review"), sections(_, review, hidden=conversation.hidden))

    def heading(self) -> str:
        return self._heading

    def paragraphs(self) -> Sequence[TextBlock]:
        return self._paragraphs
