"""Coloured text, measured in terminal cells."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from tui.art.palette import Effect


class Run(NamedTuple):
    text: str
    colour: int
    effect: Effect = ""
    on: int | None = None  # by default, whatever is there


Line = tuple[Run, ...]


def width_of(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def line_width(line: Iterable[Run]) -> int:
    return sum(width_of(run.text) for run in line)


def cut(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


def cut_line(line: Line, width: int) -> Line:
    kept: list[Run] = []
    for run in line:
        if width_of(run.text) > width:
            return (*kept, run._replace(text=cut(run.text, width)))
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


class Paragraph(NamedTuple):
    """A sentence of one colour, in which a player's name may have its own."""

    text: str
    colour: int
    effect: Effect = ""
    name: str = ""
    name_colour: int = 0

    def lines(self, width: int, indent: int = 0) -> list[Line]:
        lines: list[Line] = []
        name = self.name
        for text in wrap(self.text, width, indent):
            before, found, after = text.partition(name) if name else (text, "", "")
            runs = (before, self.colour), (found, self.name_colour), (after, self.colour)
            lines.append(tuple(Run(part, colour, self.effect) for part, colour in runs if part))
            name = "" if found else name
        return lines


def lines_of(paragraphs: Iterable[Paragraph], width: int) -> list[Line]:
    return [line for paragraph in paragraphs for line in paragraph.lines(width)]
