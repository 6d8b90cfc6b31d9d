"""Turns one frame into the next on a terminal, by sending only the cells that changed."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import compress, count, groupby
from operator import is_not, ne, or_
from typing import NamedTuple

from textual.cache import FIFOCache

from tui.runtime.colour import Depth, Pen, change
from tui.runtime.lines import RIGHT_HALF, Cells, Row, in_ascii, is_doubtful, joined

_CHEAPER_THAN_A_JUMP = 4  # unchanged cells
_CHANGES_KEPT = 256


class _Change(NamedTuple):
    text: str
    pen: Pen | None  # afterwards
    rows: tuple[Row, Row]  # held, so that no other lines can get their ids


_recent_changes: FIFOCache[Hashable, _Change] = FIFOCache(_CHANGES_KEPT)


def _changed(old: Cells, new: Cells) -> Iterator[tuple[int, int]]:
    start = stop = -1
    for x in compress(count(), map(or_, map(ne, old.texts, new.texts), map(is_not, old.pens, new.pens))):
        if start < 0:
            start = x
        elif x - stop > _CHEAPER_THAN_A_JUMP:
            yield start, stop
            start = x
        stop = x + 1
    if start >= 0:
        yield start, stop


class Diff:
    """Remembers what one terminal shows."""

    def __init__(self, depth: Depth, *, ascii_only: bool) -> None:
        self.depth, self.ascii_only = depth, ascii_only
        self._shown: list[Row] = []
        self._pen: Pen | None = None
        self._cursor = (-1, -1)
        self._out: list[str] = []

    def update(self, rows: Sequence[Row]) -> str:
        """The text that makes the terminal show `rows`. A new size needs a new Diff."""
        shown, self._shown, self._cursor = self._shown, list(rows), (-1, -1)
        if not shown:
            # The frame may be smaller than the window. Not every terminal erases in colour, so all is drawn.
            code, self._pen = change(None, rows[0][0].cells.pens[0], self.depth, True)
            self._out.append(code + "\x1b[2J")
        for y, row in enumerate(rows):
            if not shown:
                self._whole(y, joined(row))
            elif row is not shown[y]:
                self._row(y, shown[y], row)
        text, self._out = "".join(self._out), []
        return text

    def _row(self, y: int, old: Row, new: Row) -> None:
        """The screens of one table mostly make the same change, one after the other."""
        key = (y, self._pen, self.depth, self.ascii_only, len(old), *map(id, old), *map(id, new))
        if known := _recent_changes.get(key):
            self._out.append(known.text)
            self._pen = known.pen
            return
        begun = len(self._out)
        self._change_row(y, old, new)
        _recent_changes[key] = _Change("".join(self._out[begun:]), self._pen, (old, new))

    def _change_row(self, y: int, old: Row, new: Row) -> None:
        before, after = [line.cells for line in old], [line.cells for line in new]
        if any(cells.doubtful for cells in before + after):
            if joined(old) != joined(new):
                self._whole(y, joined(new))
            return
        if [len(cells.pens) for cells in before] != [len(cells.pens) for cells in after]:
            before, after = [joined(old)], [joined(new)]
        x = 0
        for was, now in zip(before, after, strict=True):
            if was is not now:
                for start, stop in _changed(was, now):
                    self._put(x, y, now, start, stop)
            x += len(now.pens)

    def _whole(self, y: int, cells: Cells) -> None:
        if not cells.doubtful:
            self._put(0, y, cells, 0, len(cells.pens))
        elif self.ascii_only:
            texts = [in_ascii(text[:1]) or " " for text in cells.texts]
            self._put(0, y, Cells(texts, cells.pens, False), 0, len(texts))
        else:
            self._confined(y, cells)

    def _confined(self, y: int, cells: Cells) -> None:
        """Each phrase starts at its own column, on a blank row. A wrong width then moves only that phrase."""
        texts, pens, _ = cells
        self._put(0, y, Cells(" " * len(pens), pens, False), 0, len(pens))
        start = 0
        while start < len(texts):
            if texts[start] == " ":
                start += 1
                continue
            stop = start + 1
            while stop < len(texts) and _continues(cells, start, stop):
                stop += 1
            self._put(0, y, cells, start, stop)
            if is_doubtful("".join(texts[start:stop])):
                self._cursor = (-1, -1)
            start = stop

    def _put(self, left: int, y: int, cells: Cells, start: int, stop: int) -> None:
        out, (column, row), x = self._out, self._cursor, left + start
        if row != y or column > x:
            out.append(f"\x1b[{y + 1};{x + 1}H")
        elif column < x:
            out.append(f"\x1b[{x - column}C")
        texts, held = cells.texts, self._pen
        for pen, run in groupby(cells.pens[start:stop]):
            end = start + len(list(run))
            text = texts[start:end] if isinstance(texts, str) else "".join(texts[start:end])
            if pen is not held:
                code, held = change(held, pen, self.depth, text.isspace())
                out.append(code)
            out.append(in_ascii(text) if self.ascii_only else text)
            start = end
        self._cursor, self._pen = (left + stop, y), held


def _continues(cells: Cells, start: int, x: int) -> bool:
    """A phrase is words of one style with single spaces between them."""
    texts, pens, _ = cells
    if texts[x] == RIGHT_HALF:
        return True
    letter = x + (texts[x] == " ")
    return letter < len(texts) and texts[letter] != " " and pens[letter] is pens[start]
