"""Turns one frame into the next on a terminal, by sending only the cells that changed.

The screens of a table mostly make the same changes, one after the other, so each change is worked out once.
"""

import re
from codecs import utf_32_le_decode, utf_32_le_encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, count, pairwise
from operator import itemgetter, ne

from tui.runtime.colour import Depth, Pen, change, ground_name
from tui.runtime.lines import RIGHT_HALF, Line, in_ascii

_CHANGED = re.compile("[^\0]+(?:\0[^\0]+)*")  # one unchanged cell takes fewer bytes than a jump over it
_JUMP_BYTES = 4

Piece = tuple[str, str, Line]  # after the name of the background that it needs first, and the jump to it
# The same, spelled out: background, jump, first pen, text, last pen. Blanks leave most of a pen as it was,
# so a stroke of blanks alone has no last pen.
Stroke = tuple[str, str, Pen, str, Pen | None]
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
        strokes: list[Stroke] = []
        for y in compress(count(), map(ne, self._shown, rows)):
            strokes += _strokes(y, self._shown[y], rows[y], encoding)
        strokes.sort(key=itemgetter(0))  # a change of background takes more bytes than a jump
        for _ground, jump, first, text, last in strokes:
            code, pen = change(pen, first, encoding[0], last is None)
            out += f"{jump}{code}{text}"
            pen = last or pen
        self._shown, self._pen = tuple(rows), pen
        return out


@lru_cache(maxsize=1024)
def _strokes(y: int, old: Line | None, new: Line, encoding: Encoding) -> Sequence[Stroke]:
    strokes: list[Stroke] = []
    for ground, jump, line in _pieces(y, old, new, encoding[1]):
        for first, text, last in _spelled(line, encoding):
            if strokes and strokes[-1][0] == ground and (held := strokes[-1][4]):  # then the two are one
                code, held = change(held, first, encoding[0], last is None)
                _, start, pen, earlier, _ = strokes[-1]
                strokes[-1] = ground, start, pen, f"{earlier}{jump}{code}{text}", last or held
            else:
                strokes.append((ground, jump, first, text, last))
            jump = ""
    return strokes


@lru_cache(maxsize=2048)
def _spelled(line: Line, encoding: Encoding) -> Sequence[tuple[Pen, str, Pen | None]]:
    """From the first letter on, the codes do not depend on what was written before."""
    blanks: list[tuple[Pen, str, Pen | None]] = []
    out, first, held, (depth, ascii_only) = "", None, None, encoding
    for (text, pen), (_, following) in pairwise([*line.runs(), ("", "")]):
        blank = text.isspace()
        if blank and following and ground_name(pen) == ground_name(following):
            pen, blank = following, False  # one code then serves for the text after it too
        if first is None and blank:
            blanks.append((pen, text, None))
            continue
        if first is None:
            first = held = pen
        elif pen != held:
            code, held = change(held, pen, depth, blank)
            out += code
        out += in_ascii(text) if ascii_only else text
    return blanks if first is None else [*blanks, (first, out, held)]


def _pieces(y: int, old: Line | None, new: Line, ascii_only: bool) -> Sequence[Piece]:
    """What has to be written, from left to right. Those on one background must stay in this order."""
    cells, pens, row = new.cells, new.pens, f"\x1b[{y + 1};"
    if not isinstance(cells, str):
        if ascii_only:
            return [("", f"{row}1H", Line("".join(in_ascii(cell[:1]) or " " for cell in cells), pens))]
        # Each phrase starts at its own column, on a blank row. A wrong width then moves only that phrase.
        return [
            ("", f"{row}{x + 1}H", line) for x, line in [(0, Line(" " * len(pens), pens)), *_phrases(new)]
        ]
    if old is None or not isinstance(old.cells, str):
        return [("", f"{row}1H", new)]
    # Comparing the lines as large numbers leaves a zero for each cell that is the same in both.
    before = int.from_bytes(utf_32_le_encode(old.cells + old.pens, "surrogatepass")[0], "little")
    differences = before ^ int.from_bytes(utf_32_le_encode(cells + pens, "surrogatepass")[0], "little")
    size = 4 * len(pens)
    both = (differences | differences >> 8 * size).to_bytes(2 * size, "little")[:size]
    pieces: list[Piece] = []
    ground, jump, first, end = "", "", 0, -_JUMP_BYTES
    for found in _CHANGED.finditer(utf_32_le_decode(both, "surrogatepass", True)[0]):
        start, stop = found.span()
        if start - end < _JUMP_BYTES and _is_cheaper_than_a_jump(cells, pens, end, start):
            pieces.pop()
        else:
            earlier, ground, first = ground, ground_name(pens[start]), start
            jump = (
                f"\x1b[{start - end}C"
                if ground == earlier
                else f"{row}{start + 1}H"
                if start
                else f"\x1b[{y + 1}H"
            )
        pieces.append((ground, jump, Line(cells[first:stop], pens[first:stop])))
        end = stop
    return pieces


def _is_cheaper_than_a_jump(cells: str, pens: str, start: int, stop: int) -> bool:
    """Writing a few unchanged cells again is, unless they need many bytes or a pen of their own."""
    for x in range(start, stop):
        if cells[x] != " " and pens[x] != pens[start - 1] and pens[x] != pens[stop]:
            return False
    return len(cells[start:stop].encode(errors="replace")) < _JUMP_BYTES


def _phrases(line: Line) -> Iterator[tuple[int, Line]]:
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
