"""The words on the felt: the invitation and rules before a game, then odds, verdicts and the result."""

from collections.abc import Sequence

from engine.game.events import Lifted
from engine.game.public import Outcome
from engine.game.view import GameView
from engine.table.events import Happened
from engine.table.views import TableView
from tui.draw.canvas import Box, Canvas, Run
from tui.draw.cells import wrap
from tui.draw.inks import Ink
from tui.draw.parts import part
from tui.table.felt import revealed
from tui.table.scene import Scene
from tui.text import coach, events, status
from tui.text.settings import table_summary

_BANNERS = (Ink.PICK, Ink.BANNER_GOOD, Ink.BANNER_BAD)
_GAP: Run = (" ", Ink.FELT)


def shows_rules(view: TableView) -> bool:
    """Before the first game, and when the options have changed since the last one."""
    if view.phase != "over":
        return view.phase == "waiting"
    news = (event.what for event in reversed(view.log) if isinstance(event, Happened))
    return next((what for what in news if what in ("options", "won")), None) == "options"


def draw_welcome(canvas: Canvas, box: Box, scene: Scene) -> None:
    _, view = scene.words, scene.view
    command = status.invitation(scene.arrival, view)
    game, *details = table_summary(_, view)
    parts = [(_("Invite your friends:"), Ink.FELT_DIM), (command, Ink.FELT_ACCENT)] if command else []
    parts += [(game, Ink.FELT_STRONG), (" ".join(details), Ink.FELT)]
    if command and _rows(parts, box) < box.height:
        parts.insert(2, _GAP)
    _stack(canvas, box, tuple(parts), may_cut=True)


def verdict_ink(outcome: Outcome) -> Ink:
    if not isinstance(outcome.call, Lifted):
        return Ink.PICK
    return Ink.BANNER_GOOD if outcome.call.truthful else Ink.BANNER_BAD


def draw_story(canvas: Canvas, box: Box, scene: Scene, game: GameView) -> None:
    _, fresh = scene.words, revealed(game)
    parts: list[Run] = []
    if game.turn is None:
        parts.append((events.result(_, game.winners), Ink.PICK))
    if fresh:
        if game.turn:
            parts.append((events.verdict(_, fresh.call), verdict_ink(fresh)))
        why = (events.explanation(_, game.rules, fresh.call), Ink.FELT)
        parts.append((events.loss(_, game.rules, fresh.loss) + ".", Ink.FELT_ACCENT))
        # With very long names it has to go. The dice beside it tell the same.
        if _rows([*parts, why], box) <= box.height:
            parts.insert(-1, why)
    elif game.turn:
        if scene.coach and game.claim:
            parts += [(coach.odds(_, game), Ink.FELT), _GAP]
        if game.outcome:
            told = "" if game.claim else events.explanation(_, game.rules, game.outcome.call)
            loss = events.loss(_, game.rules, game.outcome.loss)
            parts += [(_("Last round:"), Ink.FELT_DIM), (f"{told} {loss}.".strip(), Ink.FELT_DIM)]
    _stack(canvas, box, tuple(parts), may_cut=False)


def _rows(parts: Sequence[Run], box: Box) -> int:
    return sum(len(wrap(text, box.width)) for text, _ink in parts)


@part
def _stack(canvas: Canvas, box: Box, parts: tuple[Run, ...], *, may_cut: bool) -> None:
    canvas.fill(box, Ink.FELT)
    spare = box.height - _rows(parts, box)
    top = max(0, spare) // 2
    box = box.rows(top, box.height - top)
    for text, ink in parts:
        if ink in _BANNERS:
            canvas.fill(box.rows(0, min(box.height, len(wrap(text, box.width)))), ink)
        box = canvas.paragraph(box, text, ink, "centre", may_cut=may_cut)
        if ink in _BANNERS and spare > 1:
            box = box.rows(1, box.height - 1)
