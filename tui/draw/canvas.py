"""A frame: a grid of characters and inks that pages draw on. Text put here is never parsed as markup."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count
from typing import Literal, NamedTuple

from tui.draw.cells import cell_size, cut, width_of, wrap
from tui.draw.clusters import placeholder
from tui.draw.inks import Ink

Align = Literal["left", "centre", "right"]
Run = tuple[str, Ink]

# Only what every terminal font has, Windows consoles included. Each takes one cell.
_ASCII_GLYPHS = dict(zip("●○·►◄←→↑↓▲▼─│┌┐└┘═…", "o..><<>^v^v-|++++=~", strict=True))
RIGHT_HALF = "\0"  # the cell after a wide character
_ONE_CELL = [bytes((ink,)) for ink in Ink]


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int = 1

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def row(self, index: int) -> "Box":
        """Negative numbers count from the bottom."""
        return Box(self.x, self.y + index if index >= 0 else self.bottom + index, self.width)

    def rows(self, start: int, height: int) -> "Box":
        return Box(self.x, self.y + start, self.width, height)

    def columns(self, start: int, width: int) -> "Box":
        return Box(self.x + start, self.y, width, self.height)

    def inset(self, sides: int, ends: int = 0) -> "Box":
        return Box(self.x + sides, self.y + ends, self.width - 2 * sides, self.height - 2 * ends)

    def centred(self, width: int, height: int) -> "Box":
        width, height = min(width, self.width), min(height, self.height)
        return Box(self.x + (self.width - width) // 2, self.y + (self.height - height) // 2, width, height)


def in_ascii(text: str) -> str:
    """One character for each, the nearest there is."""
    plain = (_ASCII_GLYPHS.get(char) or unicodedata.normalize("NFKD", char)[0] for char in text)
    return text if text.isascii() else "".join(char if char.isascii() else "?" for char in plain)


@lru_cache(maxsize=4096)
def _cells(text: str, ascii_only: bool) -> tuple[str, dict[int, str]]:
    """One character for each cell, and what those of them stand for that are placeholders."""
    cells: list[str] = []
    for char in text:
        size = cell_size(char)
        if ascii_only:
            cells += [in_ascii(char), " "][:size]
        elif size:
            cells += [char, RIGHT_HALF][:size]
        elif cells:
            cells[-2 if cells[-1] == RIGHT_HALF else -1] += char
    spelling: dict[int, str] = {}
    return "".join(placeholder(cell, spelling) if len(cell) > 1 else cell for cell in cells), spelling


class Canvas:
    """Each row is a string with one character for each cell, and bytes with the inks.

    Those are small, quick to compare, and no work for the garbage collector.
    """

    __slots__ = (
        "__weakref__",
        "_parts",
        "_spelling",
        "area",
        "ascii_only",
        "chars",
        "hotspots",
        "inks",
        "overflows",
    )

    def __init__(self, width: int, height: int, *, ascii_only: bool = False) -> None:
        self.area = Box(0, 0, width, height)
        self.ascii_only = ascii_only
        self.chars = [" " * width] * height
        self.inks = [bytes(width)] * height
        self.hotspots: list[tuple[Box, Callable[[], None]]] = []
        self.overflows: list[str] = []  # our own text that did not fit
        self._parts: list[Canvas] = []  # held so that the next frame finds them
        self._spelling: dict[int, str] = {}

    def spelled(self, cells: str) -> str:
        """A row, or a piece of one, as text for a terminal."""
        return (cells.translate(self._spelling) if self._spelling else cells).replace(RIGHT_HALF, "")

    def put(self, x: int, y: int, text: str, ink: Ink) -> int:
        """Returns the column after the text. What falls outside the canvas is lost."""
        cells = text
        if not text.isascii():
            cells, spelling = _cells(text, self.ascii_only)
            self._spelling |= spelling
        _, _, width, height = self.area
        end = stop = x + len(cells)
        if not (0 <= y < height and 0 <= x < width and cells):
            return end
        row, inks = self.chars[y], self.inks[y]
        before, after = row[:x], row[end:]
        # Half of a wide character cannot stay.
        if end > width:
            stop, room = width, width - x
            cells = cells[: room - 1] + " " if cells[room] == RIGHT_HALF else cells[:room]
        elif after[:1] == RIGHT_HALF:
            after = " " + after[1:]
        if row[x] == RIGHT_HALF:
            before = before[:-1] + " "
        self.chars[y] = f"{before}{cells}{after}"
        self.inks[y] = inks[:x] + _ONE_CELL[ink] * (stop - x) + inks[stop:]
        return end

    def fill(self, box: Box, ink: Ink, char: str = " ") -> None:
        x, top, width, height = box
        text = char * width
        for y in range(top, top + height):
            self.put(x, y, text, ink)

    def paste(self, x: int, y: int, part: "Canvas") -> None:
        """`part` must lie inside, and split no wide character."""
        stop, rows, inks = x + part.area.width, self.chars, self.inks
        for row, new_chars, new_inks in zip(count(y), part.chars, part.inks):
            rows[row] = f"{rows[row][:x]}{new_chars}{rows[row][stop:]}"
            inks[row] = inks[row][:x] + new_inks + inks[row][stop:]
        self.overflows += part.overflows
        self._spelling |= part._spelling
        self._parts.append(part)

    def become(self, other: "Canvas") -> None:
        """Takes all that is drawn on a canvas of the same size. The rows are shared, so it costs little."""
        self.chars, self.inks, self._parts = other.chars[:], other.inks[:], other._parts[:]
        self.hotspots, self.overflows = other.hotspots[:], other.overflows[:]
        self._spelling = dict(other._spelling)

    def recolour(self, box: Box, ink: Ink) -> None:
        for y in range(box.y, box.bottom):
            self.inks[y] = self.inks[y][: box.x] + _ONE_CELL[ink] * box.width + self.inks[y][box.right :]

    def text(self, box: Box, text: str, ink: Ink, align: Align = "left", *, may_cut: bool = False) -> int:
        """One line. `may_cut` is for players' text, which can be any length."""
        spare = box.width - width_of(text)
        if spare < 0:
            if not may_cut:
                self.overflows.append(text)
            text, spare = cut(text, box.width), 0
        offset = 0 if align == "left" else spare // 2 if align == "centre" else spare
        return self.put(box.x + offset, box.y, text, ink)

    def paragraph(
        self, box: Box, text: str, ink: Ink, align: Align = "left", *, may_cut: bool = False
    ) -> Box:
        """Returns what is left of `box` below it."""
        lines = wrap(text, box.width) if text else ()
        if len(lines) > box.height:
            if not may_cut:
                self.overflows.append(text)
            lines = (*lines[: box.height - 1], " ".join(lines[box.height - 1 :])) if box.height > 0 else ()
        for index, line in enumerate(lines):
            self.text(box.row(index), line, ink, align, may_cut=True)
        return box.rows(len(lines), box.height - len(lines))

    def runs(self, x: int, y: int, runs: Iterable[Run]) -> int:
        for text, ink in runs:
            x = self.put(x, y, text, ink)
        return x

    def frame(self, box: Box, ink: Ink) -> None:
        """A border, with a blank inside."""
        inner = box.width - 2
        self.put(box.x, box.y, f"┌{'─' * inner}┐", ink)
        for y in range(box.y + 1, box.bottom - 1):
            self.put(box.x, y, f"│{' ' * inner}│", ink)
        self.put(box.x, box.bottom - 1, f"└{'─' * inner}┘", ink)

    def on_click(self, box: Box, action: Callable[[], None]) -> None:
        self.hotspots.append((box, action))

    def hotspot_at(self, x: int, y: int) -> Callable[[], None] | None:
        hits = (
            act for box, act in reversed(self.hotspots) if box.x <= x < box.right and box.y <= y < box.bottom
        )
        return next(hits, None)
