"""Puts the table's parts together, with the lines above and below them."""

from collections.abc import Callable

from engine.game.dice import Value
from engine.game.view import GameView
from tui.draw import chrome
from tui.draw.canvas import Box, Canvas
from tui.draw.cells import first_fit, width_of
from tui.draw.chrome import Chrome
from tui.draw.inks import Ink
from tui.table import felt, story
from tui.table.ladder import draw_ladder
from tui.table.layout import Layout, layout
from tui.table.scene import Scene
from tui.table.seats import draw_seats
from tui.table.talk import draw_talk
from tui.text import events, status
from tui.text.language import Words
from tui.text.values import game_name

HURRY_SECONDS = 10  # before that, only the player on turn sees the clock tick
_CLOCK_WIDTH = 7


def draw_table(canvas: Canvas, frame: Chrome, scene: Scene, pick: Callable[[Value], None]) -> Box:
    """All but the clock, whose place it returns."""
    view = scene.view
    game = None if story.shows_rules(view) else view.game
    plan = layout(frame, len(view.seats), waiting=game is None)
    beside_title = _draw_top(canvas, frame, plan, scene)
    draw_seats(canvas, plan, scene)
    canvas.fill(plan.felt, Ink.FELT)
    if game:
        where = felt.zones(plan)
        felt.draw_claim_and_cup(canvas, where, scene, game)
        if where.story and scene.cup_raised is None:
            story.draw_story(canvas, where.story, scene, game)
        _draw_foot(canvas, where, scene, game, pick)
    else:
        story.draw_welcome(canvas, plan.felt.inset(1 if plan.compact else 3), scene)
    if not plan.compact:
        left, right = "↑↓" if view.rules.direction == "clockwise" else "↓↑"
        canvas.put(plan.felt.x, plan.felt.bottom - 1, f" {left}", Ink.FELT_DIM)
        canvas.put(plan.felt.right - 2, plan.felt.bottom - 1, right, Ink.FELT_DIM)
    draw_talk(canvas, plan, scene)
    _draw_status(canvas, frame.status, scene)
    return (
        beside_title
        if plan.compact
        else frame.status.columns(frame.status.width - _CLOCK_WIDTH, _CLOCK_WIDTH)
    )


def draw_clock(canvas: Canvas, box: Box, _: Words, seconds: int) -> None:
    ink = Ink.BANNER_BAD if seconds <= HURRY_SECONDS else Ink.BAR_ACCENT
    canvas.text(box, _("{seconds} s", seconds=seconds).center(box.width), ink)


def _draw_top(canvas: Canvas, frame: Chrome, plan: Layout, scene: Scene) -> Box:
    """Returns a place for a small window's clock."""
    _, view = scene.words, scene.view
    if plan.compact and (corner := view.code if view.you else _("watching")):
        end = frame.header.columns(frame.header.width - width_of(corner) - 2, width_of(corner) + 2)
        canvas.put(end.x, end.y, f" {corner} ", Ink.BAR_DIM)
        frame = frame._replace(header=frame.header.columns(0, frame.header.width - end.width))
    rest = chrome.header(canvas, frame.header, game_name(_, view.rules), view.name)
    invitation = status.invitation(scene.arrival, view)
    invited = width_of(invitation) <= rest.width
    if invited:
        canvas.text(rest, invitation, Ink.BAR, "right")
        rest = rest.columns(0, rest.width - width_of(invitation) - 2)
    if view.game and view.game.turn and not (plan.compact and view.deadline):
        number = _("round {round}", round=view.game.round)
        canvas.put(rest.x, rest.y, first_fit(rest.width, number, ""), Ink.BAR_DIM)
    if plan.notes:
        _draw_notes(canvas, plan.notes.inset(1), scene, "" if invited else invitation, code=not plan.compact)
    return Box(min(rest.x, frame.header.right - _CLOCK_WIDTH), rest.y, _CLOCK_WIDTH)


def _draw_notes(canvas: Canvas, row: Box, scene: Scene, invitation: str, *, code: bool) -> None:
    _, watchers = scene.words, len(scene.view.spectators)
    right = invitation or (_.plural("{n} watching", "{n} watching", watchers) if watchers else "")
    if scene.view.code and code:
        back = status.way_back(_, scene.arrival, scene.view, scene.view.code)
        left = first_fit(row.width - width_of(right) - 2, back, _("Your code: {code}", code=scene.view.code))
        x = canvas.text(row, left, Ink.DIM) + 2
        row = Box(x, row.y, row.right - x)
    # Half a command is worse than none, and the help has the invitation too.
    canvas.text(row, first_fit(row.width, right, ""), Ink.DIM, "right" if code else "left")


def _draw_foot(
    canvas: Canvas, where: felt.Zones, scene: Scene, game: GameView, pick: Callable[[Value], None]
) -> None:
    _, row, outcome = scene.words, where.foot, felt.revealed(game)
    if scene.cup_raised is not None and where.story is None:
        return
    if game.turn is None:
        canvas.text(row.inset(1), status.score(_, scene.view), Ink.FELT, "centre", may_cut=True)
    elif outcome and where.story is None:
        canvas.fill(row, story.verdict_ink(outcome))
        text = f"{events.verdict(_, outcome.call)} {events.loss(_, game.rules, outcome.loss)}"
        text = first_fit(row.width, text, events.verdict(_, outcome.call))  # the log below has the loss too
        canvas.text(row, text, story.verdict_ink(outcome), "centre")
    else:
        draw_ladder(canvas, row, scene, game, pick)


def my_turn_label(text: str) -> str:
    return f" ► {text} "


def _draw_status(canvas: Canvas, row: Box, scene: Scene) -> None:
    _, view = scene.words, scene.view
    if view.unsaved:
        chrome.banner(canvas, row.rows(-1, 1), status.unsaved(_), Ink.BANNER_BAD, upwards=True)
    if scene.cup_raised is not None:
        return
    text = _("How well should {name} play?", name=scene.new_bot) if scene.new_bot else status.status(_, view)
    if view.my_turn:
        x = canvas.text(row, first_fit(row.width, my_turn_label(text), text), Ink.PICK)
    else:
        x = canvas.text(row.inset(1), text, Ink.STRONG, may_cut=True)
    canvas.put(
        x + 1, row.y, first_fit(row.right - x - 1 - _CLOCK_WIDTH, status.watching(_, view), ""), Ink.DIM
    )
