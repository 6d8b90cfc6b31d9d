"""QR codes as the screen draws them, read by ZXing, which shares no code with the library that makes them."""

import io

import pytest
import zxingcpp
from PIL import Image

from tests.support.pictures import picture
from tests.support.servers import new_key
from tests.support.waiting import eventually, patiently
from tests.web.chromium import PHONE, needs_chromium
from tests.web.sockets import url_of

URL = "https://dice.example"


def read(image):
    return [code.text for code in zxingcpp.read_barcodes(image, try_invert=False)]


async def shown_by(screen):
    """Waits for a code on an emulated terminal."""
    await screen.until("Esc")
    return await eventually(lambda: read(picture(screen.screen)), lambda: screen.text)


@pytest.mark.parametrize(
    ("term", "size", "env"),
    [
        ("xterm-256color", (80, 24), {}),
        ("xterm", (80, 24), {}),
        ("xterm", (80, 24), {"NO_COLOR": "1"}),
        ("xterm-direct", (120, 40), {"LANG": "C"}),
    ],
    ids=["256 colours", "16 colours", "no colours", "ASCII"],
)
async def test_the_invitation_on_an_ssh_screen(start_web, term, size, env):
    server = await start_web(public_url=URL)
    ana = await server.terminal("ana+kitchen", term=term, size=size, env=env)
    await ana.until("ana sits down")
    ana.type("+")
    assert await shown_by(ana) == [f"{URL}/t/kitchen"]


async def test_the_code_for_another_device_links_it(start_web, web):
    server = await start_web(public_url=URL)
    ana = await server.terminal("ana+kitchen", key=new_key())
    await ana.until("ana sits down")
    ana.type("m")
    await ana.until("My devices")
    ana.type("\x1b[F\r")
    await ana.until("Add a device")
    ana.type("\r")
    [link] = await shown_by(ana)
    page, _, code = link.partition("#device=")
    assert page.startswith(URL)
    phone = await web.enter(server, plain=True, device=code)
    await phone.place(table="kitchen", name="ana")


@needs_chromium
async def test_the_invitation_in_a_phones_browser(start_web, open_tab):
    phone = await open_tab(url_of(await start_web(public_url=URL)) + "/t/kitchen?name=ana", PHONE)
    await phone.until("ana sits down")
    await phone.press("invite")

    async def scan():
        while not (found := read(Image.open(io.BytesIO(await phone.page.screenshot())))):
            pass
        return found

    assert await patiently(scan()) == [f"{URL}/t/kitchen"]
    await phone.photograph("phone-qr-code")
