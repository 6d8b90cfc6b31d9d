"""A new table's name, and the length of its games."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from engine.game.length import Length, changes_for
from engine.game.rules import Rules
from engine.text import TABLE_NAME_LENGTH, typed_table_name
from tui.controls.caption import Caption
from tui.controls.footer import FooterHint
from tui.conversation import Conversation
from tui.dialogs.prompt import Prompt
from tui.text import length


class NewTable(Prompt):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab,up,down", "switch_length", priority=True)]

    def __init__(self, conversation: Conversation) -> None:
        _ = conversation.look.words
        question = _("Name the table, or leave this empty for a name that is hard to guess.")
        super().__init__(conversation, _("Open a table"), question, self._open, limit=TABLE_NAME_LENGTH)
        self._length: Length = "full"
        self._about_length = Caption("hint")

    @property
    def _other_length(self) -> Length:
        return "short" if self._length == "full" else "full"

    def body(self) -> ComposeResult:
        yield from super().body()
        yield self._about_length

    def fill(self) -> None:
        super().fill()
        _, rules = self._, Rules().changed(changes_for(Rules(), self._length))
        chosen = _("{label}: {value}.", label=_("Length"), value=length.name(_, self._length))
        self._about_length.show(f"{chosen} {length.duration(_, rules, length.USUAL_COMPANY)}")

    def hints(self) -> Sequence[FooterHint]:
        accept, *others = super().hints()
        return [accept, FooterHint("tab", "Tab", length.name(self._, self._other_length)), *others]

    def action_switch_length(self) -> None:
        self._length = self._other_length
        self.update_content()

    async def _open(self, name: str) -> None:
        self.client.open_table(typed_table_name(name) if name else None, changes_for(Rules(), self._length))
