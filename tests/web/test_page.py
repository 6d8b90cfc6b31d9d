"""The page's own behaviour, in Chromium."""

from msgspec.structs import replace
from playwright.async_api import expect

from tests.support.clock import FakeClock
from tests.support.waiting import eventually
from tests.web.chromium import DESKTOP, PHONE, needs_chromium
from tests.web.sockets import url_of

pytestmark = needs_chromium


async def test_two_tabs_do_not_fight_and_a_lost_connection_mends_itself(server, open_tab):
    first = await open_tab(url_of(server) + "/t/kitchen?name=ana&ping=/elsewhere", DESKTOP)
    await first.until("kitchen")
    await first.page.wait_for_url("**/t/kitchen")
    assert all(
        url.startswith(url_of(server)) and not url.endswith("/elsewhere") for url in first.requests[1:]
    )

    second = await open_tab(first.page.url, beside=first)
    await first.notice("another tab")
    await first.photograph("desktop-other-tab")
    await first.press("Play here")
    await second.notice("another tab")
    await first.playing()
    assert (first.sockets, second.sockets) == (2, 1)

    await first.page.context.set_offline(True)
    [session] = server.host.connections.sessions
    session._transport.abort(None)
    await first.notice("This device is offline.")
    await first.page.context.set_offline(False)
    await first.reconnected(2)
    assert [client.handle.view.you for client in server.host.lobby.clients] == ["ana"]
    assert second.sockets == 1

    await first.choose("leave")
    await first.until("Lobby")
    await first.choose("quit")
    await first.button("Connect again").wait_for()
    await first.notice("Thanks for playing.")
    await first.photograph("desktop-quit")


async def test_real_keys_still_work_on_a_touch_screen_after_its_keyboard_has_been_up(server, open_tab):
    tablet = await open_tab(url_of(server) + "/t/kitchen", PHONE)
    await tablet.keyboard(up=True)
    await tablet.page.keyboard.type("ana\r")
    await tablet.keyboard(up=False)
    await tablet.until("ana sits down")
    await tablet.page.keyboard.type("a")
    await eventually(lambda: len(server.host.lobby.find("kitchen").seats) == 2)


async def test_a_socket_that_has_died_in_silence_is_replaced(server, open_tab):
    tab = await open_tab("about:blank", PHONE)
    await tab.page.clock.install()
    await tab.page.goto(url_of(server) + "/t/kitchen?name=ana")
    await tab.until("kitchen")
    [session] = server.host.connections.sessions
    session._transport._connection.transport.pause_reading()
    while tab.sockets == 1:
        await tab.page.clock.run_for(1000)
    await tab.playing()
    assert list(server.host.connections.sessions) == [session]
    assert [client.handle.view.you for client in server.host.lobby.clients] == ["ana"]


async def test_every_refusal_is_in_words_and_plain_mode_is_real_text(start_web, open_tab):
    server = await start_web(password="sesame", max_sessions=1)
    ben = await server.api("ben", password="sesame")
    await ben.ask("join", table="kitchen")
    tab = await open_tab(url_of(server) + "/t/kitchen?mode=plain", PHONE)
    await tab.notice("This server has a password")
    await tab.photograph("phone-password")
    for password, answer in (("wrong", "not the server's password"), ("sesame", "This server is full")):
        await tab.page.get_by_placeholder("The server's password").fill(password)
        await tab.press("Come in")
        await tab.notice(answer)
    await tab.photograph("phone-full")

    server.host.settings = server.host.settings.model_copy(update={"max_sessions": 2})
    log, field = tab.page.get_by_role("log"), tab.page.get_by_label("Type a command")
    await log.get_by_text("What should the others call you?").wait_for()
    await field.fill("ana")
    await field.press("Enter")
    await log.get_by_text("at table kitchen").wait_for()
    await ben.ask("chat", text="<img src=x> &amp;")
    await log.get_by_text("<img src=x> &amp;").wait_for()
    assert await log.locator("img").count() == 0
    await tab.photograph("phone-plain")

    await tab.press("Menu")
    await tab.unhurried()
    await (
        tab.page.locator("#sheet").get_by_role("link", name="Show the table").tap()
    )  # asking for no password
    await tab.page.locator(".xterm-screen").wait_for()
    await tab.playing()
    health = url_of(server) + "/health"
    await server.close()
    await tab.notice("The server does not answer.")
    sockets, asked = tab.sockets, len(tab.requests)
    await eventually(lambda: len(tab.requests) > asked)
    assert (tab.requests[-1], tab.sockets) == (health, sockets)
    await tab.photograph("phone-down")


