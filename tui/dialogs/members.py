"""What the founder of a kept table can do with it."""

from functools import partial

from engine.table.commands import AskStandings, Command, DeleteTable, PassTable, RemoveMember, ResetStandings
from tui.controls.menu import Item
from tui.dialogs.base import MenuDialog
from tui.dialogs.confirm import confirm
from tui.text import standings


class Members(MenuDialog[None]):
    def heading(self) -> str:
        return self._("Members")

    def items(self) -> list[Item]:
        _, table = self._, self.conversation.table.name
        rows = self.client.at_table().do(AskStandings()).rows
        others = [row for row in rows if not (row.mine or row.bot)]
        offers: list[tuple[str, str, Command[None]]] = [
            *(
                (
                    _("Pass the table to {name}", name=row.name),
                    standings.pass_warning(_, row.name),
                    PassTable(row.name),
                )
                for row in others
                if row.member
            ),
            *(
                (
                    _("Remove {name}", name=row.name),
                    standings.remove_warning(_, row.name),
                    RemoveMember(row.name),
                )
                for row in others
                if row.member or row.total.games
            ),
            (_("Reset the standings"), standings.reset_warning(_), ResetStandings()),
            (_("Delete the table"), standings.delete_warning(_, table), DeleteTable()),
        ]
        return [
            Item("back", _("Back"), choose=self.action_close),
            *(
                Item(label, label, choose=partial(confirm, self, label, question, partial(self._do, command)))
                for label, question, command in offers
            ),
        ]

    def _do(self, command: Command[None]) -> None:
        self.client.at_table().do(command)
        if self.client.handle:  # a deleted table takes its dialogs with it
            self.dismiss()
