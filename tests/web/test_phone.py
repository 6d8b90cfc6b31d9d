"""Typing, tapping and the habits of a phone, in Chromium's emulation of one."""

import pytest
from playwright.async_api import expect

from tests.support.servers import new_key
from tests.support.waiting import eventually
from tests.web.chromium import PHONE, needs_chromium
from tests.web.sockets import url_of

pytestmark = needs_chromium

# Headless Chromium has no screen to keep awake, nobody to share with, and never hides a page.
STAND_INS = """
    window.calls = [];
    navigator.share = async ({ url }) => calls.push(url);
    navigator.wakeLock.request = async () => {
        window.awake = true;
        return { release: () => (window.awake = false) };
    };
    Object.defineProperty(document, "hidden", { get: () => window.isHidden });
    Notification.requestPermission = async () => "granted";
    ServiceWorkerRegistration.prototype.showNotification = (title, { body }) => calls.push([title, body]);
"""


@pytest.fixture
async def table(server, open_tab):
    """ana has a phone, and ben, a program, owns the table."""
    ben = await server.api("ben", key=new_key())
    await ben.ask("join", table="kitchen", settings={"first": "ben"})
    phone = await open_tab(url_of(server) + "/t/kitchen?name=ana", PHONE)
    await phone.until("ana sits down")
    return phone, ben


async def open_with_31(ben):
    await ben.ask("start")
    await ben.move("roll")
    await ben.move("claim", "31")


async def test_what_is_typed_is_what_the_others_read(server, table):
    phone, _ = table
    page, keyboard = phone.page, phone.page.keyboard
    composer = await page.context.new_cdp_session(page)

    async def compose(*stages):
        for word in stages:
            at = {"selectionStart": len(word), "selectionEnd": len(word)}
            await composer.send("Input.imeSetComposition", {"text": word, **at})

    await phone.press("talk")
    await phone.keyboard(up=True)
    await keyboard.insert_text("gut❤️")
    await keyboard.press("Backspace")
    await keyboard.press("Enter")
    await keyboard.type("no lie")
    await phone.field.evaluate("(field) => field.setSelectionRange(3, 3)")
    await compose("w", "wa")
    await composer.send("Input.insertText", {"text": "way, a "})
    await keyboard.press("End")
    await compose(" r", " rly", " really")
    await phone.press("send")
    lines = [
        "gut",
        "no way, a lie really",
        "می\u200cخواهم 🩷 👍🏽 🇩🇪 👨\u200d👩\u200d👧 ❤️",
        "<img src=x> &amp;",
    ]
    for line in lines[2:]:
        await keyboard.insert_text(line)
        await keyboard.press("Enter")
    await expect(phone.chat).to_have_text([f"ana {line}" for line in lines])
    [handle] = [client.handle for client in server.host.lobby.clients if client.info.name == "ben"]
    assert [said.text for said in handle.view.chat] == lines

    await keyboard.insert_text("\u200b")  # which the table refuses, so it comes back
    await keyboard.press("Enter")
    await phone.until("nothing to say")
    await expect(phone.field).to_have_value("\u200b")

    await phone.field.fill("half a sen")
    await page.reload()
    await phone.press("talk")
    await expect(phone.field).to_have_value("half a sen")


async def test_targets_are_large_and_the_chat_stays_in_sight_while_claiming(table):
    phone, ben = table
    page = phone.page
    await open_with_31(ben)
    await ben.ask("chat", text="believe me")
    await phone.press("believe")
    await phone.button("66").wait_for()
    for width, height in ((360, 640), (844, 340), (390, 760)):
        before = phone.screen.columns, phone.screen.lines
        await page.set_viewport_size({"width": width, "height": height})
        await eventually(lambda before=before: (phone.screen.columns, phone.screen.lines) != before)
        await phone.until("only you see this")
        await phone.photograph(f"phone-{width}x{height}")
        await expect(phone.chat).to_be_in_viewport(ratio=1)
        measure = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"
        screen, *buttons = await page.locator(".xterm-screen, button:visible").evaluate_all(measure)
        assert 3 * screen["height"] / phone.screen.lines >= 44  # a row of a list
        assert len(buttons) > 21
        for box in buttons:
            assert min(box["width"], box["height"]) >= 44
            assert box["right"] <= width and box["bottom"] <= height


@pytest.mark.parametrize("language", ["de", "fr"])
async def test_all_moves_fit_a_narrow_phone(server, open_tab, language):
    ben = await server.api("ben", key=new_key())
    await ben.ask("join", table="kitchen", rules={"preset": "maexchen"}, settings={"first": "ben"})
    narrow = {**PHONE, "viewport": {"width": 360, "height": 640}}
    phone = await open_tab(url_of(server) + "/t/kitchen?name=ana", narrow, locale=language)
    await phone.until("kitchen")
    await open_with_31(ben)
    await expect(phone.page.locator("button[name=concede]")).to_be_in_viewport(ratio=1)
    await phone.photograph(f"phone-all-moves-{language}")


async def test_back_closes_one_thing_at_a_time_and_a_swipe_scrolls(table):
    phone, _ = table
    page = phone.page

    async def back(*, to):
        await page.wait_for_function(f"() => history.state.depth === {to + 1}")
        await page.evaluate("history.back()")

    await phone.press("talk")
    await back(to=1)
    await phone.keyboard(up=False)
    await phone.choose("preferences")
    await phone.until("My preferences")
    top = phone.text
    fingers = await page.context.new_cdp_session(page)
    # Ended at that speed, the swipe would fling, and the next tap would only stop it.
    for kind, points in (("Start", [450]), ("Move", [350]), ("Move", [50]), ("Cancel", [])):
        touches = [{"x": 200, "y": y} for y in points]
        await fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    assert "My devices" not in top
    await phone.tap("My devices")
    await phone.until("Add a device")
    await back(to=2)
    await phone.until("My preferences")
    await back(to=1)
    await phone.button("invite").wait_for()
    await back(to=0)
    await phone.until("Lobby")
    await page.wait_for_url(lambda url: "/t/" not in url)
    assert phone.sockets == 1


async def test_it_shares_stays_awake_and_calls_its_player(server, table):
    phone, ben = table
    page, link = phone.page, url_of(server) + "/t/kitchen"
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await page.add_init_script(STAND_INS)
    await page.reload()
    for name in ("invite", "share", "copy the link"):
        await phone.press(name)
    await phone.button("copied").wait_for()
    assert await page.evaluate("navigator.clipboard.readText()") == link
    await phone.press("close")

    await open_with_31(ben)
    await page.wait_for_function("() => window.awake && vibrations === 1 && /Your turn/.test(document.title)")
    await ben.ask("end")
    await page.wait_for_function("() => !window.awake")
    await phone.choose("Sound")
    await phone.press("Notify me")
    await page.locator("#notify[aria-pressed=true]").wait_for()
    await page.evaluate("window.isHidden = true")
    await open_with_31(ben)
    await page.wait_for_function("() => calls.length === 2")
    assert await page.evaluate("[calls, vibrations]") == [[link, ["Mia", "Your turn!"]], 1]

    browser = await page.context.new_cdp_session(page)
    manifest = await browser.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["display"]) == ([], "kStandalone")
