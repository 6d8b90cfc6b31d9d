"""What moves on the table. It only changes what is drawn, so no key ever waits for it."""

from collections.abc import Sequence
from time import monotonic
from typing import Literal, NamedTuple

from engine.bots.company import Reaction
from engine.game.dice import TOP
from engine.game.events import Claimed, Conceded, Lifted, Opened, Passed, Rerolled, Rolled, Shown, Uncovered
from engine.table.events import Reacted, TableEvent
from engine.table.views import TableView

REACTION_SECONDS = 4.0

Kind = Literal["still", "shake", "glide", "flash", "lift", "verdict"]


class Frame(NamedTuple):
    seconds: float
    kind: Kind = "still"
    shake: int = 0  # columns
    progress: float = 0  # of the cup, on its way or upwards

    @property
    def holds_back(self) -> bool:
        """It keeps news from the whole screen, where other frames only move something on the felt."""
        return self.kind in _HOLDING_BACK


STILL = Frame(0)
_SHAKE = tuple(Frame(0.08, "shake", shake) for shake in (1, -1, 1))
_STIR = tuple(Frame(0.09, "shake", shake) for shake in (-1, 1, -1, 1))
_GLIDE = tuple(Frame(0.05, "glide", progress=part) for part in (0.2, 0.5, 0.8))
_FLASH = (Frame(0.12, "flash"), Frame(0.12), Frame(0.12, "flash"))
_LIFT = (
    Frame(0.35, "lift"),
    Frame(0.2, "lift", progress=0.2),
    *(Frame(0.08, "lift", progress=part) for part in (0.4, 0.65, 0.9)),
)
_LAST_VERDICT = (Frame(2.2, "verdict"),)  # before the finale takes its place
_HOLDING_BACK: tuple[Kind, ...] = ("lift", "verdict")


def _pauses(frames: Sequence[Frame]) -> list[Frame]:
    """One still frame for each stretch that holds something back."""
    return [
        Frame(seconds, kind)
        for kind in _HOLDING_BACK
        if (seconds := sum(frame.seconds for frame in frames if frame.kind == kind))
    ]


def _names(view: TableView) -> list[str]:
    return [seat.name for seat in view.seats]


class Motion:
    def __init__(self) -> None:
        self.before: TableView | None = None  # as it was when the frames began
        self._frames: Sequence[Frame] = ()
        self._began = 0.0
        self._reactions: dict[str, tuple[Reaction, float]] = {}

    def follow(
        self,
        before: TableView,
        view: TableView,
        events: Sequence[TableEvent],
        clock: float,
        *,
        moving: bool,
        gliding: bool,
    ) -> None:
        """`clock` is the time by the table's clock."""
        now = monotonic()
        for event in events:
            if isinstance(event, Reacted):
                self._reactions[event.by] = event.reaction, now + REACTION_SECONDS
        same_seats = before.seats is view.seats or _names(before) == _names(view)
        frames = self._frames_for(view, events, gliding=gliding)
        if not (moving and same_seats):
            self.stop()
        elif frames is not None:
            self.before, self._frames, self._began = before, frames, now
            if frames and frames[0].kind == "lift" and view.lifted_at is not None:
                self._began -= max(
                    0, clock - view.lifted_at
                )  # so that a late screen catches up with the others

    def _frames_for(
        self, view: TableView, events: Sequence[TableEvent], *, gliding: bool
    ) -> Sequence[Frame] | None:
        """For the latest move. None lets what is moving go on."""
        ending = _LAST_VERDICT if view.finale else ()
        for event in reversed(events):
            match event:
                case Lifted() | Shown():
                    return _LIFT + ending
                case Conceded():
                    return ending
                case Claimed() | Passed():
                    return _FLASH if event.value == TOP else _GLIDE * gliding
                case Rolled() | Rerolled() if event.by == view.you or not self._is_lifting(events):
                    return _SHAKE  # a quick opener takes the lift from nobody else
                case Opened(round=1):
                    return ()
        return None if view.game else ()

    def _is_lifting(self, events: Sequence[TableEvent]) -> bool:
        return self.current()[0].kind == "lift" or any(isinstance(event, Uncovered) for event in events)

    def anticipate(self) -> None:
        """The cup stirs while my move waits for its beat, unless it is busy showing a lift."""
        if self.current()[0].kind not in _HOLDING_BACK:
            self.before, self._frames, self._began = None, _STIR, monotonic()

    def stop(self) -> None:
        self.before, self._frames = None, ()

    def current(self, *, sparing: bool = False) -> tuple[Frame, float | None]:
        """The frame, and the seconds for which it will last.

        A `sparing` screen skips the movement, but waits as long as the others for a verdict.
        """
        left = self._began - monotonic()
        for frame in _pauses(self._frames) if sparing else self._frames:
            left += frame.seconds
            if left > 0:
                return frame, left
        return STILL, None

    def reactions(self) -> tuple[dict[str, Reaction], float | None]:
        """Those that show, and the seconds until one of them ends."""
        if not self._reactions:
            return {}, None
        now = monotonic()
        shown = self._reactions = {name: each for name, each in self._reactions.items() if each[1] > now}
        wait = min((ends - now for _, ends in shown.values()), default=None)
        return {name: reaction for name, (reaction, _) in shown.items()}, wait
