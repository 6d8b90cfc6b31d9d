"""Serves one API client. A request is answered before the next is read, so answers keep their order."""

import asyncio
import re
from collections import deque

from engine.lobby.client import Client
from engine.refusal import Code, Refused
from server.api import messages, requests
from server.api.lines import Lines
from server.link import Link, charged_to, wait_for_credit

QUEUED_BYTES = 2**20  # behind a request that waits for a password's turn
_LINE_OVERHEAD = 64

_CTRL_C_OR_D = re.compile(b"[\x03\x04]")


class ApiFrontEnd:
    """Implements `server.link.FrontEnd`. With `terminal`, somebody is trying it by hand through `ssh -t`."""

    def __init__(self, client: Client, link: Link, *, line_bytes: int, terminal: bool = False) -> None:
        self._client = client
        self._link = link
        self._terminal = terminal
        self._lines = Lines(line_bytes)
        self._flowing = asyncio.Event()
        # While a password is hashed: that request, and then the lines that came after it.
        self._hashing: requests.Request | None = None
        self._queue: deque[bytes | None] = deque()
        self._queued_bytes = 0
        self._busy = asyncio.Event()
        self._input_ended = False
        self._last_answer: tuple[messages.Answer, bytes] | None = None
        self._status: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._send(messages.hello(client.info.name))

    def feed(self, data: bytes) -> None:
        if self._terminal and _CTRL_C_OR_D.search(data):
            self.stop()
        for line in self._lines.split(data.replace(b"\r", b"\n") if self._terminal else data):
            if not self._status.done() and (line is None or line.strip()):
                take = self._enqueue if self._busy.is_set() else self._answer
                take(line)

    def end_input(self) -> None:
        self.feed(b"\n")
        self._input_ended = True
        if not self._busy.is_set():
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
            helpers = [tasks.create_task(each) for each in (self._relay_news(), self._work_off_queue())]
            status = await self._status
            for helper in helpers:
                helper.cancel()
        return status

    async def _wait_for_turn(self) -> None:
        """Meanwhile the inbox merges what is too much to keep."""
        await wait_for_credit(self._link.budget)
        while self._link.stalled:
            self._flowing.clear()
            await self._flowing.wait()

    async def _relay_news(self) -> None:
        while True:
            await self._client.inbox.wait()
            await self._wait_for_turn()
            if self._status.done():
                return
            with charged_to(self._link.budget):
                self._send(self._news())

    def _enqueue(self, line: bytes | None) -> None:
        self._queue.append(line)
        self._queued_bytes += len(line or b"") + _LINE_OVERHEAD
        if self._queued_bytes > QUEUED_BYTES:
            self.stop(Refused(Code.TOO_FAST, "Too many requests are waiting for a password to be checked."))

    async def _work_off_queue(self) -> None:
        while await self._busy.wait():
            await asyncio.sleep(0)  # other tables' turn
            await self._wait_for_turn()
            if self._status.done():
                return
            if self._hashing:
                await self._hash_and_answer(self._hashing)
            elif self._queue:
                line = self._queue.popleft()
                self._queued_bytes -= len(line or b"") + _LINE_OVERHEAD
                with charged_to(self._link.budget):
                    self._answer(line)
            elif self._input_ended:
                self.stop()
            else:
                self._busy.clear()

    async def _hash_and_answer(self, request: requests.Request) -> None:
        self._hashing = None
        try:
            request, password = await requests.hashed(request, self._client)
            if not self._status.done():
                with charged_to(self._link.budget):
                    self._granted(requests.carry_out(request, self._client, password))
        except Refused as refused:
            self._refused(refused)

    def _answer(self, line: bytes | None) -> None:
        try:
            if line is None:
                raise Refused(
                    Code.TOO_LONG, "A request can have {limit} bytes at most.", limit=self._lines.limit
                )
            request = requests.parse(line)
            if requests.has_password(request):
                self._hashing = request
                self._busy.set()
            else:
                self._granted(requests.carry_out(request, self._client))
        except Refused as refused:
            self._refused(refused)

    def _granted(self, answer: messages.Answer | None) -> None:
        if self._client.handle:
            self._client.handle.touch()  # not before: a refused request changes nothing
        self._send(self._news() + (self._encoded(answer) if answer else b""))

    def _encoded(self, answer: messages.Answer) -> bytes:
        """A long recap is costly, and a table gives the same one each time that it is asked."""
        if self._last_answer is None or self._last_answer[0] is not answer:
            self._last_answer = answer, messages.answer(answer)
        return self._last_answer[1]

    def _refused(self, refused: Refused) -> None:
        if not self._status.done():
            self._send(self._news() + messages.error(refused))

    def _news(self) -> bytes:
        return b"".join(map(messages.news, self._client.inbox.drain()))

    def _send(self, data: bytes) -> None:
        if data:
            self._link.write(data.replace(b"\n", b"\r\n") if self._terminal else data)
