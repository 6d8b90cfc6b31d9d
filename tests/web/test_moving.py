"""The hosting page's way to a new domain. Here 127.0.0.1 is the old one, and localhost the new."""

from tests.support.waiting import eventually
from tests.web.chromium import PHONE, needs_chromium
from tests.web.sockets import url_of

pytestmark = needs_chromium


async def test_a_phone_takes_its_place_along_to_a_new_domain(start_web, open_tab, home):
    server = await start_web(invite_only=True, player_invitations=2)
    old, new = url_of(server), f"http://localhost:{server.host.web_port}"
    _, token = server.host.store.invitations.create("kitchen", uses=1, days=1)
    phone = await open_tab(f"{old}/t/kitchen?name=ana#invite={token}", PHONE)
    await phone.press("Come in")
    await phone.until("To bring a friend")
    await phone.photograph("phone-closed-server")
    (player,) = {client.info.player for client in server.host.lobby.clients}

    (home / "mia.toml").write_text(f'public_url = "{new}"')
    await server.host.reload()
    await phone.page.reload()
    await phone.reconnected(2)  # the first socket only checked the invitation
    await phone.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await phone.choose("preferences")
    await phone.until("My preferences")
    await phone.page.set_viewport_size({"width": 390, "height": 1200})  # in place of scrolling
    await phone.tap("My devices")
    await phone.tap("Add a device")
    await phone.press("copy the link")
    await phone.photograph("phone-moving")
    link = await phone.page.evaluate("navigator.clipboard.readText()")
    assert link.startswith(f"{new}/t/kitchen#device=")

    await phone.page.set_viewport_size(PHONE["viewport"])
    await phone.page.goto(link)
    await phone.press("It is mine")
    await phone.reconnected(3)
    await phone.page.goto(f"{new}/t/kitchen")
    await phone.reconnected(4)
    (seated,) = await eventually(lambda: [each for each in server.host.lobby.clients if each.handle])
    assert (seated.info.player, seated.handle.view.you, len(seated.devices())) == (player, "ana", 2)
    await phone.press("invite")
    await phone.until("2 new friends")
    await phone.photograph("phone-invitation")
