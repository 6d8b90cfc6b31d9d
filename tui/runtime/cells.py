"""A line of the screen as terminal cells, which is the form in which frames are compared."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, cast

from rich.cells import split_graphemes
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


def cells_of(strip: Strip) -> Cells:
    # Kept in the slot for Textual's own escape codes, which we never ask for, so it lives as the strip does.
    if strip._render_cache is None:
        texts: list[str] = []
        pens: list[Pen] = []
        doubtful = False
        for text, style, _control in strip:
            cells: Sequence[str] = text
            if is_doubtful(text):
                cells, doubtful = _split(text), True
            pen, blank = pens_of(style)
            texts += cells
            pens += [blank if cell == " " else pen for cell in cells]
        if doubtful:
            # Rich can measure a cut emoji differently from its pieces, and the next strip starts there.
            missing = strip.cell_length - len(pens)
            texts, pens = (
                (texts + [" "] * missing)[: strip.cell_length],
                (pens + [blank] * missing)[: strip.cell_length],
            )
        strip._render_cache = cast(str, Cells(texts if doubtful else "".join(texts), pens, doubtful))
    return cast(Cells, strip._render_cache)


def joined(strips: Sequence[Strip]) -> Cells:
    parts = [cells_of(strip) for strip in strips]
    if len(parts) == 1:
        return parts[0]
    return Cells(
        [text for part in parts for text in part.texts],
        [pen for part in parts for pen in part.pens],
        any(part.doubtful for part in parts),
    )
