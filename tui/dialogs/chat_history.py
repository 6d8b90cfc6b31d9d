"""All that has been said at the table."""

from collections.abc import Sequence

from tui.controls.text_view import TextBlock, prose
from tui.dialogs.base import TextDialog
from tui.text.events import describe


class ChatHistory(TextDialog[None]):
    FOLLOWS_END = True

    def heading(self) -> str:
        return self._("Chat")

    def paragraphs(self) -> Sequence[TextBlock]:
        view = self.conversation.table
        said = [TextBlock(describe(self._, view.rules, message)) for message in view.chat]
        return said or prose(self._("Nobody has said anything yet."))
