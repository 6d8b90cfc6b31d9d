"""Coming back, two tabs, other devices, and clients that misbehave."""

import asyncio
import gc
import weakref

import pytest
from aiohttp import WSCloseCode, WSMsgType

from tests.support.clock import FakeClock
from tests.support.servers import new_key
from tests.support.waiting import eventually


async def seated(web, server, name="ana", **hello):
    page = await web.enter(server, plain=True, name=name, table="kitchen", **hello)
    await page.until("kitchen")
    await page.place(table="kitchen")
    return page


async def still_plays(page):
    page.type("say still here\n")
    await page.until("still here")


def client_of(server, name):
    return next(client for client in server.host.lobby.clients if client.info.name == name)


async def test_a_screen_follows_the_size_and_the_language(server, web):
    page = await web.enter(server, name="ana", table="kitchen", language="de", size=(43, 34))
    await page.until("ana setzt sich")
    page.resize(120, 36)
    await page.until(lambda text: max(map(len, text.splitlines())) > 80)


@pytest.mark.parametrize("public_url", [None, "https://dice.example"])
async def test_the_link_for_friends_is_the_public_one_or_the_one_that_worked(start_web, web, public_url):
    headers = {"Host": "attic.local:81", "Origin": "http://attic.local:81"}
    page = await seated(web, await start_web(public_url=public_url), headers=headers)
    await page.until(f"{public_url or headers['Origin']}/t/kitchen")


async def test_the_page_is_told_where_to_come_back_to(server, web):
    page = await web.enter(server, plain=True, table="kitchen")
    await page.place(table="kitchen", name="")
    page.type("ana\n")
    await page.place(table="kitchen", name="ana")
    page.type("leave\n")
    await page.place(table=None)
    page.type("open attic\n")
    await page.place(table="attic")


async def test_a_spectator_is_not_brought_back_to_a_seat(server, web):
    await seated(web, server)
    page = await web.enter(server, plain=True, name="ben")
    await page.place()
    page.type("watch kitchen\n")
    await page.until("You are watching")
    await page.place(table="kitchen", watch=True)
    page.type("join kitchen\n")
    await page.place(table="kitchen", watch=False)


async def test_a_second_tab_takes_the_seat_and_the_first_does_not_take_it_back_by_itself(server, web):
    first = await seated(web, server)
    lost = first.messages["place"]["connection"]
    second = await seated(web, server, secret=first.secret)
    returning = await web.enter(server, name="ana", table="Kitchen", secret=first.secret, resumes=lost)
    for page in (first, returning):
        bye = await page.closed()
        assert (bye["next"], bye["table"].lower()) == ("elsewhere", "kitchen")
    await still_plays(second)


async def test_a_page_takes_over_from_its_own_dead_connection(server, web):
    dead = await seated(web, server)
    await still_plays(
        await seated(web, server, secret=dead.secret, resumes=dead.messages["place"]["connection"])
    )


async def test_a_page_comes_back_after_a_restart_but_not_after_quitting(server, web):
    ana, ben = await seated(web, server), await seated(web, server, "ben")
    ana.type("quit\n")
    assert await ana.closed() == {"text": "", "next": "again"}
    await server.close()
    assert (await ben.closed())["next"] == "retry"
    assert ben.messages["place"]["table"] == "kitchen"


async def test_a_device_code_moves_an_ssh_player_to_a_browser_once(server, web):
    laptop = await server.api("ana", key=new_key())
    await laptop.ask("join", table="kitchen")
    code = client_of(server, "ana").device_code().code
    agent = {"User-Agent": "(iPhone) Safari"}
    phone = await web.enter(server, plain=True, device=code, headers=agent)
    await phone.until("You are ana at table kitchen")
    assert phone.messages["linked"] == {"table": "kitchen", "name": "ana"}
    assert "Safari (iPhone)" in [device.label for device in client_of(server, "ana").devices()]
    late = await web.enter(server, plain=True, device=code)
    assert "wrong, used or too old" in (await late.closed())["text"]


async def test_an_invited_player_brings_their_other_device_in(start_web, web):
    server = await start_web(invite_only=True)
    _, token = server.host.store.invitations.create(None, uses=1, days=1)
    await seated(web, server, invite=token)
    phone = await web.enter(server, plain=True, device=client_of(server, "ana").device_code().code)
    await phone.place(table="kitchen", name="ana")


async def test_so_does_one_who_was_invited_on_their_second_device(start_web, home, web):
    key = new_key()
    (home / "keys").mkdir()
    (home / "keys" / "authorized_keys").write_bytes(key.export_public_key())
    server = await start_web()
    _, token = server.host.store.invitations.create(None, uses=1, days=1)
    await server.api("ana", key=key)

    async def link(**hello):
        return await web.enter(server, device=client_of(server, "ana").device_code().code, **hello)

    assert "for invited friends" in (await (await link()).closed())["text"]
    await (await link(invite=token)).place(name="ana")
    await (await link()).place(name="ana")


