"""The commands about who is who at a kept table."""

from engine.refusal import Code, Refused
from engine.table.commands import ConfirmNewcomer, NewCode
from tui.actions import BY_NAME
from tui.plain.command import Command
from tui.plain.dialogue import Dialogue
from tui.text import way_back
from tui.text.language import N_


def _my_link(dialogue: Dialogue, _text: str) -> None:
    _, address, view = dialogue.look.words, dialogue.arrival.address, dialogue.table
    if dialogue.hidden or address is None:
        raise Refused(Code.NOT_ALLOWED, "Your codes are hidden. Type show first.")
    code = dialogue.handle.do(NewCode())
    link = way_back.personal_link(address, view.name, view.me, code)
    dialogue.say(way_back.about_my_link(_), link or "", address.command(f"{view.me}+{view.name}+{code}"))


def _confirm(dialogue: Dialogue, yes: bool) -> None:
    _ = dialogue.look.words
    dialogue.handle.do(ConfirmNewcomer(yes))
    dialogue.say(_("They stay you.") if yes else _("They are no longer you."))


FOR_MEMBERS = (
    Command("mylink", BY_NAME["my_link"].help, _my_link, offered=BY_NAME["my_link"].offered),
    Command(
        "itwasme", N_("Yes, that was me"), lambda d, _: _confirm(d, True), offered=BY_NAME["newcomer"].offered
    ),
    Command(
        "notme", N_("No: shut them out"), lambda d, _: _confirm(d, False), offered=BY_NAME["newcomer"].offered
    ),
)
