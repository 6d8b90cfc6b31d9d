"""A drawing surface: square pixels, two to a cell, with text on top. Text is never parsed as markup."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import repeat
from typing import Literal, NamedTuple

from msgspec.structs import replace
from textual.geometry import Region

from engine.table.client_info import Colours
from tui.art.palette import Colour, style
from tui.art.text import Line, Run, cut, cut_line, line_width, width_of
from tui.runtime import lines as terminal
from tui.terminal import Look

Align = Literal["left", "centre", "right"]
Pixels = Sequence[Sequence[int | None]]
_Palette = tuple[str, Colours]  # with the theme
_Text = tuple[int, int, Run]  # from one column up to another
Rows = tuple[Look, tuple[bytes, ...], tuple[tuple[_Text, ...], ...]]

CLEAR = 255  # among pixels that are bytes
_OPAQUE = re.compile(rb"[^\xff]+")


class Sprite(NamedTuple):
    """Rows of pixels, as the stretches that are not transparent."""

    width: int
    rows: tuple[tuple[tuple[int, bytes], ...], ...]

    @property
    def height(self) -> int:
        return len(self.rows)


def sprite(pixels: Pixels) -> Sprite:
    rows = [bytes([CLEAR if pixel is None else pixel for pixel in row]) for row in pixels]
    return sprite_of_bytes(rows)


def sprite_of_bytes(rows: Sequence[bytes]) -> Sprite:
    stretches = (tuple([(found.start(), found[0]) for found in _OPAQUE.finditer(row)]) for row in rows)
    return Sprite(max(map(len, rows), default=0), tuple(stretches))


def coloured(rows: Iterable[str], legend: Mapping[str, int]) -> Sprite:
    """Characters that are not in `legend` are transparent."""
    return sprite([[legend.get(char) for char in row] for row in rows])


def has_pixels(look: Look) -> bool:
    """Half blocks need both Unicode and colour. Without them, art is drawn as text."""
    return not look.ascii_only and look.colours != "none"


class Picture:
    __slots__ = ("_lines", "_pixels", "_stale", "_texts", "area", "look", "overflows")

    def __init__(self, look: Look, width: int, height: int, ground: int = Colour.PAGE) -> None:
        self.look = look
        self.area = Region(0, 0, width, height)
        self.overflows: list[str] = []  # our own text that did not fit, for the tests
        self._pixels = [bytes((ground,)) * width] * (2 * height)
        self._texts: list[tuple[_Text, ...]] = [()] * height
        self._lines: list[terminal.Line] = [""] * height
        self._stale = set(range(height))

    def copy(self) -> "Picture":
        twin = Picture.__new__(Picture)
        twin.look, twin.area, twin.overflows = self.look, self.area, self.overflows[:]
        twin._pixels, twin._texts, twin._lines = self._pixels[:], self._texts[:], self.lines()
        twin._stale = set()
        return twin

    def rows(self, top: int, bottom: int) -> Rows:
        """All that they hold, as a value by which a drawing on top of them can be cached."""
        return self.look, tuple(self._pixels[2 * top : 2 * bottom]), tuple(self._texts[top:bottom])

    @staticmethod
    def of(rows: Rows) -> "Picture":
        look, pixels, texts = rows
        picture = Picture(look, len(pixels[0]), len(texts))
        picture._pixels, picture._texts = list(pixels), list(texts)
        return picture

    def fill(self, box: Region, colour: int) -> None:
        self.fill_pixels(box.x, 2 * box.y, box.width, 2 * box.height, colour)

    def fill_pixels(self, x: int, y: int, width: int, height: int, colour: int) -> None:
        """`y` and `height` are in pixels."""
        self.stamp(x, y, Sprite(width, (((0, bytes((colour,)) * width),),) * height))

    def stamp(self, x: int, y: int, shape: Sprite) -> None:
        """`y` is in pixels. What falls outside the picture is lost."""
        rows, width = self._pixels, self.area.width
        top, bottom = max(0, y), min(len(rows), y + len(shape.rows))
        is_cut = x < 0 or x + shape.width > width
        for index in range(top, bottom):
            row = rows[index]
            for offset, stretch in shape.rows[index - y]:
                start = x + offset
                if is_cut:
                    start, stretch = max(0, start), stretch[max(0, -start) : max(0, width - start)]
                row = row[:start] + stretch + row[start + len(stretch) :]
            rows[index] = row
        self._stale.update(range(top // 2, (bottom + 1) // 2) if top < bottom else ())

    def erase(self, box: Region) -> None:
        """Takes away each piece of text that touches `box`."""
        for y in range(max(0, box.y), min(box.bottom, self.area.height)):
            self._texts[y] = _beside(self._texts[y], box.x, box.right)
            self._stale.add(y)

    def put(self, x: int, y: int, *runs: Run) -> int:
        """Returns the column after the text, which replaces any that it touches."""
        if not (0 <= y < len(self._texts) and x >= 0):
            return x
        start, width, added = x, self.area.width, []
        for run in runs:
            if (end := x + width_of(run.text)) > width:
                run = replace(run, text=cut(run.text, width - x))
                end = x + width_of(run.text)
            if end > x:
                added.append((x, end, run))
                x = end
        if added:
            kept = self._texts[y]
            self._texts[y] = (*(kept and _beside(kept, start, x)), *added)
            self._stale.add(y)
        return x

    def line(self, box: Region, line: Line, align: Align = "left", *, may_cut: bool = False) -> int:
        """In the first row of `box`. `may_cut` is for players' text, which can be any length."""
        return self._aligned(box.x, box.y, box.width, line, align, may_cut)

    def _aligned(self, x: int, y: int, width: int, line: Line, align: Align, may_cut: bool) -> int:
        spare = width - line_width(line)
        if spare < 0:
            if not may_cut:
                self.overflows.append("".join(run.text for run in line))
            line, spare = cut_line(line, width), 0
        offset = 0 if align == "left" else spare // 2 if align == "centre" else spare
        return self.put(x + offset, y, *line)

    def block(
        self, box: Region, lines: Sequence[Line], align: Align = "left", *, middle: bool = False
    ) -> None:
        """Lines from the top of `box`, or around its middle."""
        x, top, width, height = box
        height = max(0, height)
        for line in lines[height:]:
            self.overflows.append("".join(run.text for run in line))
        if middle:
            top += max(0, height - len(lines)) // 2
        for y, line in enumerate(lines[:height], top):
            self._aligned(x, y, width, line, align, False)

    def lines(self) -> list[terminal.Line]:
        lines, pixels, palette = self._lines, self._pixels, (self.look.theme, self.look.colours)
        for y in self._stale:
            lines[y] = _line(pixels[2 * y], pixels[2 * y + 1], self._texts[y], palette)
        self._stale.clear()
        return lines[:]


