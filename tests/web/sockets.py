"""A client that speaks to the web port as the page does, without a browser."""

import asyncio

import aiohttp

from server.web.cookie import new_secret
from tests.support.servers import LOOPBACK
from tests.support.terminals import Emulator
from tests.support.waiting import eventually, patiently


def url_of(server):
    return f"http://{LOOPBACK}:{server.host.web_port}"


class PageSocket(Emulator):
    """`frames` has all that has arrived, and `messages` the latest details of each kind of message."""

    def __init__(self, socket, secret, size):
        super().__init__(size)
        self.socket = socket
        self.secret = secret
        self.frames = []
        self.messages = {}
        self.controls = {}
        self.chat = []
        self._tasks = set()

    def listen(self):
        self._reading = self._start(self._read())

    async def _read(self):
        async for frame in self.socket:
            self.frames.append(frame.data)
            if frame.type is aiohttp.WSMsgType.BINARY:
                self.output += frame.data.replace(b"\n", b"\r\n")
            elif frame.type is aiohttp.WSMsgType.TEXT:
                kind, *details = frame.json()
                self.messages[kind] = details = details[0] if details else None
                if kind == "controls":
                    self.controls |= details
                elif kind == "chat":
                    self.chat = self.chat[len(self.chat) - details["kept"] :] + details["lines"]

    def send(self, *message):
        self._start(self.socket.send_json(message))

    def _start(self, coroutine):
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _write(self, data):
        self.send("stdin", data.decode())

    def _tell_size(self, columns, rows):
        self.send("resize", {"width": columns, "height": rows})

    def buttons(self, *groups):
        """By their labels."""
        groups = groups or ("moves", "extras", "values", "sheet")
        return {button["label"]: button for group in groups for button in self.controls.get(group, ())}

    async def button(self, label):
        return await eventually(lambda: self.buttons().get(label), lambda: f"no {label}: {[*self.buttons()]}")

    async def press(self, label):
        self.send("press", (await self.button(label))["id"])

    async def said(self, text):
        await eventually(lambda: text in [line["text"] for line in self.chat], lambda: f"{self.chat}")

    async def place(self, **wanted):
        """Waits until the page has been told that it is there."""
        await eventually(
            lambda: "place" in self.messages and wanted.items() <= self.messages["place"].items(),
            lambda: f"never at {wanted}: {self.messages}\n{self.text}",
        )
        return self.messages["place"]

    def drop(self):
        self.socket._conn.transport.abort()

    async def closed(self):
        """Returns the details of the `bye`, if there was one."""
        await patiently(asyncio.shield(self._reading))
        return self.messages.get("bye")


class WebClient:
    def __init__(self):
        self.http = aiohttp.ClientSession(
            cookie_jar=aiohttp.DummyCookieJar(), connector=aiohttp.TCPConnector(limit=0)
        )

    async def get(self, server, path, headers=()):
        """The response, with its text as `body`."""
        response = await patiently(self.http.get(url_of(server) + path, headers=dict(headers)))
        response.body = await response.text(errors="replace")
        return response

    async def connect(self, server, *, secret=None, size=(80, 24), headers=(), listen=True, **options):
        """A PageSocket that has not said hello."""
        secret = secret or new_secret()
        headers = {"Origin": url_of(server), "Cookie": f"mia={secret}", **dict(headers)}
        headers = {name: value for name, value in headers.items() if value is not None}
        socket = await patiently(self.http.ws_connect(f"{url_of(server)}/socket", headers=headers, **options))
        page = PageSocket(socket, secret, size)
        if listen:
            page.listen()
        return page

    async def enter(self, server, *, secret=None, size=(80, 24), headers=(), **hello):
        page = await self.connect(server, secret=secret, size=size, headers=headers)
        await page.socket.send_json(["hello", {"width": size[0], "height": size[1], **hello}])
        return page
