"""This process's own terminal as a link, for `mia play`."""

import asyncio
import os
import signal
import termios
import tty
from contextlib import ExitStack, suppress

from server.link import UNLIMITED, FrontEnd


class LocalTerminal:
    stalled = False
    budget = UNLIMITED

    def __init__(self, source: int, sink: int) -> None:
        self._source, self._sink = source, sink
        self.is_interactive = os.isatty(source) and os.isatty(sink)

    @property
    def size(self) -> tuple[int, int]:
        columns, rows = os.get_terminal_size(self._sink) if self.is_interactive else (0, 0)
        return columns or 80, rows or 24

    def write(self, data: bytes) -> None:
        with suppress(OSError):
            while data:
                data = data[os.write(self._sink, data) :]

    async def serve(self, front_end: FrontEnd) -> int:
        loop = asyncio.get_running_loop()
        with ExitStack() as undo:
            if self.is_interactive:
                undo.callback(
                    termios.tcsetattr, self._source, termios.TCSADRAIN, termios.tcgetattr(self._source)
                )
                tty.setraw(self._source, termios.TCSADRAIN)
            loop.add_signal_handler(signal.SIGWINCH, lambda: front_end.resize(*self.size))
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                loop.add_signal_handler(number, front_end.stop)
            try:
                loop.add_reader(self._source, self._read, front_end)
                undo.callback(loop.remove_reader, self._source)
            except PermissionError:  # a file, which is always ready and cannot be watched
                while self._read(front_end):
                    pass
            return await front_end.run()

    def _read(self, front_end: FrontEnd) -> bool:
        data = b""
        with suppress(OSError):
            data = os.read(self._source, 1024)
        if data:
            front_end.feed(data)
        else:
            asyncio.get_running_loop().remove_reader(self._source)
            front_end.end_input()
        return bool(data)
