"""Who gets in, and as whom, through the real doors of a server that is for the invited only."""

import re

import asyncssh
import pytest

from tests.released.visitors import VisitedServer, cookie_of, key_of
from tests.support.clock import FakeClock
from tests.support.waiting import eventually


@pytest.fixture
async def server(home, tmp_path):
    server = VisitedServer(home, tmp_path, clock=FakeClock(), invite_only=True)
    await server.host.start()
    server.token = (await server.admin("invite"))["login"].rpartition("+")[2]
    yield server
    await server.close()


async def key_gets_in(server, key):
    try:
        return (await server.run("", "tables", key=key_of(key), preferred_auth="publickey")).exit_status == 0
    except asyncssh.DisconnectError:
        return False


async def browser_gets_in(server, browser, **address):
    page = await server.web.enter(server, secret=cookie_of(browser), plain=True, **address)
    await eventually(lambda: page.output or "bye" in page.messages)
    return "bye" not in page.messages


async def link_code(reader):
    return re.search(r"link (\w{10})", await reader.say("link"))[1]


async def found_the_kitchen(server):
    """ana over SSH, and ben in a browser."""
    ana = await server.plain(f"ana+kitchen+{server.token}", "ana")
    ben = await server.browse("ben", name="ben", table="kitchen", invite=server.token)
    await ana.say("set lives=1", "set first=ana", "start", "roll", "claim 21")
    assert "mylink" in await ben.say("concede")
    return ana, ben


async def test_access_follows_the_account_and_not_the_device_that_was_invited(server):
    laptop = await server.plain(f"ana++{server.token}", "ana")
    phone = await server.browse("phone", device=await link_code(laptop))
    await phone.say("unlink 1", "yes")
    await laptop.terminal.until("removed")
    assert not await key_gets_in(server, "ana")
    await phone.say("forget me")
    assert await browser_gets_in(server, "phone")
    assert [row["name"] for row in await server.admin("admitted")] == [""]


@pytest.mark.parametrize("person", [1, 2])
async def test_revoking_a_person_shuts_out_both_of_their_linked_devices(server, person):
    laptop = await server.plain(f"bob++{server.token}", "bob")
    phone = await server.browse("phone", name="bob", invite=server.token)
    await phone.say(f"link {await link_code(laptop)}", "yes")
    await server.admin("revoke", "--person", person)
    await eventually(lambda: not server.host.connections.sessions)
    assert not await key_gets_in(server, "bob")
    assert not await browser_gets_in(server, "phone")


async def test_a_personal_link_admits_a_new_browser_as_the_same_person(server):
    _, ben = await found_the_kitchen(server)
    code = re.search(r"/t/kitchen\?name=ben#code=(\w+)", await ben.say("mylink"))[1]
    await server.browse("ben-again", name="ben", table="kitchen", code=code)
    again = await server.browse("ben-again", table="kitchen")
    assert "You are ben at" in await again.say("status")
    await server.admin("revoke", "--person", 2)
    assert not await browser_gets_in(server, "ben-again", table="kitchen", code=code)


async def test_the_host_is_told_when_a_code_lets_a_revoked_member_in_again(server):
    await found_the_kitchen(server)
    assert not (await server.admin("code", "kitchen", "ben"))["admits"]
    await server.admin("revoke", "ben")
    assert (await server.admin("code", "kitchen", "ben"))["admits"]


async def test_the_hosts_code_works_once_for_a_group_that_has_lost_everything(server):
    await found_the_kitchen(server)
    made = await server.admin("code", "kitchen", "ANA")
    code = made["login"].removeprefix("ana+kitchen+")
    assert made["url"].endswith(f"/t/kitchen?name=ana#code={code}") and made["login"] in made["ssh"]
    ana = await server.browse("new phone", name="ana", table="kitchen", code=code)
    assert "You are ana at" in await ana.say("status")
    assert "yes" in await ana.say("reset"), "she is the founder at once"
    assert not await browser_gets_in(server, "thief", name="ana", table="kitchen", code=code)
    earlier = await server.plain("ana+kitchen", "ana")
    assert "Was that you?" in await earlier.say("status")


async def test_the_finale_and_its_recap_outlast_a_stop(server, home, tmp_path):
    await found_the_kitchen(server)
    await server.close()
    again = VisitedServer(home, tmp_path, clock=FakeClock(server.clock.now() + 600), invite_only=True)
    await again.host.start()
    try:
        ben = await again.browse("ben", table="kitchen")
        assert "ben loses" in await ben.say("result")
        assert "Round 1" in await ben.say("recap")
    finally:
        await again.close()
