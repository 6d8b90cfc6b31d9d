"""Covers a window that is too small to play in, and takes no key."""

from textual.app import ComposeResult
from textual.widgets import Static

from tui.screen import MiaScreen
from tui.terminal import SMALLEST


class TooSmallScreen(MiaScreen[None]):
    def compose(self) -> ComposeResult:
        columns, rows = SMALLEST
        text = self._("Please make this window at least {columns} by {rows}.", columns=columns, rows=rows)
        yield Static(text, markup=False)

    def notice(self, text: str) -> None:
        """There is no room for one."""
