"""Many Textual apps in one process, over real SSH, because `run_test` hides most of what goes wrong."""

import asyncio
import gc
import sys
import weakref

import pytest
from textual._styles_cache import StylesCache
from textual.css import stylesheet

from engine.table.commands import AddBot, Kick, Say
from server.terminal.screen import ScreenFrontEnd
from tests.support.servers import new_key
from tests.support.stage import Player
from tests.support.waiting import eventually
from tui.app import MiaApp
from tui.runtime.app import KEYS_QUEUED
from tui.runtime.host import SilentDriver
from tui.screens.table import TableScreen


def running_apps():
    return [each for each in gc.get_objects() if type(each) is MiaApp and vars(each).get("_running")]


def rows(screen, player):
    return player.app._canvases[screen].draw()


@pytest.fixture
def no_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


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
        "TEXTUAL_THEME": "nord",
        "NO_COLOR": "1",
        "COLUMNS": "9",
    }
    server = await spawn_server(env=env)
    ana = await server.terminal("ana+kitchen")
    ana.type("as")
    await ana.until("opens")
    ben = await server.terminal("ben", key=new_key())
    await ben.until("Quick game")
    row = ben.text.splitlines().index(next(line for line in ben.text.splitlines() if "Quick game" in line))
    assert ben.screen.buffer[row][20].bg == "ffd75f"
    assert not (tmp_path / "keys").exists()


async def test_stdout_and_stderr_stay_the_servers(server):
    streams = sys.stdout, sys.stderr
    ana = await server.terminal("ana")
    await ana.until("Lobby")
    assert (sys.stdout, sys.stderr) == streams


async def test_keys_in_one_packet_keep_their_order_across_widgets_and_screens(server):
    ana = await server.terminal("ana")
    ana.type("\t\t\rkitchen\rthello all\r\rtlater\r\r?\rtend\r")
    text = await ana.until("<ana> end")
    assert ("<ana> later" in text, [said.text for said in server.host.lobby.find("kitchen").public.chat]) == (
        True,
        ["hello all", "later", "end"],
    )


async def test_a_crash_stays_on_one_screen_keeps_the_seat_and_logs_no_dice(
    server, monkeypatch, caplog, capfd
):
    key, original = new_key(), TableScreen.follow

    def fragile(screen, update):
        if update.view.me == "ana" and update.view.game and update.view.game.dice:
            raise ValueError(update.view.game.dice)
        original(screen, update)

    ana = await server.terminal("ana+kitchen", key=key)
    await ana.until("ana sits down")
    ben = await server.terminal("ben+kitchen")
    await ana.until("ben sits down")
    server.dice.load("21", "31", "64")
    with monkeypatch.context() as patch:
        patch.setattr(TableScreen, "follow", fragile)
        ana.type("s\rr5")
        assert await ana.exit_status() == 1
    assert "Sorry, your screen has crashed" in ana.text
    assert b"\x1b[?1049l" in ana.output
    await ben.until("ana is away")
    logged = caplog.text + "".join(capfd.readouterr())
    assert "error=ValueError at=runtime/test_app.py:" in logged
    assert "6, 4" not in logged
    await (await server.terminal("ana+kitchen", key=key)).until("Enter claim 64")


@pytest.mark.parametrize(
    "method",
    [
        "tui.dialogs.options.Options.heading",
        "tui.dialogs.options.Options.action_close",
        "tui.dialogs.options.Options.body",
        "tui.controls.menu.Menu.action_step",
        "tui.controls.menu.Menu.on_key",
        "tui.controls.menu._Row.render_strips",
    ],
)
async def test_a_crash_anywhere_ends_the_session_and_prints_nothing(server, monkeypatch, capfd, method):
    def fail(*_arguments):
        raise ValueError("six and four")

    monkeypatch.setattr(method, fail)
    ana = await server.terminal("ana+kitchen")
    ana.type("o\x1b[C" + "\x1b" * ("close" in method))
    assert await ana.exit_status() == 1
    assert "six and four" not in "".join(capfd.readouterr()) + ana.text


async def test_no_stock_key_or_call_acts_on_the_host(server, tmp_path, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda *_: pytest.fail("a browser was opened"))
    monkeypatch.setenv("TEXTUAL", "debug,devtools")
    ana = await server.terminal("ana+kitchen")
    ana.type("\x10\x11\x1athello\r")  # the palette, quit and suspend
    await ana.until("<ana> hello")
    (app,) = running_apps()
    assert isinstance(app._driver, SilentDriver)
    assert not (app._driver.can_suspend or app.use_command_palette or app.features)
    app.open_url("https://dice.example")
    with (tmp_path / "source").open("w+b") as source, monkeypatch.context() as patch:
        patch.setattr("threading.Thread.start", lambda _: pytest.fail("a file is being saved"))
        app._driver.deliver_binary(source, delivery_key="", save_path=tmp_path / "delivered")
        assert not source.closed
    assert not (tmp_path / "delivered").exists()


