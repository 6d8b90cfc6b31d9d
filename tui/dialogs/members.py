"""What the founder of a kept table can do with it."""

from collections.abc import Callable
from functools import partial

from tui.controls.menu import Item
from tui.conversation import Conversation
from tui.dialogs.base import MenuDialog
from tui.dialogs.confirm import confirm
from tui.text import standings


class Members(MenuDialog[None]):
    def __init__(self, conversation: Conversation) -> None:
        rows = conversation.client.at_table().standings().rows
        super().__init__(conversation)
        self._others = [row.name for row in rows if not (row.mine or row.bot)]

    def heading(self) -> str:
        return self._("Members")

    def items(self) -> list[Item]:
        _, handle, table = self._, self.client.at_table(), self.conversation.table.name
        offers: list[tuple[str, str, Callable[[], None]]] = [
            *(
                (
                    _("Pass the table to {name}", name=name),
                    standings.pass_warning(_, name),
                    partial(handle.pass_table, name),
                )
                for name in self._others
            ),
            *(
                (
                    _("Remove {name}", name=name),
                    standings.remove_warning(_, name),
                    partial(handle.remove_member, name),
                )
                for name in self._others
            ),
            (_("Reset the standings"), standings.reset_warning(_), handle.reset_standings),
            (_("Delete the table"), standings.delete_warning(_, table), handle.delete_table),
        ]
        return [
            Item("back", _("Back"), choose=self.action_close),
            *(
                Item(label, label, choose=partial(confirm, self, label, question, partial(self._do, action)))
                for label, question, action in offers
            ),
        ]

    def _do(self, action: Callable[[], None]) -> None:
        action()
        if self.client.handle:  # a deleted table takes its dialogs with it
            self.dismiss()
