"""A line of the screen as terminal cells, which is the form in which frames are built and compared."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

from msgspec import Struct
from rich.cells import split_graphemes
from rich.segment import Segment
from rich.style import Style

from tui.runtime.colour import Pen, pens_of, style_of

Restyle = Callable[[Segment], Segment]

RIGHT_HALF = ""  # the cell after a wide character

# Latin, Greek, Cyrillic, punctuation, arrows, lines, blocks and shapes: one cell in every terminal.
_OF_DOUBTFUL_WIDTH = re.compile(
    "[^ -~\xa0-\xac\xae-\u02af\u0370-\u0482\u2010-\u2027\u2190-\u21ff\u2500-\u25fc♥]"
)
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_RUN = re.compile(r"(.)\1*", re.DOTALL)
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


def is_doubtful(text: str) -> bool:
    return _OF_DOUBTFUL_WIDTH.search(text) is not None


def _split(text: str) -> list[str]:
    text = _CONTROLS.sub("", text)
    cells: list[str] = []
    for start, end, width in split_graphemes(text)[0]:
        cells += [text[start:end], *[RIGHT_HALF] * (width - 1)] if width else []
    return cells


class Line(Struct, frozen=True, cache_hash=True, gc=False):
    """Two strings, which Python cuts, joins, compares and hashes at the speed of C."""

    cells: str | tuple[str, ...]  # a tuple if terminals disagree on how wide some of the text is
    pens: str  # one for each cell

    def runs(self) -> Iterator[tuple[str, Pen]]:
        for run in _RUN.finditer(self.pens):
            text = self.cells[run.start() : run.end()]
            yield text if isinstance(text, str) else "".join(text), run[1]

    def segments(self) -> list[Segment]:
        return [Segment(text, style_of(pen)) for text, pen in self.runs()]

    def repeated(self, times: int) -> "Line":
        return Line(self.cells * times, self.pens * times)

    def crop(self, start: int, stop: int) -> "Line":
        """Half of a wide character becomes a blank."""
        cells, pens = self.cells, self.pens
        if isinstance(cells, str):
            return Line(cells[start:stop], pens[start:stop])
        kept = list(cells[start:stop])
        if kept and kept[0] == RIGHT_HALF:
            kept[0] = " "
        if kept and cells[stop : stop + 1] == (RIGHT_HALF,):
            kept[-1] = " "
        text = "".join(kept)
        return Line(tuple(kept) if is_doubtful(text) else text, pens[start:stop])

    def overlaid(self, x: int, top: "Line") -> "Line":
        """With `top` in the place of the cells from column `x` on."""
        cells, pens, stop = self.cells, self.pens, x + len(top.pens)
        if stop - x == len(pens):
            return top
        if type(cells) is str and type(top.cells) is str:
            return Line(f"{cells[:x]}{top.cells}{cells[stop:]}", f"{pens[:x]}{top.pens}{pens[stop:]}")
        return joined((self.crop(0, x), top, self.crop(stop, len(pens))))


def joined(lines: Iterable[Line]) -> Line:
    lines = list(lines)
    parts: list[Any] = [line.cells for line in lines]
    pens = "".join([line.pens for line in lines])
    return Line(tuple(chain(*parts)) if tuple in map(type, parts) else "".join(parts), pens)


@lru_cache(maxsize=4096)
def styled(text: str, style: Style | None) -> Line:
    cells = tuple(_split(text)) if is_doubtful(text) else text
    pen, blank = pens_of(style)
    return Line(cells, "".join([blank if cell == " " else pen for cell in cells]))


def line_of(segments: Iterable[Segment], width: int) -> Line:
    line = joined(styled(text, style) for text, style, _control in segments)
    return line if len(line.pens) == width else fitted(line, width)


def fitted(line: Line, width: int) -> Line:
    """Rich can measure a cut emoji differently from its pieces, and what follows must not move."""
    last = style_of(line.pens[-1]) if line.pens else None
    return joined((line, styled(" " * (width - len(line.pens)), last))).crop(0, width)


@lru_cache(maxsize=512)
def restyled(line: Line, restyle: Restyle) -> Line:
    return line_of(map(restyle, line.segments()), len(line.pens))
