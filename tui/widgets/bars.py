"""The header, and the status line."""

from msgspec import Struct
from textual.geometry import Region

from tui.art.palette import Colour
from tui.art.picture import Picture
from tui.art.text import Run, cut, first_fit, width_of, wrap
from tui.runtime import Lines, ValueWidget
from tui.terminal import Look


class HeaderValue(Struct, frozen=True, cache_hash=True, gc=False):
    look: Look
    game: str
    table: str
    details: tuple[str, ...]  # after the table's name, as many as fit
    corner: tuple[str, ...]  # the first that fits; the last is shown even if the rest must give way


def draw_header(header: HeaderValue, width: int, height: int) -> Lines:
    picture = Picture(header.look, width, height)
    kept = width_of(header.corner[-1]) + 2 if header.corner and header.corner[-1] else 0
    x = picture.put(0, 0, Run(f" {header.game.upper()} ", Colour.BLACK, "bold", Colour.GOLD)) + 1
    x = picture.put(x, 0, Run(cut(header.table, width - kept - x), Colour.STRONG, "bold")) + 2
    for detail in header.details:
        if x + width_of(detail) < width - kept:
            x = picture.put(x, 0, Run(detail, Colour.DIM)) + 2
    room = max(kept - 2, width - x - 1)
    corner = first_fit(room, *header.corner, "")
    picture.put(width - 1 - width_of(corner), 0, Run(corner, Colour.DIM))
    return picture.lines()


class Header(ValueWidget[HeaderValue]):
    draw = staticmethod(draw_header)


class StatusValue(Struct, frozen=True, cache_hash=True, gc=False):
    look: Look
    text: str
    my_turn: bool = False
    aside: str = ""  # if there is room
    notice: str = ""  # why a key did nothing
    clock: str = ""
    hurry: bool = False


def notice_rows(notice: str, width: int) -> int:
    return len(wrap(notice, width - 2))


def draw_status(status: StatusValue, width: int, height: int) -> Lines:
    """A slip of the finger should not cover up that it is my turn, so a notice stands beside if it can."""
    picture = Picture(status.look, width, height, Colour.PANEL)
    clock = f" {status.clock} " if status.clock else ""
    row = Region(0, height - 1, width - width_of(clock), 1)
    if status.my_turn:
        text = first_fit(row.width, f" ► {status.text} ", status.text)
        x = picture.line(row, (Run(text, Colour.BLACK, "bold", Colour.GOLD),), may_cut=bool(clock))
    else:
        x = picture.line(row, (Run(f" {status.text}", Colour.STRONG),), may_cut=True)
    front, back = (Colour.WHITE, Colour.RED) if status.hurry else (Colour.ACCENT, Colour.PANEL)
    picture.put(row.right, row.y, Run(clock, front, "bold", back))
    if not status.notice:
        picture.put(x + 1, row.y, Run(first_fit(row.right - x - 1, status.aside, ""), Colour.DIM))
    elif status.my_turn and x + width_of(status.notice) + 3 <= row.right:
        picture.put(x + 1, row.y, Run(f" {status.notice} ", Colour.WHITE, "bold", Colour.RED))
    else:
        picture.erase(picture.area)
        picture.fill(picture.area, Colour.RED)
        lines = [(Run(line, Colour.WHITE, "bold"),) for line in wrap(status.notice, width - 2)]
        picture.block(picture.area.shrink((0, 1, 0, 1)), lines)
    return picture.lines()


class Status(ValueWidget[StatusValue]):
    draw = staticmethod(draw_status)
