"""Turns one frame into the next on a terminal, by sending only the cells that changed.

The screens of a table mostly make the same changes, one after the other, so each change is worked out once.
"""

import re
from codecs import utf_32_le_decode, utf_32_le_encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from tui.runtime.colour import Depth, Pen, change, looks_the_same_on_a_blank
from tui.runtime.lines import RIGHT_HALF, Line, in_ascii

_CHANGED = re.compile("[^\0]+")
_JUMP_BYTES = 4

Piece = tuple[int, Line]  # and its column
Encoding = tuple[Depth, bool]  # and whether it is ASCII only


class Diff:
    """Remembers what one terminal shows."""

    def __init__(self, depth: Depth, *, ascii_only: bool) -> None:
        self.encoding: Encoding = depth, ascii_only
        self._shown: Sequence[Line | None] = ()
        self._pen: Pen | None = None

    def update(self, rows: Sequence[Line]) -> str:
        """The text that makes the terminal show `rows`. A new size needs a new Diff."""
        out, pen, encoding = "", self._pen, self.encoding
        if not self._shown:
            # The frame may be smaller than the window. Not every terminal erases in colour, so all is drawn.
            code, pen = change(None, rows[0].pens[0], encoding[0], True)
            out, self._shown = code + "\x1b[2J", [None] * len(rows)
        for y, (old, new) in enumerate(zip(self._shown, rows, strict=True)):
            if old is not new and old != new:
                text, pen = _change_row(y, old, new, pen, encoding)
                out += text
        self._shown, self._pen = tuple(rows), pen
        return out


@lru_cache(maxsize=1024)
def _change_row(
    y: int, old: Line | None, new: Line, pen: Pen | None, encoding: Encoding
) -> tuple[str, Pen | None]:
    """Returns the text to send, and the pen that the terminal holds afterwards."""
    out, cursor = "", None
    for x, piece in _pieces(old, new, ascii_only=encoding[1]):
        if cursor is None or cursor > x:
            out += f"\x1b[{y + 1};{x + 1}H"
        elif cursor < x:
            out += f"\x1b[{x - cursor}C"
        text, pen = _spelled(piece, pen, encoding)
        out += text
        cursor = x + len(piece.pens) if isinstance(piece.cells, str) else None
    return out, pen


@lru_cache(maxsize=2048)
def _spelled(line: Line, held: Pen | None, encoding: Encoding) -> tuple[str, Pen | None]:
    out, (depth, ascii_only) = "", encoding
    for (text, pen), (_, following) in pairwise([*line.runs(), ("", None)]):
        if pen != held:
            blank = text.isspace()
            if blank and following and looks_the_same_on_a_blank(pen, following):
                pen, blank = following, False  # one code then serves for the text after it too
            code, held = change(held, pen, depth, blank)
            out += code
        out += in_ascii(text) if ascii_only else text
    return out, held


def _pieces(old: Line | None, new: Line, *, ascii_only: bool) -> list[Piece]:
    """What has to be written, from left to right."""
    cells, pens = new.cells, new.pens
    if not isinstance(cells, str):
        if ascii_only:
            return [(0, Line("".join(in_ascii(cell[:1]) or " " for cell in cells), pens))]
        # Each phrase starts at its own column, on a blank row. A wrong width then moves only that phrase.
        return [(0, Line(" " * len(pens), pens)), *_phrases(new)]
    if old is None or not isinstance(old.cells, str):
        return [(0, new)]
    # Comparing the lines as large numbers leaves a zero for each cell that is the same in both.
    differences = (_number(old.cells) ^ _number(cells)) | (_number(old.pens) ^ _number(pens))
    marks = utf_32_le_decode(differences.to_bytes(4 * len(pens), "little"), "surrogatepass", True)[0]
    spans: list[tuple[int, int]] = []
    for found in _CHANGED.finditer(marks):
        start, stop = found.span()
        if spans and _is_cheaper_than_a_jump(cells, pens, spans[-1][1], start):
            start = spans.pop()[0]
        spans.append((start, stop))
    return [(start, Line(cells[start:stop], pens[start:stop])) for start, stop in spans]


def _is_cheaper_than_a_jump(cells: str, pens: str, start: int, stop: int) -> bool:
    """Writing a few unchanged cells again is, unless they need many bytes or a pen of their own."""
    if stop - start >= _JUMP_BYTES or len(cells[start:stop].encode(errors="replace")) >= _JUMP_BYTES:
        return False
    return all(cells[x] == " " or pens[x] in (pens[start - 1], pens[stop]) for x in range(start, stop))


def _number(text: str) -> int:
    return int.from_bytes(utf_32_le_encode(text, "surrogatepass")[0], "little")


def _phrases(line: Line) -> Iterator[Piece]:
    """A phrase is words of one style with single spaces between them."""
    cells, pens = line.cells, line.pens
    start = 0
    while start < len(cells):
        stop = start + 1
        if cells[start] != " ":
            while stop < len(cells):
                letter = stop + (cells[stop] == " ")
                goes_on = letter < len(cells) and cells[letter] != " " and pens[letter] == pens[start]
                if not (goes_on or cells[stop] == RIGHT_HALF):
                    break
                stop += 1
            yield start, line.crop(start, stop)
        start = stop
