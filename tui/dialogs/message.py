"""Something that the player has to know."""

from collections.abc import Sequence

from tui.controls.footer import FooterHint
from tui.controls.text_view import TextBlock, prose
from tui.conversation import Conversation
from tui.dialogs.base import TextDialog


class Message(TextDialog[None]):
    """Only Enter and Esc close it, so that what was being typed goes nowhere."""

    WIDTH = 52

    def __init__(self, conversation: Conversation, title: str, *texts: str) -> None:
        super().__init__(conversation)
        self._title, self._texts = title, texts

    def heading(self) -> str:
        return self._title

    def paragraphs(self) -> Sequence[TextBlock]:
        return prose(*self._texts)

    def hints(self) -> Sequence[FooterHint]:
        return [FooterHint("escape", "Esc", self._("close"))]
