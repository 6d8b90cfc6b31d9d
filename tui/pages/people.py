"""Everyone at the table, and what its owner can do about them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from engine.bots import LEVELS
from engine.table.views import SeatView
from tui.draw.chrome import Hint
from tui.pages.menu import Item, MenuDialog
from tui.text.values import LEVEL_NAMES, presence

if TYPE_CHECKING:
    from tui.ui import Ui


class People(MenuDialog):
    def title(self) -> str:
        return self._("Who is here")

    def items(self) -> list[Item]:
        _, view = self._, self.ui.table
        items = [
            Item(
                seat.name,
                seat.name,
                presence(_, seat) or (_("owner") if seat.name == view.owner else ""),
                choose=partial(self._open, seat.name),
                step=partial(self._move, seat.name),
                may_cut=True,
            )
            for seat in view.seats
        ]
        return items + [
            Item(
                each.name,
                each.name,
                _("waiting") if each.waiting else _("watching"),
                choose=partial(self._open, each.name),
                may_cut=True,
            )
            for each in view.spectators
        ]

    def hints(self) -> list[Hint]:
        _, view = self._, self.ui.table
        order = [Hint("←→", _("seat order"))] if view.phase != "playing" else []
        return [Hint("↑↓", _("move")), *([Hint("Enter", _("manage")), *order] if view.i_own else [])]

    def _move(self, name: str, step: int) -> None:
        names = [seat.name for seat in self.ui.table.seats]
        place = (names.index(name) + step) % len(names)
        names.remove(name)
        names.insert(place, name)
        self.ui.handle.reorder(names)

    def _open(self, name: str) -> None:
        self.ui.open(Manage(self.ui, name))


class Manage(MenuDialog):
    WIDTH = 44

    def __init__(self, ui: "Ui", name: str) -> None:
        super().__init__(ui)
        self._name = name

    def title(self) -> str:
        return self._name

    def items(self) -> list[Item]:
        _, table = self._, self.ui.handle
        seat = next((seat for seat in self.ui.table.seats if seat.name == self._name), None)
        return [
            Item("back", _("Back"), choose=partial(self.ui.close, self)),
            *(self._seat_items(seat) if seat else []),
            self._action("kick", _("Remove from the table"), partial(table.kick, self._name)),
        ]

    def _seat_items(self, seat: SeatView) -> list[Item]:
        _, table = self._, self.ui.handle
        if seat.bot:
            return [
                self._action(
                    level,
                    _("{level} bot", level=_(LEVEL_NAMES[level])),
                    partial(table.set_level, seat.name, level),
                )
                for level in LEVELS
            ]
        newcomers = [
            each.name for each in self.ui.table.spectators if each.waiting and seat.guest and seat.away
        ]
        return [
            self._action(
                f"to {name}",
                _("Give the seat to {name}", name=name),
                partial(table.hand_over, seat.name, name),
            )
            for name in newcomers
        ]

    def _action(self, item_id: str, label: str, action: Callable[[], None]) -> Item:
        def choose() -> None:
            action()
            self.ui.close(self)

        return Item(item_id, label, choose=choose, may_cut=item_id.startswith("to "))
