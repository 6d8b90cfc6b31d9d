"""The page's own behaviour, in Chromium."""

from tests.support.clock import FakeClock
from tests.support.servers import new_key
from tests.support.waiting import eventually
from tests.web.chromium import DESKTOP, PHONE, needs_chromium
from tests.web.sockets import url_of

pytestmark = needs_chromium


def button(tab, name):
    return tab.page.get_by_role("button", name=name)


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
    await button(first, "Play here").click()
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

    await first.page.keyboard.press("Control+c")
    await button(first, "Connect again").wait_for()
    await first.notice("Thanks for playing.")
    await first.photograph("desktop-quit")


async def test_real_keys_still_work_on_a_touch_screen_after_its_keyboard_has_been_up(server, open_tab):
    tablet = await open_tab(url_of(server) + "/t/kitchen", PHONE)
    await tablet.keyboard(up=True)
    await tablet.page.keyboard.type("ana\r")
    await tablet.keyboard(up=False)
    await tablet.until("ana sits down")
    await tablet.page.keyboard.type("a")
    await eventually(lambda: len(server.host.lobby.find("kitchen").seating.seats) == 2)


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
    await eventually(lambda: session not in server.host.connections.sessions)
    assert [client.handle.view.you for client in server.host.lobby.clients] == ["ana"]


async def test_every_refusal_is_in_words_and_plain_mode_is_real_text(start_web, open_tab):
    server = await start_web(password="sesame", max_sessions=1)
    ben = await server.api("ben", password="sesame")
    await ben.ask("join", table="kitchen")
    tab = await open_tab(url_of(server) + "/t/kitchen?mode=plain", PHONE)
    await tab.notice("This server has a password")
    await tab.photograph("phone-password")
    for password, answer in (("wrong", "not the server's password"), ("sesame", "This server is full")):
        await tab.page.get_by_label("The server's password").fill(password)
        await button(tab, "Come in").tap()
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

    await tab.page.get_by_role("link", name="Show the table").tap()  # with no question about the password
    await tab.page.locator(".xterm-screen").wait_for()
    await tab.playing()
    await server.close()
    await tab.notice("The server does not answer.")
    await tab.photograph("phone-down")


async def test_an_address_that_asks_too_often_is_not_told_that_the_server_is_down(start_web, open_tab, web):
    server = await start_web(clock=FakeClock(), trusted=[], connections_per_minute=10)
    tab = await open_tab(url_of(server) + "/?name=ana&mode=plain", DESKTOP)
    [session] = await eventually(lambda: list(server.host.connections.sessions))
    assert [(await web.get(server, "/health")).status for _ in range(40)][-1] == 429
    session._transport.abort(None)
    await tab.notice("Too many connections from your address.")


async def test_links_with_an_invitation_and_a_device_code(start_web, open_tab):
    server = await start_web(invite_only=True)
    _, token = server.host.store.invitations.create("kitchen", uses=1, days=1)
    laptop = await open_tab(f"{url_of(server)}/t/kitchen?name=ana#invite={token}", DESKTOP)
    await laptop.until("kitchen")
    await laptop.page.wait_for_url("**/t/kitchen")
    [ana] = server.host.lobby.clients
    link = f"{url_of(server)}/#device={ana.device_code().code}"

    phone = await open_tab(link, PHONE, locale="de-DE")
    assert await phone.page.locator("html").get_attribute("lang") == "de"
    await phone.page.locator("#decline").wait_for()
    await phone.photograph("phone-link")
    assert phone.sockets == 0
    await phone.page.locator("#decline").tap()
    await phone.page.locator("#decline").wait_for(state="hidden")
    await phone.page.locator("#accept").wait_for()  # not invited
    assert len(ana.devices()) == 1

    await phone.page.goto(link)
    await phone.page.locator("#decline").wait_for()
    await phone.page.locator("#accept").tap()
    await phone.page.wait_for_url("**/t/kitchen")
    await laptop.notice("on another device")
    assert not any(token in url for url in laptop.requests[1:])


