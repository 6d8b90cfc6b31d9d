"""A dialog with a row of figures for each person."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import DataTable

from tui.controls.caption import Caption
from tui.controls.menu import shortened
from tui.conversation import Conversation
from tui.dialogs.base import Dialog
from tui.themes import style_of

_SHORTEST_NAME = 11
_NARROW = 54


class Row(NamedTuple):
    name: str
    figures: Sequence[str]
    mine: bool = False


class FiguresDialog(Dialog[None]):
    SPARE_COLUMNS: ClassVar[Sequence[int]] = (0, 2)  # which a narrow window drops, in this order
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "close"), Binding("enter", "close", priority=True)]

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self._table = DataTable[Text](cursor_type="none", cell_padding=0)
        self._note = Caption("hint")
        self._shown: object = None

    def columns(self) -> Sequence[str]:
        raise NotImplementedError

    def rows(self) -> Sequence[Row]:
        raise NotImplementedError

    def note(self) -> str:
        return ""

    def body(self) -> ComposeResult:
        yield from (self._table, self._note)

    def fill(self) -> None:
        columns, rows, room = self.columns(), self.rows(), self.inner_width - 1
        self._note.show(self.note())
        if (shown := (columns, rows, room, self.theme)) == self._shown:
            return
        self._shown, gap = shown, 1 if room < _NARROW else 3
        by_column = zip(columns, *(row.figures for row in rows), strict=True)
        widths = {index: gap + max(map(cell_len, cells)) for index, cells in enumerate(by_column)}
        for index in self.SPARE_COLUMNS:
            if room - sum(widths.values()) < _SHORTEST_NAME:
                del widths[index]
        room -= sum(widths.values())
        # Text objects, because the table would parse a string as markup.
        self._table.clear(columns=True).add_column(Text(), width=room)
        for index, width in widths.items():
            self._table.add_column(Text(columns[index], justify="right"), width=width)
        for name, figures, mine in rows:
            style = style_of(self.theme, "gold" if mine else "ink")
            label = Text(shortened(f"{'►' if mine else ' '} {name}", room), style)
            self._table.add_row(label, *(Text(figures[index], style, justify="right") for index in widths))
