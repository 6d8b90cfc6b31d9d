"""The commands about who is who at a kept table."""

from engine.refusal import Code, Refused
from engine.table.commands import ConfirmNewcomer, NewCode
from tui.actions import BY_NAME
from tui.plain.command import PlainCommand
from tui.plain.conversation import PlainConversation
from tui.text import way_back
from tui.text.language import N_


def _my_link(conversation: PlainConversation, _text: str) -> None:
    _, address, view = conversation.look.words, conversation.arrival.address, conversation.table
    if conversation.hidden or address is None:
        raise Refused(Code.NOT_ALLOWED, "Your codes are hidden. Type show first.")
    code = conversation.handle.do(NewCode())
    link = way_back.personal_link(address, view.name, view.me, code)
    conversation.say(way_back.about_my_link(_), link or "", address.command(f"{view.me}+{view.name}+{code}"))


def _confirm(conversation: PlainConversation, yes: bool) -> None:
    _ = conversation.look.words
    conversation.handle.do(ConfirmNewcomer(yes))
    conversation.say(_("They stay you.") if yes else _("They are no longer you."))


FOR_MEMBERS = (
    PlainCommand("mylink", BY_NAME["my_link"].help, _my_link, offered=BY_NAME["my_link"].offered),
    PlainCommand(
        "itwasme", N_("Yes, that was me"), lambda d, _: _confirm(d, True), offered=BY_NAME["newcomer"].offered
    ),
    PlainCommand(
        "notme", N_("No: shut them out"), lambda d, _: _confirm(d, False), offered=BY_NAME["newcomer"].offered
    ),
)
