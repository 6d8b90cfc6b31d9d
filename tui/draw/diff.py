"""The fewest bytes that turn one frame into the next on a terminal."""

from functools import cache

from tui.draw.canvas import Canvas
from tui.draw.inks import Ink, Pen

_WORTH_A_JUMP = 5  # unchanged cells; fewer are cheaper to send again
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


def _spans(old: Canvas, new: Canvas, y: int) -> list[list[int]]:
    before, after = old.chars[y], new.chars[y]
    cells = zip(before, after, old.inks[y], new.inks[y], strict=True)
    changed = [
        x for x, (char, new_char, ink, new_ink) in enumerate(cells) if char != new_char or ink != new_ink
    ]
    if "" in before or "" in after:
        # Terminals disagree on some widths. Sending the rest of the row leaves nothing behind.
        return [[changed[0] - (not after[changed[0]] or not before[changed[0]]), len(after)]]
    spans: list[list[int]] = []
    for x in changed:
        if spans and x - spans[-1][1] < _WORTH_A_JUMP:
            spans[-1][1] = x + 1
        else:
            spans.append([x, x + 1])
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
            spans = [[0, len(chars)]]
        elif chars == old.chars[y] and inks == old.inks[y]:
            continue
        else:
            spans = _spans(old, new, y)
        column = None
        for start, stop in spans:
            out.append(f"\x1b[{y + 1};{start + 1}H" if column is None else f"\x1b[{start - column}C")
            while start < stop:
                ink = inks[start]
                end = stop - len(inks[start:stop].lstrip(bytes((ink,))))
                text, wanted = "".join(chars[start:end]), pens[ink]
                if not (text.isspace() and _blank_alike(pen, wanted)):
                    out.append(_change(pen, wanted))
                    pen = wanted
                out.append(text)
                start = end
            column = stop
    return "".join(out)


def _blank_alike(one: Pen, other: Pen) -> bool:
    return one.background == other.background and one.effects in ("", "1") and other.effects in ("", "1")
