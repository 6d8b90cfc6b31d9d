"""Seeded random keys, pastes, clicks and resizes over real SSH, on every screen and dialog.

MONKEY_SEEDS=20 runs it at length.
"""

import asyncio
import os
import random
import re
from itertools import count

import pytest

from engine.table.client_info import Preferences
from engine.table.commands import NewCode, Play, SetOptions, Start
from tests.support.clock import FakeClock
from tests.support.servers import new_key
from tests.support.terminals import ESCAPE
from tests.support.waiting import eventually
from tui.dialogs.base import Dialog

MARKUP = ["[/x]", "[@click=app.screenshot('x')]a", "[b]\\[/b] {0} %s $gold", "[link=a]", "प्रियंका 界 👨‍👩‍👧 ❤️"]
KEYS = [
    *"abcdefghijklmnopqrstuvwxyz0123456789?+)!,*-( L\t\x7f\x0c\x17\x15\x01",
    *["\r"] * 6,
    *[f"\x1b[{key}" for key in ("A", "B", "C", "D", "A", "B", "B", "H", "F", "5~", "6~", "3~", "Z", "1;2D")],
    *[ESCAPE, "\x1bb", "é", "界"],
]
SIZES = [(80, 24), (40, 10), (43, 39), (120, 36), (50, 12), (40, 16), (200, 50), (7, 3)]
BEAT = 0.005  # seconds, so that keys can come both alone and in bursts
UP, DOWN = "\x1b[A", "\x1b[B"
# The keys that lead there from a table whose game is over, or running.
ROUTES = {
    "over": ["", "?", "o", f"o{UP}\r", f"o{DOWN * 4}\r", "k", f"k{DOWN}\r", "m", f"m{UP}\r", f"m{UP}\r\r",
             "c", "v", "w", "we", "we\r", "wk", "+", "t", "\x1b[5~", "q", "qp", "qo", "qj", "qn", "qb", "qr"],
    "playing": ["", "r", "c", "e", "t", "v", "w"],
}  # fmt: skip


def dialogs(kind=Dialog):
    subclasses = [each for each in kind.__subclasses__() if each.__module__.startswith("tui.")]
    return {leaf for each in subclasses for leaf in dialogs(each)} or {kind}


def misbehave(rng, terminal):
    kind = rng.random()
    if kind < 0.07:
        terminal.type(f"\x1b[200~{rng.choice(MARKUP)}\r\x1b[201~")
    elif kind < 0.17:
        x, y, button = rng.randint(1, 82), rng.randint(1, 25), rng.choice([0, 0, 0, 2, 64, 65])
        terminal.type(f"\x1b[<{button};{x};{y}M\x1b[<{button};{x};{y}m")
    else:
        terminal.type(rng.choice(KEYS))


async def drawn(terminal):
    """Waits until the keys so far have been taken, by asking for a whole frame behind them."""
    terminal.output.clear()
    if not terminal.channel.is_closing():
        terminal.type("\x0c")
    await eventually(lambda: b"\x1b[2J" in terminal.output or terminal.channel.is_closing())


async def pause(terminal):
    await drawn(terminal)
    await asyncio.sleep(2 * BEAT)


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEY_SEEDS", 1))))
async def test_nothing_crashes(start_server, monkeypatch, caplog, tmp_path, seed):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("server.terminal.screen.RESIZE_SECONDS", 0)
    monkeypatch.setattr("tui.input.pauses.BEAT_SECONDS", BEAT)
    opened, reached, mount = set(), set(), Dialog.update_content
    monkeypatch.setattr(Dialog, "update_content", lambda self: (opened.add(type(self)), mount(self)))
    server = await start_server(clock=FakeClock(), public_url="https://dice.example")
    rng, numbers = random.Random(seed), count()

    async def visit(phase, route):
        opened.clear()
        table, key = f"t{next(numbers)}", new_key()
        ana = await server.terminal(
            f"ana+{table}", key=key, term=rng.choice(["xterm-direct", "xterm", "vt220"])
        )
        await eventually(lambda: table.encode() in ana.output)
        (me,) = [each for each in server.host.lobby.clients if each.info.key == key.get_fingerprint()]
        me.set_preferences(
            Preferences(mouse=True, language=rng.choice(["en", "de", "fr"]), rules_offered=True)
        )
        other = await server.api("界प्रियंका_b")
        await other.ask("join", table=table)
        for text in MARKUP:
            await other.ask("chat", text=text)
        me.handle.do(SetOptions({"lives": 1}, {"first": "ana"}))
        me.handle.do(Start())
        if phase == "over":
            me.handle.do(Play("roll"))
            me.handle.do(Play("claim", "31"))
            await other.move("lift")
        if route == "namesake":
            await ana_leaves(ana)
            ana, route = await server.terminal(f"ana+{table}"), "jk"
            await eventually(lambda: table.encode() in ana.output)
        elif route == "newcomer":
            code = me.handle.do(NewCode())
            for login, own_key in (f"ana+{table}+{code}", new_key()), (f"ana+{table}", key):
                await ana_leaves(ana)
                ana, route = await server.terminal(login, key=own_key), "j"
                await ana.until(table)
        for key in re.findall(r"\x1b\[\d*.|.", route):
            await pause(ana)
            ana.type(key)
        await drawn(ana)
        reached.update(opened)  # by the route, and not by luck
        for _ in range(3):
            await drawn(ana)
            if ana.channel.is_closing():  # the keys may have quit, which must end with status 0 too
                break
            ana.channel.change_terminal_size(*rng.choice(SIZES))
            for _ in range(8):
                if not ana.channel.is_closing():
                    misbehave(rng, ana)
                await asyncio.sleep(rng.choice([0, 2 * BEAT]))
        await ana_leaves(ana)
        assert "crashed" not in caplog.text, (phase, route)

    async def ana_leaves(ana):
        if not ana.channel.is_closing():
            ana.channel.write_eof()
        assert await ana.exit_status() == 0, caplog.text

    for phase, routes in ROUTES.items():
        for route in routes:
            await visit(phase, route)
    await visit("playing", "namesake")
    await visit("over", "newcomer")
    assert dialogs() - reached == set()
    assert not list(tmp_path.glob("*.svg"))
