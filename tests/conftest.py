"""Fixtures for tests over real SSH. Everything that they start is closed when the test ends.

async def test_a_chat_line_shows(server):
    ana = await server.terminal("ana+kitchen")
    await ana.until("kitchen")
    ben = await server.api("ben")
    await ben.ask("join", table="kitchen")
    await ben.ask("chat", text="hello")
    await ana.until("hello")
"""

import gc
import os
import signal
from contextlib import AsyncExitStack

import pytest
from hypothesis import HealthCheck, settings

from server.memory import YOUNGEST

pytest.register_assert_rewrite("tests.support")

_EVERY_PROFILE = {"deadline": None, "database": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", derandomize=True, **_EVERY_PROFILE)
# pytest --hypothesis-profile long
settings.register_profile("long", derandomize=False, max_examples=5000, **_EVERY_PROFILE)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def _cheap_garbage_collection():
    """As in a server. Otherwise a seventh of the time goes to looking through the modules and the tests."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(YOUNGEST)


@pytest.fixture(autouse=True, scope="session")
def _no_settings_from_the_shell():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("MIA_")]:
            patch.delenv(name)
        yield


@pytest.fixture(autouse=True, scope="session")
def _no_nohup_from_the_shell():
    """Programs inherit an ignored signal, but not a handler that does nothing."""
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)


@pytest.fixture
def home(tmp_path_factory):
    """The home of this test's servers. Short, because the admin socket's path must be."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture
async def _closing():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def start_server(home, tmp_path, _closing):
    """`await start_server(clock=FakeClock(), max_sessions=2)` runs a Host in this process.

    Loopback is trusted unless the test passes `trusted=[]`.
    """
    from tests.support.servers import InProcessServer

    async def start(**options):
        server = InProcessServer(options.pop("home", home), tmp_path, **options)
        _closing.push_async_callback(server.close)
        await server.host.start()
        return server

    return start


@pytest.fixture
async def server(start_server):
    return await start_server()


@pytest.fixture
def spawn_server(home, tmp_path, _closing):
    """`await spawn_server("--max-sessions", "2", env={...})` runs `mia serve` as a process."""
    from tests.support.servers import ServerProcess

    async def spawn(*flags, home=home, **options):
        server = ServerProcess(home, tmp_path)
        _closing.push_async_callback(server.close)
        await server.start(*flags, **options)
        return server

    return spawn


@pytest.fixture
async def open_tab():
    """`await open_tab(url, PHONE)` opens a new browser, and `await open_tab(url, beside=tab)` another tab."""
    from playwright.async_api import async_playwright, expect

    from tests.support.waiting import PATIENCE
    from tests.web.chromium import CHROMIUM, FLAGS, Tab

    expect.set_options(timeout=PATIENCE * 1000)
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
