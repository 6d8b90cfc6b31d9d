"""For someone who has come with the name of an absent member, and may be that member."""

from tui.controls.menu import Item
from tui.dialogs.base import MenuDialog
from tui.dialogs.message import Message
from tui.dialogs.prompt import Prompt

_TYPED_CODE_LENGTH = 80  # a whole ssh line may be pasted


class WayBack(MenuDialog[None]):
    def heading(self) -> str:
        return self._("Is this your seat?")

    def intro(self) -> str:
        _, namesake = self._, self.conversation.table.namesake
        return (
            _("{name} belongs to this table, and is away. If that is you:", name=namesake.name)
            if namesake
            else ""
        )

    def items(self) -> list[Item]:
        _, view = self._, self.conversation.table
        items = []
        if view.namesake and view.namesake.guest:
            items.append(Item("code", _("Type my code"), key="c", choose=self._ask_code))
        elif view.namesake:
            items.append(Item("key", _("Use my other key or device"), key="k", choose=self._explain_key))
        if "ask_owner" in view.actions:
            items.append(Item("ask", _("Ask the owner"), key="a", choose=self._ask_owner))
        return [*items, Item("no", _("I am someone else"), key="n", choose=self.action_close)]

    def _ask_code(self) -> None:
        _, client, table = self._, self.client, self.conversation.table.name

        async def accept(text: str) -> None:
            client.join(table, code=text.partition("@")[0].rpartition("+")[2], create=False)

        question = _("It is in the line that you were given on leaving.")
        prompt = Prompt(self.conversation, _("Type my code"), question, accept, limit=_TYPED_CODE_LENGTH)
        self.app.push_screen(prompt, self._close_if_back)

    def _close_if_back(self, code: str | None) -> None:
        if code is not None:
            self.dismiss()

    def _explain_key(self) -> None:
        _ = self._
        ways = (
            _("That seat belongs to another SSH key or browser. Connect again with that one."),
            _("With ssh, name the key: {flags}", flags="-o IdentitiesOnly=yes -i FILE"),
        )
        self.app.push_screen(Message(self.conversation, _("Use my other key or device"), *ways))

    def _ask_owner(self) -> None:
        self.client.at_table().ask_owner()
        self.dismiss()
