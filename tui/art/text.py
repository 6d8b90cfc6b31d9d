"""Coloured text, measured in terminal cells."""

from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace
from rich.cells import cell_len, chop_cells, set_cell_size

from tui.art.palette import Effect

_MARK = "\x1f"  # a control character, which no name, chat line or message can hold
_TEXT = attrgetter("text")


class Run(Struct, frozen=True, cache_hash=True, gc=False):
    text: str
    colour: int
    effect: Effect = ""
    on: int | None = None  # by default, whatever is there


Line = tuple[Run, ...]


@lru_cache(maxsize=4096)
def width_of(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def line_width(line: Iterable[Run]) -> int:
    return sum(map(width_of, map(_TEXT, line)))


def cut(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


def cut_line(line: Line, width: int) -> Line:
    kept: list[Run] = []
    for run in line:
        if width_of(run.text) > width:
            return (*kept, replace(run, text=cut(run.text, width)))
        kept.append(run)
        width -= width_of(run.text)
    return line


def first_fit(width: int, *variants: str) -> str:
    """The first variant that fits, or else the last."""
    return next((text for text in variants if width_of(text) <= width), variants[-1])


@lru_cache(maxsize=4096)
def wrap(text: str, width: int, indent: int = 0) -> tuple[str, ...]:
    """Breaks at spaces, and inside a word only if it is wider than a line."""
    width = max(width, indent + 2)
    lines = []
    while width_of(text) > width:
        fitting = chop_cells(text, width)[0]
        space = text.rfind(" ", indent + 1, len(fitting) + 1)
        end = space if space > 0 else len(fitting)
        lines.append(text[:end].rstrip(" "))
        text = " " * indent + text[end:].lstrip(" ")
    return (*lines, text) if text.strip() or not lines else tuple(lines)


class Paragraph(Struct, frozen=True, cache_hash=True, gc=False):
    """A sentence of one colour, in which a player's name may have its own."""

    text: str
    colour: int
    effect: Effect = ""
    name_at: tuple[int, int] = (0, 0)  # from one index of `text` up to another
    name_colour: int = 0

    def lines(self, width: int, indent: int = 0) -> tuple[Line, ...]:
        return _lines(self, width, indent)


def marked(name: str) -> str:
    """Goes into a message in the name's place, so that `naming` finds it wherever a language puts it."""
    return _MARK + name + _MARK


def naming(text: str, colour: int, name_colour: int) -> Paragraph:
    """The first name that was `marked` gets its colour. The same letters elsewhere do not."""
    before, _mark, rest = text.partition(_MARK)
    name = rest.partition(_MARK)[0]
    return Paragraph(text.replace(_MARK, ""), colour, "", (len(before), len(before + name)), name_colour)


@lru_cache(maxsize=1024)
def _lines(paragraph: Paragraph, width: int, indent: int) -> tuple[Line, ...]:
    lines, done = [], 0
    for text in wrap(paragraph.text, width, indent):
        words = text.lstrip(" ")
        done = paragraph.text.index(words, done) + len(words)
        start, stop = (max(len(text) - len(words), at - done + len(text)) for at in paragraph.name_at)
        parts = text[:start], text[start:stop], text[stop:]
        if not parts[1]:
            parts = text, "", ""
        colours = paragraph.colour, paragraph.name_colour, paragraph.colour
        runs = zip(parts, colours, strict=True)
        lines.append(tuple(Run(part, colour, paragraph.effect) for part, colour in runs if part))
    return tuple(lines)


def lines_of(paragraphs: Iterable[Paragraph], width: int) -> list[Line]:
    return [line for paragraph in paragraphs for line in paragraph.lines(width)]
