"""A phone, by touch alone, plays a desktop browser and OpenSSH, through a reload and a restart."""

from contextlib import nullcontext

import pytest

from engine.table.commands import SetOptions
from tests.support.dice import ScriptedDice
from tests.support.servers import LOOPBACK, new_key
from tests.support.waiting import eventually
from tests.web.caddy import caddy_before, needs_caddy
from tests.web.chromium import DESKTOP, PHONE, needs_chromium
from tests.web.sockets import url_of

pytestmark = needs_chromium


@pytest.mark.parametrize("https", [False, pytest.param(True, marks=needs_caddy)], ids=["direct", "caddy"])
async def test_a_whole_game(start_web, open_tab, tmp_path, https):
    settings = {"dice": ScriptedDice(), "proxies": [LOOPBACK] if https else []}
    server, key = await start_web(**settings), new_key()
    settings |= {"port": server.port, "web_port": server.host.web_port}

    async def step(name):
        await phone.photograph(f"game-phone-{name}")
        await desktop.photograph(f"game-desktop-{name}")

    async def everyone_sees(text):
        for screen in (phone, desktop, terminal):
            await screen.until(text)

    async def claim_by_keys(type_keys, screen, rolled, claimed):
        server.dice.load(rolled)
        await screen.until("Your turn")
        await type_keys("r")
        await screen.until("make your claim")
        await type_keys(f"{claimed}\r")

    async with caddy_before(server.host.web_port, tmp_path) if https else nullcontext(url_of(server)) as url:
        phone = await open_tab(f"{url}/t/kitchen?name=ana", PHONE, ignore_https_errors=True)
        await phone.until("ana sits down")
        desktop = await open_tab(f"{url}/t/kitchen", DESKTOP, ignore_https_errors=True)
        await desktop.keyboard(up=True)
        await step("1-name")
        await desktop.page.keyboard.type("ben\r")
        await phone.until("ben sits down")
        terminal = await server.program("openssh", "cem+kitchen", key=key)
        await everyone_sees("cem sits down")
        [owner] = [client.handle for client in server.host.lobby.clients if client.info.name == "ana"]
        owner.do(SetOptions({"lives": 1}, {"first": "ana"}))
        await step("2-waiting")
        [cookie] = await phone.page.context.cookies()
        assert (cookie["secure"], cookie["httpOnly"]) == (https, True)

        await phone.press("start")
        await phone.until("Your turn")
        await step("3-started")
        server.dice.load("31")
        await phone.press("roll")
        await phone.until("only you see this")
        await step("4-rolled")

        await phone.page.reload()
        await phone.reconnected(1)
        await phone.until("only you see this")
        await phone.press("43")
        await phone.press("claim 43 (a bluff)")
        await everyone_sees("ana claims 43")
        await step("5-claimed")
        await claim_by_keys(desktop.page.keyboard.type, desktop, "52", "54")
        await everyone_sees("ben claims 54")

        await server.close()
        await phone.notice("keeps trying")
        await step("6-stopped")
        server = await start_web(**settings)
        for tab in (phone, desktop):
            await tab.playing()
        terminal = await server.program("openssh", "cem+kitchen", key=key)
        await claim_by_keys(terminal.type_after_a_pause, terminal, "32", "66")
        await phone.until("Your turn")
        await step("7-facing")

        await phone.press("lift")
        table = server.host.lobby.find("kitchen")
        await eventually(lambda: table.over)
        await everyone_sees("cem loses")
        await step("8-lifted")
        await phone.until("Game over")
        await step("9-over")
        await phone.press("lobby")
        await phone.until("Your tables")
