"""The shake and the lift. They only change what is drawn, so no key ever waits for one."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from engine.game.events import Lifted
from engine.game.moves import Choices
from engine.lobby.limits import Rate
from engine.table.views import TableView

FRAME_SECONDS = 0.08
SHAKE = (1, -1, 1)  # columns
LIFT = (0.0, 0.0, 0.0, 0.2, 0.2, 0.4, 0.6, 0.8)  # how far the cup has risen

# One budget for the whole server. When it is spent, screens go straight to the last frame.
_FRAMES = Rate(per_minute=60 * 60, burst=180)


class Animation(NamedTuple):
    kind: Literal["shake", "lift"]
    began: float

    @property
    def frames(self) -> tuple[float, ...]:
        return SHAKE if self.kind == "shake" else LIFT

    def position(self, now: float) -> float | None:
        """None once it is over."""
        index = int((now - self.began) / FRAME_SECONDS)
        return self.frames[index] if 0 <= index < len(self.frames) else None

    def affordable(self) -> bool:
        return _FRAMES.allows("all", self.began, len(self.frames))


def in_suspense(view: TableView) -> TableView:
    """`view` without what would spoil the lift before the cup is up: who pays, opens next, or has won."""
    lifts = [index for index, event in enumerate(view.log) if isinstance(event, Lifted)]
    if not (lifts and view.game and view.game.outcome):
        return view
    loss = view.game.outcome.loss
    seats = tuple(
        replace(
            seat,
            lives=loss.amount + seat.lives * (not loss.emptied),
            glasses=seat.glasses - loss.emptied,
            out=False,
        )
        if seat.name == loss.by
        else seat
        for seat in view.seats
    )
    game = replace(view.game, winners=(), turn=view.game.outcome.call.by, rolled=False, choices=Choices())
    return replace(view, phase="playing", seats=seats, log=view.log[: lifts[-1] + 1], game=game)
