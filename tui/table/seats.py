"""The players around the felt."""

from engine.game.events import Claimed, Passed
from engine.live.views import SeatView, TableView
from tui.draw import art
from tui.draw.canvas import Box, Canvas, Run
from tui.draw.cells import cut, first_fit
from tui.draw.inks import Ink
from tui.table.layout import Layout
from tui.table.scene import Scene
from tui.words.language import Words
from tui.words.values import amount, presence

_ROOM_FOR_A_DIE = 20


def draw_seats(canvas: Canvas, plan: Layout, scene: Scene) -> None:
    view = scene.view
    events = view.game.round_events if view.game else ()
    said = {event.by: event.value for event in events if isinstance(event, Claimed | Passed)}
    mine = next(
        (index for index, seat in enumerate(view.seats) if seat.name == view.you and not plan.compact), 0
    )
    for box, seat in zip(plan.seats, view.seats[mine:] + view.seats[:mine], strict=True):
        if plan.compact:
            _line(canvas, box, scene.words, view, seat)
        else:
            _card(canvas, box, scene, seat, said.get(seat.name))


def _on_turn(view: TableView, seat: SeatView) -> bool:
    return view.game is not None and view.game.turn == seat.name


def _has_won(view: TableView, seat: SeatView) -> bool:
    return view.game is not None and seat.name in view.game.winners


def _name_ink(view: TableView, seat: SeatView) -> Ink:
    if _on_turn(view, seat):
        return Ink.PICK
    if seat.out or seat.away:
        return Ink.DIM
    return Ink.ACCENT if seat.name == view.you else Ink.STRONG


def _glass_number(view: TableView, seat: SeatView) -> str:
    rules = view.game.rules if view.game else view.rules
    if rules.stakes == "lives":
        return ""
    return (
        f"{min(seat.glasses + 1, rules.glasses)}/{rules.glasses}" if rules.glasses else f"#{seat.glasses + 1}"
    )


def _state(_: Words, view: TableView, seat: SeatView, said: str | None) -> Run:
    if seat.out:
        return _("out"), Ink.BAD
    if seat.away or seat.stand_in:
        return presence(_, seat), Ink.BAD
    if _has_won(view, seat):
        return _("winner"), Ink.GOOD
    if said:
        return _("said {value}", value=said), Ink.TEXT
    if view.phase != "playing" and seat.name == view.owner:
        return _("owner"), Ink.DIM
    return _("you") if seat.name == view.you else presence(_, seat), Ink.DIM


def _card(canvas: Canvas, box: Box, scene: Scene, seat: SeatView, said: str | None) -> None:
    _, view = scene.words, scene.view
    rules = view.game.rules if view.game else view.rules
    glass = _glass_number(view, seat)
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
    marked = f"► {seat.name}" if _on_turn(view, seat) else seat.name
    tag = _("you") if seat.name == view.you else _("bot") if seat.bot and said else ""
    name = first_fit(box.width, f"{marked} ({tag})" if tag else marked, marked)
    canvas.text(box.row(0), name, _name_ink(view, seat), may_cut=True)
    canvas.text(box.row(1), left, Ink.DIM if seat.out else Ink.TEXT)
    state, ink = _state(_, view, seat, said)
    if state != tag or name == marked:
        canvas.text(box.row(2), state, ink)


def _line(canvas: Canvas, box: Box, _: Words, view: TableView, seat: SeatView) -> None:
    marks = (("►", _on_turn(view, seat)), ("*", _has_won(view, seat)), ("?", seat.away))
    mark = next((mark for mark, applies in marks if applies), " ")
    left = f"●{seat.lives}"
    if seat.out:
        left = _("out")
    elif glass := _glass_number(view, seat):
        left += f" {glass}" if box.width >= 19 else f"·{seat.glasses + 1}"
    canvas.put(box.x, box.y, mark + cut(seat.name, box.width - len(left) - 3), _name_ink(view, seat))
    canvas.text(box.inset(1), left, Ink.BAD if seat.lives <= 1 else Ink.TEXT, "right")
