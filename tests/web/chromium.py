"""Pages in a real Chromium. The game is drawn on a canvas, so their screens are read from the socket."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from tests.support.terminals import Emulator
from tests.support.waiting import PATIENCE, eventually

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--no-proxy-server"]
PHONE = {"viewport": {"width": 390, "height": 664}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}

# Chromium cannot vibrate here, so the calls are counted.
_COUNT_VIBRATIONS = "window.vibrations = 0; navigator.vibrate = () => ++window.vibrations;"


class Tab(Emulator):
    """`page` is Playwright's. `problems` lists uncaught errors and breaches of the content policy."""

    def __init__(self, page):
        super().__init__((80, 24))
        self.page = page
        self.problems = []
        self.requests = []
        self.sockets = 0
        page.set_default_timeout(PATIENCE * 1000)
        page.on("websocket", self._follow)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.problems.append(line.text))

    @classmethod
    async def open(cls, context, url):
        tab = cls(await context.new_page())
        await tab.page.add_init_script(_COUNT_VIBRATIONS)
        await tab.page.goto(url)
        return tab

    def _follow(self, socket):
        self.sockets += 1
        socket.on("framesent", self._sent)
        socket.on("framereceived", lambda frame: isinstance(frame, bytes) and self.output.extend(frame))

    def _sent(self, frame):
        kind, *details = json.loads(frame)
        if kind == "hello":
            self.output += b"\x1b[2J"
        if kind in ("hello", "resize") and "width" in details[0]:
            self.resize(details[0]["width"], details[0]["height"])

    def _tell_size(self, columns, rows):
        """The page has."""

    async def point_at(self, pattern):
        """The middle of the last place on the screen that matches, in the page's pixels."""
        await self.playing()
        box = await self.page.locator(".xterm-screen").bounding_box()
        text = await self.until(lambda text: re.search(pattern, text))
        found = list(re.finditer(pattern, text))[-1]
        row = text.count("\n", 0, found.start()) + 0.5
        column = (found.start() + found.end()) / 2 - (text.rfind("\n", 0, found.start()) + 1)
        across, down = column / self.screen.columns, row / self.screen.lines
        return box["x"] + box["width"] * across, box["y"] + box["height"] * down

    async def tap(self, pattern):
        await self.page.touchscreen.tap(*await self.point_at(pattern))

    async def notice(self, text):
        await self.page.get_by_role("alert").filter(has_text=text).wait_for()

    async def playing(self):
        await self.page.locator("#notice").wait_for(state="hidden")

    async def keyboard(self, *, up):
        """Waits until a phone would show its keyboard, or would not."""
        await self.page.locator("#typing input:focus").wait_for(state="attached" if up else "detached")

    async def reconnected(self, sockets_before):
        await eventually(lambda: self.sockets > sockets_before)
        await self.playing()

    async def photograph(self, name):
        """With SCREENSHOTS=folder, saves a picture to look at."""
        if folder := os.environ.get("SCREENSHOTS"):
            await self.page.evaluate("new Promise((drawn) => setTimeout(drawn, 300))")
            await self.page.screenshot(path=Path(folder, f"{name}.png"))
