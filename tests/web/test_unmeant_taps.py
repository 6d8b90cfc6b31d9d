"""Double taps and cut links, in Chromium."""

import asyncio
import os
import time
from itertools import count, cycle

import pytest
from playwright.async_api import expect

from engine.table.commands import Play, Start
from tests.support.clock import FakeClock
from tests.support.servers import new_key
from tests.support.waiting import eventually
from tests.web.chromium import DESKTOP, PHONE, needs_chromium
from tests.web.sockets import url_of

pytestmark = needs_chromium

GAPS = (0.05, 0.15, 0.3, 0.42, 0.5)
# Each button gets one gap, one value stands for all, and the sheet opens in one state.
# ALL_TAPS=1 tries all with all.
EXHAUSTIVE = bool(os.environ.get("ALL_TAPS"))
PHONES = 3
DOCK, SHEET = "#moves, #extras, #values", "#actions"
# How the game stands in each state, as moves of ben and of ana, and a button that only shows then.
STATES = {
    "waiting": (None, "start"),
    "facing": ([("ben", "roll"), ("ben", "claim 42")], "believe"),
    "rolled": ([("ben", "roll"), ("ben", "claim 42"), ("ana", "roll")], "claim 54"),
    "over": ([("ben", "roll"), ("ben", "claim 42"), ("ana", "lift")], "play again"),
}


class Duel:
    """ana plays in a tab and owns the table. ben's client is steered from here."""

    def __init__(self, server, tab, suffix):
        """`suffix` follows both names, so that several duels can share a server."""
        self.server, self.tab, self._suffix, self._tables = server, tab, suffix, count()

    def client(self, name):
        return next(each for each in self.server.host.lobby.clients if each.info.name == name + self._suffix)

    @property
    def session(self):
        return next(
            each for each in self.server.host.connections.sessions if each.client is self.client("ana")
        )

    @property
    def view(self):
        return self.client("ben").handle.view

    async def set_up(self, state):
        """At a new table, which also closes all dialogs."""
        table, (moves, button) = f"t{self._suffix}-{next(self._tables)}", STATES[state]
        ben = self.client("ben")
        self.session._front_end.app.conversation.hide(False)
        owner = self.client("ana").join(
            table, rules={"preset": "maexchen", "lives": 1}, settings={"first": ben.info.name}
        )
        ben.join(table)
        if moves:
            owner.do(Start())
            self.server.dice.load("31", *["54"] * (state == "rolled"))
            for name, move in moves:
                self.client(name).handle.do(Play(*move.split()))
        await self.tab.until(table)
        await self.tab.page.locator("#moves button", has_text=button).wait_for()

    async def cut(self):
        """Returns once the page has found its way back."""
        sockets, session = self.tab.sockets, self.session
        session._transport.abort(None)
        while self.tab.sockets == sockets:  # without this nudge, it would wait longer after each cut
            await self.tab.page.evaluate("dispatchEvent(new Event('online'))")
            await asyncio.sleep(0.1)
        await eventually(lambda: not session.is_detached)
        await self.tab.playing()


@pytest.fixture
async def open_duel(start_web, open_tab):
    server = await start_web(clock=FakeClock())

    async def open_one(device, suffix=""):
        await server.api(f"ben{suffix}", key=new_key())
        tab = await open_tab(f"{url_of(server)}/?name=ana{suffix}", device)
        await tab.until("Lobby")
        return Duel(server, tab, suffix)

    return open_one


@pytest.fixture
def long_beat(monkeypatch):
    """On a busy machine, Playwright can take longer from key to key than any typist."""
    monkeypatch.setattr("tui.input.pauses.BEAT_SECONDS", 30)


async def tap_twice(tab, fingers, button, gap):
    """Returns what the page sent. The taps carry their own times, which a busy machine cannot stretch."""
    await button.scroll_into_view_if_needed()
    await tab.unhurried()
    box, sent, began = await button.bounding_box(), len(tab.sent), time.time()
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    for at in (began, began + gap):
        await asyncio.sleep(at - time.time())
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            await fingers.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at}
            )
    await tab.page.evaluate("new Promise(requestAnimationFrame)")
    return {message[:2] for message in tab.sent[sent:] if message[0] in ("press", "stdin")}


