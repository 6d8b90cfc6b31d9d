"""Dice and the cup."""

from functools import cache
from math import ceil
from typing import NamedTuple

from tui.draw.canvas import Box, Canvas
from tui.draw.inks import Ink

# Row and column on a grid of three by three.
_CORNERS = ((0, 0), (0, 2), (2, 0), (2, 2))
_SIDES = ((1, 0), (1, 2))
_PIPS = {
    0: (),
    1: ((1, 1),),
    2: ((0, 2), (2, 0)),
    3: ((0, 2), (1, 1), (2, 0)),
    4: _CORNERS,
    5: (*_CORNERS, (1, 1)),
    6: (*_CORNERS, *_SIDES),
}


class DieSize(NamedTuple):
    width: int
    height: int
    gap: int

    @property
    def pair_width(self) -> int:
        return 2 * self.width + self.gap


SMALL = DieSize(7, 3, 1)
MEDIUM = DieSize(11, 5, 1)
LARGE = DieSize(15, 7, 2)


@cache
def _face(face: int, size: DieSize) -> tuple[str, ...]:
    """The rows inside the border. A number past six is written out."""
    border = 0 if size is SMALL else 1
    width, height = size.width - 2 * border, size.height - 2 * border
    rows = [[" "] * width for _ in range(height)]
    across, down = (4, 2) if size is LARGE else (2, 1)
    if face not in _PIPS:
        rows[height // 2] = list(str(face).center(width))
    for row, column in _PIPS.get(face, ()):
        rows[height // 2 + (row - 1) * down][width // 2 + (column - 1) * across] = "●"
    return tuple(map("".join, rows))


def die(canvas: Canvas, x: int, y: int, face: int, size: DieSize, ink: Ink, edge: Ink) -> None:
    """The smallest has no room for a border."""
    if size is not SMALL:
        canvas.frame(Box(x, y, size.width, size.height), edge)
        x, y = x + 1, y + 1
    for row, text in enumerate(_face(face, size)):
        canvas.put(x, y + row, text, ink)


def pair(canvas: Canvas, box: Box, dice: tuple[int, int], size: DieSize, ink: Ink, edge: Ink) -> None:
    spot = box.centred(size.pair_width, size.height)
    for index, face in enumerate(dice):
        die(canvas, spot.x + index * (size.width + size.gap), spot.y, face, size, ink, edge)


def empty_pair(canvas: Canvas, box: Box, size: DieSize, ink: Ink) -> None:
    spot = box.centred(size.pair_width, size.height)
    for x in (spot.x, spot.right - size.width):
        canvas.frame(Box(x, spot.y, size.width, size.height), ink)


def cup(canvas: Canvas, box: Box, size: DieSize, label: str = "?", raised: int = 0) -> None:
    """Upside down over the dice. When raised, its top is out of the picture."""
    spot = box.centred(size.pair_width, size.height)
    for row in range(raised, size.height):
        margin = size.height - 1 - row
        inside = size.pair_width - 2 * margin - 2
        if row == size.height // 2:
            body = label.center(inside)
        else:
            body = ("═" if row == size.height - 1 else "─" if row == 0 else " ") * inside
        runs = [("/", Ink.CUP_EDGE), (body, Ink.CUP), ("\\", Ink.CUP_EDGE)]
        canvas.runs(spot.x + margin, spot.y + row - raised, runs)


# Each digit's three rows, side by side for 1 to 6.
_DIGITS = (" ╗ ══╗══╗║ ║╔══╔══", " ║ ╔═╝ ═╣╚═╣╚═╗╠═╗", " ╩ ╚════╝  ║══╝╚═╝")
_ASCII_DIGITS = ("    _  _     _  _ ", " |  _| _||_||_ |_ ", " | |_  _|  | _||_|")


def claim(canvas: Canvas, box: Box, value: str, size: DieSize) -> None:
    """In digits, because a claim is only a word. Pips are for dice that someone has seen."""
    spot = box.centred(size.pair_width, size.height)
    for index, digit in enumerate(value):
        tile = spot.columns(index * (size.width + size.gap), size.width)
        if size is not SMALL:
            canvas.frame(tile, Ink.FELT_DIM)
        glyph, start = tile.centred(3, 3), 3 * (int(digit) - 1)
        for row, line in enumerate(_ASCII_DIGITS if canvas.ascii_only else _DIGITS):
            canvas.put(glyph.x, glyph.y + row, line[start : start + 3], Ink.FELT_ACCENT)


def glass(canvas: Canvas, x: int, y: int, size: DieSize, full: float, label: str) -> None:
    """As large as a die, and filled from the bottom."""
    inner, rows = size.width - 2, size.height - 1
    wet = ceil(full * inner * rows)
    for row in range(rows):
        cells = min(inner, max(0, wet - inner * (rows - 1 - row)))
        canvas.runs(x, y + row, [("│", Ink.DIM), ("~" * cells, Ink.DRINK)])
        canvas.put(x + size.width - 1, y + row, "│", Ink.DIM)
    canvas.put(x, y + rows, f"└{label.center(inner, '─')}┘", Ink.DIM)
