import pytest

from tests.web.chromium import CHROMIUM, FLAGS, Tab
from tests.web.sockets import WebClient


@pytest.fixture
def start_web(start_server):
    return lambda **settings: start_server(**{"web_port": 0, **settings})


@pytest.fixture
async def server(start_web):
    return await start_web()


@pytest.fixture
async def web():
    client = WebClient()
    async with client.http:
        yield client


@pytest.fixture
async def open_tab(monkeypatch):
    """`await open_tab(url, PHONE)` opens a new browser, and `await open_tab(url, beside=tab)` another tab."""
    from playwright.async_api import async_playwright

    # A test taps a new button sooner than any thumb could mean to.
    monkeypatch.setattr("tui.widgets.key_bar.SETTLE_SECONDS", 0)

    tabs = []
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)

        async def open_one(url, device=(), *, beside=None, **options):
            context = beside.page.context if beside else await chromium.new_context(**dict(device), **options)
            tabs.append(await Tab.open(context, url))
            return tabs[-1]

        yield open_one
        await chromium.close()
    assert [problem for tab in tabs for problem in tab.problems] == []
