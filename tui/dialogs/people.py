"""Everyone at the table, and what its owner can do about them."""

from collections.abc import Callable, Sequence
from functools import partial

from engine.bots import LEVELS
from engine.table.views import SeatView
from tui.controls.footer import Hint
from tui.controls.menu import Item
from tui.conversation import Conversation
from tui.dialogs.base import MenuDialog
from tui.dialogs.confirm import confirm
from tui.text.values import LEVEL_NAMES, presence


class People(MenuDialog[None]):
    def heading(self) -> str:
        return self._("Who is here")

    def items(self) -> list[Item]:
        _, view = self._, self.conversation.table
        seated = [
            Item(
                seat.name,
                seat.name,
                presence(_, seat) or (_("owner") if seat.name == view.owner else ""),
                choose=partial(self._manage, seat.name),
                step=partial(self._move, seat.name),
            )
            for seat in view.seats
        ]
        return seated + [
            Item(
                each.name,
                each.name,
                _("waiting") if each.waiting else _("watching"),
                choose=partial(self._manage, each.name),
            )
            for each in view.spectators
        ]

    def hints(self) -> Sequence[Hint]:
        _, allowed = self._, self.conversation.table.actions
        manage = [Hint("enter", "Enter", _("manage"))] if "kick" in allowed else []
        order = [Hint("left", "←", ""), Hint("right", "→", _("seat order"))] if "reorder" in allowed else []
        return [*manage, *order, Hint("escape", "Esc", _("close"))]

    def _move(self, name: str, step: int) -> None:
        names = [seat.name for seat in self.conversation.table.seats]
        place = (names.index(name) + step) % len(names)
        names.remove(name)
        names.insert(place, name)
        self.client.at_table().reorder(names)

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
                answer = partial(self.client.at_table().answer, name)
                yes = _("Yes, this is {name}", name=request.name)
                items.append(Item("yes", yes, choose=partial(self._do, partial(answer, True))))
                no = _("No, this is not {name}", name=request.name)
                items.append(Item("no", no, choose=partial(self._do, partial(answer, False))))
        if "deal_in" in view.actions and any(each.name == name and each.waiting for each in view.spectators):
            deal_in = partial(self.client.at_table().deal_in, name)
            items.append(Item("deal in", _("Deal in at the next round"), choose=partial(self._do, deal_in)))
        return [*items, Item("kick", _("Remove from the table"), choose=self._ask_to_remove)]

    def _for_seat(self, seat: SeatView) -> list[Item]:
        _, handle = self._, self.client.at_table()
        if seat.bot:
            offers = {
                _("{level} bot", level=_(LEVEL_NAMES[level])): partial(handle.set_level, seat.name, level)
                for level in LEVELS
            }
        else:
            offers = {
                _("Give the seat to {name}", name=each.name): partial(handle.hand_over, seat.name, each.name)
                for each in self.conversation.table.spectators
                if each.waiting and seat.guest and seat.away
            }
        return [Item(label, label, choose=partial(self._do, action)) for label, action in offers.items()]

    def _ask_to_remove(self) -> None:
        _, kick = self._, partial(self.client.at_table().kick, self._who)
        confirm(self, self._who, _("Remove {name} from the table?", name=self._who), partial(self._do, kick))

    def _do(self, action: Callable[[], None]) -> None:
        action()
        self.dismiss()
