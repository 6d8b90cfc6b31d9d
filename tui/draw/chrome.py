"""What every page has: a header, a status line, the keys that apply now, and perhaps a dialog's frame."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from tui.draw.canvas import Box, Canvas
from tui.draw.cells import cut, width_of, wrap
from tui.draw.inks import Ink
from tui.draw.parts import part

ROOMY = (80, 24)
WIDEST, TALLEST = 140, 48  # beyond this, a page is centred and not stretched


class Chrome(NamedTuple):
    compact: bool
    header: Box
    body: Box
    status: Box
    keys: Box


class Hint(NamedTuple):
    """A key that applies now."""

    key: str
    label: str
    essential: bool = False  # the others give way when the line is full

    @property
    def width(self) -> int:
        return width_of(self.key) + 1 + width_of(self.label)


_PRESSED = {"Enter": "enter", "Esc": "escape", "PgUp": "pageup", "←→": "right", "↑↓": "down"}
_GAP = 2


@lru_cache(maxsize=256)
def chrome(area: Box) -> Chrome:
    page = area.centred(WIDEST, TALLEST)
    compact = page.width < ROOMY[0] or page.height < ROOMY[1]
    keys = 2 if page.width < ROOMY[0] else 1
    body = page.rows(1, page.height - 2 - keys)
    return Chrome(compact, page.row(0), body, page.row(-1 - keys), page.rows(page.height - keys, keys))


def header(canvas: Canvas, box: Box, game: str, title: str) -> Box:
    """Returns the room that is left."""
    canvas.fill(box, Ink.BAR)
    x = canvas.put(box.x, box.y, f" {game.upper()} ", Ink.PICK) + 1
    x = canvas.text(Box(x, box.y, box.right - x), title, Ink.BAR, may_cut=True) + 2
    return Box(x, box.y, box.right - x - 1)


def _flow(hints: Sequence[Hint], box: Box) -> list[tuple[Box, Hint]] | None:
    placed, x, y = [], box.x, box.y
    for hint in hints:
        if x + hint.width > box.right:
            x, y = box.x, y + 1
        if y >= box.bottom or x + hint.width > box.right:
            return None
        placed.append((Box(x, y, hint.width), hint))
        x += hint.width + _GAP
    return placed


@lru_cache(maxsize=512)
def _fitted(hints: tuple[Hint, ...], box: Box) -> list[tuple[Box, Hint]]:
    shown = list(hints)
    while (placed := _flow(shown, box)) is None:
        shown.remove(next((hint for hint in reversed(shown) if not hint.essential), shown[-1]))
    return placed


def keys(canvas: Canvas, box: Box, hints: Sequence[Hint], press: Callable[[str], None]) -> None:
    _draw_keys(canvas, box, tuple(hints))
    for spot, hint in _fitted(tuple(hints), box.inset(1)):
        canvas.on_click(spot, partial(press, _PRESSED.get(hint.key, hint.key)))


@part
def _draw_keys(canvas: Canvas, box: Box, hints: tuple[Hint, ...]) -> None:
    canvas.fill(box, Ink.BAR)
    placed = _fitted(hints, box.inset(1))
    shown = {hint for _spot, hint in placed}
    canvas.overflows += [hint.label for hint in hints if hint.essential and hint not in shown]
    for spot, hint in placed:
        canvas.runs(spot.x, spot.y, [(hint.key, Ink.BAR_ACCENT), (f" {hint.label}", Ink.BAR)])


def banner(canvas: Canvas, row: Box, text: str, ink: Ink, *, upwards: bool) -> None:
    """Takes as many rows from `row` on as it needs."""
    lines = wrap(text, row.width - 2)
    box = row.rows(1 - len(lines) if upwards else 0, len(lines))
    canvas.fill(box, ink)
    canvas.paragraph(box.inset(1), text, ink)


def dialog_width(frame: Chrome, wanted: int) -> int:
    """Of the text inside."""
    return min(wanted, frame.body.width - 4)


def dialog(canvas: Canvas, frame: Chrome, title: str, width: int, height: int) -> Box:
    """Frames room for `width` by `height` of text, or for as much as fits, and returns it."""
    box = frame.body.centred(width + 4, height + 2)
    canvas.hotspots.clear()
    if frame.compact:
        canvas.fill(frame.body, Ink.TEXT)
    else:
        canvas.recolour(frame.body, Ink.LINE)
        canvas.fill(Box(box.x - 1, box.y, box.width + 2, box.height), Ink.TEXT)
    canvas.frame(box, Ink.DIM)
    canvas.put(box.x + 2, box.y, f" {cut(title, box.width - 6)} ", Ink.ACCENT)
    return box.inset(2, 1)


def scroll_marks(canvas: Canvas, box: Box, first: int, total: int) -> None:
    """Just right of `box`, which shows lines from `first` on."""
    if first > 0:
        canvas.put(box.right, box.y, "▲", Ink.ACCENT)
    if first + box.height < total:
        canvas.put(box.right, box.bottom - 1, "▼", Ink.ACCENT)
