"""The end of a game on one screen: who lost, who won, how the lives went, and the awards."""

from itertools import accumulate
from typing import NamedTuple

from textual.geometry import Region

from tui.art import faces, lettering
from tui.art.palette import Colour, player_fill
from tui.art.picture import Picture, coloured, has_pixels
from tui.art.table import draw_table
from tui.art.text import Line, Paragraph, Run, cut, line_width, width_of
from tui.runtime import Lines, ValueWidget
from tui.terminal import Look

_BARS = " ▁▂▃▄▅▆▇█"
_CROWN = coloured(("#..##..#", "##.##.##", "########"), {"#": Colour.GOLD})
_TWO_COLUMNS = 70
_WIDEST = 116
_WIDEST_BAR = 6


class Placing(NamedTuple):
    place: int
    name: str
    colour: int
    bot: bool
    won: bool
    lost: bool
    lives: tuple[int | None, ...]
    wins: int  # of all time at this table
    losses: int


class FinaleValue(NamedTuple):
    look: Look
    losers: str
    winners: str
    standings: tuple[Placing, ...]
    most: int  # the top of the chart
    chart_title: str
    notes: tuple[Paragraph, ...]  # the most important first


def draw_finale(finale: FinaleValue, width: int, height: int) -> Lines:
    picture, count = Picture(finale.look, width, height), len(finale.standings)
    if height >= count + 6 and height >= 12:
        draw_table(picture, Colour.RAIL, roundness=0.2)
        box = picture.area.shrink(
            (
                1 + 2 * (height >= 26 and width > _TWO_COLUMNS),
                max(2 + width // 30, (width - _WIDEST) // 2),
            )
            * 2
        )
    else:
        picture.fill(picture.area, Colour.FELT)
        box = picture.area.shrink((0, 1) * 2)
    beside = box.width >= _TWO_COLUMNS
    table_width = box.width * 9 // 20 if beside else box.width
    notes_width = box.width - table_width - width // 25 if beside else box.width
    notes = [paragraph.lines(notes_width, 2) for paragraph in finale.notes]
    result = _result(finale, box.width)
    wanted = max(count + 1, sum(map(len, notes))) if beside else count + 2 + sum(map(len, notes))
    spare = box.height - len(result) - wanted
    box = box.shrink((max(0, spare - 2 * count - 8) // 2, 0) * 2)
    headline, rows = _draw_headline(picture, box, finale, max(spare, min(7, box.height - count - 7)))
    y, result = box.y + rows, _result(finale, box.width, headline)
    picture.block(Region(box.x, y, box.width, len(result)), result, "centre")
    y += len(result)
    y += box.bottom - y > wanted and box.bottom - y != 2 * count + 1  # or the charts would lose a row
    rest = Region(box.x, y, table_width, box.bottom - y)
    used = _draw_standings(picture, rest, finale, rest.height if beside else rest.height - wanted + count + 1)
    if beside:
        rest = Region(box.right - notes_width, y, notes_width, rest.height)
    else:
        used += rest.height - used > sum(map(len, notes[:2]))
        rest = Region(box.x, y + used, box.width, rest.height - used)
    airy = sum(map(len, notes)) + len(notes) <= min(rest.height, used + 1)
    lines: list[Line] = []
    for note in notes:
        if len(lines) + len(note) <= rest.height:
            lines += [*note, *[()] * airy]
    picture.block(rest, lines[: rest.height])
    return picture.lines()


def _result(finale: FinaleValue, width: int, headline: str = "") -> list[Line]:
    """Who has lost and who has won, but for what the headline says."""
    plates = [
        Run(cut(f" {text} ", width), front, "bold", back)
        for text, front, back in (
            (finale.losers, Colour.WHITE, Colour.RED),
            (finale.winners, Colour.BLACK, Colour.GOLD),
        )
        if text and text != headline
    ]
    if len(plates) == 2 and line_width(both := (plates[0], Run("  ", Colour.FELT_TEXT), plates[1])) <= width:
        return [both]
    return [(plate,) for plate in plates]


def _draw_headline(picture: Picture, box: Region, finale: FinaleValue, spare: int) -> tuple[str, int]:
    """In capitals, between the faces of the loser and a winner. Returns what it says, and its rows."""
    one_loser = sum(each.lost for each in finale.standings) == 1
    texts = (finale.losers if one_loser else finale.winners, finale.look.words("Game over"))
    for text in filter(lettering.can_spell, texts):
        for scale, split in ((2, False), (1, False), (1, True)):
            lines = [lettering.banner(part, scale) for part in (text.split(" ", 1) if split else [text])]
            width = max(len(line[0]) for line in lines)
            *tops, bottom = accumulate(((len(line) + 1) // 2 for line in lines), initial=0)
            rows = bottom + 1
            if width > box.width or rows > spare:
                continue
            with_faces = spare >= 5 and box.width - width >= 2 * (faces.LARGE[0] + 3)
            y = box.y + (with_faces and rows < 5)
            for top, line in zip(tops, lines, strict=True):
                colour = Colour.LIGHT_RED if text == finale.losers else Colour.GOLD
                x = box.x + (box.width - len(line[0])) // 2
                lettering.draw(picture, x, y + top, line, colour, Colour.FELT_SHADE)
            if with_faces:
                x = box.x + (box.width - width) // 2
                _draw_faces(picture, x, x + width, box.y + 1, finale)
            return text, y - box.y + rows
    return "", 0


def _draw_faces(picture: Picture, left: int, right: int, y: int, finale: FinaleValue) -> None:
    first, last = finale.standings[0], finale.standings[-1]
    if last.lost:
        x = left - faces.LARGE[0] - 3
        faces.draw_face(picture, x, y, faces.LARGE, "hurt", player_fill(last.colour), last.bot)
    faces.draw_face(picture, right + 3, y, faces.LARGE, "laugh", player_fill(first.colour), first.bot)
    if has_pixels(picture.look):
        picture.stamp(right + 4, 2 * y - 2, _CROWN)


def _draw_standings(picture: Picture, box: Region, finale: FinaleValue, room: int) -> int:
    """Takes more than `room` only for one row each. Returns the rows that it took."""
    _, rows = finale.look.words, finale.standings
    if len(rows) > box.height:
        return _draw_names(picture, box, rows)
    titled = box.height > len(rows)
    each = max(1, min(3 if box.width > 40 else 2, (room - 1) // len(rows)))
    name_width = min(max(width_of(row.name) for row in rows), box.width // 3)
    totals = _("won-lost")
    chart = Region(box.x + name_width + 4, box.y, box.width - name_width - width_of(totals) - 5, 1)
    if titled:
        picture.line(chart, (Run(finale.chart_title, Colour.FELT_DIM),), may_cut=True)
        picture.line(box, (Run(totals, Colour.FELT_DIM),), "right")
    for index, row in enumerate(rows):
        top, colour = box.y + titled + index * each, player_fill(row.colour)
        y = top + each - 1
        place = Run(f"{row.place:>2} ", Colour.GOLD if row.won else Colour.FELT_DIM)
        picture.put(box.x, y, place, Run(cut(row.name, name_width), colour, "bold"))
        _draw_chart(picture, Region(chart.x, top, chart.width, each), row.lives, finale.most, colour)
        picture.line(
            Region(box.x, y, box.width, 1), (Run(f"{row.wins}-{row.losses}", Colour.FELT_TEXT),), "right"
        )
    return titled + len(rows) * each


def _draw_names(picture: Picture, box: Region, rows: tuple[Placing, ...]) -> int:
    """In columns, where there is not a row for everyone."""
    height = max(1, box.height)
    width = box.width // -(-len(rows) // height)
    for index, row in enumerate(rows):
        column, y = divmod(index, height)
        name = Run(cut(row.name, width - 4), player_fill(row.colour), "bold")
        picture.put(box.x + column * width, box.y + y, Run(f"{row.place:>2} ", Colour.FELT_DIM), name)
    return box.height


def _draw_chart(picture: Picture, box: Region, lives: tuple[int | None, ...], most: int, colour: int) -> None:
    """Bars in eighths of a cell. Old consoles lack those, and get digits."""
    as_digits = picture.look.ascii_only or picture.look.colours == "16"
    count = min(box.width, len(lives) * (1 if as_digits else _WIDEST_BAR))
    points = [
        lives[(index + 1) * len(lives) // count - 1 if count < len(lives) else index * len(lives) // count]
        for index in range(count)
    ]
    if as_digits:
        marks = (" " if left is None else str(left if most < 10 else -(-9 * left // most)) for left in points)
        picture.put(box.x, box.bottom - 1, Run((" " * (2 * count <= box.width)).join(marks), colour))
        return
    eighths = 8 * box.height - 2  # the rest keeps it from the chart above
    heights = [-(-eighths * (left or 0) // most) for left in points]
    for row in range(box.height):
        bars = (_BARS[max(0, min(8, height - 8 * row))] for height in heights)
        picture.put(box.x, box.bottom - 1 - row, Run("".join(bars), colour))


class FinaleBoard(ValueWidget[FinaleValue]):
    draw = staticmethod(draw_finale)