@pytest.mark.parametrize(
    "frame",
    [
        "",
        "{}",
        '["hello", {}]',
        '["stdin", 1]',
        '["stdin", "\\ud800"]',
        '["resize", {"width": -1}]',
        '["ping", ' + "[" * 20_000,
        '["open_url"]',
        b"bytes",
    ],
    ids=lambda frame: repr(frame[:24]),
)
async def test_a_malformed_message_ends_that_connection_alone(server, web, frame):
    ana, ben = await seated(web, server), await seated(web, server, "ben")
    await (ben.socket.send_str(frame) if isinstance(frame, str) else ben.socket.send_bytes(frame))
    assert "did not understand" in (await ben.closed())["text"]
    await still_plays(ana)


async def test_an_oversized_message_is_refused_as_such(server, web):
    page = await seated(web, server)
    page.type("x" * (server.host.settings.paste_bytes + 1))
    await page.closed()
    assert page.socket.close_code == WSCloseCode.MESSAGE_TOO_BIG


async def test_a_flood_of_keys_is_ended_with_a_reason(start_web, web):
    server = await start_web(trusted=[], paste_bytes=2048, input_bytes_per_second=1024)
    ana, ben = await seated(web, server), await seated(web, server, "ben")
    for _ in range(20):
        ben.type("x" * 1000)
    assert "too much input" in (await ben.closed())["text"]
    await still_plays(ana)


async def test_a_flood_of_messages_is_slowed(start_web, web):
    server = await start_web(packets_per_second=50)
    ana, ben = await seated(web, server), await seated(web, server, "ben")
    before, pings = len(ben.frames), 5000  # a minute's allowance is about 7,000
    for _ in range(pings):
        await ben.socket.send_json(["ping"])
    await eventually(lambda: len(ben.frames) > before)
    await still_plays(ana)
    assert len(ben.frames) - before < pings / 2


async def test_a_socket_that_says_nothing_is_told_and_closed(start_web, web):
    server = await start_web(clock=FakeClock())
    page = await web.connect(server)
    server.clock.advance(server.host.settings.login_seconds)
    assert (await page.closed())["text"] == "Logging in took too long."


async def test_a_socket_that_answers_no_ping_is_given_up(start_web, web):
    server = await start_web(keepalive_seconds=0.2)
    page = await web.connect(server, listen=False)
    await page.socket.send_json(["hello", {"plain": True, "name": "ana"}])
    assert (await page.socket.receive_json())[0] == "place"
    [session] = server.host.connections.sessions
    await eventually(lambda: session.is_detached)


async def test_a_reader_that_stalls_is_dropped_alone(start_web, web, caplog):
    caplog.set_level("INFO")
    server = await start_web(clock=FakeClock(), output_buffer_bytes=4096)
    ana = await seated(web, server)
    stalled = await web.connect(server, listen=False)
    await stalled.socket.send_json(["hello", {"plain": True, "name": "ben"}])
    await eventually(lambda: len(server.host.connections.sessions) == 2)
    for _ in range(3000):
        if "dropped: not reading" in caplog.text:
            break
        await stalled.socket.send_json(["stdin", "help\n"])
        await asyncio.sleep(0)
        server.clock.advance(0.1)
    # A busy server may still be answering, and its patience runs by the simulated clock.
    await eventually(lambda: server.clock.advance(1) or len(server.host.connections.sessions) == 1)
    assert "dropped: not reading" in caplog.text
    await still_plays(ana)


@pytest.mark.parametrize("frame", ["ping", "broken"])
async def test_a_stalled_reader_cannot_stay_by_making_the_socket_wait_for_it(start_web, web, frame):
    """aiohttp answers these frames itself, and reads nothing more until its answer has left."""
    server = await start_web(clock=FakeClock(), packets_per_second=100_000, output_buffer_bytes=2**24)
    stalled = await web.connect(server, listen=False)
    await stalled.socket.send_json(["hello", {"plain": True, "name": "ben", "table": "kitchen"}])
    [session] = await eventually(lambda: list(server.host.connections.sessions))
    stalled.socket._conn.transport.pause_reading()
    session._transport.write(b"x" * 2**22)
    await eventually(session._transport._connection.transport.get_write_buffer_size)
    await (stalled.socket.ping() if frame == "ping" else stalled.socket.send_frame(b"\xff", WSMsgType.TEXT))
    server.clock.advance(server.host.settings.stalled_seconds - 1)
    ana = await seated(web, server)
    assert not session.is_detached
    server.clock.advance(1)
    await eventually(lambda: session.is_detached)
    await still_plays(ana)


async def test_a_reader_that_catches_up_stays(start_web, web):
    server = await start_web(clock=FakeClock(), output_buffer_bytes=2**24)
    page = await seated(web, server)
    [session] = server.host.connections.sessions
    filler = " " * 2**20 + '["pong"]'
    session._transport._outbox.put(filler)
    await eventually(lambda: filler in page.frames)
    server.clock.advance(server.host.settings.stalled_seconds)
    await still_plays(page)


async def test_a_closed_session_is_freed_without_a_garbage_collection(server, web):
    page = await seated(web, server)
    [session] = map(weakref.ref, server.host.connections.sessions)
    gc.disable()  # the server keeps full collections for quiet moments
    try:
        page.drop()
        await eventually(lambda: session().is_detached)
        session().connection_lost()
        await eventually(lambda: session() is None)
    finally:
        gc.enable()
