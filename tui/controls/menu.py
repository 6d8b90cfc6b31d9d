"""A list to choose from, whose items can change while it is open."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, TypeVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style as RichStyle
from textual import events
from textual.binding import Binding, BindingType
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tui.art.text import cut
from tui.themes import style_of

Choice = TypeVar("Choice")

THUMB_ROWS = 3  # which the page keeps at 44 pixels or more


@dataclass(frozen=True, slots=True)
class Item:
    """Without `choose` or `step`, a heading."""

    id: str  # the cursor follows this while the list changes
    label: str
    value: str = ""
    hint: str = ""
    key: str = ""  # chooses it from anywhere in the list
    choose: Callable[[], object] | None = field(default=None, compare=False)
    step: Callable[[int], object] | None = field(default=None, compare=False)  # to the next value, or back


def stepped(choices: Sequence[Choice], current: Choice, step: int) -> Choice:
    """A number that is not among the choices goes to the nearest one in that direction."""
    number: object = current
    if current not in choices and isinstance(number, int | float):
        below = sum(isinstance(choice, int | float) and float(choice) < number for choice in choices)
        return choices[(below - (step < 0)) % len(choices)]
    index = choices.index(current) if current in choices else 0
    return choices[(index + step) % len(choices)]


def shortened(text: str, width: int) -> str:
    """Exactly `width` cells."""
    return set_cell_size(cut(text, width), width)


class _Row(Visual):
    def __init__(self, item: Item, theme: str, height: int) -> None:
        self._item, self._theme, self._height = item, theme, height

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return self._height

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        item, plain, picked = self._item, style.rich_style, bool(style.bold)

        if not (item.choose or item.step):
            return [Strip([Segment(shortened(item.label, width), plain)], width)]
        face = "pick" if picked else "page" if self._height == 1 else "button"

        def coloured(name: str) -> RichStyle:
            return plain if picked else style_of(self._theme, name, face)

        lead = ("► " if picked else "  ") + (f"{item.key}  " if item.key and self._height == 1 else "")
        value = item.value and " " + shortened(item.value, min(cell_len(item.value), width * 2 // 3))
        line = [
            Segment(lead, coloured("gold")),
            Segment(shortened(item.label, max(1, width - len(lead) - cell_len(value) - 1)), coloured("ink")),
            Segment(value + " ", coloured("strong" if item.step else "muted" if face == "page" else "ink")),
        ]
        if self._height == 1:
            return [Strip(line)]
        edge = style_of(self._theme, face)
        return [Strip([Segment("▄" * width, edge)]), Strip(line), Strip([Segment("▀" * width, edge)])]


class Menu(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "cursor_down"),
        Binding("shift+tab", "cursor_up"),
        Binding("space", "select"),
        Binding("left", "step(-1)"),
        Binding("right", "step(1)"),
    ]

    def __init__(self) -> None:
        super().__init__(markup=False, compact=True)
        self._items: Sequence[Item] = ()
        self._style: tuple[str, int] | None = None

    @property
    def current(self) -> Item | None:
        return None if self.highlighted is None else self._items[self.highlighted]

    def show(self, items: Sequence[Item], theme: str, *, for_thumbs: bool) -> None:
        """If the item under the cursor has gone, the cursor goes too, so that Enter picks nothing else."""
        before, current, style = self._items, self.current, (theme, THUMB_ROWS if for_thumbs else 1)
        self._items = items
        if items == before and style == self._style:
            return
        self._style, scrolled = style, self.scroll_y
        active = [bool(item.choose or item.step) for item in items]
        self.set_options(
            Option(_Row(item, theme, style[1] if is_active else 1), disabled=not is_active)
            for item, is_active in zip(items, active, strict=True)
        )
        self.scroll_y = scrolled
        if not before:
            self.action_first()
        elif current:
            same = (index for index, item in enumerate(items) if item.id == current.id and active[index])
            self.highlighted = next(same, None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "step":
            return bool(self.current and self.current.step)
        return action != "select" or self.current is not None

    def action_step(self, step: int) -> None:
        if self.current and self.current.step:
            self.current.step(step)

    def on_key(self, event: events.Key) -> None:
        index = next((index for index, item in enumerate(self._items) if item.key == event.key), None)
        if index is not None:
            event.stop()
            self.highlighted = index
            self.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if (item := self._items[event.option_index]).choose:
            item.choose()
        elif item.step:
            item.step(1)