def _beside(texts: tuple[_Text, ...], left: int, right: int) -> tuple[_Text, ...]:
    return tuple([text for text in texts if text[1] <= left or text[0] >= right])


@lru_cache(maxsize=2048)
def _line(upper: bytes, lower: bytes, texts: tuple[_Text, ...], palette: _Palette) -> terminal.Line:
    line = _blocks(upper, lower, palette)
    for start, stop, run in texts:
        line = terminal.overlaid(line, start, _letters(run, upper[(start + stop) // 2], palette))
    return line


@lru_cache(maxsize=2048)
def _letters(run: Run, ground: int, palette: _Palette) -> terminal.Line:
    look = style(*palette, run.colour, ground if run.on is None else run.on, run.effect)
    return terminal.fitted(terminal.styled(run.text, look), width_of(run.text))


@lru_cache(maxsize=1024)
def _blocks(upper: bytes, lower: bytes, palette: _Palette) -> terminal.Line:
    return terminal.joined(list(map(_block, upper, lower, repeat(palette))))


@cache
def _block(above: int, below: int, palette: _Palette) -> terminal.Line:
    """The earlier colour of the palette is the background, so that a shape's outline needs one style."""
    char = " " if above == below else "▀" if above > below else "▄"
    return terminal.styled(char, style(*palette, max(above, below), min(above, below), ""))
