"""A line of the screen as terminal cells, which is the form in which frames are built and compared."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from rich.cells import split_graphemes
from rich.segment import Segment
from rich.style import Style

from tui.runtime.colour import Pen, pens_of, style_of

# Two items for each cell: what it shows, and its pen. As a rule it is one string, which Python cuts, joins,
# compares and hashes at the speed of C. It is a tuple if terminals disagree on how wide some of the text is.
Line = str | tuple[str, ...]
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


def runs(line: Line) -> list[tuple[str, Pen]]:
    """The text, in stretches of one pen."""
    cells, pens = line[::2], line[1::2]
    if isinstance(cells, str) and isinstance(pens, str):
        return [(cells[run.start() : run.end()], run[1]) for run in _RUN.finditer(pens)]
    return [("".join(cells[run.start() : run.end()]), run[1]) for run in _RUN.finditer("".join(pens))]


def segments(line: Line) -> list[Segment]:
    return [Segment(text, style_of(pen)) for text, pen in runs(line)]


def cropped(line: Line, start: int, stop: int) -> Line:
    """Half of a wide character becomes a blank."""
    if isinstance(line, str):
        return line[2 * start : 2 * stop]
    kept = list(line[2 * start : 2 * stop])
    if kept and kept[0] == RIGHT_HALF:
        kept[0] = " "
    if kept and line[2 * stop : 2 * stop + 1] == (RIGHT_HALF,):
        kept[-2] = " "
    return tuple(kept) if is_doubtful("".join(kept[::2])) else "".join(kept)


def overlaid(line: Line, x: int, top: Line) -> Line:
    """With `top` in the place of the cells from column `x` on."""
    if len(top) == len(line):
        return top  # and not a copy, which every screen would keep for itself
    if type(line) is str and type(top) is str:
        return f"{line[: 2 * x]}{top}{line[2 * x + len(top) :]}"
    return joined([cropped(line, 0, x), top, cropped(line, x + len(top) // 2, len(line) // 2)])


def joined(lines: Sequence[Any]) -> Line:
    return tuple(chain(*lines)) if tuple in map(type, lines) else "".join(lines)


@lru_cache(maxsize=4096)
def styled(text: str, style: Style | None) -> Line:
    pen, blank = pens_of(style)
    if is_doubtful(text):
        return tuple(chain(*[(cell, blank if cell == " " else pen) for cell in _split(text)]))
    return (pen.join(text) + pen).replace(" " + pen, " " + blank) if text else ""


def line_of(segments: Iterable[Segment], width: int) -> Line:
    return fitted(joined([styled(text, style) for text, style, _control in segments]), width)


def fitted(line: Line, width: int) -> Line:
    """Rich can measure a cut emoji differently from its pieces, and what follows must not move."""
    if len(line) == 2 * width:
        return line
    blanks = styled(" " * (width - len(line) // 2), style_of(line[-1]) if line else None)
    return cropped(joined([line, blanks]), 0, width)


@lru_cache(maxsize=512)
def restyled(line: Line, restyle: Restyle) -> Line:
    return line_of(map(restyle, segments(line)), len(line) // 2)
