"""Players who invite, those whom a closed server leaves out, and the log of refusals."""

import re

import asyncssh
import pytest

from tests.support.clock import FakeClock
from tests.support.servers import new_key
from tests.support.waiting import eventually
from tests.web.sockets import WebClient

DAY = 24 * 3600


@pytest.fixture
async def server(start_server, home, caplog):
    caplog.set_level("INFO", "mia")
    (home / "mia.toml").write_text("invite_only = true\nplayer_invitations = 2")
    started = await start_server(clock=FakeClock(), web_port=0, public_address="dice.example")
    await started.host.reload()
    return started


async def enters(server, login, **options):
    try:
        return (await server.run(login, "api", **options)).stdout.startswith('{"type":"hello"')
    except asyncssh.PermissionDenied:
        return False


async def at_a_table(server, name, login, key):
    player = await server.terminal(name + login, term=None, key=key)
    await player.until("at table kitchen")
    return player


def said(player):
    return player.output.decode()


async def invitation_from(server, name, login, key):
    player = await at_a_table(server, name, login, key)
    assert "To bring a friend, type: invite" in said(player) and "+kitchen@" not in said(player)
    player.type("invite\n")
    await eventually(lambda: "This lets in" in said(player), lambda: said(player))
    token = re.search(r"ssh -p \d+ \+kitchen\+(\w{20})@dice\.example", said(player))[1]
    assert f"/t/kitchen#invite={token}" in said(player)
    return f"+kitchen+{token}"


@pytest.fixture
async def from_host(server, admin):
    return (await admin.json("invite", "--table", "kitchen"))["login"]


@pytest.mark.parametrize("ana", ["invited", "a guest", "listed"])
async def test_a_player_brings_so_many_friends_a_week(server, admin, from_host, ana):
    key = None if ana == "a guest" else new_key()
    if ana == "listed":
        await admin.run("allow", *key.export_public_key().decode().split())
    first = await invitation_from(server, "ana", "+kitchen" if ana == "listed" else from_host, key)
    assert [await enters(server, name + first, key=new_key()) for name in ("ben", "cem", "dora")] == [
        True,
        True,
        False,
    ]
    assert [each["invited_by"] for each in await admin.json("admitted")][-2:] == ["ana", "ana"]


async def test_several_invitations_share_one_weeks_places(server, admin, from_host, home):
    key = new_key()
    first, second = [await invitation_from(server, "ana", from_host, key) for _ in range(2)]
    assert await enters(server, f"ben{first}") and await enters(server, f"cem{second}")
    assert not await enters(server, f"dora{second}")
    ana = await at_a_table(server, "ana", "+kitchen", key)
    ana.type("invite\n")
    await eventually(lambda: "cannot invite anybody else this week" in said(ana))
    server.clock.advance(7 * DAY + 1)
    later = await invitation_from(server, "ana", "+kitchen", key)
    assert await enters(server, f"dora{later}")
    (home / "mia.toml").write_text("invite_only = true")
    await admin("reload")
    assert not await enters(server, f"eve{later}")
    ana = await at_a_table(server, "ana", "+kitchen", key)
    ana.type("invite\n")
    await eventually(lambda: "from the lobby" in said(ana))
    assert "@dice.example" not in said(ana) and "http" not in said(ana)


async def test_revoking_a_person_can_take_along_those_whom_they_brought(server, admin, from_host):
    keys, login, made = {name: new_key() for name in ("ana", "ben", "cem")}, from_host, []
    for name, key in keys.items():
        made.append(login := await invitation_from(server, name, login, key))
    assert "unless you add --admitted: ben." in await admin("revoke", "Ana")
    assert not await enters(server, f"eve{made[0]}")
    assert [await enters(server, name, key=key) for name, key in keys.items()] == [False, True, True]
    assert "admission of ben, cem," in await admin("revoke", "ana", "--admitted")
    assert not await enters(server, "cem", key=keys["cem"]) and not await enters(server, f"eve{made[2]}")
    assert "Nobody called 'ana'" in await admin.refused("revoke", "ana")


async def test_a_ban_takes_a_name_and_stops_that_players_invitations(server, admin, from_host):
    key = new_key()
    login = await invitation_from(server, "rudi", from_host, key)
    await admin("ban", "Rudi")
    assert [each["target"] for each in await admin.json("bans")] == [key.get_fingerprint()]
    assert not await enters(server, "rudi", key=key) and not await enters(server, f"ben{login}")
    await admin("unban", "rudi")
    assert await enters(server, "rudi", key=key) and await enters(server, f"rudi{login}", key=new_key())
    await eventually(lambda: not server.host.lobby.clients)
    for command in ("ban", "revoke"):
        assert "2 people are called 'rudi'" in await admin.refused(command, "rudi")
    await at_a_table(server, "gil", from_host, None)
    assert "Ban the address 127.0.0.1" in await admin.refused("ban", "gil")


