"""A round in Firefox and in WebKitGTK, and axe-core's verdict. `make test-browsers` runs these."""

import io
import os
from pathlib import Path

import pytest
from msgspec.structs import replace
from PIL import Image

from tests.support.dice import ScriptedDice
from tests.support.servers import ROOT, new_key
from tests.support.waiting import eventually
from tests.web.chromium import DESKTOP, PHONE
from tests.web.drivers import firefox, webkit
from tests.web.sockets import url_of

AXE = ROOT / "build/axe/node_modules/axe-core/axe.min.js"
FELT = (0x0F, 0x5A, 0x41)


@pytest.mark.parametrize("browser", [firefox, webkit])
async def test_a_round(start_web, tmp_path_factory, browser):
    server = await start_web(dice=ScriptedDice())
    ben = await server.api("ben", key=new_key())
    await ben.ask("join", table="kitchen", settings={"first": "ben"})
    table = server.host.lobby.find("kitchen")
    async with browser(tmp_path_factory.mktemp("browser")) as window:
        await window.go(url_of(server) + "/t/kitchen")
        await window.until("document.activeElement.placeholder === 'Your name'")
        await window.type("ana\r")
        await window.until("document.body.dataset.place === 'table'")
        await ben.ask("start")
        server.dice.load("31", "54")
        await ben.move("roll")
        await ben.move("claim", "42")
        await window.click("button[name=roll]")
        await window.click("button[name='61']")
        await window.until("document.querySelector('#moves').textContent.includes('61')")

        picture = await window.picture()
        if folder := os.environ.get("SCREENSHOTS"):
            Path(folder, f"{browser.__name__}.png").write_bytes(picture)
        image = Image.open(io.BytesIO(picture)).convert("RGB")
        pixels = {colour: count for count, colour in image.getcolors(2**24)}
        assert pixels.get(FELT, 0) > image.width * image.height / 20

        step = table.step
        await window.click("button[name=claim]")
        await eventually(lambda: table.step > step)
        await ben.sync()
        await ben.move("lift")
        await window.type("twell done\r")
        await window.until("document.querySelector('#chat').textContent === 'ana well done'")
        [ana] = [client.handle.view for client in server.host.lobby.clients if client.info.name == "ana"]
        assert (ana.game.outcome.call.dice, ana.game.outcome.call.value) == ((5, 4), "61")


async def test_a_firefox_that_scrambles_the_canvas_is_told_so_and_gets_text(server, tmp_path_factory):
    async with firefox(tmp_path_factory.mktemp("browser"), {"privacy.resistFingerprinting": True}) as window:
        await window.go(url_of(server) + "/t/kitchen?name=ana")
        await window.until("document.querySelector('#question-text').textContent.includes('canvas')")
        await window.click("#accept")
        await eventually(lambda: server.host.lobby.clients)
        await window.until("document.querySelector('#log').textContent.includes('kitchen')")


@pytest.mark.parametrize(("device", "theme"), [(PHONE, "dark"), (DESKTOP, "light")], ids=["phone", "desktop"])
async def test_axe_finds_nothing_serious(server, open_tab, device, theme):
    found = []

    async def audit(state):
        await tab.unhurried()
        await tab.page.evaluate(AXE.read_text())
        for fault in (await tab.page.evaluate("axe.run()"))["violations"]:
            if fault["impact"] in ("serious", "critical"):
                found.append((state, fault["id"], [node["html"] for node in fault["nodes"]]))

    ben = await server.api("ben", key=new_key())
    await ben.ask("join", table="kitchen", settings={"first": "ben"})
    tab = await open_tab(url_of(server) + "/t/kitchen#invite=" + "A" * 20, device)
    await tab.notice("You are invited")
    await audit("invited")
    await tab.page.goto(url_of(server) + "/t/kitchen?")
    await tab.keyboard(up=True)
    await audit("name")
    await tab.page.keyboard.type("ana\r")
    await tab.until("ana sits down")
    [ana] = [client for client in server.host.lobby.clients if client.info.name == "ana"]
    ana.set_preferences(replace(ana.preferences, theme=theme))
    await ben.ask("chat", text="hello")
    await ben.ask("start")
    await ben.move("roll")
    await ben.move("claim", "42")
    await tab.page.locator("button[name=roll]").wait_for()
    await audit("my turn")
    await tab.page.locator("button[name=roll]").click()
    await tab.button("66").wait_for()
    await audit("values")
    await tab.press("Menu")
    await audit("sheet")
    await tab.page.locator("#sheet a").click()
    await tab.page.locator("#log p").first.wait_for()
    await audit("text only")
    await server.close()
    await tab.notice("keeps trying")
    await audit("no connection")
    assert found == []
