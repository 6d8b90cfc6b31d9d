"""Keeps a player's app away from the host's streams, files and environment."""

import sys
from pathlib import Path
from typing import Any

from textual import constants
from textual.app import App
from textual.driver import Driver


def ignore_host(app: App[Any]) -> None:
    # The host's TEXTUAL_* variables would log players' keys, press keys for them and save their screens.
    vars(constants).update(DEBUG=False, LOG_FILE=None, PRESS="", SCREENSHOT_DELAY=-1, SHOW_RETURN=False)
    app.features, app.devtools, app.css_monitor = frozenset(), None, None
    # Each app redirects the process's output to these, and overlapping exits would lose it for good.
    vars(app).update(_capture_stdout=sys.stdout, _capture_stderr=sys.stderr)


class SilentDriver(Driver):
    """Frames go through `Terminal`, and input comes from `Keyboard`. Nothing reaches the host."""

    def write(self, data: str) -> None:
        """Textual's own output, such as pointer shapes and the clipboard, would only disturb the frame."""

    def start_application_mode(self) -> None:
        """The first frame switches the modes on, in the same write."""

    def disable_input(self) -> None:
        """A closing app takes no more messages."""

    def stop_application_mode(self) -> None:
        """`Terminal.restore` does this, also when the app never gets this far."""

    def open_url(self, url: str, new_tab: bool = True) -> None:
        """Would start a browser on the host."""

    def deliver_binary(self, binary: Any, *, save_path: Path, **_options: Any) -> None:
        """Would write a file on the host."""
