"""Turns one frame into the next on a terminal, by sending only the cells that changed.

The screens of a table mostly make the same changes, one after the other, so each change is worked out once.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress, count, pairwise, repeat, starmap
from operator import itemgetter, ne

from tui.runtime.colour import Depth, Pen, change, ground_name
from tui.runtime.lines import RIGHT_HALF, Line, cropped, in_ascii, runs

_CHANGED = re.compile(b"[^\0]+(?:\0{1,3}[^\0]+)*")  # a few unchanged cells take fewer bytes than a jump
_GROUND = itemgetter(0)

# The name of the background that it needs first, the jump to it, its first pen, its text with the codes
# inside, and its last pen. Blanks leave most of a pen as it was, so a stroke of blanks has no last pen.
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
        out, pen, shown, depth = "", self._pen, self._shown, self.encoding[0]
        if not shown:
            # The frame may be smaller than the window. Not every terminal erases in colour, so all is drawn.
            code, pen = change(None, rows[0][1], depth, True)
            out, shown = code + "\x1b[2J", [None] * len(rows)
        changed = compress(zip(count(), shown, rows, repeat(self.encoding)), map(ne, shown, rows))
        strokes = chain.from_iterable(starmap(_strokes, changed))
        # A change of background takes more bytes than a jump.
        for _ground, jump, first, text, last in sorted(strokes, key=_GROUND):
            code, pen = change(pen, first, depth, not last)
            out += f"{jump}{code}{text}"
            pen = last or pen
        self._shown, self._pen = tuple(rows), pen
        return out


@lru_cache(maxsize=1024)
def _strokes(y: int, old: Line | None, new: Line, encoding: Encoding) -> Sequence[Stroke]:
    """From left to right. Those on one background must stay in this order."""
    if not (type(old) is str and type(new) is str):
        return _whole_row(y, new, encoding)
    strokes: list[Stroke] = []
    earlier, end = None, 0
    for found in _CHANGED.finditer(_differences(old, new)):
        start, stop = found.span()
        ground, first, text, last = _spelled(new[2 * start : 2 * stop], encoding)
        if ground == earlier:
            jump = f"\x1b[{start - end}C"
        else:
            jump = f"\x1b[{y + 1};{start + 1}H" if start else f"\x1b[{y + 1}H"
        strokes.append((ground, jump, first, text, last))
        earlier, end = ground, stop
    return strokes


def _differences(old: str, new: str) -> bytes:
    """A byte for each cell, which is zero if it is the same in both. Large numbers compare them at once."""
    bits = int.from_bytes(old.encode("utf-16")) ^ int.from_bytes(new.encode("utf-16"))
    bits |= bits >> 16
    return (bits | bits >> 8).to_bytes(2 * len(new))[3::4]


def _whole_row(y: int, line: Line, encoding: Encoding) -> Sequence[Stroke]:
    pieces = [(0, line)]
    if isinstance(line, tuple):
        cells, pens = line[::2], line[1::2]
        if encoding[1]:
            narrow = [in_ascii(cell[:1]) or " " for cell in cells]
            pieces = [(0, "".join(chain(*zip(narrow, pens, strict=True))))]
        else:
            # Each phrase starts at its own column, on a blank row. A wrong width then moves only that phrase.
            pieces = [(0, " " + " ".join(pens)), *_phrases(line)]
    return [("", f"\x1b[{y + 1};{x + 1}H", *_spelled(piece, encoding)[1:]) for x, piece in pieces]


@lru_cache(maxsize=2048)
def _spelled(line: Line, encoding: Encoding) -> tuple[str, Pen, str, Pen | None]:
    """A stroke without its jump. The codes inside it do not depend on what was written before."""
    (depth, ascii_only), stretches = encoding, runs(line)
    ground = ground_name(line[1])
    if len(stretches) == 1 and stretches[0][0].isspace():
        return ground, line[1], stretches[0][0], None
    # It starts in the colour of its first letter, and on the background of its first cell.
    letters = next((pen for text, pen in stretches if not text.isspace()), line[1])
    first = held = change(letters, line[1], depth, stretches[0][0].isspace())[1]
    out = ""
    for (text, pen), (_, following) in pairwise([*stretches, ("", "")]):
        blank = text.isspace()
        if blank and following and ground_name(pen) == ground_name(following):
            pen, blank = following, False  # one code then serves for the text after it too
        code, held = change(held, pen, depth, blank)
        out += code + (in_ascii(text) if ascii_only else text)
    return ground, first, out, held


def _phrases(line: Line) -> Iterator[tuple[int, Line]]:
    """A phrase is words of one style with single spaces between them."""
    cells, pens = line[::2], line[1::2]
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
            yield start, cropped(line, start, stop)
        start = stop
