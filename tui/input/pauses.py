"""Marks the end of each burst of input."""

import asyncio
from collections.abc import Callable, Sized

from textual import events
from textual.message import Message

from engine.table.protocols import Timer

BEAT_SECONDS = 0.35  # a slow typist takes 0.3 from key to key
DOUBLE_TAP_SECONDS = 0.6


class Pause(Message):
    """Nothing has arrived for a beat. It queues behind the keys, so a busy server never splits a word."""


class Pauses:
    def __init__(self, feed: Callable[[Pause], None]) -> None:
        # Real time, also where a table's clock is simulated.
        self.call_later: Callable[[float, Callable[[], None]], Timer] = asyncio.get_running_loop().call_later
        self._feed = feed
        self._timer: Timer | None = None

    def note(self, event: Message | None = None) -> None:
        """Input has arrived, or may be on its way."""
        self.close()
        seconds = DOUBLE_TAP_SECONDS if isinstance(event, events.MouseEvent) else BEAT_SECONDS
        self._timer = self.call_later(seconds, lambda: self._feed(Pause()))

    def note_meant(self, event: Message, meant: Sized) -> None:
        """A key that was held until a pause begins a burst of its own."""
        if meant and isinstance(event, Pause):
            self.note()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
