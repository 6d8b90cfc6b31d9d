"""Three people pass one phone round."""

from tests.support.dice import ScriptedDice
from tests.web.chromium import PHONE, needs_chromium
from tests.web.sockets import url_of

pytestmark = needs_chromium


async def test_one_phone_for_the_whole_table(start_web, open_tab):
    server = await start_web(dice=ScriptedDice("66", "31", "32", "43"))
    phone = await open_tab(f"{url_of(server)}/?name=ana", PHONE)
    await phone.tap("One device for everyone")
    await phone.keyboard(up=True)
    await phone.page.keyboard.type("ben, Zoé")
    await phone.photograph("shared-1-names")
    await phone.page.keyboard.press("Enter")
    await phone.until("Zoé sits down")
    await phone.photograph("shared-2-waiting")
    for button in ("start", "I am ana", "roll"):
        await phone.press(button)
    await phone.until("only you see")
    await phone.page.reload()
    await phone.reconnected(1)
    assert "only you see" not in await phone.until("Pass the device to ana")
    for button in ("I am ana", "54", "claim 54 (a bluff)"):
        await phone.press(button)
    assert "43" not in await phone.until("Pass the device to ben")
    await phone.photograph("shared-3-cover")
    for button in ("I am ben", "lift"):
        await phone.press(button)
    await phone.until("ana loses a life")
    await phone.photograph("shared-4-lift")
    assert phone.problems == []
