"""Coming back as the same member: asking for one's place, the personal link, and disowning a newcomer."""

from functools import partial

from engine.refusal import Code, Refused
from engine.table.commands import AskOwner, ConfirmNewcomer, NewCode
from tui.controls.menu import Item
from tui.conversation import Conversation
from tui.dialogs.base import MenuDialog
from tui.dialogs.message import Message
from tui.dialogs.prompt import Prompt
from tui.dialogs.qr_code import QrCode
from tui.text import way_back

_TYPED_CODE_LENGTH = 300  # a whole link or ssh line may be pasted


class WayBack(MenuDialog[None]):
    """For someone who has come with the name of an absent member."""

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
        _ = self._
        ask = Item("ask", _("Ask to be let in"), key="a", choose=self._ask)
        return [
            Item("code", _("Type my code"), key="c", choose=self._ask_code),
            *[ask] * ("ask_owner" in self.conversation.table.actions),
            Item("other", _("Other ways back"), key="k", choose=self._explain),
            Item("no", _("I am someone else"), key="n", choose=self.action_close),
        ]

    def _ask_code(self) -> None:
        _, client, table = self._, self.client, self.conversation.table.name

        async def accept(text: str) -> None:
            client.join(table, code=way_back.typed_code(text), create=False)

        question = _("It is in your personal link or ssh line. You can paste the whole of it.")
        prompt = Prompt(self.conversation, _("Type my code"), question, accept, limit=_TYPED_CODE_LENGTH)
        self.app.push_screen(prompt, self._close_if_back)

    def _close_if_back(self, code: str | None) -> None:
        if code is not None:
            self.dismiss()

    def _explain(self) -> None:
        ways = way_back.other_ways(self._, self.conversation.arrival)
        self.app.push_screen(Message(self.conversation, self._("Other ways back"), *ways))

    def _ask(self) -> None:
        self.client.at_table().do(AskOwner())
        self.dismiss()


class Newcomer(MenuDialog[None]):
    """For the earlier key or browser, once somebody else has come as the same member."""

    TAKES_KEYS_AS = "question"

    def heading(self) -> str:
        return self._("Was that you?")

    def intro(self) -> str:
        return way_back.newcomer_question(self._)

    def items(self) -> list[Item]:
        _ = self._
        return [
            Item("later", _("Ask me later"), choose=self.action_close),
            Item("yes", _("Yes, that was me"), key="y", choose=partial(self._answer, True)),
            Item("no", _("No: shut them out"), key="n", choose=partial(self._answer, False)),
        ]

    def _answer(self, yes: bool) -> None:
        self.client.at_table().do(ConfirmNewcomer(yes))
        self.dismiss()


def personal_link_dialog(conversation: Conversation) -> QrCode:
    _, address, view = conversation.look.words, conversation.arrival.address, conversation.table
    if conversation.hidden or address is None:
        raise Refused(Code.NOT_ALLOWED, "Your code is hidden. Show it first.")
    code = conversation.client.at_table().do(NewCode())
    link = way_back.personal_link(address, view.name, view.me, code)
    line = address.command(f"{view.me}+{view.name}+{code}")
    return QrCode(conversation, _("My personal link"), link, way_back.about_my_link(_), line)
