"""Terminals whose screens a test can read: one on asyncssh, and one around a real client program."""

import asyncio
import fcntl
import os
import signal
import struct
import termios

import asyncssh
import pyte

from tests.support.waiting import eventually, patiently
from tui.input.pauses import BEAT_SECONDS

ESCAPE = "\x1b[27u"  # Esc in a form that the next key cannot turn into Alt


class Emulator:
    def __init__(self, size):
        self.output = bytearray()  # every byte that has arrived
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._emulated = 0
        self._text = ""

    @property
    def screen(self):
        """The pyte screen. It is brought up to date only when somebody looks."""
        if self._emulated < len(self.output):
            self._stream.feed(bytes(self.output[self._emulated :]))
            self._emulated, self._text = len(self.output), None
        return self._screen

    @property
    def text(self):
        screen = self.screen
        if self._text is None:
            # Not `display`, which is slow and fails on half a wide character.
            rows = (screen.buffer[row] for row in range(screen.lines))
            lines = ("".join(row[column].data for column in range(screen.columns)) for row in rows)
            self._text = "\n".join(line.rstrip() for line in lines)
        return self._text

    @property
    def cells(self):
        """Each cell with its style. A plain blank is its background: its pen is left from earlier output."""
        screen = self.screen
        cells = (screen.buffer[y][x] for y in range(screen.lines) for x in range(screen.columns))
        return [
            cell.bg if cell.data == " " and not (cell.reverse or cell.underscore) else cell for cell in cells
        ]

    async def until(self, wanted):
        """Waits for a text on the screen, or for a predicate of the screen's text. Returns that text."""
        shown = wanted if callable(wanted) else lambda text: wanted in text
        await eventually(lambda: shown(self.text), lambda: f"{wanted!r} never showed:\n{self.text}")
        return self.text

    def type(self, keys):
        self._write(keys.encode() if isinstance(keys, str) else keys)

    async def type_after_a_pause(self, keys):
        """Keys make no move, and answer no question, that come on the heels of what brought it into view."""
        await asyncio.sleep(BEAT_SECONDS + 0.1)
        self.type(keys)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._text = None
        self._tell_size(columns, rows)


class Terminal(Emulator, asyncssh.SSHClientSession):
    """`channel` and `connection` are asyncssh's."""

    def connection_made(self, channel):
        self.channel = channel
        self.connection = channel.get_connection()

    def data_received(self, data, datatype):
        has_pty = self.channel.get_extra_info("pty")
        self.output += data if has_pty else data.replace(b"\n", b"\r\n")

    def _write(self, data):
        self.channel.write(data)

    def _tell_size(self, columns, rows):
        self.channel.change_terminal_size(columns, rows)

    async def exit_status(self):
        await patiently(self.channel.wait_closed())
        return self.channel.get_exit_status()

    def drop(self):
        self.connection.abort()


class ProgramTerminal(Emulator):
    """A program on a pseudo-terminal, which is also its controlling one."""

    process = None

    async def start(self, command, env):
        self._master, slave = os.openpty()
        self._tell_size(self._screen.columns, self._screen.lines)
        # A session leader acquires the first terminal that it opens.
        attach = f'exec "$@" <>{os.ttyname(slave)}'
        self.process = await asyncio.create_subprocess_exec(
            *("/bin/sh", "-c", attach, "sh", *map(str, command)),
            stdout=slave,
            stderr=slave,
            env=env,
            start_new_session=True,
        )
        os.close(slave)
        self._hung_up = asyncio.Event()
        asyncio.get_running_loop().add_reader(self._master, self._read)

    def _read(self):
        try:
            data = os.read(self._master, 65536)
        except OSError:
            data = b""
        self.output += data
        if not data:
            asyncio.get_running_loop().remove_reader(self._master)
            self._hung_up.set()

    def _write(self, data):
        os.write(self._master, data)

    def _tell_size(self, columns, rows):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    async def exit_status(self):
        await patiently(self._hung_up.wait())
        return await patiently(self.process.wait())

    def drop(self):
        self.process.send_signal(signal.SIGKILL)

    async def close(self):
        if self.process:
            if self.process.returncode is None and not self._hung_up.is_set():
                self.drop()
            await self.exit_status()
            os.close(self._master)
