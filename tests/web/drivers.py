"""Debian's Firefox and WebKitGTK, each driven by the standard protocol that it speaks.

Playwright drives only its own builds of these two, and Debian has no geckodriver.
"""

import asyncio
import base64
import json
import os
import signal
import socket
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path

import aiohttp

from tests.support.servers import LOOPBACK
from tests.support.waiting import PATIENCE

# Firefox would otherwise ask its maker's servers for this and that.
_OFFLINE = {
    "network.proxy.type": 1,
    "network.proxy.http": LOOPBACK,
    "network.proxy.ssl": LOOPBACK,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
}


class Window:
    """A subclass has `go`, `evaluate`, `_act` and `_screenshot`."""

    async def until(self, expression):
        """Returns the first true value of a JavaScript expression."""
        async with asyncio.timeout(PATIENCE):
            while not (value := await self.evaluate(expression)):
                await asyncio.sleep(0.05)
        return value

    async def click(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        await self.until(f"{element} && !document.getAnimations().length")
        await asyncio.sleep(0.6)  # a quicker click on the same spot would count as a double one
        box = await self.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        middle = {"x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        steps = [
            {"type": "pointerMove", **middle},
            *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")),
        ]
        await self._act([{"type": "pointer", "id": "mouse", "actions": steps}])

    async def type(self, text):
        keys = text.replace("\r", "\ue007")
        steps = [{"type": f"key{way}", "value": key} for key in keys for way in ("Down", "Up")]
        await self._act([{"type": "key", "id": "keyboard", "actions": steps}])

    async def picture(self):
        return base64.b64decode(await self._screenshot())


class _Firefox(Window):
    """By WebDriver BiDi."""

    def __init__(self, socket):
        self._socket, self._ids = socket, count()

    async def begin(self):
        await self._ask("session.new", capabilities={})
        self._tab = (await self._ask("browsingContext.getTree"))["contexts"][0]["context"]

    async def _ask(self, method, **params):
        await self._socket.send_json({"id": next(self._ids), "method": method, "params": params})
        answer = await self._socket.receive_json(timeout=PATIENCE)
        assert answer["type"] == "success", answer
        return answer["result"]

    async def go(self, url):
        await self._ask("browsingContext.navigate", context=self._tab, url=url, wait="interactive")

    async def evaluate(self, expression):
        script = f"JSON.stringify(({expression}) ?? null)"
        done = await self._ask(
            "script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=False
        )
        return json.loads(done["result"]["value"])

    async def _act(self, actions):
        await self._ask("input.performActions", context=self._tab, actions=actions)

    async def _screenshot(self):
        return (await self._ask("browsingContext.captureScreenshot", context=self._tab))["data"]


class _WebKit(Window):
    """By classic WebDriver."""

    def __init__(self, http, url):
        self._http, self._url = http, f"{url}/session"

    async def begin(self):
        self._url += "/" + (await self._ask("", capabilities={}))["sessionId"]

    async def _ask(self, path, method="POST", **params):
        async with self._http.request(method, self._url + path, json=params or None) as response:
            assert response.ok, await response.text()
            return (await response.json())["value"]

    async def go(self, url):
        await self._ask("/url", url=url)

    async def evaluate(self, expression):
        return await self._ask("/execute/sync", script=f"return {expression}", args=[])

    async def _act(self, actions):
        await self._ask("/actions", actions=actions)

    async def _screenshot(self):
        return await self._ask("/screenshot", "GET")


def _free_port():
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


@asynccontextmanager
async def _listening(port, folder, *command):
    """Runs a program with all its children, from when it listens on `port`."""
    with Path(folder, "browser.log").open("w") as log:
        env = {**os.environ, "HOME": str(folder)}
        process = await asyncio.create_subprocess_exec(
            *command, stdout=log, stderr=log, env=env, process_group=0
        )
    try:
        async with asyncio.timeout(2 * PATIENCE):
            while True:
                with suppress(OSError), socket.create_connection((LOOPBACK, port)):
                    break
                await asyncio.sleep(0.1)
        async with aiohttp.ClientSession() as http:
            yield http
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        await process.wait()


@asynccontextmanager
async def firefox(folder, preferences=()):
    port = _free_port()
    with socket.socket() as nowhere:  # bound and not listening, so a proxy that refuses everything
        nowhere.bind((LOOPBACK, 0))
        ports = {f"network.proxy.{scheme}_port": nowhere.getsockname()[1] for scheme in ("http", "ssl")}
        settings = {**_OFFLINE, **ports, **dict(preferences)}
        Path(folder, "user.js").write_text(
            "".join(
                f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items()
            )
        )
        flags = ["--headless", "--profile", str(folder), "--remote-debugging-port", str(port)]
        async with _listening(port, folder, "firefox-esr", *flags) as http:
            window = _Firefox(await http.ws_connect(f"ws://{LOOPBACK}:{port}/session"))
            await window.begin()
            yield window


@asynccontextmanager
async def webkit(folder):
    port = _free_port()
    async with _listening(
        port, folder, "xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"
    ) as http:
        window = _WebKit(http, f"http://{LOOPBACK}:{port}")
        await window.begin()
        yield window
