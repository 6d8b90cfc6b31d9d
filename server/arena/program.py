"""One seat's program: a child process, joined to the API's front end by its standard streams."""

import asyncio
import os
import signal
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from engine.lobby.client import Client
from engine.refusal import Code, Refused
from engine.text import printable
from server.api import ApiFrontEnd, requests
from server.link import UNLIMITED

LINE_BYTES = 8192
UNREAD_BYTES = 4_000_000  # states that the program has not read, before it gets no more
START_SECONDS = 5  # more for a program's first move
EXIT_SECONDS = 1
_QUOTED_LENGTH = 100

# The arena seats the players and starts the games, so all other requests are passed over. The states that it
# causes answer them as well as a server would.
_PLAYERS_REQUESTS = ("move", "chat", "recap", "standings", "react", "call")
_FAULTS = (Code.BAD_REQUEST, Code.BAD_VALUE, Code.ILLEGAL_MOVE, Code.TOO_LONG)


class ArenaError(Exception):
    """Why the arena cannot play what it was asked to."""


class Fault(Exception):
    """Why a program loses its game, as a sentence for its author."""


class _Quit(Exception):
    """The program has stopped of its own accord, with nothing wrong."""


class _Message(msgspec.Struct, frozen=True):
    """What the arena reads of the messages that it passes on to a program."""

    type: str
    phase: str = ""
    code: str | None = None
    message: str = ""


_MESSAGE = msgspec.json.Decoder(_Message)


class _Run:
    """One run of the program. Implements `server.link.Link`."""

    budget = UNLIMITED

    def __init__(self, process: asyncio.subprocess.Process, client: Client) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout
        self._errors: list[_Message] = []
        self._is_over = True  # so that a new run is not told the end of an earlier run's game
        self._front_end = ApiFrontEnd(client, self, line_bytes=LINE_BYTES)
        self._serving = asyncio.create_task(self._front_end.run())

    @property
    def stalled(self) -> bool:
        return self._input.transport.get_write_buffer_size() > UNREAD_BYTES

    def write(self, data: bytes) -> None:
        """Sends the end of a game once, and not again for each change that sets up the next game."""
        for line in data.splitlines(keepends=True):
            message = _MESSAGE.decode(line)
            if message.type == "error":
                self._errors.append(message)
            elif message.type == "state":
                was_over, self._is_over = self._is_over, message.phase == "over"
                if was_over and self._is_over:
                    continue
            if not self._input.is_closing():
                self._input.write(line)

    async def serve_a_line(self) -> None:
        try:
            line = await self._output.readline()
        except ValueError:
            raise Fault(f"It sent a line of more than {LINE_BYTES:,} bytes.") from None
        if not line:
            if status := await self._process.wait():
                how = f"with status {status}" if status > 0 else f"on signal {-status}"
                raise Fault(f"It exited {how}.")
            raise _Quit
        op = _op(line)
        if op == "leave":
            raise _Quit
        if op is None or op in _PLAYERS_REQUESTS:
            self._front_end.feed(line.rstrip(b"\n") + b"\n")
        await asyncio.sleep(0)
        errors, self._errors = self._errors, []
        for error in errors:
            if error.code in _FAULTS and op in (None, "move"):
                sent = printable(line.decode(errors="replace").strip()[:_QUOTED_LENGTH])
                hint = "" if sent.startswith("{") else " Print anything else to standard error."
                raise Fault(f"It sent `{sent}`. {error.message}{hint}")

    async def stop(self, *, gently: bool) -> None:
        """Given the time, a program may save what it has learned when its input ends."""
        self._front_end.stop()
        self._input.close()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._process.wait(), EXIT_SECONDS if gently else 0)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        with suppress(TimeoutError):
            # A process is not over until its output has been read to the end.
            async with asyncio.timeout(EXIT_SECONDS):
                while await self._output.read(LINE_BYTES):
                    pass
                await self._process.wait()
        await self._serving


def _op(line: bytes) -> str | None:
    """None if the API will refuse the line."""
    try:
        return str(requests.parse(line).__struct_config__.tag)
    except Refused:
        return None


class Program:
    """Keeps its seat from game to game, and is started anew whenever it has stopped."""

    def __init__(self, command: Sequence[str], client: Client, move_seconds: float) -> None:
        self._command, self._client, self._move_seconds = command, client, move_seconds
        self._run: _Run | None = None
        self._is_new = self._is_between_games = False

    async def prepare(self) -> None:
        """Before each game."""
        self._is_between_games = self._run is not None
        if self._run is None:
            await self._start()

    async def move(self) -> None:
        """Its lines are read on its turn alone, so the same programs and seed always play the same games."""
        try:
            try:
                await self._wait_for_a_move()
            except _Quit:
                if not self._is_between_games:
                    raise
                # It plays one game at a time, which is no fault.
                await self.stop()
                await self._start()
                await self._wait_for_a_move()
        except _Quit:
            await self.stop()
            raise Fault("It left in the middle of the game.") from None
        except Fault:
            await self.stop(gently=False)
            raise

    async def stop(self, *, gently: bool = True) -> None:
        if run := self._run:
            self._run = None
            await run.stop(gently=gently)

    async def _start(self) -> None:
        pipe = asyncio.subprocess.PIPE
        try:
            process = await asyncio.create_subprocess_exec(
                *self._command, stdin=pipe, stdout=pipe, limit=LINE_BYTES, start_new_session=True
            )
        except OSError as error:
            raise ArenaError(f"Cannot run {self._command[0]}: {error.strerror}.") from None
        self._client.inbox.drain()
        self._run, self._is_new, self._is_between_games = _Run(process, self._client), True, False
        self._client.join(self._client.at_table().view.name)  # brings the state, as the program's own would

    async def _wait_for_a_move(self) -> None:
        assert self._run
        handle, seconds = self._client.at_table(), self._move_seconds + START_SECONDS * self._is_new
        step = handle.view.step
        try:
            async with asyncio.timeout(seconds):
                while handle.view.step == step:
                    await self._run.serve_a_line()
        except TimeoutError:
            raise Fault(
                f"It made no move for {seconds:g} s. Does it flush its output after each line?"
            ) from None
        self._is_new = self._is_between_games = False
