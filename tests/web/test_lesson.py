"""The lesson on a phone, by touch alone."""

from tests.support.clock import FakeClock
from tests.web.chromium import PHONE, needs_chromium
from tests.web.sockets import url_of

pytestmark = needs_chromium


async def test_a_phone_shows_the_tip_beside_the_values_and_the_buttons(start_web, open_tab):
    clock = FakeClock()
    server = await start_web(clock=clock)
    phone = await open_tab(url_of(server) + "/?name=ana", PHONE)
    await phone.tap("Learn in two")
    for number, (tip, button) in enumerate(
        [
            ("lesson are set", "roll"),
            ("The higher die", "claim 53"),
            ("must believe you", None),
            ("The bot lifted", "roll"),
        ]
    ):
        await phone.until(tip)
        await phone.photograph(f"lesson-{number}")
        await phone.press(button) if button else clock.advance(10)
    assert not phone.problems
