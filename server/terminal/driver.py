"""Textual's driver for a terminal at the far end of a link: no thread, subprocess or PTY of our own."""

from pathlib import Path
from typing import Any

from textual.driver import Driver

from server.link import Link

# The alternate screen, a hidden cursor, no wrapping, bracketed paste. All are harmless if a dead link
# leaves them on, which mouse reports are not. No query is sent, because some terminals print them.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
_LEAVE = "\x1b[0m\x1b[2J\x1b[H\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
_MOUSE = {True: "\x1b[?1000h\x1b[?1006h", False: "\x1b[?1000l\x1b[?1006l"}
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b]2;\x07\x1b[23;2t"


class RemoteTerminal:
    """Knows which modes are switched on, so that every exit can switch them off."""

    def __init__(self, link: Link, *, has_title: bool) -> None:
        self._link = link
        self._has_title = has_title
        self._entered = self._mouse = False
        self._title: str | None = None

    @property
    def stalled(self) -> bool:
        return self._link.stalled

    def write(self, text: str) -> None:
        if text:
            self._link.write(text.encode(errors="replace"))

    def show(self, cells: str, *, title: str | None, bell: bool, mouse: bool) -> None:
        entering, self._entered = "" if self._entered else _ENTER, True
        self.write(entering + cells + self._modes(title, mouse=mouse) + "\a" * bell)

    def restore(self) -> None:
        if self._entered:
            self._entered = False
            self.write(self._modes(None, mouse=False) + _LEAVE)

    def _modes(self, title: str | None, *, mouse: bool) -> str:
        changes = _MOUSE[mouse] if mouse != self._mouse else ""
        if self._has_title and title != self._title:
            changes += _SAVE_TITLE if self._title is None else ""
            changes += _RESTORE_TITLE if title is None else f"\x1b]2;{title}\x07"
        self._mouse, self._title = mouse, title
        return changes


class LinkDriver(Driver):
    """Frames go through `RemoteTerminal`, and input comes from `Keyboard`. Nothing reaches the host."""

    def write(self, data: str) -> None:
        """Textual's own output (pointer shapes, cursor moves) would only disturb the frame."""

    def start_application_mode(self) -> None:
        """The first frame switches the modes on, in the same write."""

    def disable_input(self) -> None:
        """A closing app takes no more messages."""

    def stop_application_mode(self) -> None:
        """The front end restores the terminal, also when the app never gets this far."""

    def open_url(self, url: str, new_tab: bool = True) -> None:
        """Would start a browser on the host."""

    def deliver_binary(self, binary: Any, *, save_path: Path, **_options: Any) -> None:
        """Would write a file on the host."""
