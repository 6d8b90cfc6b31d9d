"""The players around the felt."""

from typing import NamedTuple

from engine.game.dice import Value
from engine.game.events import Claimed, Passed
from engine.game.rules import Rules
from engine.table.views import SeatView
from tui.draw import art
from tui.draw.canvas import Box, Canvas, Run
from tui.draw.cells import cut, first_fit
from tui.draw.inks import Ink
from tui.draw.parts import part
from tui.table.layout import Layout
from tui.table.scene import Scene
from tui.text.language import Words
from tui.text.values import amount, presence

_ROOM_FOR_A_DIE = 20


class Place(NamedTuple):
    """A seat, and all that its picture depends on."""

    seat: SeatView
    rules: Rules
    said: Value | None  # in this round
    on_turn: bool
    won: bool
    mine: bool
    starts: bool  # the owner, between games

    @property
    def ink(self) -> Ink:
        if self.on_turn:
            return Ink.PICK
        if self.seat.out or self.seat.away:
            return Ink.DIM
        return Ink.ACCENT if self.mine else Ink.STRONG

    @property
    def glass(self) -> str:
        """Which glass they are on."""
        number, last = self.seat.glasses + 1, self.rules.glasses
        if self.rules.stakes == "lives":
            return ""
        return f"{min(number, last)}/{last}" if last else f"#{number}"


def draw_seats(canvas: Canvas, plan: Layout, scene: Scene) -> None:
    view, game = scene.view, scene.view.game
    rules, turn, winners = (game.rules, game.turn, game.winners) if game else (view.rules, None, ())
    events = game.round_events if game else ()
    said = {event.by: event.value for event in events if isinstance(event, (Claimed, Passed))}
    starter = None if turn else view.owner
    names = [seat.name for seat in view.seats]
    first = names.index(view.you) if view.you and not plan.compact else 0
    for box, seat in zip(plan.seats, view.seats[first:] + view.seats[:first], strict=True):
        name = seat.name
        place = Place(
            seat, rules, said.get(name), name == turn, name in winners, name == view.you, name == starter
        )
        (_line if plan.compact else _card)(canvas, box, scene.words, place)


def _state(_: Words, place: Place) -> Run:
    seat = place.seat
    if seat.out:
        return _("out"), Ink.BAD
    if seat.away or seat.stand_in:
        return presence(_, seat), Ink.BAD
    if place.won:
        return _("winner"), Ink.GOOD
    if place.said:
        return _("said {value}", value=place.said), Ink.TEXT
    if place.starts:
        return _("owner"), Ink.DIM
    return _("you") if place.mine else presence(_, seat), Ink.DIM


@part
def _card(canvas: Canvas, box: Box, _: Words, place: Place) -> None:
    seat, rules, glass = place.seat, place.rules, place.glass
    if box.width >= _ROOM_FOR_A_DIE:
        size = art.SMALL if box.height == 3 else art.MEDIUM
        if glass:
            art.glass(canvas, box.x + 1, box.y, size, seat.lives / rules.lives, glass)
        else:
            ink = Ink.LIFE_NONE if seat.out else Ink.LIFE_LOW if seat.lives == 1 else Ink.LIFE
            art.die(canvas, box.x + 1, box.y, seat.lives, size, ink, ink)
        box = box.columns(size.width + 2, box.width - size.width - 2).centred(box.width, 3)
        left = amount(_, rules, seat.lives)
    else:
        box = box.columns(1, box.width - 1)
        pips = "●" * seat.lives + "○" * (rules.lives - seat.lives)
        left = first_fit(box.width - 1, f"{pips} {glass}".strip(), f"● {seat.lives} {glass}".strip())
    marked = f"► {seat.name}" if place.on_turn else seat.name
    tag = _("you") if place.mine else _("bot") if seat.bot and place.said else ""
    name = first_fit(box.width, f"{marked} ({tag})" if tag else marked, marked)
    canvas.text(box.row(0), name, place.ink, may_cut=True)
    canvas.text(box.row(1), left, Ink.DIM if seat.out else Ink.TEXT)
    state, ink = _state(_, place)
    if state != tag or name == marked:
        canvas.text(box.row(2), state, ink)


@part
def _line(canvas: Canvas, box: Box, _: Words, place: Place) -> None:
    seat = place.seat
    mark = "►" if place.on_turn else "*" if place.won else "?" if seat.away else " "
    left = f"●{seat.lives}"
    if seat.out:
        left = _("out")
    elif place.glass:
        left += f" {place.glass}" if box.width >= 19 else f"·{seat.glasses + 1}"
    room = box.width - len(left) - 3
    name = first_fit(room, f"{seat.name} ({_('you')})", seat.name) if place.mine else seat.name
    canvas.put(box.x, box.y, mark + cut(name, room), place.ink)
    canvas.text(box.inset(1), left, Ink.BAD if seat.lives <= 1 else Ink.TEXT, "right")
