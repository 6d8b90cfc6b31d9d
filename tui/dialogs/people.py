"""Everyone at the table, and what its owner can do about them."""

from collections.abc import Sequence
from functools import partial

from engine.bots import LEVELS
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
from engine.table.views import SeatView
from tui.controls.footer import FooterHint
from tui.controls.menu import Item
from tui.conversation import Conversation
from tui.dialogs.base import MenuDialog
from tui.dialogs.confirm import confirm
from tui.text import standings, way_back
from tui.text.values import LEVEL_NAMES, presence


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
        self.app.push_screen(Manage(self.conversation, name))


class Manage(MenuDialog[None]):
    WIDTH = 44

    def __init__(self, conversation: Conversation, name: str) -> None:
        super().__init__(conversation)
        self._who = name

    def heading(self) -> str:
        return self._who

    def items(self) -> list[Item]:
        _, view, name = self._, self.conversation.table, self._who
        seat = next((seat for seat in view.seats if seat.name == name), None)
        items = [Item("back", _("Back"), choose=self.action_close), *(self._for_seat(seat) if seat else [])]
        for request in view.requests:
            if request.by == name:
                yes, no = (
                    _("Yes, this is {name}", name=request.name),
                    _("No, this is not {name}", name=request.name),
                )
                items.append(self._offer(yes, AnswerRequest(name, True), way_back.vouch_question(_, request)))
                items.append(self._offer(no, AnswerRequest(name, False)))
        if "deal_in" in view.actions and any(each.name == name and each.waiting for each in view.spectators):
            items.append(self._offer(_("Deal in at the next round"), DealIn(name)))
        if name != view.me and not (seat and seat.bot):
            muted = name in view.muted
            items.append(self._offer(_("Unmute") if muted else _("Mute their chat"), Mute(name, not muted)))
        members = self._members()
        if "kick" in view.actions and name != view.me and (view.me in members or name not in members):
            question = _("Remove {name} from the table?", name=name)
            items.append(self._offer(_("Remove from the table"), Kick(name), question))
        if "pass_table" in view.actions and "kick" in view.actions and name in members - {view.me}:
            items.append(
                self._offer(
                    _("Remove as a member too"), Kick(name, expel=True), standings.remove_warning(_, name)
                )
            )
        return items

    def _members(self) -> set[str]:
        rows = self.client.at_table().do(AskStandings()).rows if self.conversation.table.kept else ()
        return {row.name for row in rows if row.member}

    def _for_seat(self, seat: SeatView) -> list[Item]:
        _ = self._
        if seat.bot:
            levels = {_("{level} bot", level=_(LEVEL_NAMES[level])): level for level in LEVELS}
            return [self._offer(label, SetLevel(seat.name, level)) for label, level in levels.items()]
        return [
            self._offer(
                _("Give the seat to {name}", name=each.name),
                HandOver(seat.name, each.name),
                _(
                    "Give the seat of {guest} to {name}? That cannot be undone.",
                    guest=seat.name,
                    name=each.name,
                ),
            )
            for each in self.conversation.table.spectators
            if each.waiting and seat.guest and seat.away
        ]

    def _offer(self, label: str, command: Command[None], question: str = "") -> Item:
        do = partial(self._do, command)
        return Item(label, label, choose=partial(confirm, self, self._who, question, do) if question else do)

    def _do(self, command: Command[None]) -> None:
        self.client.at_table().do(command)
        self.dismiss()