async def tap_all_twice(duel, state, groups):
    tab, gaps = duel.tab, cycle(GAPS)
    fingers = await tab.page.context.new_cdp_session(tab.page)
    app, arrived = duel.session._front_end.app, []
    duel.session.arrival.page.deliver = lambda press: (arrived.append(press), app.feed(press))
    await duel.set_up(state)
    buttons = tab.page.locator(f":is({groups}) button:enabled")
    names = await buttons.evaluate_all("(all) => all.map((each) => each.name)")
    assert len(names) > 1
    for name in (name for name in names if EXHAUSTIVE or not name.isdigit() or name == "66"):
        for gap in GAPS if EXHAUSTIVE else [next(gaps)]:
            await duel.set_up(state)
            step = duel.view.step
            if groups == SHEET:
                await tab.press("Menu")
            presses = await tap_twice(tab, fingers, tab.page.locator(f':is({groups}) [name="{name}"]'), gap)
            assert len(presses) == 1, (state, name, gap, presses)
            await eventually(lambda: len(arrived) >= sum(each[0] == "press" for each in tab.sent))
            await eventually(lambda: app.is_settled)
            assert duel.view.step <= step + 1, (state, name, gap)


async def tap_close_twice(duel):
    tab = duel.tab
    fingers = await tab.page.context.new_cdp_session(tab.page)
    await duel.set_up("facing")
    step = duel.view.step
    for gap in GAPS:
        await tab.choose("help")
        await tab.until("Roll two dice")
        assert len(await tap_twice(tab, fingers, tab.button("close"), gap)) == 1
        await tab.button("believe").wait_for()
    assert duel.view.step == step


async def test_two_taps_on_any_button_are_one_press(open_duel):
    """The phones tap side by side, because most of the time goes to waiting between taps."""
    in_sheet = STATES if EXHAUSTIVE else ["facing"]
    parts = [*((state, DOCK) for state in STATES), *((state, SHEET) for state in in_sheet)]
    phones = asyncio.Semaphore(PHONES)

    async def on_a_phone(number, tapping, *arguments):
        async with phones:
            duel = await open_duel(PHONE, str(number))
            await tapping(duel, *arguments)
            await duel.tab.page.close()

    async with asyncio.TaskGroup() as tasks:
        for number, part in enumerate(reversed(parts)):
            tasks.create_task(on_a_phone(number, tap_all_twice, *part))
        tasks.create_task(on_a_phone(len(parts), tap_close_twice))


async def test_a_turn_by_touch_survives_a_cut_after_every_step(open_duel):
    duel = await open_duel(PHONE)
    tab = duel.tab
    await duel.set_up("facing")
    duel.server.dice.load("54")
    step = duel.view.step
    for press, then in (("believe", "claim 54"), ("65", "claim 65 (a bluff)"), ("help", "close")):
        await duel.cut()
        await (tab.choose(press) if press == "help" else tab.press(press))
        await tab.button(then).wait_for()
    await duel.cut()
    await tab.until("Roll two dice")
    await tab.photograph("phone-attached")
    await tab.press("close")
    await duel.cut()
    assert duel.view.step == step + 1
    await tab.press("claim 65 (a bluff)")
    await duel.cut()
    await tab.until("ana claims 65")
    assert duel.view.step == step + 2


@pytest.mark.usefixtures("long_beat")
@pytest.mark.parametrize("opening", [["t", "no "], ["no "]])
async def test_a_message_survives_a_cut_after_every_word_and_makes_no_move(open_duel, opening):
    duel = await open_duel(DESKTOP)
    tab = duel.tab
    await duel.set_up("facing")
    step = duel.view.step
    for keys in (*opening, "way ", "you ", "liar"):
        await tab.page.keyboard.type(keys)
        await tab.keyboard(up=True)
        await duel.cut()
    await expect(tab.field).to_have_value("no way you liar")
    await tab.page.keyboard.press("Enter")
    await expect(tab.chat).to_have_text(["ana no way you liar"])
    await duel.cut()
    await tab.page.keyboard.type("l\n")
    await expect(tab.chat).to_have_text(["ana no way you liar", "ana l"])
    assert duel.view.step == step


@pytest.mark.usefixtures("long_beat")
async def test_a_draft_and_a_place_as_a_spectator_survive_a_restart(start_web, open_tab):
    server = await start_web()
    await (await server.api("ben", key=new_key())).ask("join", table="kitchen", settings={"listed": True})
    tab = await open_tab(url_of(server) + "/?name=ana", DESKTOP)
    await tab.until("kitchen")
    [ana] = [each for each in server.host.lobby.clients if each.info.name == "ana"]
    ana.watch("kitchen")
    await tab.page.wait_for_url("**/t/kitchen")
    await tab.page.keyboard.type("no way you ")
    await tab.keyboard(up=True)
    sockets, port = tab.sockets, server.host.web_port
    await server.close()
    server = await start_web(web_port=port)
    await tab.reconnected(sockets)
    await tab.page.keyboard.type("liar\n")
    await expect(tab.chat).to_have_text(["ana no way you liar"])
    [ana] = server.host.lobby.clients
    assert [(each.name, each.waiting) for each in ana.handle.view.spectators] == [("ana", False)]
