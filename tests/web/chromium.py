"""Pages in a real Chromium. The game is drawn on a canvas, so their screens are read from the socket."""

import asyncio
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from tests.support.terminals import Emulator
from tests.support.waiting import PATIENCE, eventually, patiently

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--no-proxy-server"),
    # Each window would start three more processes, for its address bar and in reserve.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
]
PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

# Chromium cannot vibrate here, so the calls are counted. The rest lets tests follow taps and the socket.
_WATCH = """
    window.vibrations = 0;
    navigator.vibrate = () => ++window.vibrations;
    addEventListener("click", (tap) => (window.lastTap = tap.timeStamp), { capture: true });
    window.WebSocket = new Proxy(WebSocket, { construct: (Real, [url]) => (window.socket = new Real(url)) });
"""
_ROUND_TRIP = """() => new Promise((resolve) => {
    const listening = new AbortController();
    const hear = ({ data }) => data === '["pong"]' && resolve(listening.abort());
    socket.addEventListener("message", hear, listening);
    socket.send('["ping"]');
})"""
_UNHURRIED = "() => !document.getAnimations().length && !(performance.now() - window.lastTap < 620)"


class Tab(Emulator):
    """`page` is Playwright's. `problems` lists uncaught errors and breaches of the content policy."""

    def __init__(self, page):
        super().__init__((80, 24))
        self.page = page
        self.problems = []
        self.requests = []
        self.sent = []
        self.sockets = 0
        self.field = page.locator("#line input")
        self.chat = page.locator("#chat p")
        page.set_default_timeout(PATIENCE * 1000)
        page.on("websocket", self._follow)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.problems.append(line.text))

    @classmethod
    async def open(cls, context, url):
        tab = cls(await context.new_page())
        await tab.page.add_init_script(_WATCH)
        await tab.page.goto(url)
        return tab

    def _follow(self, socket):
        self.sockets += 1
        socket.on("framesent", self._sent)
        socket.on("framereceived", lambda frame: isinstance(frame, bytes) and self.output.extend(frame))

    def _sent(self, frame):
        kind, *details = json.loads(frame)
        self.sent.append((kind, *details))
        if kind == "hello":
            self.output += b"\x1b[2J"
        if kind in ("hello", "resize") and "width" in details[0]:
            self.resize(details[0]["width"], details[0]["height"])

    def _tell_size(self, columns, rows):
        """The page has."""

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    async def unhurried(self):
        """Waits until a tap is no longer taken for a double tap, or for one at a button that has gone."""
        await self.page.wait_for_function(_UNHURRIED)

    async def round_trip(self):
        """Waits until each end of the socket has had all that the other has sent so far."""
        await patiently(self.page.evaluate(_ROUND_TRIP))

    async def press(self, name):
        """Taps or clicks a real button."""
        button = self.button(name)
        await button.wait_for()
        await self.unhurried()
        await (button.tap() if await self.page.evaluate("navigator.maxTouchPoints") else button.click())

    async def choose(self, name):
        """Presses a button in the sheet."""
        await self.page.locator("#menu").wait_for()
        await self.press(await self.page.locator("#menu").get_attribute("aria-label"))
        await self.press(name)

    async def point_at(self, pattern):
        """The middle of the last place on the screen that matches, in the page's pixels."""
        await self.playing()
        text = await self.until(lambda text: re.search(pattern, text))
        box = await self.page.locator(".xterm-screen").bounding_box()
        found = list(re.finditer(pattern, text))[-1]
        row = text.count("\n", 0, found.start()) + 0.5
        column = (found.start() + found.end()) / 2 - (text.rfind("\n", 0, found.start()) + 1)
        across, down = column / self.screen.columns, row / self.screen.lines
        return box["x"] + box["width"] * across, box["y"] + box["height"] * down

    async def tap(self, pattern):
        """Taps the terminal."""
        await self.until(lambda text: re.search(pattern, text))
        await self.unhurried()
        await self.page.touchscreen.tap(*await self.point_at(pattern))

    async def notice(self, text):
        await self.page.locator("#banner, #question-text:visible").filter(has_text=text).wait_for()

    async def playing(self):
        await self.page.locator("#question").wait_for(state="hidden")
        await self.page.locator("#banner:empty").wait_for(state="attached")

    async def keyboard(self, *, up):
        """Waits until a phone would show its keyboard, or would not."""
        await self.page.locator("#line input:focus").wait_for(state="attached" if up else "detached")

    async def reconnected(self, sockets_before):
        await eventually(lambda: self.sockets > sockets_before)
        await self.playing()

    async def photograph(self, name):
        """With SCREENSHOTS=folder, saves a picture to look at."""
        if folder := os.environ.get("SCREENSHOTS"):
            await asyncio.sleep(0.5)
            await self.page.screenshot(path=Path(folder, f"{name}.png"))
