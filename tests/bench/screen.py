"""The text on a terminal. Only rows that changed are read again, as there are many thousands of frames."""

import re

import pyte

SIZE = (80, 24)
_STYLE = re.compile(rb"\x1b\[[0-9;]*m")  # changes no text, and is slow to emulate


class Screen:
    def __init__(self):
        self._screen = pyte.Screen(*SIZE)
        self._stream = pyte.ByteStream(self._screen)
        self._rows = [""] * self._screen.lines

    def feed(self, data):
        self._stream.feed(_STYLE.sub(b"", data))

    @property
    def text(self):
        screen = self._screen
        while screen.dirty:
            number = screen.dirty.pop()
            row = screen.buffer[number]
            self._rows[number] = "".join([row[x].data if x in row else " " for x in range(screen.columns)])
        return "\n".join(self._rows)
