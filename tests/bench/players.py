"""Terminals that only note what arrives and when. They are emulated later, when nothing is being timed."""

import asyncio
from time import perf_counter

import asyncssh

from tests.bench.screen import SIZE, Screen
from tests.support.waiting import patiently

CTRL_C, REDRAW, ESCAPE = "\x03", "\x0c", "\x1b"
WHOLE_FRAME = b"\x1b[2J"


class _Recorder(asyncssh.SSHClientSession):
    def __init__(self, player):
        self._player = player

    def data_received(self, data, datatype):
        self._player.output.append((perf_counter(), data))
        self._player.heard.set()


class Player:
    """Keeps one recording over all its connections. Without a `key`, it is a guest."""

    def __init__(self, name, table, key=None):
        self.name = name
        self.login = f"{name}+{table}"
        self.key = key
        self.output = []  # (time of arrival, bytes)
        self.heard = asyncio.Event()  # set by any output since it was last cleared
        self.connection = self.channel = None

    async def arrive(self, server, size=SIZE, window=2**21, **options):
        """Returns at the first frame."""
        self.heard.clear()
        self.connection = await server.connect(self.login, key=self.key, **options)
        self.channel, _ = await self.connection.create_session(
            lambda: _Recorder(self), term_type="xterm-256color", term_size=size, encoding=None, window=window
        )
        await patiently(self.heard.wait())

    def type(self, keys):
        """Keys on a lost connection go nowhere, and the move then counts as never shown."""
        if not self.channel.is_closing():
            self.channel.write(keys.encode())

    async def leave(self, keys=CTRL_C):
        self.type(keys)
        await patiently(self.channel.wait_closed())
        self.connection.close()

    @property
    def received(self):
        return b"".join(data for _, data in self.output)

    @property
    def text(self):
        screen = Screen()
        screen.feed(self.received)
        return screen.text
