"""Lists to choose from, and the dialog that holds one."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from tui.draw import chrome
from tui.draw.canvas import Box, Canvas
from tui.draw.cells import width_of, wrap
from tui.draw.chrome import Chrome, Hint
from tui.draw.inks import Ink
from tui.pages.page import Page

if TYPE_CHECKING:
    from tui.ui import Ui

Choice = TypeVar("Choice")


@dataclass(frozen=True, slots=True)
class Item:
    """Without `choose` or `step`, a heading."""

    id: str  # the cursor follows this while the list changes
    label: str
    value: str = ""
    hint: str = ""
    choose: Callable[[], None] | None = None
    step: Callable[[int], None] | None = None  # to the next value, or the one before
    key: str = ""  # chooses it from anywhere in the list
    may_cut: bool = False  # the label is a player's text

    @property
    def active(self) -> bool:
        return bool(self.choose or self.step)


def stepped(choices: Sequence[Choice], current: object, step: int) -> Choice:
    index = next((index for index, choice in enumerate(choices) if choice == current), 0)
    return choices[(index + step) % len(choices)]


class Menu:
    """A cursor in a list of items that is made anew for every key and frame."""

    def __init__(self) -> None:
        self._id: str | None = None
        self._position = self._first = 0

    def current(self, items: Sequence[Item]) -> Item:
        active = [item for item in items if item.active]
        ids = [item.id for item in active]
        self._position = ids.index(self._id) if self._id in ids else min(self._position, len(ids) - 1)
        self._id = ids[self._position]
        return active[self._position]

    def press(self, items: Sequence[Item], key: str) -> bool:
        """Says whether the key meant anything here."""
        item, active = self.current(items), [each for each in items if each.active]
        jumps = {"up": -1, "down": 1, "tab": 1, "shift+tab": -1}
        leaps = {"pageup": -8, "pagedown": 8, "home": -len(active), "end": len(active)}
        if key in jumps:
            self._id = active[(self._position + jumps[key]) % len(active)].id
        elif key in leaps:
            self._id = active[max(0, min(len(active) - 1, self._position + leaps[key]))].id
        elif key in ("left", "right") and item.step:
            item.step(1 if key == "right" else -1)
        elif key in ("enter", " "):
            self._choose(item)
        elif keyed := next((each for each in active if each.key == key.lower()), None):
            self._choose(keyed)
        else:
            return False
        return True

    def _choose(self, item: Item) -> None:
        self._id = item.id
        if item.choose:
            item.choose()
        elif item.step:
            item.step(1)

    def draw(self, canvas: Canvas, box: Box, items: Sequence[Item]) -> None:
        current = self.current(items)
        index = items.index(current)
        # A heading scrolls into sight with the item below it.
        self._first = max(0, min(self._first, index - 1, len(items) - box.height), index - box.height + 1)
        for row, item in enumerate(items[self._first : self._first + box.height]):
            _draw_item(canvas, box.row(row), item, picked=item is current)
            if item.active:
                canvas.on_click(box.row(row), partial(self._choose, item))
        chrome.scroll_marks(canvas, box, self._first, len(items))


def _draw_item(canvas: Canvas, row: Box, item: Item, *, picked: bool) -> None:
    if not item.active:
        canvas.text(row, item.label, Ink.DIM)
        return
    ink = Ink.PICK if picked else Ink.TEXT
    canvas.fill(row, ink)
    x = canvas.put(row.x, row.y, "► " if picked else "  ", ink)
    if item.key:
        x = canvas.put(x, row.y, f"{item.key}  ", ink if picked else Ink.ACCENT)
    value_ink = ink if picked else Ink.STRONG if item.step else Ink.DIM
    canvas.text(row.inset(1), item.value, value_ink, "right")
    room = row.right - x - 1 - (width_of(item.value) + 1 if item.value else 0)
    canvas.text(Box(x, row.y, room), item.label, ink, may_cut=item.may_cut)


class MenuDialog(Page):
    WIDTH = 56

    def __init__(self, ui: "Ui") -> None:
        super().__init__(ui)
        self.menu = Menu()

    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def items(self) -> list[Item]: ...

    def intro(self) -> str:
        return ""

    def draw(self, canvas: Canvas, frame: Chrome) -> None:
        items, width = self.items(), chrome.dialog_width(frame, self.WIDTH)
        hint = self.menu.current(items).hint
        hint_rows = max(len(wrap(item.hint, width)) + 1 if item.hint else 0 for item in items)
        if frame.compact and hint:
            hint_rows = max(min(hint_rows, 4), len(wrap(hint, width)) + 1)
        intro_rows = len(wrap(self.intro(), width)) + 1 if self.intro() else 0
        box = chrome.dialog(canvas, frame, self.title(), width, intro_rows + len(items) + hint_rows)
        canvas.paragraph(box, self.intro(), Ink.TEXT)
        self.menu.draw(canvas, box.rows(intro_rows, max(1, box.height - intro_rows - hint_rows)), items)
        if hint_rows:
            below = box.rows(box.height - hint_rows, hint_rows)
            canvas.fill(below.row(0), Ink.LINE, "─")
            canvas.paragraph(below.rows(1, hint_rows - 1), hint, Ink.TEXT)

    def hints(self) -> list[Hint]:
        _, item = self._, self.menu.current(self.items())
        change = [Hint("←→", _("change"))] if item.step else []
        choose = [Hint("Enter", _("choose"))] if item.choose else []
        return [Hint("↑↓", _("move")), *change, *choose]

    def draw_keys(self, canvas: Canvas, frame: Chrome) -> None:
        chrome.keys(canvas, frame.keys, [*self.hints(), self.close_hint()], self.ui.press)

    def press(self, key: str) -> None:
        if key == "escape":
            self.ui.close(self)
        elif not self.menu.press(self.items(), key):
            self.ui.say(self._("Press Esc to close this first."))


class Confirm(MenuDialog):
    """For what cannot be undone. The cursor starts on the harmless answer."""

    def __init__(self, ui: "Ui", title: str, question: str, action: Callable[[], None]) -> None:
        super().__init__(ui)
        self._title, self._question, self._action = title, question, action

    def title(self) -> str:
        return self._title

    def intro(self) -> str:
        return self._question

    def items(self) -> list[Item]:
        return [
            Item("no", self._("No"), choose=partial(self.ui.close, self), key="n"),
            Item("yes", self._("Yes"), choose=self._confirm, key="y"),
        ]

    def _confirm(self) -> None:
        self.ui.close(self)
        self._action()
