"""The players along one side of the table."""

from functools import lru_cache
from typing import NamedTuple

from textual.geometry import Region

from engine.table.score import Score
from tui.art import faces
from tui.art.faces import Mood
from tui.art.palette import Colour, Effect, player_fill, player_text
from tui.art.picture import Align, Picture
from tui.art.text import Line, Run, cut, first_fit, line_width, width_of
from tui.runtime import Lines, ValueWidget
from tui.terminal import Look
from tui.text import reading
from tui.widgets.places import Place, box_of

_WIDEST_TEXT = 20
_SPACE = Run(" ", Colour.TEXT)


class Card(NamedTuple):
    """All that is drawn of one seat."""

    name: str
    colour: int
    mine: bool
    bot: bool
    on_turn: bool
    mood: Mood
    left: int  # lives, or sips in the glass
    most: int
    glass: str  # which one they are on; "" when playing for lives
    record: Score
    notes: tuple[Run, ...]  # a reaction, or that they are away or out, in ever shorter words
    role: str  # said when there is nothing else to say


class SeatsValue(NamedTuple):
    look: Look
    cards: tuple[tuple[Place, Card], ...]


def draw_seats(value: SeatsValue, width: int, height: int) -> Lines:
    picture = Picture(value.look, width, height)
    for place, card in value.cards:
        box = box_of(place, width, height)
        picture.paste(box.x, box.y, _seat(value.look, card, box.width, box.height))
    return picture.lines()


@lru_cache(maxsize=512)
def _seat(look: Look, card: Card, width: int, height: int) -> Picture:
    """Most screens at a table show the same seat, though in different places."""
    picture = Picture(look, width, height)
    (_draw_chip if height < 2 else _draw_card)(picture, picture.area, card)
    return picture


def _draw_chip(picture: Picture, box: Region, card: Card) -> None:
    """In a single row, a note takes the place of the lives."""
    room = box.width - 1
    left = _left(picture.look, card, 0)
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
    look, room = picture.look, box.width
    name, number = _name(look, card, room), (_SPACE, *_left(look, card, 0))
    about = _about(look, card, room, 1)
    beside_name = (_SPACE, *_left(look, card, room - line_width(name) - 1 if about else room))
    if box.height > 2:
        left = (_SPACE, *_left(look, card, room - 1, airy=True))
        lines = [name, left, *_about(look, card, room, box.height - 2)]
    elif align == "left" and line_width(name + beside_name) <= room:
        lines = [name + beside_name, *about]
    elif card.notes and not _note(card, room - line_width(number) - 1):
        lines = [name, *about]
    elif about := _about(look, card, room - line_width(number), 1):
        lines = [name, number + about[0]]
    else:
        lines = [name, (_SPACE, *_left(look, card, room - 1))]
    picture.block(box, lines, align)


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


def _left(look: Look, card: Card, room: int, *, airy: bool = False) -> Line:
    """One mark for each life or sip, or a number where they do not fit."""
    full, colour = ("●", Colour.DRINK) if card.glass else ("♥", Colour.HEART)
    if look.ascii_only:
        full = "o" if card.glass else "*"
    glass = (Run(f" {card.glass}", Colour.DIM),) if card.glass else ()
    space = " " * (airy and 2 * card.most + line_width(glass) <= room)
    marks = (
        Run((full + space) * card.left, colour),
        Run(("·" + space) * (card.most - card.left), Colour.FAINT),
    )
    if line_width((*marks, *glass)) <= room:
        return (*marks, *glass)
    number = Run(full, colour), Run(str(card.left), Colour.TEXT)
    return (*number, Run(f"·{card.glass.lstrip('#').partition('/')[0]}", Colour.DIM)) if glass else number


def _note(card: Card, room: int) -> Run | None:
    return next((note for note in card.notes if width_of(note.text) <= room), None)


def _about(look: Look, card: Card, room: int, rows: int) -> list[Line]:
    record = reading.short_record(look.words, card.record)
    if rows == 1 and record:
        record = [first_fit(room - 1, " ".join(record), record[0])]
    facts = [Run(text, Colour.DIM) for text in record or [card.role]]
    note = _note(card, room - 1)
    shown = [note, *facts] if note else facts
    lines: list[Line] = [(_SPACE, run) for run in shown if 0 < width_of(run.text) < room]
    return lines[:rows]


class Seats(ValueWidget[SeatsValue]):
    draw = staticmethod(draw_seats)
