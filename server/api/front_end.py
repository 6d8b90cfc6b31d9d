"""Serves one API client. A request is answered before the next is read, so answers keep their order."""

import asyncio
import re

from engine.lobby.client import Client
from engine.refusal import Code, Refused
from server.api import messages, requests
from server.api.lines import Lines
from server.link import Link

_CTRL_C_OR_D = re.compile(b"[\x03\x04]")


class ApiFrontEnd:
    """Implements `server.link.FrontEnd`. With `terminal`, somebody is trying it by hand through `ssh -t`."""

    def __init__(self, visitor: Client, link: Link, *, line_bytes: int, terminal: bool = False) -> None:
        self._client = visitor
        self._link = link
        self._terminal = terminal
        self._lines = Lines(line_bytes)
        self._flowing = asyncio.Event()
        self._status: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._send(messages.hello(visitor.info.name))

    def feed(self, data: bytes) -> None:
        if self._terminal and _CTRL_C_OR_D.search(data):
            self.stop()
        for line in self._lines.split(data.replace(b"\r", b"\n") if self._terminal else data):
            if not self._status.done() and (line is None or line.strip()):
                self._answer(line)

    def end_input(self) -> None:
        self.feed(b"\n")
        self.stop()

    def resize(self, columns: int, rows: int) -> None:
        """Lines of JSON have no width."""

    def resume(self) -> None:
        self._flowing.set()

    def stop(self, reason: Refused | None = None) -> None:
        if not self._status.done():
            self._send(self._news() + (messages.bye(reason) if reason else b""))
            self._status.set_result(1 if reason else 0)

    async def run(self) -> int:
        async with asyncio.TaskGroup() as tasks:
            relay = tasks.create_task(self._relay_news())
            status = await self._status
            relay.cancel()
        return status

    async def _relay_news(self) -> None:
        while True:
            await self._client.inbox.wait()
            if self._status.done():
                return
            if self._link.stalled:
                # Meanwhile the inbox merges what is too much to keep.
                self._flowing.clear()
                await self._flowing.wait()
            else:
                self._send(self._news())

    def _answer(self, line: bytes | None) -> None:
        try:
            if line is None:
                raise Refused(
                    Code.TOO_LONG, "A request can have {limit} bytes at most.", limit=self._lines.limit
                )
            recap = requests.parse(line).carry_out(self._client)
            if self._client.handle:
                self._client.handle.touch()  # not before: a refused request changes nothing
            answer = messages.recap(recap) if recap else b""
        except Refused as refused:
            answer = messages.error(refused)
        self._send(self._news() + answer)

    def _news(self) -> bytes:
        return b"".join(map(messages.news, self._client.inbox.drain()))

    def _send(self, data: bytes) -> None:
        if data:
            self._link.write(data.replace(b"\n", b"\r\n") if self._terminal else data)
