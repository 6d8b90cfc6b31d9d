"""Everyone at the table, and what its owner can do about them."""

from collections.abc import Sequence
from functools import partial

from engine.bots import LEVELS
from engine.refusal import Code, Refused
from engine.table.commands import (
    AnswerRequest,
    AskStandings,
    Command,
    DealIn,
    HandOver,
    Kick,
    Mute,
    Reorder,
    SetLevel,
)
from tui.controls.footer import FooterHint
from tui.controls.menu import Item
from tui.conversation import Conversation
from tui.dialogs.base import MenuDialog
from tui.dialogs.confirm import confirm
from tui.text import standings, way_back
from tui.text.values import LEVEL_NAMES, presence

Offer = tuple[str, Command[None], str]  # a label, what it sends, and the question before that, if any


class PeopleDialog(MenuDialog[None]):
    def heading(self) -> str:
        return self._("Who is here")

    def items(self) -> list[Item]:
        _, view = self._, self.conversation.table
        muted = dict.fromkeys(view.muted, _("muted"))
        seated = [
            Item(
                seat.name,
                seat.name,
                muted.get(seat.name) or presence(_, seat) or (_("owner") if seat.name == view.owner else ""),
                choose=partial(self._manage, seat.name),
                step=partial(self._move, seat.name),
            )
            for seat in view.seats
        ]
        return seated + [
            Item(
                each.name,
                each.name,
                muted.get(each.name) or (_("waiting") if each.waiting else _("watching")),
                choose=partial(self._manage, each.name),
            )
            for each in view.spectators
        ]

    def hints(self) -> Sequence[FooterHint]:
        _, allowed = self._, self.conversation.table.actions
        manage = [FooterHint("enter", "Enter", _("manage") if "kick" in allowed else _("mute"))]
        order = (
            [FooterHint("left", "←", ""), FooterHint("right", "→", _("seat order"))]
            if "reorder" in allowed
            else []
        )
        return [*manage, *order, FooterHint("escape", "Esc", _("close"))]

    def _move(self, name: str, step: int) -> None:
        names = [seat.name for seat in self.conversation.table.seats]
        place = (names.index(name) + step) % len(names)
        names.remove(name)
        names.insert(place, name)
        self.client.at_table().do(Reorder(names))

    def _manage(self, name: str) -> None:
        if not _offers(self.conversation, name):
            raise Refused(Code.NOT_ALLOWED, "There is nothing that you can change for {name}.", name=name)
        self.app.push_screen(Manage(self.conversation, name))


def _offers(conversation: Conversation, name: str) -> list[Offer]:
    """What I can do about this person. The table judges each."""
    _, view, handle = conversation.look.words, conversation.table, conversation.client.at_table()
    offers: list[Offer] = [
        (_("{level} bot", level=_(LEVEL_NAMES[level])), SetLevel(name, level), "") for level in LEVELS
    ]
    for other in (each.name for each in view.spectators):
        question = _("Give the seat of {guest} to {name}? That cannot be undone.", guest=name, name=other)
        offers.append((_("Give the seat to {name}", name=other), HandOver(name, other), question))
    for request in (each for each in view.requests if each.by == name):
        question = way_back.vouch_question(_, request)
        offers.append((_("Yes, this is {name}", name=request.name), AnswerRequest(name, True), question))
        offers.append((_("No, this is not {name}", name=request.name), AnswerRequest(name, False), ""))
    offers.append((_("Deal in at the next round"), DealIn(name), ""))
    if not any(seat.bot and seat.name == name for seat in view.seats):
        muted = name in view.muted
        offers.append((_("Unmute") if muted else _("Mute their chat"), Mute(name, not muted), ""))
    offers.append((_("Remove from the table"), Kick(name), _("Remove {name} from the table?", name=name)))
    if any(row.member and row.name == name for row in handle.do(AskStandings()).rows):
        offers.append(
            (_("Remove as a member too"), Kick(name, expel=True), standings.remove_warning(_, name))
        )
    return [each for each in offers if handle.allows(each[1])]


class Manage(MenuDialog[None]):
    WIDTH = 44

    def __init__(self, conversation: Conversation, name: str) -> None:
        super().__init__(conversation)
        self._who = name

    def heading(self) -> str:
        return self._who

    def items(self) -> list[Item]:
        offers = [
            Item(label, label, choose=partial(self._choose, command, question))
            for label, command, question in _offers(self.conversation, self._who)
        ]
        return [Item("back", self._("Back"), choose=self.action_close), *offers]

    def _choose(self, command: Command[None], question: str) -> None:
        if question:
            confirm(self, self._who, question, partial(self._do, command))
        else:
            self._do(command)

    def _do(self, command: Command[None]) -> None:
        self.client.at_table().do(command)
        self.dismiss()
