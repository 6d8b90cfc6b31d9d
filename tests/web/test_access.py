"""The web port has the same locks as SSH."""

import asyncio
import logging
import sqlite3
from contextlib import closing

import aiohttp
import pytest

from server.web.cookie import device_for, new_secret
from tests.support.clock import FakeClock
from tests.support.servers import LOOPBACK, new_key
from tests.support.waiting import eventually
from tests.web.sockets import url_of

DAY = 86400


@pytest.fixture
def enter(web):
    return lambda server, name="ana", **hello: web.enter(server, plain=True, name=name, **hello)


async def refusal(entering):
    page = await entering
    bye = await page.closed()
    assert not page.output
    return bye["next"], bye["text"]


async def admitted(entering):
    page = await entering
    await page.place()
    return page


def invite(server, uses=1):
    return server.host.store.invitations.create(None, uses=uses, days=1)


@pytest.mark.parametrize(
    "origin", [None, "null", "http://other.example", f"http://{LOOPBACK}:1", "{url}.example"]
)
async def test_only_our_own_page_may_open_the_socket(server, web, origin):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await web.connect(server, headers={"Origin": origin and origin.format(url=url_of(server))})


async def test_the_public_url_is_our_own_page_too(start_web, enter):
    server = await start_web(public_url="http://dice.example:8000")
    await admitted(enter(server, headers={"Origin": "http://dice.example:8000"}))


async def test_a_browser_is_known_by_its_cookie_which_is_neither_stored_nor_logged(server, enter, caplog):
    caplog.set_level(logging.DEBUG)
    first = await admitted(enter(server, table="kitchen"))
    await (await enter(server, name=None, secret=first.secret)).place(name="ana")
    await (await enter(server, name=None, secret=new_secret())).place(name="")
    await server.close()
    with closing(sqlite3.connect(server.home / "mia.db")) as database:
        stored = "\n".join(database.iterdump())
    assert device_for(first.secret) in stored
    assert "connected" in caplog.text
    assert first.secret not in stored + caplog.text


async def test_a_forged_cookie_is_nobody(server, enter):
    ana = await admitted(enter(server))
    stored = device_for(ana.secret)
    for cookie in (None, "mia=", f"mia={stored}", f"mia={stored.partition(':')[2]}", f"mia={ana.secret}x"):
        then, text = await refusal(enter(server, headers={"Cookie": cookie}))
        assert (then, "no valid cookie" in text) == ("reload", True)


async def test_a_list_of_keys_is_not_opened_by_the_web_port(start_web, home, enter):
    (home / "keys").mkdir()
    (home / "keys" / "authorized_keys").write_bytes(new_key().export_public_key())
    server = await start_web()
    for hello in ({}, {"password": "anything"}, {"table": "kitchen", "code": "ABCDEFGHJK"}):
        assert "for invited friends" in (await refusal(enter(server, **hello)))[1]
    assert not server.host.lobby.tables


async def test_the_password_is_asked_for_and_guesses_wait(start_web, enter, caplog):
    caplog.set_level(logging.DEBUG)
    server = await start_web(
        clock=FakeClock(), password="sésame", trusted=[], guesses_per_minute=1, login_seconds=600
    )
    assert (await refusal(enter(server)))[0] == "password"
    assert await refusal(enter(server, password="wrong")) == (
        "password",
        "That is not the server's password.",
    )
    page = await enter(server, password="sésame")
    page.send("ping")
    await eventually(lambda: "pong" in page.messages)
    server.clock.advance(59)
    assert "place" not in page.messages
    server.clock.advance(2)
    await page.place()
    assert "sésame" not in caplog.text


async def test_a_tables_password_holds(server, enter):
    ben = await server.api("ben")
    await ben.ask("join", table="kitchen", settings={"password": "crumbs"})
    ana = await enter(server, table="kitchen")
    await ana.until("Type the password")
    ana.type("wrong\n")
    await ana.until("not the table's password")
    ana.type("crumbs\n")
    await ana.until("at table kitchen")


async def test_an_invitation_admits_the_browser_from_then_on(start_web, enter, caplog):
    caplog.set_level(logging.DEBUG)
    server = await start_web(invite_only=True)
    _, token = invite(server)
    ana = await admitted(enter(server, table="kitchen", invite=token))
    await ana.until("at table kitchen")
    await admitted(enter(server, secret=ana.secret))
    assert "for invited friends" in (await refusal(enter(server)))[1]
    assert token not in caplog.text