async def test_a_closed_session_is_freed_without_a_full_collection(server, no_collector):
    ana = await server.terminal("ana+kitchen")
    ana.type("as\x1b[A?")
    await ana.until("Rules and keys")
    (app,) = running_apps()
    front_end = next(each for each in gc.get_objects() if type(each) is ScreenFrontEnd and each.app is app)
    nodes = [node for screen in app.screen_stack for node in screen.walk_children(with_self=True)]
    watched = [weakref.ref(each) for each in (app.stylesheet, *nodes, app.conversation.client, front_end)]
    del app, front_end, nodes
    gc.collect()  # which makes all of it old
    ana.drop()

    def freed():
        gc.collect(1)
        return not any(each() for each in watched)

    await eventually(freed, lambda: [type(each()) for each in watched])


@pytest.mark.parametrize(
    ("opens", "closes"), [("p↓→", "\x1b"), ("?↓", "q"), ("oab", "\x1b"), ("b", "q"), ("oden\r", "q")]
)
async def test_a_closed_screen_leaves_next_to_nothing_for_a_full_collection(
    stage, no_collector, opens, closes
):
    ana = await stage.player("ana")
    await ana.type(opens)
    gc.collect()
    await ana.type(closes)
    gc.collect(1)
    assert gc.collect() < 100


async def test_a_closed_dialog_leaves_none_of_its_lines(stage):
    def lines():
        gc.collect()
        return sum(len(each._cache) for each in gc.get_objects() if type(each) is StylesCache)

    ana = await stage.player("ana")
    await ana.type("?q")
    before = lines()
    await ana.type("?q")
    assert lines() <= before


async def test_a_second_app_parses_no_stylesheet_not_even_for_a_known_theme(stage, monkeypatch):
    await (await stage.player("ana")).type("m↓→")
    monkeypatch.setattr(stylesheet, "parse", lambda *_, **__: pytest.fail("parsed again"))
    assert "light" in await (await stage.player("ben")).type("m↓→")


async def test_screens_that_show_the_same_share_their_lines(stage):
    ana, ben = await stage.player("ana"), await stage.player("ben")
    assert rows(ana.app.screen, ana)[3] is rows(ben.app.screen, ben)[3]


async def test_a_key_or_a_burst_of_keys_is_one_write(stage, monkeypatch):
    monkeypatch.setattr("tui.runtime.app.LONGEST_WITHOUT_A_FRAME", 99)
    ana, writes = await stage.player("ana"), []
    ana.write = writes.append
    await ana.send("m")
    await ana.send("\x1b[B" * 3)
    await ana.send("\x1b[C\x1b[D")
    assert len(writes) == 2


async def test_whoever_moves_gets_the_first_frame_and_everyone_gets_one(stage):
    ana, ben, cem = await stage.table("ana", "ben", "cem")
    await stage.turn(ana, "54", "54")
    await ben.type("r61")
    writes = []
    for player in (ana, ben, cem):
        player.write = lambda _data, player=player: writes.append(player)
    ben.front_end.feed(b"\r")
    await stage.settle()
    assert writes == [ben, ana, cem]


async def test_a_quiet_app_has_no_timer_running(stage):
    ana = await stage.player("ana", "kitchen")
    await ana.type("thello")
    assert [timer for timer in asyncio.get_running_loop()._scheduled if not timer.cancelled()] == []


async def test_a_client_in_debt_waits_and_then_skips_to_the_newest_view(stage):
    class InDebt:
        seconds, charged = 0.001, 0

        def charge(self, seconds):
            self.charged += seconds

        def delay(self):
            return self.seconds

    ana, writes = await stage.player("ana", "kitchen"), []
    ana.write, ana.budget = writes.append, InDebt()
    for _ in range(3):
        ana.client.handle.do(AddBot())
        await asyncio.sleep(0.003)
    assert writes == []
    ana.budget.seconds = 0
    await stage.settle()
    assert len(writes) == 1
    assert b"Cleo" in writes[0]


async def test_the_work_of_every_widget_is_charged(stage, monkeypatch):
    spent, charged = [0], []
    monkeypatch.setattr("tui.runtime.activity.thread_time", lambda: spent[0])
    monkeypatch.setattr("server.link._Unlimited.charge", lambda _self, seconds: charged.append(seconds))

    def costly(*_arguments):
        spent[0] += 1

    monkeypatch.setattr("tui.controls.menu.Menu.on_key", costly)
    monkeypatch.setattr("tui.screens.lobby.LobbyScreen.action_watch", costly)
    await (await stage.player("ana")).type("w")
    assert sum(charged) == spent[0] == 2


