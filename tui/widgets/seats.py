"""The players along one side of the table."""

from functools import lru_cache

from msgspec import Struct
from textual.geometry import Region

from tui.art import faces
from tui.art.faces import Mood
from tui.art.palette import Colour, Effect, player_fill, player_text
from tui.art.picture import Align, Picture
from tui.art.text import Line, Run, cut, first_fit, line_width, width_of
from tui.runtime import Lines, ValueWidget, overlaid
from tui.terminal import Look
from tui.widgets.places import Side, boxes_along

_WIDEST_TEXT = 22
_WIDEST_MARKS = 11  # the narrowest seat has room for these, so all seats show the same form
_SPACE = Run(" ", Colour.TEXT)


class Count(Struct, frozen=True, gc=False):
    left: int
    most: int  # 0 for glasses without an end, of which `left` counts down from 0


class Card(Struct, frozen=True, cache_hash=True, gc=False):
    """All that is drawn of one seat."""

    name: str
    colour: int
    mine: bool
    bot: bool
    on_turn: bool
    mood: Mood
    lives: Count  # or sips in the glass
    glasses: Count | None  # with the one in hand; None when playing for lives
    notes: tuple[Run, ...]  # a reaction, a call, or that they are away or out, in ever shorter words
    role: str  # said when there is nothing else to say


class SeatsValue(Struct, frozen=True, gc=False):
    look: Look
    side: Side
    cards: tuple[Card, ...]  # from the left, or from the top


def draw_seats(value: SeatsValue, width: int, height: int) -> Lines:
    lines = list(_blank(value.look, width, height))
    boxes = boxes_along(value.side, len(value.cards), width, height)
    for card, (x, top, columns, rows) in zip(value.cards, boxes, strict=True):
        for y, line in enumerate(_seat(value.look, card, columns, rows), top):
            lines[y] = overlaid(lines[y], x, line)
    return lines


@lru_cache(maxsize=32)
def _blank(look: Look, width: int, height: int) -> Lines:
    return Picture(look, width, height).lines()


@lru_cache(maxsize=2048)
def _seat(look: Look, card: Card, width: int, height: int) -> Lines:
    """Most screens at a table show the same seat, though in different places."""
    picture = Picture(look, width, height)
    (_draw_chip if height < 2 else _draw_card)(picture, picture.area, card)
    return picture.lines()


def _draw_chip(picture: Picture, box: Region, card: Card) -> None:
    """In a single row, a note takes the place of the lives."""
    room = box.width - 1
    left = _left(card, 0)
    if note := _note(card, room - 6):
        left = (note,)
    elif card.mood == "asleep":
        left = (Run("?", Colour.BAD, "bold"), *left)
    picture.put(box.x, box.y, *_name(picture.look, card, room - line_width(left) - 1))
    picture.put(box.x + room - line_width(left), box.y, *left)


def _draw_card(picture: Picture, box: Region, card: Card) -> None:
    face = faces.LARGE if box.height >= 4 else faces.SMALL
    colour = Colour.GREY if card.mood == "out" else player_fill(card.colour)
    if box.height >= 8:
        top = box.y + (box.height - 8) // 2
        faces.draw_face(picture, box.x + (box.width - face[0]) // 2, top, face, card.mood, colour, card.bot)
        _draw_text(picture, Region(box.x, top + face[1], box.width, 4), card, "centre")
        return
    if box.width < face[0] + 13:
        face = faces.SMALL
    top = box.y
    if box.width >= face[0] + 13:
        room = min(box.width - face[0] - 2, _WIDEST_TEXT if box.height < 4 else 15)
        x = box.x + (box.width - face[0] - room - 1) // 2
        faces.draw_face(picture, x, top, face, card.mood, colour, card.bot)
        _draw_text(picture, Region(x + face[0] + 1, top, room, min(4, box.height)), card, "left")
    else:
        _draw_text(picture, Region(box.x, top, box.width - 1, min(4, box.height)), card, "centre")


def _draw_text(picture: Picture, box: Region, card: Card, align: Align) -> None:
    """The name, what is left below it, and a note wherever it fits."""
    room = box.width
    name, left = _name(picture.look, card, room), (_SPACE, *_left(card, room - 1, airy=box.height > 2))
    role = (Run(card.role, Colour.DIM),) * bool(card.role)
    for note in card.notes or role:
        if box.height > 2:
            layouts = [[name, left, (_SPACE, note)]]
        else:
            layouts = [[(*name, note), left], [name, (*left, _SPACE, note)]]
            layouts += [[name, (_SPACE, note)]] * bool(card.notes)
        for lines in layouts:
            if max(map(line_width, lines)) <= room:
                picture.block(box, lines, align)
                return
    picture.block(box, [name, left], align)


def _name(look: Look, card: Card, room: int) -> Line:
    """As wide on turn as off it, so that nothing beside it moves."""
    mine = f"{card.name} ({look.words('you')})" if card.mine else card.name
    name = cut(first_fit(room - 1, mine, card.name), room - 1)
    end = " " * (width_of(name) + 1 < room)
    effect: Effect = "underline" if card.mine and name != mine else ""
    if card.on_turn:
        return (Run(f"►{name}{end}", Colour.BLACK, effect, player_fill(card.colour)),)
    colour = Colour.DIM if card.mood == "out" else player_text(card.colour)
    return _SPACE, Run(name, colour, effect), Run(end, colour)


def _left(card: Card, room: int, *, airy: bool = False) -> Line:
    """One mark for each glass, sip or life that is left, or numbers where the marks do not fit."""
    if card.glasses is None:
        counts = [(card.lives, "♥", Colour.HEART)]
    else:
        counts = [(card.glasses, "▼", Colour.DRINK), (card.lives, "●", Colour.DRINK)]
    space = " " * (airy and card.glasses is None and 2 * card.lives.most < min(room, _WIDEST_MARKS + 2))
    marks: list[Run] = []
    numbers: list[Run] = []
    for count, mark, colour in counts:
        number = _SPACE, Run(mark, colour), Run(str(count.left), Colour.TEXT)
        spent = Run(("·" + space) * (count.most - count.left), Colour.FAINT)
        marks += (_SPACE, Run((mark + space) * count.left, colour), spent) if count.most else number
        numbers += number
    return tuple(marks[1:] if space or line_width(marks[1:]) <= min(room, _WIDEST_MARKS) else numbers[1:])


def _note(card: Card, room: int) -> Run | None:
    return next((note for note in card.notes if width_of(note.text) <= room), None)


class Seats(ValueWidget[SeatsValue]):
    draw = staticmethod(draw_seats)
