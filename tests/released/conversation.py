"""Plays a recorded conversation against this checkout's server, over real SSH.

A recording has one step to a line. A step's first field says what to do, and names a method of
`Conversation`. Its field `got` is what the released server answered.
"""

import asyncio
import json
import re
import sqlite3
from contextlib import AsyncExitStack, closing
from itertools import count
from pathlib import Path

import aiohttp

from tests.released.visitors import cookie_of, run_mia
from tests.support.clock import FakeClock
from tests.support.servers import LOOPBACK, InProcessServer, new_key
from tests.support.waiting import PATIENCE, eventually, patiently

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1.sql"
LINE_BYTES = 1024
PAUSE_SECONDS = 0.8  # between two keys that are not typed as one word, or a question and its answer

# Answers come in order, and one request gets one error at most. So these two errors mark the end
# of all that came before, whatever their wording.
_END_REQUESTS = b"{\n" + b"x" * (LINE_BYTES + 1) + b"\n"
_END_ERRORS = ["bad_request", "too_long"]


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def load_format_1(home):
    with closing(sqlite3.connect(home / "mia.db")) as connection:
        connection.executescript(FORMAT_1.read_text(encoding="utf-8"))


class Conversation:
    def __init__(self, home, scratch):
        self._home, self._scratch = home, scratch
        self._clock = FakeClock()
        self._running = AsyncExitStack()
        self._programs = {}  # API clients, by their names in the recording
        self._terminals = {}
        self._keys = {}
        self._codes = {}  # rejoin codes, by their holders' names
        self._secrets = {}  # invitations and device codes, by what stands for them in a recording
        self._markers = count()
        self._shown_before_key = 0  # the length of a terminal's output at the last key

    async def play(self, step):
        """Returns what came of the step: `result`, and under `to` each API client's messages."""
        if "dice" in step:
            self._server.dice.load(*step["dice"])
        action, subject = next(iter(step.items()))
        try:
            result = await getattr(self, f"_{action}")(subject, step)
            messages = await self._collect(step.get("by"), step.get("until"), step.get("confirms"))
        except Exception as error:
            error.add_note(f"In the step {step}")
            raise
        return ({} if result is None else {"result": result}) | ({"to": messages} if messages else {})

    async def close(self):
        await self._running.aclose()

    # The server

    async def _start(self, settings, step):
        await self.close()
        if step.get("format_1"):
            load_format_1(self._home)
        self._server = InProcessServer(
            self._home, self._scratch, clock=self._clock, api_line_bytes=LINE_BYTES, **settings
        )
        self._running.push_async_callback(self._server.close)
        await self._server.host.start()

    async def _stop(self, _subject, _step):
        await self._server.host.stop()

    async def _wait(self, seconds, _step):
        self._clock.advance(seconds)

    async def _admin(self, words, step):
        status, output = await run_mia("admin", *map(self._filled, words), "--home", self._home, "--json")
        if words[0] == "invite" and status == 0:
            made = json.loads(output)
            placeholder = f"<invitation {made['id']}>"
            self._secrets[placeholder] = made["login"].rpartition("+")[2]
            output = output.replace(self._secrets[placeholder], placeholder)
        for name, key in self._keys.items():
            output = output.replace(key.get_fingerprint(), f"<key of {name}>")
        answer = json.loads(output) if output else None
        if isinstance(answer, dict):
            answer |= {field: type(answer[field]).__name__ for field in step["varying"]}
        return {"status": status, "answer": "<text>" if isinstance(answer, str) else answer}

    async def _get(self, path, _step):
        """A browser that has been here before asks for a web address."""
        url, cookie = f"http://{LOOPBACK}:{self._server.host.web_port}{path}", cookie_of("a browser")
        async with aiohttp.request("GET", url, headers={"Cookie": f"mia={cookie}"}) as response:
            renewed = response.cookies.get("mia")
            return {
                "status": response.status,
                "is_page": response.content_type == "text/html",
                "replaces_cookie": renewed is not None and renewed.value != cookie,
            }

    # Clients

    def _filled(self, text):
        keys = {f"<key of {name}>": key.get_fingerprint() for name, key in self._keys.items()}
        for placeholder, value in (self._secrets | keys).items():
            text = text.replace(placeholder, value)
        return re.sub(r"<code of (\w+)>", lambda found: self._codes[found[1]], text)

    def _key(self, step):
        return self._keys.setdefault(step["key"], new_key()) if "key" in step else None

    async def _api(self, name, step):
        login = self._filled(step.get("login", name))
        self._programs[name] = await self._server.api(login, greeted=False, key=self._key(step))

    async def _send(self, request, step):
        line = request if isinstance(request, str) else json.dumps(request)
        self._programs[step["by"]].process.stdin.write(self._filled(line).encode() + b"\n")

    async def _end_input(self, name, _step):
        self._programs[name].process.stdin.write_eof()

    async def _drop(self, name, _step):
        self._programs.pop(name).drop()

    async def _command(self, command, step):
        done = await self._server.run(step["login"], command, key=self._key(step))
        _check_text(done.stdout + done.stderr, step)
        return {"status": done.exit_status}

    async def _terminal(self, name, step):
        login = self._filled(step.get("login", name))
        terminal = self._terminals[name] = await self._server.terminal(
            login, term=step.get("term"), command=step.get("command"), key=self._key(step)
        )
        await eventually(lambda: terminal.output)
        for text in step.get("shows", ()):
            await terminal.until(text)
        return {"escape_codes": b"\x1b" in terminal.output}

    async def _line(self, line, step):
        """A line of plain mode. Wording may change, so `shows` and `omits` list only names and values."""
        terminal = self._terminals[step["by"]]
        start, marker = len(terminal.output), f"zq{next(self._markers)}qz"

        def said():
            return terminal.output[start:].decode(errors="replace")

        terminal.type(self._filled(line) + "\n")
        if step.get("ends"):
            return {"status": await terminal.exit_status()}
        if step.get("asks"):  # the next line is taken for the answer, so it cannot be the marker
            await eventually(said)
            return None
        terminal.type(marker + "\n")
        await eventually(lambda: marker in said(), said)
        if line == "link":
            self._secrets["<device code>"] = re.search(r"link (\w{10})", said())[1]
        _check_text(said().partition(marker)[0].rpartition("\n")[0], step)
        return None

    async def _press(self, keys, step):
        terminal = self._terminals[step["by"]]
        self._shown_before_key = len(terminal.output)
        terminal.type(keys)
        if step.get("pauses"):
            await asyncio.sleep(PAUSE_SECONDS)
        for text in step.get("shows", ()):
            await terminal.until(text)

    # What API clients are sent

    async def _collect(self, first, until, confirms):
        """`until` is an event's kind or `what`, or a bot's level, for steps whose end nothing else marks.

        A step that `confirms` says yes if its key brings a question in place of that event.
        """
        now, received = asyncio.get_running_loop().time, {}
        deadline, asked_at = now() + PATIENCE, now()
        while True:
            for name in sorted(self._programs, key=lambda name: name != first):
                if messages := await self._unread(name):
                    received.setdefault(name, []).extend(messages)
            marks = [mark for got in received.values() for message in got for mark in _marks(message)]
            if until is None or until in marks:
                return dict(sorted(received.items()))
            assert now() < deadline, f"no {until!r} in {marks}"
            if not confirms or len(self._terminals[first].output) == self._shown_before_key:
                asked_at = now()
            elif now() > asked_at + PAUSE_SECONDS:
                self._terminals[first].type("y")
                asked_at = now()
            await asyncio.sleep(0.02)

    async def _unread(self, name):
        client, messages, errors = self._programs[name], [], []
        try:
            client.process.stdin.write(_END_REQUESTS)
        except BrokenPipeError:
            await client.exit_status()
        while [error["code"] for error in errors[-2:]] != _END_ERRORS:
            line = await patiently(client.process.stdout.readline())
            if not line:
                del self._programs[name]
                return [*messages, {"type": "(exit)", "status": await client.exit_status()}]
            messages.append(self._without_what_varies(json.loads(line)))
            errors = [message for message in messages if message["type"] == "error"]
        return [message for message in messages if not any(message is error for error in errors[-2:])]

    def _without_what_varies(self, message):
        if isinstance(message.get("message"), str) and message["message"]:
            message["message"] = "<text>"
        if message["type"] == "state" and isinstance(message.get("code"), str):
            self._codes[message["you"]] = message["code"]
            message["code"] = f"<code of {message['you']}>"
        return message


def _marks(message):
    for event in message.get("events", ()):
        yield event.get("what", event["kind"])
    for seat in message.get("seats", ()):
        yield seat.get("level")


def _check_text(text, step):
    assert [each for each in step.get("shows", ()) if each not in text] == [], text
    assert [each for each in step.get("omits", ()) if each in text] == [], text