async def test_a_phone_types_turns_and_is_told_of_its_turn(server, open_tab):
    phone = await open_tab(url_of(server) + "/t/kitchen", PHONE)
    page = phone.page
    await phone.keyboard(up=True)
    await phone.photograph("phone-name")
    # As a keyboard with suggestions does it: the word is rewritten before it is final.
    keyboard = await page.context.new_cdp_session(page)
    for word in ("c", "clo", "chl"):
        await keyboard.send(
            "Input.imeSetComposition", {"text": word, "selectionStart": len(word), "selectionEnd": len(word)}
        )
    await keyboard.send("Input.insertText", {"text": "chloé"})
    await page.keyboard.press("Enter")
    await phone.keyboard(up=False)
    await eventually(lambda: [client.info.name for client in server.host.lobby.clients] == ["chloé"])

    for width, height in ((750, 342), (750, 150), (320, 480), (390, 664)):
        before = phone.screen.columns, phone.screen.lines
        await page.set_viewport_size({"width": width, "height": height})
        await eventually(lambda before=before: (phone.screen.columns, phone.screen.lines) != before)
        await phone.photograph(f"phone-{width}x{height}")
        box = await page.locator(".xterm-screen").bounding_box()
        assert phone.screen.columns >= 40 and phone.screen.lines >= 10
        assert box["x"] + box["width"] <= width and box["y"] + box["height"] <= height
        assert box["width"] * box["height"] > 0.75 * width * height

    ben = await server.api("ben", key=new_key())
    await ben.ask("join", table="kitchen")
    [chloe] = [client.handle for client in server.host.lobby.clients if client.info.name == "chloé"]
    chloe.set_options({}, {"first": "ben"})
    await phone.tap("kitchen")  # a page may make a sound only after a touch
    for vibrations in (1, 1):
        chloe.start()
        await ben.sync()
        await ben.move("roll")
        await ben.move("claim", "31")
        await page.wait_for_function("() => /your turn/i.test(document.title)")
        assert await page.evaluate("vibrations") == vibrations
        chloe.end()
        await page.wait_for_function("() => !/your turn/i.test(document.title)")
        if await button(phone, "Sound on").count():
            await button(phone, "Sound on").tap()
    await page.reload()
    await button(phone, "Sound off").wait_for()


async def test_a_phone_chats_scrolls_and_goes_back_by_touch(server, open_tab):
    phone = await open_tab(url_of(server) + "/t/kitchen?name=ana", PHONE)
    await phone.until("ana sits down")
    await phone.keyboard(up=False)
    await phone.tap(r"\bmore\b")
    await phone.tap(r"\btalk\b")
    await phone.keyboard(up=True)
    await phone.page.set_viewport_size({"width": 390, "height": 340})  # what the keyboard leaves
    for line in ("no way", "liar"):
        await phone.page.keyboard.type(f"{line}x")
        await phone.page.keyboard.press("Backspace")
        await phone.page.keyboard.press("Enter")
    [ana] = server.host.lobby.clients
    await eventually(lambda: [said.text for said in ana.handle.view.chat] == ["no way", "liar"])
    await phone.photograph("phone-chat")
    await button(phone, "Back").tap()
    await phone.keyboard(up=False)
    await phone.page.set_viewport_size(PHONE["viewport"])
    await phone.until(lambda text: phone.screen.lines > 30 and "more" in text.splitlines()[-2])

    await phone.tap(r"\bmore\b")
    await phone.tap(r"\bhelp\b")
    top = await phone.until(lambda text: "add a bot" not in text and "dice" in text)
    await phone.photograph("phone-help")
    fingers = await phone.page.context.new_cdp_session(phone.page)
    # Ended at that speed, the swipe would fling, and the next tap would only stop it.
    for kind, points in (("Start", [500]), ("Move", [400]), ("Move", [200]), ("Cancel", [])):
        touches = [{"x": 200, "y": y} for y in points]
        await fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    await phone.until(lambda text: text.splitlines()[5:15] != top.splitlines()[5:15])
    await button(phone, "Back").tap()
    await phone.until("add a bot")
