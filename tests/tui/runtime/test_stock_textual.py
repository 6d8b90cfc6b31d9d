"""What Textual's own guide teaches works inside Mia, and beside it."""

import asyncio

from textual import on, work
from textual.app import App
from textual.reactive import reactive
from textual.screen import ModalScreen, Screen
from textual.widgets import Button, Footer, Input, Label

from engine.table.commands import Kick
from tests.support.waiting import eventually
from tests.tui.runtime.test_app import running_apps
from tui.news import TableChanged


class Ask(ModalScreen[str]):
    DEFAULT_CSS = "Ask { align: center middle; } Ask > * { width: 30; }"
    seats = reactive(0)

    def compose(self):
        yield from (Label("Who buys?"), Input(), Button("Done"))

    @on(Input.Submitted)
    def answer(self, event):
        self.dismiss(event.value)

    def on_table_changed(self, news: TableChanged):
        self.seats = len(news.view.seats)

    def watch_seats(self, seats):
        if seats:
            self.query_one(Label).update(f"Who of the {seats} buys?")


async def test_an_ordinary_app_runs_in_the_same_process(stage):
    class Ordinary(App):
        answer = None

        def compose(self):
            yield Footer()

        @work
        async def on_mount(self):
            self.answer = await self.push_screen_wait(Ask())

    ana, app = await stage.player("ana"), Ordinary()
    factory = asyncio.get_running_loop().get_task_factory()
    async with app.run_test() as pilot:
        await pilot.pause()
        assert "buys?" in app.export_screenshot()
        await pilot.press("m", "e", "enter")
        await app.workers.wait_for_complete()
    asyncio.get_running_loop().set_task_factory(factory)
    assert app.answer == "me"
    assert "Language" in await ana.type("m")


async def test_a_stock_modal_a_worker_and_a_notification_work_over_ssh(server):
    ana = await server.terminal("ana+kitchen")
    await ana.until("ana sits down")
    (app,) = running_apps()

    async def ask():
        app.notify(f"{await app.push_screen_wait(Ask())} buys", timeout=0.5)

    app.call_later(app.run_worker, ask)
    assert "ana sits down" in await ana.until("Who buys?")
    await server.terminal("ben+kitchen")
    assert "ben sits down" in await ana.until("Who of the 2 buys?")
    ana.type("[/x]\rthi\r")
    assert "Who of" not in await ana.until("[/x] buys")
    await ana.until("<ana> hi")
    await eventually(lambda: "buys" not in ana.text)


async def test_a_stock_screen_takes_keys_and_goes_with_its_table(stage):
    class Notes(Screen):
        def compose(self):
            yield from (Input(id="first"), Input(id="second"), Footer())

    ana, ben = await stage.table("ana", "ben", start=False)
    ben.app.call_later(ben.app.push_screen, Notes())
    await ben.send("one\ttwo")
    assert [line.value for line in ben.app.screen.query(Input)] == ["one", "two"]
    assert "two" in ben.text
    ana.client.handle.do(Kick("ben"))
    await ben.until("Lobby")
