"""The screen front end, over real SSH."""

import re
import signal

import pytest

from tests.support.servers import new_key
from tests.support.waiting import eventually

RESTORED = (b"\x1b[?1049l", b"\x1b[?25h", b"\x1b[?7h", b"\x1b[?2004l")


async def seated(server, *names, **options):
    terminals = []
    for name in names:
        terminals.append(await server.terminal(f"{name}+kitchen", **options))
        await terminals[-1].until(f"{name} sits down")
    return terminals


def assert_restored(terminal):
    ending = terminal.output[terminal.output.rindex(b"\x1b[0m") :]
    assert [mode for mode in RESTORED if mode not in ending] == []


@pytest.mark.parametrize("keys", ["\x03", "qq", "t\x03", "\x1b[200~unfinished\x03"])
async def test_every_way_out_restores_the_terminal(server, keys):
    (ana,) = await seated(server, "ana")
    ana.type(keys)
    assert await ana.exit_status() == 0
    assert_restored(ana)


async def test_a_guest_who_disconnects_is_told_the_way_back(server):
    ana, ben = await seated(server, "ana", "ben")
    ana.type("\x03")
    login = re.search(r"(ana\+kitchen\+\w+)@", await ana.until("Your seat is kept"))[1]
    await ben.until("ana is away")
    await server.terminal(login)
    await ben.until("ana is back")


async def test_the_old_terminal_is_told_when_the_player_connects_again(server):
    key = new_key()
    (old,) = await seated(server, "ana", key=key)
    await server.terminal("ana+kitchen", key=key)
    await old.exit_status()
    assert "another terminal" in old.text
    assert_restored(old)


async def test_stopping_the_server_tells_players_and_restores_their_terminals(spawn_server):
    server = await spawn_server()
    (ana,) = await seated(server, "ana")
    assert await server.stop(signal.SIGTERM) == 0
    await ana.until("The server is stopping")
    assert_restored(ana)


async def test_a_lone_escape_closes_a_dialog(server):
    (ana,) = await seated(server, "ana")
    ana.type("?")
    await ana.until("Rules and keys")
    ana.type("\x1b")
    await ana.until(lambda text: "Rules and keys" not in text)


@pytest.mark.parametrize("size", [(0, 0), (1, 1), (39, 100), (2**32 - 1, 2**32 - 1)])
async def test_no_window_size_ends_a_connection(server, size):
    (ana,) = await seated(server, "ana", size=(100, 30))
    frames = ana.output.count(b"\x1b[2J")
    ana.channel.change_terminal_size(*size)
    await eventually(lambda: ana.output.count(b"\x1b[2J") > frames)
    assert len(ana.output) < 100_000
    ana.output.clear()
    ana._emulated = 0
    ana.resize(40, 16)
    await ana.until(lambda text: "? help" in text.splitlines()[-1] + text.splitlines()[-2])


async def test_a_storm_of_resizes_is_drawn_a_few_times(server):
    (ana,) = await seated(server, "ana")
    for columns in range(41, 241):
        ana.channel.change_terminal_size(columns, 30)
    ana.resize(30, 10)
    await ana.until("Please make")
    assert ana.output.count(b"\x1b[2J") < 40


async def test_broken_bytes_and_odd_sequences_change_nothing(server):
    (ana,) = await seated(server, "ana")
    for junk in (
        b"\xff\xfe\xc3",
        b"\x1b[97:65u",
        b"\x1b[1114112u",
        b"\x1b[48;24;80;0;0t\x1b[<0;1;1M",
        b"\x1b[48;9999;9999;1;1t",
    ):
        ana.type(junk)
    ana.type("tstill here\r")
    await ana.until("<ana> still here")
    assert ana.output.count(b"\x1b[2J") == 1


async def test_four_depths_of_colour_share_one_table(server):
    clients = {"truecolor": "xterm-direct", "256": "xterm-256color", "16": "xterm", "none": "vt220"}
    terminals = {depth: (await seated(server, f"p{depth}", term=term))[0] for depth, term in clients.items()}
    terminals["truecolor"].type("s")
    for depth, terminal in terminals.items():
        await terminal.until("opens")
        codes = b" ".join(re.findall(rb"\x1b\[([\d;]*)m", terminal.output)).decode()
        found = (
            "truecolor"
            if "38;2;" in codes
            else "256"
            if "38;5;" in codes
            else "16"
            if "37" in codes
            else "none"
        )
        assert found == depth
        assert not ("38;2;" in codes and "38;5;" in codes)


@pytest.mark.parametrize("text", ["[/x]", "[@click=app.screenshot('x')]a", "{name} %s {0}", "[b]\\[/b]"])
async def test_markup_in_chat_stays_text(server, text):
    ana, ben = await seated(server, "ana", "ben")
    ana.type(f"t{text}\r")
    await ben.until(f"<ana> {text}")


async def test_controls_in_chat_reach_no_other_terminal(server):
    (ana,) = await seated(server, "ana")
    eve = await server.api("eve")
    await eve.ask("watch", table="kitchen")
    await eve.ask("chat", text="a\x1b]0;owned\x07\x9b31m\u202eb")
    await ana.until("<eve> a]0;owned31mb")
    assert b"\x1b]0;" not in ana.output


async def test_the_bell_and_title_mark_my_turn_and_can_be_switched_off(server):
    ana, ben = await seated(server, "ana", "ben")
    server.dice.load("21", "31")
    ben.type("m" + "\x1b[B" * 4 + "\r\x1b")
    await eventually(lambda: b"\x1b[23;2t" in ben.output)
    quiet_from = len(ben.output)
    ana.type("s")
    await ana.until("Your turn")
    assert ana.screen.title == "Your turn! Mia: kitchen"
    assert re.sub(rb"\x1b\].*?\x07", b"", ana.output).count(b"\x07") == 1
    ana.type("r\r")
    await ben.until("Your turn")
    assert b"\x07" not in ben.output[quiet_from:]
    await eventually(lambda: ana.screen.title == "Mia: kitchen")


async def test_the_title_of_an_idle_screen_follows_the_turn(server):
    ana, ben = await seated(server, "ana", "ben")
    server.dice.load("66", "31", "41")
    ana.type("s")
    await ana.until("Your turn")
    await ben.until("ana's turn")
    assert ben.screen.title == "Mia: kitchen"
    ana.type("r\r")
    await ben.until("Your turn")
    await eventually(lambda: ben.screen.title == "Your turn! Mia: kitchen")


async def test_the_mouse_is_off_until_it_is_chosen_and_again_at_the_end(server):
    (ana,) = await seated(server, "ana")
    assert b"?1000h" not in ana.output
    assert not re.search(rb"\$p|\[6n|\[>?c", ana.output), "no queries"
    ana.type("m" + "\x1b[B" * 6 + "\r\x1b")
    text = await ana.until(lambda text: b"?1000h" in ana.output and "Esc close" not in text)
    y, x = next(
        (y, line.index("add") + 1) for y, line in enumerate(text.splitlines(), 1) if "add a bot" in line
    )
    ana.type(f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m")
    await ana.until("Ada sits down")
    ana.type("\x03")
    await ana.exit_status()
    assert b"?1000l" in ana.output


async def test_the_lobby_is_live(server):
    ana = await server.terminal("ana")
    await ana.until("No table is listed")
    ben = await server.api("ben")
    await ben.ask("join", table="garden", settings={"listed": True})
    await ana.until("1/12")
    await ben.ask("add_bot", level="easy")
    await ana.until("2/12")
