"""Scrolling without animation, each frame of which would go over the link."""

from collections.abc import Callable
from typing import Any

from textual._animator import Animator


class InstantAnimator(Animator):
    """Even with animations off, Textual's takes its one step on a timer, when the widget may be gone."""

    async def start(self) -> None:
        """No timer is needed, and nothing is ever under way."""
        self._idle_event.set()
        self._complete_event.set()

    def animate(
        self,
        obj: object,
        attribute: str,
        value: Any,
        *,
        on_complete: Callable[[], Any] | None = None,
        **_: Any,
    ) -> None:
        setattr(obj, attribute, value)
        if on_complete:
            self.app.call_later(on_complete)
