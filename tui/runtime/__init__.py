"""What many remote Textual apps in one process need. Nothing here knows about Mia.

Textual expects to be alone in its process, on its user's own terminal. Every use of its private parts is
in this package, which is why Textual is pinned exactly. None of its classes is changed, so other apps in
the process are unaffected.
"""

from tui.runtime.alarms import Alarm
from tui.runtime.app import RemoteApp
from tui.runtime.colour import Depth
from tui.runtime.keyboard import InputEvent, Keyboard
from tui.runtime.lines import in_ascii, line_of, overlaid
from tui.runtime.screens import RemoteScreen
from tui.runtime.terminal import Budget, Link, Terminal, TerminalModes
from tui.runtime.widgets import Box, LineInput, Lines, QuickVar, ValueWidget

__all__ = [
    "Alarm",
    "Box",
    "Budget",
    "Depth",
    "InputEvent",
    "Keyboard",
    "LineInput",
    "Lines",
    "Link",
    "QuickVar",
    "RemoteApp",
    "RemoteScreen",
    "Terminal",
    "TerminalModes",
    "ValueWidget",
    "in_ascii",
    "line_of",
    "overlaid",
]
