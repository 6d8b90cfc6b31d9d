"""The values from low to high: what is gone, what stands, and what I am about to say."""

from collections.abc import Callable
from functools import partial

from engine.game.dice import Value, value_of
from engine.game.view import GameView
from tui.draw.canvas import Box, Canvas
from tui.draw.inks import Ink
from tui.table.scene import Scene


def draw_ladder(
    canvas: Canvas, row: Box, scene: Scene, game: GameView, pick: Callable[[Value], None]
) -> None:
    ladder, claim = game.rules.ladder, game.claim.value if game.claim else None
    step = 4 if row.width >= 4 * len(ladder) + 4 else 3
    shown = min(len(ladder), (row.width - 3) // step)
    focus = ladder.index(scene.picked or claim or ladder[0])
    first = max(0, min(focus - shown // 3, len(ladder) - shown))
    x = row.x + (row.width - shown * step + step - 2) // 2
    gone = ladder.index(claim) if claim else 0
    truth = value_of(scene.dice) if scene.dice and scene.pickable else None
    if first > gone:
        canvas.put(row.x, row.y, "◄", Ink.FELT_DIM)
    if first + shown < len(ladder):
        canvas.put(row.right - 1, row.y, "►", Ink.FELT_DIM)
    for rank, value in enumerate(ladder[first : first + shown], first):
        if value == scene.picked:
            canvas.put(x - 1, row.y, f"[{value}]", Ink.PICK)
        elif rank < gone:
            canvas.put(x, row.y, "··", Ink.FELT_DIM)
        else:
            ink = Ink.FELT_ACCENT if value == claim else Ink.FELT_TRUE if value == truth else Ink.FELT
            canvas.put(x, row.y, value, ink)
        if value in scene.pickable:
            canvas.on_click(Box(x, row.y, step), partial(pick, value))
        x += step
