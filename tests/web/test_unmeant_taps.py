"""Double taps and cut links, in Chromium."""

import asyncio
import os
import time
from itertools import count, cycle, product

import pytest
from playwright.async_api import expect

from engine.table.client_info import ClientInfo
from engine.table.commands import Play, Start
from tests.support.clock import FakeClock
from tests.support.servers import new_key
from tests.support.waiting import eventually, patiently
from tests.web.chromium import DESKTOP, PHONE, needs_chromium
from tests.web.sockets import url_of

pytestmark = needs_chromium

GAPS = (0.05, 0.15, 0.3, 0.42, 0.5)
FORGOTTEN = 2  # seconds after which a tap has nothing to do with the one before
DOCK, SHEET = "#moves, #extras, #values", "#actions"
# How the game stands in each state, as moves of ben and of ana, and a button that only shows then.
STATES = {
    "waiting": (None, "start"),
    "facing": ([("ben", "roll"), ("ben", "claim 42")], "believe"),
    "rolled": ([("ben", "roll"), ("ben", "claim 42"), ("ana", "roll")], "claim 54"),
    "over": ([("ben", "roll"), ("ben", "claim 42"), ("ana", "lift")], "play again"),
}

_MIDDLE_OF = """(selector) => {
    const button = document.querySelector(selector);
    if (button.closest("#sheet")) document.querySelector("#menu").click();
    document.getAnimations().forEach((animation) => animation.finish());
    button.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = button.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
}"""
_WATCH_TOUCHES = """() => addEventListener("touchstart", ({ target }) => {
    const ONCE = { capture: true, once: true };
    const click = (resolve) => addEventListener("click", (tap) => resolve(tap.timeStamp), ONCE);
    window.clicked = target.closest(":disabled") ? null : new Promise(click);
}, { capture: true, passive: true })"""

# Only xterm.js asks for frames. Its canvas is slow to draw, and a tap on it needs no picture.
_STOP_PAINTING = "() => { window.requestAnimationFrame = () => 1; }"


class Duel:
    """ana plays in a tab and owns the table. ben's client is steered from here."""

    def __init__(self, server, tab):
        self.server, self.tab, self._tables = server, tab, count()

    def client(self, name):
        return next(each for each in self.server.host.lobby.clients if each.info.name == name)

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
        table, (moves, button) = f"t-{next(self._tables)}", STATES[state]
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
        await self.catch_up()
        assert button in await self.tab.page.evaluate("moves.textContent")

    async def catch_up(self):
        """Waits until the app has had all that the page sent, and the page all that came of it."""
        await self.tab.round_trip()
        await eventually(lambda: self.session._front_end.app.is_settled)
        await self.tab.round_trip()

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

    async def open_one(device):
        server.host.lobby.enter(ClientInfo(name="ben", key="SHA256:ben", connection="ben", trusted=True))
        tab = await open_tab(f"{url_of(server)}/?name=ana", device)
        await tab.until("Lobby")
        return Duel(server, tab)

    return open_one


@pytest.fixture
def long_beat(monkeypatch):
    """On a busy machine, Playwright can take longer from key to key than any typist."""
    monkeypatch.setattr("tui.input.pauses.BEAT_SECONDS", 30)


class Thumb:
    """Its taps carry their own times, so no gap is waited for, and a busy machine cannot stretch one."""

    def __init__(self, duel, fingers):
        self._duel, self._tab, self._fingers = duel, duel.tab, fingers
        self._time = time.time()

    async def tap_twice(self, selector, gap):
        """Returns what the page sent. The second tap lands on whatever the first one has put there."""
        point = await self._tab.page.evaluate(_MIDDLE_OF, selector)
        sent = len(self._tab.sent)
        self._time = max(self._time, time.time()) + FORGOTTEN
        first = await self._tap(point, self._time)
        await self._duel.catch_up()
        second = await self._tap(point, self._time + gap)
        assert second is None or second - first == pytest.approx(gap * 1000, abs=10)
        await self._duel.catch_up()
        return {message[:2] for message in self._tab.sent[sent:] if message[0] in ("press", "stdin")}

    async def _tap(self, point, at):
        """Returns the time of the click as the page has it, or None for a disabled button, which has none."""
        touches = (
            {"type": kind, "touchPoints": points, "timestamp": at}
            for kind, points in (("touchStart", [point]), ("touchEnd", []))
        )
        await asyncio.gather(*(self._fingers.send("Input.dispatchTouchEvent", each) for each in touches))
        return await patiently(self._tab.page.evaluate("window.clicked"))


@pytest.fixture
async def thumb_and_duel(open_duel):
    duel = await open_duel(PHONE)
    await duel.tab.page.evaluate(_WATCH_TOUCHES)
    await duel.tab.page.evaluate(_STOP_PAINTING)
    return Thumb(duel, await duel.tab.page.context.new_cdp_session(duel.tab.page)), duel


@pytest.mark.parametrize("groups", [DOCK, SHEET], ids=["dock", "sheet"])
@pytest.mark.parametrize("state", STATES)
async def test_two_taps_on_any_button_are_one_press(thumb_and_duel, state, groups):
    """The gaps take turns. `make test-browsers` tries each on every button, which is five times the work."""
    thumb, duel = thumb_and_duel
    await duel.set_up(state)
    buttons = duel.tab.page.locator(f":is({groups}) button:enabled")
    names = await buttons.evaluate_all("(all) => all.map((each) => each.name)")
    assert len(names) > 1
    for name, gap in product(names, GAPS) if os.environ.get("ALL_TAPS") else zip(names, cycle(GAPS[::-1])):
        await duel.set_up(state)
        step = duel.view.step
        presses = await thumb.tap_twice(f':is({groups}) [name="{name}"]', gap)
        assert [id.partition("|")[0] for _, id in presses] == [name], (name, gap)
        assert duel.view.step <= step + 1, (name, gap)


async def test_two_taps_on_close_make_no_move(thumb_and_duel):
    thumb, duel = thumb_and_duel
    await duel.set_up("facing")
    step = duel.view.step
    for gap in GAPS:
        await thumb.tap_twice("#actions [name=help]", gap)
        await duel.tab.until("Roll two dice")
        assert len(await thumb.tap_twice("#moves [name=escape]", gap)) == 1
        await duel.tab.button("believe").wait_for()
    assert duel.view.step == step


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
