"""The fewest bytes that turn one frame into the next on a terminal."""

import re
from functools import cache

from tui.draw.canvas import RIGHT_HALF, Canvas
from tui.draw.inks import Ink, Pen

_CHANGED = re.compile(rb"[^\0]+(?:\0{1,4}[^\0]+)*")  # up to four unchanged cells cost less than a jump
_SAME_INK = re.compile(b"|".join(re.escape(bytes([ink])) + b"+" for ink in Ink))
_NO_PEN = Pen("?", "", "")


@cache
def _change(old: Pen, new: Pen) -> str:
    if old.effects != new.effects:
        parameters = ["0", *new] if old.effects else [new.effects, *_colour_changes(old, new)]
    else:
        parameters = _colour_changes(old, new)
    joined = ";".join(filter(None, parameters))
    return f"\x1b[{joined}m" if joined else ""


def _colour_changes(old: Pen, new: Pen) -> list[str]:
    return [after for before, after in zip(old[1:], new[1:], strict=True) if before != after]


def _spans(old: Canvas, new: Canvas, y: int) -> list[tuple[int, int]]:
    before, after = old.chars[y], new.chars[y]
    # A byte for each cell, zero where nothing changed. As big integers, whole rows are compared at once.
    changes = int.from_bytes(old.inks[y]) ^ int.from_bytes(new.inks[y])
    if before != after:
        codes = int.from_bytes(before.encode("utf-32-be")) ^ int.from_bytes(after.encode("utf-32-be"))
        changes |= int.from_bytes((codes | codes >> 8 | codes >> 16).to_bytes(4 * len(after))[3::4])
    spans = [found.span() for found in _CHANGED.finditer(changes.to_bytes(len(after)))]
    if RIGHT_HALF in before or RIGHT_HALF in after:
        # Terminals disagree on some widths. Sending the rest of the row leaves nothing behind.
        first = spans[0][0]
        return [(first - (RIGHT_HALF in (before[first], after[first])), len(after))]
    return spans


def difference(old: Canvas | None, new: Canvas, pens: tuple[Pen, ...]) -> str:
    """Without `old`, the whole frame."""
    out, pen = [], _NO_PEN
    whole = old is None or old.area != new.area
    if whole:
        # The frame may be smaller than the window, and not every terminal erases in colour.
        pen = pens[Ink.TEXT]
        out.append(_change(_NO_PEN, pen) + "\x1b[2J")
    for y, (chars, inks) in enumerate(zip(new.chars, new.inks, strict=True)):
        if old is None or whole:
            spans = [(0, len(chars))]
        elif chars == old.chars[y] and inks == old.inks[y]:
            continue
        else:
            spans = _spans(old, new, y)
        column = None
        for start, stop in spans:
            out.append(f"\x1b[{y + 1};{start + 1}H" if column is None else f"\x1b[{start - column}C")
            for run in _SAME_INK.finditer(inks, start, stop):
                text, wanted = chars[run.start() : run.end()], pens[inks[run.start()]]
                if not (text.isspace() and _blank_alike(pen, wanted)):
                    out.append(_change(pen, wanted))
                    pen = wanted
                out.append(text)
            column = stop
    return new.spelled("".join(out))


def _blank_alike(one: Pen, other: Pen) -> bool:
    return one.background == other.background and one.effects in ("", "1") and other.effects in ("", "1")