async def test_news_for_an_idle_screen_is_charged_and_sent_in_one_frame(stage, monkeypatch):
    ana, spent, charged, writes = await stage.player("ana", "kitchen"), [0], [], []
    monkeypatch.setattr("tui.runtime.app.thread_time", lambda: spent[0])
    note_view = ana.app.conversation.note_view
    monkeypatch.setattr(ana.app.conversation, "note_view", lambda view: spent.insert(0, 7) or note_view(view))
    ana.write, ana.app.meter.charge = writes.append, charged.append
    ana.client.handle.do(Say("hello"))
    await stage.settle()
    assert (charged, len(writes)) == ([7], 1)
    assert b"hello" in writes[0]


async def test_ctrl_c_ends_a_session_whose_keys_are_waiting(stage, monkeypatch):
    monkeypatch.setattr("server.terminal.screen.CTRL_C_SECONDS", 0)
    ana = await stage.player("ana")
    monkeypatch.setattr("server.link._Unlimited.delay", lambda _self: 60)
    ana.front_end.feed(b"x" * 2 * KEYS_QUEUED + b"\x03")
    assert len(ana.app._input) == KEYS_QUEUED
    await ana.until("Thanks for playing")


async def test_a_stalled_client_is_drawn_only_when_it_reads_again(stage):
    ana, ben = await stage.table("ana", "ben", start=False)
    ana.stalled, before = True, len(ana.output)
    await ben.type("tanyone?\r")
    assert len(ana.output) == before
    ana.stalled = False
    ana.front_end.resume()
    await ana.until("<ben> anyone?")


async def test_the_terminals_cursor_shows_only_in_a_line_of_text(stage):
    ana = await stage.player("ana")
    assert ana.screen.cursor.hidden
    lines, cursor = (await ana.type("oden")).splitlines(), ana.screen.cursor
    assert not cursor.hidden
    assert lines[cursor.y][: cursor.x].endswith(" den")
    await ana.type("\x1b")
    assert ana.screen.cursor.hidden


@pytest.mark.parametrize("turns", range(0, 60, 5))
@pytest.mark.parametrize("started", [False, True])
async def test_an_app_cancelled_at_any_point_restores_the_terminal_and_leaves_no_error(stage, turns, started):
    errors, before = [], asyncio.all_tasks()
    asyncio.get_running_loop().set_exception_handler(lambda _loop, context: errors.append(context))
    ana = Player(stage, stage.client("ana"), stage.arrival("kitchen"))
    if started:
        await ana.until("kitchen")
        ana.front_end.stop()
    for _ in range(turns):
        await asyncio.sleep(0)
    ana.task.cancel()
    await eventually(lambda: asyncio.all_tasks() <= before, asyncio.all_tasks)
    assert ana.output.count(b"\x1b[?1049l") == ana.output.count(b"\x1b[?1049h")
    assert errors == []


async def test_a_second_app_works_out_no_theme_and_matches_no_selector(stage, monkeypatch):
    await (await stage.player("ana")).type("m")
    monkeypatch.setattr(stylesheet, "_check_selectors", lambda *_: pytest.fail("matched again"))
    first, second = stage.players[0].app, (await stage.player("ben")).app
    assert "Language" in await stage.players[1].type("m")
    assert first.theme_variables is second.theme_variables


async def test_a_screen_has_no_idle_widgets(stage):
    ana = await stage.player("ana")
    assert not ana.app.screen.query("Tooltip, ToastRack")


@pytest.mark.parametrize("keys", ["k↓\r", "o", "w", "we", "m↑\r", "?"])
@pytest.mark.parametrize("size", [(80, 24), (20, 5)])
@pytest.mark.parametrize("loss", ["kick", "close"])
async def test_a_table_that_is_lost_under_any_dialogs_leads_to_the_lobby(stage, keys, size, loss):
    ana, ben = await stage.table("ana", "ben", start=False)
    await ben.type(keys)
    await ben.resize(*size)
    if loss == "kick":
        ana.client.handle.do(Kick("ben"))
    else:
        stage.lobby.find("kitchen").close("closed")
    await stage.settle()
    await ben.resize(80, 24)
    assert "Quick game" in await ben.type("\x1b")


async def test_the_table_goes_on_behind_two_dialogs(stage):
    ana, ben = await stage.table("ana", "ben", rules={"lives": 1})
    await stage.turn(ana, "43", "54")
    await ana.type("m↑\r")
    table, *dialogs = ana.app.screen_stack
    await ben.type("l")
    assert len(dialogs) == 2
    assert "ben wins!" in "".join(row[::2] for row in rows(table, ana))
    assert table.query_one("FinaleBoard").size.height


async def test_scrolling_takes_one_frame_and_only_blocks_that_every_console_has(stage):
    ana = await stage.player("ana")
    before = await ana.type("?")
    assert await ana.send("\x1b[6~") != before
    await ana.type("↑" * 8)
    assert not set(ana.output.decode()) & set("▁▂▃▅▆▇")


async def test_a_terminals_own_16_colours_reach_it_unchanged(stage, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    ana = await stage.player("ana", term="xterm")
    row = next(y for y, line in enumerate(ana.text.splitlines()) if "Quick game" in line)
    assert ana.screen.buffer[row][20].bg == "brightbrown"