async def test_a_bad_invitation_leaves_the_way_by_password_open(start_web, enter):
    server = await start_web(password="sesame")
    _, token = invite(server)
    await admitted(enter(server, invite=token))
    then, text = await refusal(enter(server, invite=token))
    assert (then, "used up" in text, "has a password" in text) == ("password", True, True)
    await admitted(enter(server, invite=token, password="sesame"))


async def test_each_bad_invitation_is_refused_with_its_own_reason(start_web, enter):
    server = await start_web(clock=FakeClock(), invite_only=True)
    (_, used), (to_revoke, revoked), (_, expired) = [invite(server) for _ in range(3)]
    await admitted(enter(server, invite=used))
    server.host.store.invitations.revoke(to_revoke.id, admitted=False)
    reasons = [(await refusal(enter(server, invite=each)))[1] for each in (used, revoked, "0" * len(used))]
    server.clock.advance(2 * DAY)
    reasons.append((await refusal(enter(server, invite=expired)))[1])
    assert len(set(reasons)) == 4
    assert all("invitation" in reason for reason in reasons)


async def test_two_who_race_for_the_last_use_do_not_both_get_in(start_web, enter):
    server = await start_web(invite_only=True)
    _, token = invite(server)
    pages = await asyncio.gather(*(enter(server, name, invite=token) for name in ("ana", "ben")))
    await eventually(lambda: all(page.messages for page in pages))
    assert sorted(next(iter(page.messages)) for page in pages) == ["bye", "place"]


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        ([], "192.0.2.1", LOOPBACK),
        ([LOOPBACK], "192.0.2.1", "192.0.2.1"),
        ([LOOPBACK], "198.51.100.9, 192.0.2.1", "192.0.2.1"),
        ([LOOPBACK, "192.0.2.0/24"], "junk, 2001:db8::1, 192.0.2.1", "2001:db8::1"),
        ([LOOPBACK], None, LOOPBACK),
        ([LOOPBACK], "203.0.113.7:51008", "203.0.113.7"),
        ([LOOPBACK], "[2001:db8::1]:51008", "2001:db8::1"),
        ([LOOPBACK, "192.0.2.0/24"], "[2001:db8::1], 192.0.2.1:80", "2001:db8::1"),
    ],
)
async def test_a_forwarded_address_is_believed_only_from_proxies(
    start_web, enter, proxies, forwarded, address
):
    server = await start_web(proxies=proxies)
    await admitted(enter(server, headers={"X-Forwarded-For": forwarded}))
    assert [each.address for each in server.host.connections] == [address]


async def test_a_proxy_that_forwards_no_address_is_told(start_web, web):
    answer = await web.get(await start_web(proxies=[LOOPBACK]), "/", {"X-Forwarded-For": "unknown"})
    assert (answer.status, answer.body) == (400, "X-Forwarded-For must list IP addresses.")


async def test_bans_hold_for_a_browser_and_for_an_address(start_web, enter):
    server = await start_web(proxies=[LOOPBACK])
    secret = new_secret()
    server.host.store.bans.add(device_for(secret))
    server.host.store.bans.add("192.0.2.1")
    for who in ({"secret": secret}, {"headers": {"X-Forwarded-For": "192.0.2.1"}}):
        assert await refusal(enter(server, **who)) == ("again", "The host has banned you from this server.")
    await admitted(enter(server))


async def test_both_ports_share_the_limits_and_a_full_server_keeps_my_seat(start_web, enter):
    server = await start_web(max_sessions=2)
    ana = await enter(server, table="kitchen")
    await ana.until("at table kitchen")
    await server.api("ben")
    assert await refusal(enter(server, "cem")) == ("retry", "This server is full. Try again later.")
    assert "voll" in (await refusal(enter(server, "cem", language="de")))[1]
    await admitted(enter(server, table="kitchen", secret=ana.secret))


async def test_both_ports_share_the_limit_of_an_address(start_web, enter):
    server = await start_web(trusted=[], sessions_per_address=1)
    await server.api("ben")
    assert "Your address has 1 session" in (await refusal(enter(server)))[1]


async def test_a_link_with_no_table_in_it_leads_to_the_lobby(server, enter):
    assert (await refusal(enter(server, table="<b>")))[0] == "lobby"


@pytest.mark.parametrize("link", ["kitchen.", "kitchen...", "kitchen),", "kitchen!", "kitchen»", "kitchen🎲"])
async def test_punctuation_after_a_link_opens_no_second_table(server, enter, link):
    await (await enter(server, table=link)).place(table="kitchen")


async def test_a_table_whose_name_ends_in_a_full_stop_is_still_found(server, enter):
    await (await server.api("ben")).ask("join", table="etc.")
    page = await enter(server, table="etc.")
    await page.place(table="etc.")
    page.type("invite\n")
    await page.until("/t/etc%2E")
