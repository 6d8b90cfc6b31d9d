"""From a link to a seat, in a Chromium with an empty cache and a poor signal.

A relay on loopback makes the signal. It delays each way by half the round trip, lets a new connection wait
one round trip as TCP does, and shares the bandwidth among all connections. It has no TLS, slow start or loss.
"""

import asyncio
import re
from contextlib import asynccontextmanager, suppress
from time import monotonic

from playwright.async_api import async_playwright

from tests.bench.figures import Figure, percentile
from tests.bench.servers import Mia, running
from tests.support.servers import LOOPBACK
from tests.web.chromium import CHROMIUM, FLAGS, PHONE

ROUND_TRIP_SECONDS = 0.15
BYTES_PER_SECOND = 1_600_000 / 8
PACKET_BYTES = 1400
VISITS = 7

# The time since the link was followed, at the first frame drawn after the table has arrived.
_SEATED = """window.seated = new Promise((resolve) => {
    new MutationObserver(() => {
        if (!document.querySelector("button[name=invite]")) return;
        requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now())));
    }).observe(document, { childList: true, subtree: true });
})"""


class _Direction:
    def __init__(self):
        self.bytes = 0
        self._free_at = 0

    async def carry(self, reader, writer, not_before):
        packets = asyncio.Queue()

        async def deliver():
            while (packet := await packets.get())[1]:
                await asyncio.sleep(packet[0] - monotonic())
                writer.write(packet[1])
            writer.close()

        delivering = asyncio.create_task(deliver())
        await asyncio.sleep(not_before - monotonic())
        with suppress(ConnectionError):
            while data := await reader.read(PACKET_BYTES):
                self.bytes += len(data)
                self._free_at = max(self._free_at, monotonic()) + len(data) / BYTES_PER_SECOND
                packets.put_nowait((self._free_at + ROUND_TRIP_SECONDS / 2, data))
                await asyncio.sleep(self._free_at - monotonic())  # so that connections take turns
        packets.put_nowait((0, b""))
        await delivering


@asynccontextmanager
async def _poor_signal(port):
    """Yields the relay's URL, and the direction towards the browser."""
    up, down = _Direction(), _Direction()

    async def relay(from_browser, to_browser):
        connected_at = monotonic() + ROUND_TRIP_SECONDS
        from_server, to_server = await asyncio.open_connection(LOOPBACK, port)
        await asyncio.gather(
            up.carry(from_browser, to_server, connected_at), down.carry(from_server, to_browser, connected_at)
        )

    listener = await asyncio.start_server(relay, LOOPBACK, 0)
    try:
        yield f"http://{LOOPBACK}:{listener.sockets[0].getsockname()[1]}", down
    finally:
        listener.close()


async def measure(options):
    seconds = []
    async with running(Mia, VISITS, {"MIA_WEB_PORT": "0"}) as server, async_playwright() as playwright:
        port = int(re.search(r"http://[^ ]+:([0-9]+)", server.welcome)[1])
        chromium = await playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        async with _poor_signal(port) as (url, down):
            for visit in range(VISITS):
                async with await chromium.new_context(**PHONE) as browser:
                    page = await browser.new_page()
                    await page.add_init_script(_SEATED)
                    await page.goto(f"{url}/t/table{visit}?name=ana", wait_until="commit")
                    seconds.append(await page.evaluate("seated") / 1000)
        await chromium.close()
    yield (
        "A first visit, at 150 ms and 1.6 Mbit/s",
        [
            Figure(f"link to seat, median of {VISITS}", percentile(seconds, 50), "s").must_be("<=", 1.6),
            Figure("the slowest", max(seconds), "s"),
            Figure("received for each", down.bytes / VISITS / 1000, "kB"),
        ],
    )
