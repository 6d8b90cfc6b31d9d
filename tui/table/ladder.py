"""The values from low to high: what is gone, what stands, and what I am about to say."""

from collections.abc import Callable
from functools import partial

from engine.game.dice import Value, value_of
from engine.game.view import GameView
from tui.draw.canvas import Box, Canvas
from tui.draw.inks import Ink
from tui.draw.parts import part
from tui.table.scene import Scene

Ladder = tuple[Value, ...]


def draw_ladder(
    canvas: Canvas, row: Box, scene: Scene, game: GameView, pick: Callable[[Value], None]
) -> None:
    ladder, claim = game.rules.ladder, game.claim.value if game.claim else None
    truth = value_of(game.dice) if game.dice and scene.pickable else None
    _draw_rungs(canvas, row, ladder, claim, scene.picked, truth)
    if scene.pickable:
        for value, x in _rungs(row, ladder, scene.picked or claim).items():
            if value in scene.pickable:
                canvas.on_click(Box(x, row.y, 3), partial(pick, value))


def _rungs(row: Box, ladder: Ladder, focus: Value | None) -> dict[Value, int]:
    """The column of each value for which there is room."""
    step = 4 if row.width >= 4 * len(ladder) + 4 else 3
    shown = min(len(ladder), (row.width - 3) // step)
    first = max(0, min(ladder.index(focus or ladder[0]) - shown // 3, len(ladder) - shown))
    x = row.x + (row.width - shown * step + step - 2) // 2
    return {value: x + index * step for index, value in enumerate(ladder[first : first + shown])}


@part
def _draw_rungs(
    canvas: Canvas, row: Box, ladder: Ladder, claim: Value | None, picked: Value | None, truth: Value | None
) -> None:
    rungs, gone = _rungs(row, ladder, picked or claim), ladder[: ladder.index(claim or ladder[0])]
    canvas.fill(row, Ink.FELT)
    if ladder.index(next(iter(rungs))) > len(gone):
        canvas.put(row.x, row.y, "◄", Ink.FELT_DIM)
    if ladder[-1] not in rungs:
        canvas.put(row.right - 1, row.y, "►", Ink.FELT_DIM)
    for value, x in rungs.items():
        if value == picked:
            canvas.put(x - 1, row.y, f"[{value}]", Ink.PICK)
        elif value in gone:
            canvas.put(x, row.y, "··", Ink.FELT_DIM)
        else:
            ink = Ink.FELT_ACCENT if value == claim else Ink.FELT_TRUE if value == truth else Ink.FELT
            canvas.put(x, row.y, value, ink)
