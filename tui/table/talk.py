"""The latest lines of play and of chat."""

from collections.abc import Iterator, Sequence
from itertools import islice

from engine.game.events import Claimed, Conceded, Lifted, Lost, Opened, Passed, Peeked, Rerolled, Rolled
from engine.game.rules import Rules
from engine.table.events import Chat, Happened, TableEvent
from tui.draw.canvas import Box, Canvas, Run
from tui.draw.cells import wrap
from tui.draw.inks import Ink
from tui.draw.parts import part
from tui.table.felt import revealed
from tui.table.layout import Layout
from tui.table.scene import Scene
from tui.table.story import shows_rules
from tui.text import guide
from tui.text.events import describe, explanation, lifting
from tui.text.language import Words

_INKS: dict[type, Ink] = {
    Claimed: Ink.TEXT,
    Passed: Ink.TEXT,
    Lifted: Ink.ACCENT,
    Conceded: Ink.ACCENT,
    Lost: Ink.BAD,
}
_THROWS = (Rolled, Peeked, Rerolled)
_EVENTS_PER_LINE = 4  # a blind roll, a look, a second roll and the claim
_LINES_OF_A_LIFT = 3  # who lifts, who pays and who opens


def draw_talk(canvas: Canvas, plan: Layout, scene: Scene) -> None:
    _, view, box = scene.words, scene.view, plan.talk
    guided = view.guided and not view.chat
    guiding = guided and not scene.hiding_dice and scene.cup_raised is None
    tip = guide.tip(_, view.game) if guiding and view.game else ""
    if plan.compact:
        rows = len(wrap(tip, box.width)) if tip else min(len(view.chat), max(1, box.height // 3))
        rows = min(rows, box.height)
        play, side = box.rows(0, box.height - rows), box.rows(box.height - rows, rows)
        play = _draw_why(canvas, play, scene)
    elif scene.arrival.address is None and not (guided or view.chat):  # nobody to talk to
        _draw_title(canvas, box.row(0), _("Play log"))
        play, side = box.rows(1, box.height - 1), box.rows(0, 0)
    else:
        half = box.width // 2
        play, side = box.columns(0, half - 1), box.columns(half + 1, box.width - half - 1)
        _draw_title(canvas, play.row(0), _("Play log"))
        _draw_title(canvas, side.row(0), _("Guide") if guided else _("Chat"))
        play, side = play.rows(1, box.height - 1), side.rows(1, box.height - 1)
    rules = view.game.rules if view.game else view.rules
    winners = len(view.game.winners) if view.game else 0
    log = view.log[-_EVENTS_PER_LINE * (play.height + 1) - winners :]
    _draw_play(canvas, play, _, rules, log, scene.cup_raised is not None)
    if tip:
        canvas.paragraph(side, tip, Ink.GOOD)
    else:
        _draw_chat(canvas, side, view.chat[-side.height - 1 :])


def _draw_why(canvas: Canvas, box: Box, scene: Scene) -> Box:
    """A small felt has no room to explain a verdict, so the log lends some. Returns what it keeps."""
    game = scene.view.game
    outcome = revealed(game) if game and scene.cup_raised is None and not shows_rules(scene.view) else None
    if not (game and outcome):
        return box
    why = explanation(scene.words, game.rules, outcome.call)
    if box.height - len(wrap(why, box.width)) < _LINES_OF_A_LIFT:
        return box
    return canvas.paragraph(box, why, Ink.STRONG, "centre")


@part
def _draw_title(canvas: Canvas, row: Box, title: str) -> None:
    canvas.fill(row, Ink.LINE, "─")
    canvas.put(row.x + 1, row.y, f" {title} ", Ink.DIM)


@part
def _draw_play(
    canvas: Canvas, box: Box, _: Words, rules: Rules, log: tuple[TableEvent, ...], rising: bool
) -> None:
    latest_first = _play_lines(_, rules, log, rising=rising)
    lines = ((line, ink) for text, ink in latest_first for line in reversed(wrap(text, box.width, 2)))
    for row, (line, ink) in enumerate(reversed(list(islice(lines, box.height)))):
        canvas.put(box.x, box.y + row, line, ink)


def _play_lines(_: Words, rules: Rules, log: Sequence[TableEvent], *, rising: bool) -> Iterator[Run]:
    """The latest first. A claim takes the place of its roll, so each turn is one line and little scrolls."""
    last, moved_on = None, False
    for index in range(len(log) - 1, -1, -1):
        event = log[index]
        # A line for each winner would push out the deciding lift, and the seats show who has won.
        has_won = isinstance(event, Happened) and event.what == "won"
        if event == last or has_won or (moved_on and isinstance(event, _THROWS)):
            continue
        last, moved_on = event, moved_on or isinstance(event, (*_THROWS, Claimed, Opened))
        text = describe(_, rules, event)
        if rising and index == len(log) - 1:
            text = lifting(_, event.by)
        elif isinstance(event, Claimed) and _claimed_unseen(log, index):
            text = _("{claim}, unseen", claim=text)
        yield text, _INKS.get(type(event), Ink.DIM)


def _claimed_unseen(log: Sequence[TableEvent], index: int) -> bool:
    throw = next((log[at] for at in range(index - 1, -1, -1) if isinstance(log[at], _THROWS)), None)
    return isinstance(throw, Rerolled) or (isinstance(throw, Rolled) and throw.blind)


@part
def _draw_chat(canvas: Canvas, box: Box, chat: tuple[Chat, ...]) -> None:
    """A message too long for the room keeps its start, which says who wrote it."""
    rows: list[Run] = []
    for message in reversed(chat):
        name = f"<{message.by}>"
        lines = wrap(f"{name} {message.text}", box.width, 2)
        if len(rows) + len(lines) > box.height and rows:
            break
        if len(lines) > box.height:
            lines = (*lines[: box.height - 1], " ".join(lines[box.height - 1 :]))
        rows[:0] = [(line, Ink.TEXT) for line in lines]
    for row, (line, ink) in enumerate(rows[: box.height]):
        canvas.text(box.row(row), line, ink, may_cut=True)
        if line.startswith("<"):
            canvas.put(box.x, box.y + row, line.partition(" ")[0], Ink.GOOD)
