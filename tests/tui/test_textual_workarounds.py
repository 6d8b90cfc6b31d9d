"""Many Textual apps in one process, over real SSH, because `run_test` hides most of what goes wrong."""

import asyncio
import gc
import sys
import weakref
from types import SimpleNamespace

import pytest

from server.terminal.driver import LinkDriver
from server.terminal.screen import ScreenFrontEnd
from tests.support.servers import new_key
from tests.support.stage import Stage
from tests.support.waiting import eventually
from tui.app import MiaApp
from tui.table.page import TablePage


def running_apps():
    return [each for each in gc.get_objects() if type(each) is MiaApp and vars(each).get("_running")]


async def test_a_second_login_works_while_a_screen_is_live(server):
    factory = asyncio.get_running_loop().get_task_factory()
    ana = await server.terminal("ana+kitchen")
    await ana.until("ana sits down")
    assert asyncio.get_running_loop().get_task_factory() is factory
    await server.terminal("ben+kitchen", key=new_key())
    await ana.until("ben sits down")


async def test_the_real_server_takes_logins_during_a_game_and_ignores_the_hosts_variables(
    spawn_server, tmp_path
):
    env = {
        "TEXTUAL_DEBUG": "1",
        "TEXTUAL_LOG": str(tmp_path / "keys"),
        "TEXTUAL_PRESS": "q,q",
        "NO_COLOR": "1",
        "COLUMNS": "9",
    }
    server = await spawn_server(env=env)
    ana = await server.terminal("ana+kitchen")
    ana.type("as")
    await ana.until("opens")
    ben = await server.terminal("ben+kitchen", key=new_key())
    await ben.until("You are watching")
    assert b"38;5;" in ben.output
    assert not (tmp_path / "keys").exists()


async def test_stdout_and_stderr_stay_the_servers(server):
    streams = sys.stdout, sys.stderr
    ana = await server.terminal("ana")
    await ana.until("Lobby")
    assert (sys.stdout, sys.stderr) == streams


@pytest.mark.parametrize("method", ["press", "draw", "updated"])
async def test_a_crash_stays_on_one_screen_keeps_the_seat_and_logs_no_dice(
    server, monkeypatch, caplog, capfd, method
):
    key, original = new_key(), getattr(TablePage, method)

    def fragile(page, *arguments):
        game = page.ui.table.game
        if page.ui.table.me == "ana" and game and game.dice:
            raise ValueError(game.dice)
        return original(page, *arguments)

    ana = await server.terminal("ana+kitchen", key=key)
    await ana.until("ana sits down")
    ben = await server.terminal("ben+kitchen")
    await ana.until("ben sits down")
    server.dice.load("21", "31", "64")
    with monkeypatch.context() as patch:
        patch.setattr(TablePage, method, fragile)
        ana.type("sr5")
        assert await ana.exit_status() == 1
    assert "Sorry, your screen has crashed" in ana.text
    assert b"\x1b[?1049l" in ana.output
    await ben.until("ana is away")
    logged = caplog.text + "".join(capfd.readouterr())
    assert "error=ValueError at=tui/test_textual_workarounds.py:" in logged
    assert "6, 4" not in logged
    await (await server.terminal("ana+kitchen", key=key)).until("Enter claim 64")


async def test_no_stock_key_or_call_acts_on_the_host(server, tmp_path, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda *_: pytest.fail("a browser was opened"))
    monkeypatch.setenv("TEXTUAL", "debug,devtools")
    ana = await server.terminal("ana+kitchen")
    ana.type("\x10\x11\x1athere\r")  # the palette, quit and suspend
    await ana.until("<ana> here")
    (app,) = running_apps()
    assert isinstance(app._driver, LinkDriver)
    assert not (app._driver.can_suspend or app.use_command_palette or app.features)
    app.open_url("https://dice.example")
    with (tmp_path / "source").open("w+b") as source:
        app._driver.deliver_binary(source, delivery_key="", save_path=tmp_path / "delivered")
        assert not source.closed
    assert not (tmp_path / "delivered").exists()


async def test_textual_can_read_back_what_the_terminal_shows(server):
    ana = await server.terminal("ana+kitchen")
    text = await ana.until("? help")
    (app,) = running_apps()
    assert "\n".join(app.stage.render_line(y).text.rstrip() for y in range(24)) == text


async def test_a_closed_session_is_freed_without_the_garbage_collector(server):
    ana = await server.terminal("ana+kitchen")
    ana.type("as\x1b[A?")
    await ana.until("Rules and keys")
    (app,) = running_apps()
    front_end = next(each for each in gc.get_objects() if type(each) is ScreenFrontEnd and each._app is app)
    watched = [weakref.ref(each) for each in (app, app.stage, app.ui, app.ui.client, front_end)]
    del app, front_end
    gc.disable()
    try:
        ana.drop()
        await eventually(lambda: not any(each() for each in watched), lambda: [each() for each in watched])
    finally:
        gc.enable()


@pytest.mark.parametrize("turns", range(0, 40, 3))
async def test_an_app_cancelled_at_any_point_restores_the_terminal_and_leaves_no_error(turns):
    stage, written, errors = Stage(), bytearray(), []
    asyncio.get_running_loop().set_exception_handler(lambda _loop, context: errors.append(context))
    link = SimpleNamespace(write=written.extend, stalled=False)
    front_end = ScreenFrontEnd(stage.client("ana"), link, stage.arrival("kitchen"))
    before = asyncio.all_tasks()
    running = asyncio.create_task(front_end.run())
    await eventually(lambda: b"kitchen" in written)
    front_end.stop()
    for _ in range(turns):
        await asyncio.sleep(0)
    running.cancel()
    await eventually(lambda: asyncio.all_tasks() <= before, asyncio.all_tasks)
    gc.collect()
    assert b"\x1b[?1049l" in written
    assert errors == []
