"""The lines that screens share, and their terminal cells, which is the form in which frames are compared."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple
from weakref import WeakValueDictionary

from rich.cells import split_graphemes
from rich.segment import Segment
from textual.strip import Strip

from tui.runtime.colour import Pen, pens_of

RIGHT_HALF = ""  # the cell after a wide character

# Latin, Greek, Cyrillic, punctuation, arrows, lines, blocks and shapes: one cell in every terminal.
_OF_DOUBTFUL_WIDTH = re.compile(
    "[^ -~\xa0-\xac\xae-\u02af\u0370-\u0482\u2010-\u2027\u2190-\u21ff\u2500-\u25fc♥]"
)
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ASCII = (
    dict(zip("♥●○·•►◄←→↑↓▲▼─━│┃║═…–’", "*o..*><<>^v^v--|||=~-'", strict=True))
    | dict.fromkeys("┌┐└┘├┤┬┴┼╔╗╚╝╭╮╰╯", "+")
    | dict.fromkeys("▀▁▂▃▄▅▆▇█▉▊▋▌▍▎▏▐░▒▓", "#")
)


def in_ascii(text: str) -> str:
    """One character for each, the nearest there is."""
    if text.isascii():
        return text
    nearest = (_ASCII.get(char) or unicodedata.normalize("NFKD", char)[0] for char in text)
    return "".join(char if char.isascii() else "?" for char in nearest)


class Cells(NamedTuple):
    texts: Sequence[str]
    pens: list[Pen]
    doubtful: bool  # terminals disagree on how wide some of it is


def is_doubtful(text: str) -> bool:
    return _OF_DOUBTFUL_WIDTH.search(text) is not None


def _split(text: str) -> list[str]:
    text = _CONTROLS.sub("", text)
    cells: list[str] = []
    for start, end, width in split_graphemes(text)[0]:
        cells += [text[start:end], *[RIGHT_HALF] * (width - 1)] if width else []
    return cells


def _cells(segments: Iterable[Segment], width: int) -> Cells:
    texts: list[str] = []
    pens: list[Pen] = []
    doubtful = False
    for text, style, _control in segments:
        cells: Sequence[str] = text
        if is_doubtful(text):
            cells, doubtful = _split(text), True
        pen, blank = pens_of(style)
        texts += cells
        pens += [blank if cell == " " else pen for cell in cells]
    if not doubtful:
        return Cells("".join(texts), pens, False)
    # Rich can measure a cut emoji differently from its pieces, and the next line starts at `width`.
    missing = width - len(pens)
    return Cells((texts + [" "] * missing)[:width], (pens + [blank] * missing)[:width], True)


class Line:
    """One row of one widget. It never changes, so what is worked out from it serves every screen."""

    __slots__ = ("__weakref__", "_cells", "_restyled", "segments", "width")

    def __init__(self, segments: Sequence[Segment], width: int) -> None:
        self.segments, self.width = segments, width
        self._cells: Cells | None = None
        self._restyled: tuple[Restyle, Line] | None = None

    @property
    def cells(self) -> Cells:
        if self._cells is None:
            self._cells = _cells(self.segments, self.width)
        return self._cells

    def crop(self, start: int, stop: int) -> "Line":
        if start <= 0 and stop >= self.width:
            return self
        return line_of(Strip(self.segments, self.width).crop(start, stop))

    def restyled(self, restyle: "Restyle") -> "Line":
        if self._restyled is None or self._restyled[0] is not restyle:
            self._restyled = restyle, Line(list(map(restyle, self.segments)), self.width)
        return self._restyled[1]


Restyle = Callable[[Segment], Segment]
Row = tuple[Line, ...]  # side by side, across the screen

# A line is found by its whole content, so no screen can get anything that it would not have drawn itself.
_lines: WeakValueDictionary[Hashable, Line] = WeakValueDictionary()


def shared_line(segments: Sequence[Segment], width: int) -> Line:
    # Styles are slow to hash. The line holds them, so no other style can get their ids while it lives.
    texts, styles, _controls = zip(*segments, strict=True) if segments else ((), (), ())
    key = texts, tuple(map(id, styles))
    if (line := _lines.get(key)) is None:
        line = _lines[key] = Line(segments, width)
    return line


def line_of(strip: Strip) -> Line:
    return shared_line(tuple(strip), strip.cell_length)


def joined(row: Row) -> Cells:
    parts = [line.cells for line in row]
    if len(parts) == 1:
        return parts[0]
    return Cells(
        [text for part in parts for text in part.texts],
        [pen for part in parts for pen in part.pens],
        any(part.doubtful for part in parts),
    )
