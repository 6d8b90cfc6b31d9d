"""The felt with words on it: before a game, the invitation and the rules, or a shared device's cover."""

from typing import NamedTuple

from textual.geometry import Region

from tui.art import lettering
from tui.art.dice import draw_pair, pair_width
from tui.art.palette import Colour
from tui.art.picture import Picture
from tui.art.text import Line, Paragraph, lines_of
from tui.terminal import Look
from tui.widgets.felt_layout import RAILED_ROWS

_WIDEST_TEXT = 76


class FeltText(NamedTuple):
    look: Look
    title: str
    parts: tuple[tuple[Paragraph, ...], ...]  # the most important first
    red: bool = False
    with_dice: bool = True  # beside the title


def draw_felt_text(picture: Picture, shown: FeltText) -> None:
    height = picture.area.height
    railed = height >= RAILED_ROWS
    box = picture.area.shrink(
        (1 + (height >= 18), 2 if picture.area.width < 60 else 6) * 2 if railed else (0, 1) * 2
    )
    parts: list[list[Line]] = []
    for part in shown.parts:
        # Half a command is worse than none, so a paragraph is shown whole or not at all.
        room, lines = box.height - sum(map(len, parts)), list[Line]()
        for paragraph in part:
            more = lines_of([paragraph], min(box.width, _WIDEST_TEXT))
            if len(lines) + len(more) > room:
                break
            lines += more
        parts += [lines] if lines else []
    spare = box.height - sum(map(len, parts))
    logo = _draw_logo(picture, box, shown, spare) if lettering.can_spell(shown.title) else 0
    gap: list[Line] = [()] * (spare - logo >= len(parts) - 1)
    text = [line for part in parts for line in (*part, *gap)][: -1 if gap else None]
    picture.block(Region(box.x, box.y + logo, box.width, box.height - logo), text, "centre", middle=True)


def _draw_logo(picture: Picture, box: Region, shown: FeltText, spare: int) -> int:
    """The title in large capitals. Returns the rows that it took."""
    for scale, rows, needed in ((4, 10, 17), (3, 7, 12), (2, 5, 9), (1, 3, 5)):
        name = lettering.banner(shown.title, scale)
        dice = pair_width(rows) + 2 + scale if rows > 3 and shown.with_dice else 0
        if shown.title and spare >= needed and lettering.fits(name, width=box.width - dice, rows=spare):
            x = box.x + (box.width - len(name[0]) - dice) // 2
            y = box.y + (spare - max(rows, lettering.rows_of(name))) // 3
            shade = Colour.RED_FELT_SHADE if shown.red else Colour.FELT_SHADE
            lettering.draw(picture, x, y, name, Colour.GOLD, shade)
            if dice:
                draw_pair(picture, x + len(name[0]) + 2 + scale, y, (2, 1), rows)
            return y - box.y + lettering.rows_of(name)
    return 0