async def test_an_address_that_asks_too_often_is_not_told_that_the_server_is_down(start_web, open_tab, web):
    server = await start_web(clock=FakeClock(), trusted=[], connections_per_minute=10)
    tab = await open_tab(url_of(server) + "/?name=ana&mode=plain", DESKTOP)
    [session] = await eventually(lambda: list(server.host.connections.sessions))
    assert [(await web.get(server, "/health")).status for _ in range(40)][-1] == 429
    session._transport.abort(None)
    await tab.notice("Too many connections from your address.")


async def test_an_invitation_is_spent_only_by_coming_in_and_a_device_code_only_by_saying_yes(
    start_web, open_tab
):
    server = await start_web(invite_only=True)
    _, token = server.host.store.invitations.create("kitchen", uses=1, days=1)
    delivered = f"{url_of(server)}/t/kitchen?name=ana#invite={token})."
    in_chat_app = await open_tab(delivered, PHONE)
    await in_chat_app.notice("You are invited")
    await in_chat_app.photograph("phone-invited")
    laptop = await open_tab(in_chat_app.page.url, DESKTOP)
    await laptop.press("Come in")
    await laptop.until("ana sits down")
    await laptop.page.wait_for_url("**/t/kitchen")
    assert len(server.host.connections.sessions) == 1
    await in_chat_app.page.reload()
    await in_chat_app.notice("used up")  # before it asks for a name
    await laptop.page.goto("about:blank")
    await laptop.page.goto(delivered)  # next week, with no question
    await laptop.reconnected(2)
    [ana] = [client for client in server.host.lobby.clients if client.handle]
    link = f"{url_of(server)}/#device={ana.device_code().code}."

    phone = await open_tab(link, PHONE)
    await phone.press("Do not link")
    await phone.notice("invite")
    assert len(ana.devices()) == 1

    await phone.page.goto(link)
    await phone.press("It is mine")
    await phone.page.wait_for_url("**/t/kitchen")
    await laptop.notice("on another device")
    assert not any(token in url.partition("#")[0] for url in laptop.requests)


async def test_a_personal_link_hands_its_code_to_the_login_when_the_player_comes_in(server, open_tab):
    tab = await open_tab(url_of(server) + "/t/kitchen?name=ana#code=ABCDE12345!", DESKTOP)
    await tab.notice("for one person")
    assert tab.sockets == 0
    await tab.press("Come in")
    await eventually(lambda: tab.sent)
    assert {"table": "kitchen", "name": "ana", "code": "ABCDE12345"}.items() <= tab.sent[0][1].items()


async def test_on_a_desktop_keys_reach_the_chat_whole_and_the_focus_reaches_every_control(server, open_tab):
    tab = await open_tab(url_of(server) + "/t/kitchen?name=ana", DESKTOP)
    page, keyboard = tab.page, tab.page.keyboard
    await tab.until("ana sits down")
    await tab.playing()
    await keyboard.type("tno way, that is a lie\r", delay=8)  # the field takes over somewhere in between
    await tab.keyboard(up=True)
    await keyboard.type("liar\r\r")
    await tab.keyboard(up=False)
    await expect(tab.chat).to_have_text(["ana no way, that is a lie", "ana liar"])

    x, y = await tab.point_at("ana sits down")
    await page.mouse.dblclick(x, y)
    for copy in ("Control+c", "Control+Shift+C", "Control+KeyC"):
        await keyboard.press(copy)
    reached = set()
    for _ in range(12):
        await keyboard.press("Tab")
        reached.add(
            await page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")
        )
    assert {"Text only", "Chat", "Menu", "add a bot", "invite", "options"} <= reached
    assert not any(message == ("stdin", "\x03") for message in tab.sent)


async def test_the_page_follows_the_language_and_the_theme_and_remembers_text_only(server, open_tab):
    tab = await open_tab(url_of(server) + "/t/kitchen?name=ana", PHONE, locale="fr-FR")
    page = tab.page
    await tab.until("kitchen")
    assert await page.locator("html").get_attribute("lang") == "fr"
    [ana] = server.host.lobby.clients
    ana.set_preferences(replace(ana.preferences, language="de", theme="light"))
    await page.keyboard.type("a")  # any frame will do
    await page.locator("html[lang=de]").wait_for(state="attached")
    assert (
        await page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        == "rgb(246, 241, 228)"
    )
    await tab.press("Menü")
    await tab.photograph("phone-light")
    await tab.unhurried()
    await page.locator("#sheet").get_by_role("link", name="Nur Text").tap()
    await page.locator("#log p").first.wait_for()

    await page.goto(url_of(server) + "/t/kitchen")
    await tab.keyboard(up=True)
    await page.keyboard.type("help\rhelp\r")
    await page.wait_for_function("() => log.scrollHeight > 2 * log.clientHeight")
    await page.set_viewport_size({"width": 390, "height": 340})  # what a keyboard leaves
    await page.keyboard.type("bot\rset first ana\rstart\r")
    await page.wait_for_function("() => vibrations === 1")
    await expect(page.locator("#log p").last).to_be_in_viewport()