async def test_closing_a_server_offers_to_admit_those_with_a_place(start_server, home, admin):
    server = await start_server()
    keys = {name: new_key() for name in ("ana", "rudi", "passer")}
    players = {name: await server.api(name, key=keys.get(name)) for name in ("ana", "ben", "rudi", "passer")}
    for name in ("ana", "ben", "rudi"):
        await players[name].ask("join", table="kitchen")
    code = players["ben"].state["code"]
    await players["ana"].ask("start")
    server.host.store.bans.add(keys["rudi"].get_fingerprint())
    (home / "mia.toml").write_text("invite_only = true")
    assert "cannot enter: ana, ben.\nTo let them in: mia admin admit --all" in await admin("reload")
    assert await admin("admit", "Ana") == "Admitted ana.\n"
    await server.close()

    server = await start_server(invite_only=True)
    assert not await enters(server, f"ben+kitchen+{code}")
    assert await admin("admit", "--all") == "Admitted ben.\n"
    assert await enters(server, "ana", key=keys["ana"]) and await enters(server, f"ben+kitchen+{code}")
    assert not await enters(server, "passer", key=keys["passer"])
    await admin("revoke", "ana")
    await admin("invite")
    assert await admin.json("admit") == []


@pytest.mark.parametrize("name", ["ana", "ben"], ids=["key", "guest"])
async def test_revoking_disconnects_somebody_who_was_admitted_while_connected(
    start_server, home, admin, name
):
    server = await start_server()
    for each, key in ("ana", new_key()), ("ben", None):
        await (await server.api(each, key=key)).ask("join", table="kitchen")
    assert (await admin.json("invite"))["needed"] is False
    (home / "mia.toml").write_text("invite_only = true")
    await admin("reload")
    await admin("admit", "--all")
    told = await admin("revoke", name)
    assert "disconnected 1 connection." in told and "would still let them in, if they have one: 1." in told
    assert name not in [each["name"] for each in await admin.json("players")]


async def test_the_log_says_who_could_not_get_in_and_why(server, admin, from_host, caplog):
    async def line_for(login, **options):
        caplog.clear()
        assert not await enters(server, login, **options)
        (line,) = await eventually(lambda: [each for each in caplog.messages if each.startswith("refused")])
        assert from_host[-20:] not in line
        return line

    fay = new_key()
    assert await line_for("fay+kitchen", key=fay) == (
        "refused: an unknown key or browser, and no invitation name='fay' table='kitchen' "
        f"address=127.0.0.1 key={fay.get_fingerprint()}"
    )
    assert "no key and no invitation name='fay'" in await line_for("fay")
    assert "the code belongs to nobody" in await line_for("fay+kitchen+ABCDE12345")
    assert "no such invitation" in await line_for(f"fay{from_host[:-1]}")
    assert "table=(perhaps a code)" in await line_for(f"fay+{from_host[-20:]}")
    assert await enters(server, f"fay{from_host}", key=fay)
    await admin("revoke", "fay")
    assert "admission was revoked name='fay' invitation=1" in await line_for("fay", key=fay)
    server.clock.advance(8 * DAY)
    assert "invitation is expired name='gil' table='kitchen' invitation=1" in await line_for(
        f"gil{from_host}"
    )


async def test_the_log_has_a_tables_refusal_and_not_a_first_key_that_did_not_fit(server, from_host, caplog):
    key = new_key()
    ana = await server.api(f"ana{from_host}", key=key)
    await ana.ask("join", table="kitchen", settings={"password": "sesame"})
    await server.run("ana", "tables", client_keys=[new_key(), key])
    await (await server.api(f"fay{from_host}")).refused("join", table="kitchen", password="guess")
    assert [line for line in caplog.messages if line.startswith("refused")] == [
        "refused at a table: wrong_password name='fay' table='kitchen' address=127.0.0.1"
    ]


@pytest.mark.parametrize("allowed", [2, 0])
async def test_the_table_shows_no_line_that_would_turn_a_friend_away(server, admin, home, from_host, allowed):
    (home / "mia.toml").write_text(f"invite_only = true\nplayer_invitations = {allowed}")
    await admin("reload")
    ana = await server.terminal(f"ana{from_host}", key=new_key(), size=(120, 40))
    await ana.until("press +" if allowed else "need an invitation from the host")
    ana.type("+")
    await ana.until("2 new friends" if allowed else "from the lobby")
    logins = re.findall(r"(\+kitchen\S*)@", ana.text)
    assert len(logins) == bool(allowed) == ("▀" in ana.text and "#invite=" in ana.text)
    assert all([await enters(server, f"ben{login}") for login in logins])
    assert "+kitchen@" not in said(ana)


async def test_the_log_names_a_browser_and_a_wrong_password_too(server, admin, home, caplog):
    web = WebClient()
    async with web.http:
        await web.enter(server, name="fay", table="kitchen")
        await eventually(lambda: "no invitation name='fay' table='kitchen'" in caplog.text)
    (home / "mia.toml").write_text('password = "sesame"')
    await admin("reload")
    assert not await enters(server, "gil+porch", password="guess")
    await eventually(lambda: "wrong password name='gil' table='porch'" in caplog.text)


async def test_a_small_terminal_shows_the_code_and_then_lines_that_can_be_copied(server, from_host):
    ana = await server.terminal(f"ana{from_host}", key=new_key())
    await ana.until("press +")
    ana.type("+")
    await ana.until("Text only")
    assert "▀" in ana.text
    ana.type("\t")
    await ana.until(lambda text: re.search(r"ssh -p \d+ \+kitchen\+\w{20}@dice\.example", text))
    assert re.search(r"http://dice\.example:\d+/t/kitchen#invite=\w{20}", ana.text)
