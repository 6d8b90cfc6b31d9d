"""A browser's app outlives its socket, and the page attaches to it again. Read from the socket."""

import pytest
from aiohttp import WSCloseCode

from server.admin.people import player_rows
from server.session.session import DETACHED_SECONDS
from tests.support.clock import FakeClock
from tests.support.servers import new_key
from tests.support.waiting import eventually


@pytest.fixture
async def duel(start_web, web):
    """ana, in a browser, has rolled 43 and opens against ben, who is a program."""
    server = await start_web(clock=FakeClock())
    ben = await server.api("ben", key=new_key())
    await ben.ask("join", table="kitchen", settings={"first": "ana"})
    ana = await web.enter(server, name="ana", table="kitchen")
    await ana.until("ana sits down")
    await ben.ask("start")
    server.dice.load("43")
    await ana.press("roll")
    await ana.button("claim 43")
    return server, ana, ben


def session_of(server, page):
    connection = page.messages["place"]["connection"]
    return next(
        (each for each in server.host.connections.sessions if each.info.connection == connection), None
    )


async def cut(server, page):
    session = session_of(server, page)
    page.drop()
    await eventually(lambda: session.is_detached)


async def come_back(web, server, page, **hello):
    place = dict(page.messages["place"])
    hello = {"secret": page.secret, "resumes": place.pop("connection"), **place, **hello}
    back = await web.enter(server, **hello)
    await back.place()
    return back


def is_away(state):
    return any(seat["away"] for seat in state.get("seats", ()))


async def test_the_pick_and_the_dialog_are_as_they_were(duel, web):
    server, ana, ben = duel
    await ana.press("65")
    await ana.button("claim 65 (a bluff)")
    await ana.press("help")
    await ana.until("Rules and keys")
    await cut(server, ana)
    await ben.until(is_away)
    assert [row["name"] for row in player_rows(server.host)] == ["ben"]
    await ben.ask("chat", text="still there?")
    back = await come_back(web, server, ana, size=(60, 30))
    await ben.until(lambda state: "seats" in state and not is_away(state))
    await back.until("Rules and keys")
    await back.said("still there?")
    assert b"\x1b[?1049h" in back.output
    await back.press("close")
    await back.press("claim 65 (a bluff)")
    await back.until(lambda text: "ana claims 65" in text and max(map(len, text.splitlines())) <= 60)


async def test_a_letter_that_was_waiting_at_the_cut_is_dropped(duel, web, monkeypatch):
    server, ana, _ = duel
    monkeypatch.setattr("tui.input.pauses.BEAT_SECONDS", 60)
    ana.type("h")
    await ana.until("hide...")
    await cut(server, ana)
    back = await come_back(web, server, ana)
    back.type("\t\r")  # the first would send a waiting letter, and the second is blind
    assert "only you see" in await back.until("too quickly")
    assert session_of(server, back).client.handle.view.game.claim is None


async def test_another_browser_cannot_attach(duel, web):
    server, ana, _ = duel
    await cut(server, ana)
    thief = await come_back(web, server, ana, secret=None)
    assert "only you see" not in await thief.until("watching")
    assert session_of(server, ana).is_detached


async def test_a_copied_tab_takes_the_app_and_the_first_does_not_take_it_back(duel, web):
    server, ana, _ = duel
    copy = await come_back(web, server, ana)
    assert (await ana.closed())["next"] == "again"
    await copy.press("claim 43")
    await copy.until("ana claims 43")


async def test_the_wait_has_an_end_and_hidden_dice_stay_hidden_after_it(duel, web):
    server, ana, ben = duel
    await ana.press("hide")
    await ana.button("show")
    await cut(server, ana)
    await ben.ask("leave")  # which pauses the game, or the stand-in would move
    server.clock.advance(DETACHED_SECONDS)
    assert session_of(server, ana) is None
    back = await come_back(web, server, ana)
    await back.button("show")
    assert "only you see" not in back.text
    await back.press("show")
    await back.button("claim 43")


@pytest.mark.parametrize("code", [WSCloseCode.OK, WSCloseCode.GOING_AWAY])
async def test_a_socket_that_is_closed_on_purpose_is_not_waited_for(duel, code):
    server, ana, _ = duel
    await ana.socket.close(code=code)
    await eventually(lambda: session_of(server, ana) is None)


@pytest.mark.parametrize("plain", [False, True])
async def test_a_spectator_comes_back_as_one_also_to_a_new_app(duel, web, plain):
    server, _, _ = duel
    cem = await web.enter(server, name="cem", table="kitchen", watch=True, plain=plain)
    await cem.place(table="kitchen", watch=True)
    for hello in ({}, {"resumes": "lost in a restart"}):
        await cut(server, cem)
        cem = await come_back(web, server, cem, plain=plain, **hello)
        await cem.until("watching")
        view = session_of(server, cem).client.handle.view
        assert [(each.name, each.waiting) for each in view.spectators] == [("cem", False)]


async def test_a_waiting_app_counts_against_the_limits_but_keeps_nobody_out(start_web, web):
    server = await start_web(sessions_per_address=2, trusted=())
    ana, ben = [await web.enter(server, name=name) for name in ("ana", "ben")]
    for page in (ana, ben):
        await page.place()
    await cut(server, ana)
    await (await web.enter(server, name="cem")).place()
    assert session_of(server, ana) is None
    assert "limit" in (await (await web.enter(server, name="dag")).closed())["text"]


async def test_a_player_who_was_banned_meanwhile_is_not_attached(duel, web):
    server, ana, _ = duel
    await cut(server, ana)
    server.host.store.bans.add(session_of(server, ana).device)
    back = await web.enter(server, secret=ana.secret, resumes=ana.messages["place"]["connection"])
    assert "banned" in (await back.closed())["text"]
