"""The shake and the lift. They only change what is drawn, so no key ever waits for one."""

from typing import Literal, NamedTuple

from engine.live.limits import Rate

FRAME_SECONDS = 0.08
SHAKE = (1, -1, 1)  # columns
LIFT = (0.0, 0.0, 0.2, 0.4, 0.6, 0.8)  # how far the cup has risen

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
