"""A terminal at the far end of a link: its modes, and the frames that go to it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tui.runtime.colour import Depth
from tui.runtime.diff import Diff
from tui.runtime.lines import Line

# The alternate screen, a hidden cursor, no wrapping, bracketed paste. All are harmless if a dead link
# leaves them on, which mouse reports are not. No query is sent, because some terminals print them.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
_LEAVE = "\x1b[0m\x1b[2J\x1b[H\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
_MOUSE = {True: "\x1b[?1000h\x1b[?1006h", False: "\x1b[?1000l\x1b[?1006l"}
_CURSOR = {True: "\x1b[?25h", False: "\x1b[?25l"}
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b]2;\x07\x1b[23;2t"


class Budget(Protocol):
    def charge(self, seconds: float) -> None:
        """Processor time that was just used for this client."""

    def delay(self) -> float:
        """Seconds to wait before doing more for it."""


class Link(Protocol):
    def write(self, data: bytes) -> None:
        """Never raises and never waits."""

    @property
    def stalled(self) -> bool:
        """Too much is still unsent."""

    @property
    def budget(self) -> Budget: ...


class TerminalModes(NamedTuple):
    depth: Depth = "truecolor"
    ascii_only: bool = False
    mouse: bool = False
    title: str | None = None


class Terminal:
    """Knows which modes are switched on, so that every exit can switch them off."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self._bell = False
        self.start_afresh()

    def start_afresh(self) -> None:
        """The link now leads to a terminal that has been sent nothing."""
        self._diff: Diff | None = None
        self._entered = False
        self._modes = TerminalModes()
        self._cursor: tuple[int, int] | None = None

    def write(self, text: str) -> None:
        if text:
            self.link.write(text.encode(errors="replace"))

    def ring(self) -> None:
        """With the next frame."""
        self._bell = True

    def forget_frame(self) -> None:
        """The next frame is sent whole."""
        self._diff = None

    def show(self, rows: Sequence[Line], modes: TerminalModes, cursor: tuple[int, int] | None) -> None:
        """One frame, in one write."""
        if self._diff is None or self._diff.encoding != modes[:2]:
            self._diff = Diff(modes.depth, ascii_only=modes.ascii_only)
        text = ("" if self._entered else _ENTER) + self._diff.update(rows)
        if cursor and (text or cursor != self._cursor):
            text += f"\x1b[{cursor[1] + 1};{cursor[0] + 1}H"
        if bool(cursor) != bool(self._cursor):
            text += _CURSOR[bool(cursor)]
        self.write(text + self._switch(modes) + "\a" * self._bell)
        self._entered, self._bell, self._cursor = True, False, cursor

    def show_again(self, rows: Sequence[Line], modes: TerminalModes | None) -> None:
        """With the cursor of the last frame, and by default with its modes."""
        self.show(rows, modes or self._modes, self._cursor)

    def restore(self) -> None:
        if self._entered:
            self._entered, self._diff = False, None
            self.write(self._switch(TerminalModes()) + _LEAVE)

    def _switch(self, new: TerminalModes) -> str:
        old, self._modes = self._modes, new
        text = _MOUSE[new.mouse] if new.mouse != old.mouse else ""
        if new.title != old.title:
            text += _SAVE_TITLE if old.title is None else ""
            text += _RESTORE_TITLE if new.title is None else f"\x1b]2;{new.title}\x07"
        return text
