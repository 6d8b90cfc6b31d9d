"""Invitations from the host's side, over real SSH."""

import re
import shlex

import asyncssh
import pytest

from tests.support.clock import FakeClock
from tests.support.servers import new_key


@pytest.fixture
async def server(start_server):
    return await start_server(clock=FakeClock(), invite_only=True, public_address="dice.example:2200")


async def gets_in(server, login, key=None):
    try:
        return (await server.run(login, "rules", key=key)).exit_status == 0
    except asyncssh.Error:
        return False


async def test_an_invitation_is_a_line_that_works_as_it_stands(server, admin):
    made = await admin.json("invite", "--table", "kitchen")
    assert re.fullmatch(r"\+kitchen\+[0-9A-Z]{20}", made["login"])
    assert shlex.split(made["ssh"]) == ["ssh", "-p", "2200", f"{made['login']}@dice.example"]
    assert made["url"] is None
    await (await server.terminal(f"ana{made['login']}")).until("kitchen")
    text = await admin("invite", "--uses", "1")
    assert "used once" in text
    assert await gets_in(server, "ben" + re.search(r"2200 (\S+)@", text)[1])


async def test_with_a_web_port_there_is_a_link_too(start_server, admin):
    await start_server(invite_only=True, web_port=0, public_url="https://dice.example")
    made = await admin.json("invite", "--table", "küche")
    assert made["url"] == f"https://dice.example/t/k%C3%BCche#invite={made['login'][-20:]}"
    assert "https://dice.example/#invite=" in await admin("invite")


async def test_the_listings_show_who_came_and_never_the_token(server, admin, caplog):
    caplog.set_level("INFO", "mia")
    key, made = new_key(), await admin.json("invite", "--uses", "2", "--note", "the\nchoir")
    await admin("invite", "--days", "0.5")
    await server.api(f"ana{made['login']}", key=key)
    await server.api(f"gus{made['login']}")
    server.clock.advance(12 * 3600)
    rows = await admin.json("invitations")
    assert [(row["id"], row["state"], row["admitted"], row["note"]) for row in rows] == [
        (1, "used up", 2, "the choir"),
        (2, "expired", 0, ""),
    ]
    people = [(row["person"], row["name"], row["key"]) for row in await admin.json("admitted")]
    assert people == [(1, "ana", key.get_fingerprint()), (2, "gus", None)]
    assert made["login"][2:] not in await admin("invitations") + await admin("admitted") + caplog.text


@pytest.mark.parametrize("keyed", [True, False])
async def test_someone_who_pastes_the_line_is_listed_under_the_name_that_they_then_give(server, admin, keyed):
    login = (await admin.json("invite", "--table", "kitchen"))["login"]
    friend = await server.terminal(login, key=new_key() if keyed else None, command="plain")
    await friend.until("call you")
    friend.type("ana\r")
    await friend.until("at table kitchen")
    assert [row["name"] for row in await admin.json("admitted")] == ["ana"]


async def test_someone_who_left_without_a_name_is_listed_under_the_first_that_they_bring(server, admin):
    key = new_key()
    await (await server.terminal((await admin.json("invite"))["login"], key=key)).until("call you")
    for name in ("ana", "ben"):
        await server.api(name, key=key)
    assert [row["name"] for row in await admin.json("admitted")] == ["ana"]


async def test_revoking_keeps_out_newcomers_then_one_person_then_everyone(server, admin):
    login, keys = (await admin.json("invite"))["login"], [new_key(), new_key()]
    ana, ben = [await server.api(f"p{number}{login}", key=key) for number, key in enumerate(keys)]
    assert "would still let them in" in await admin("revoke", "--person", "1")
    assert "revoked" in (await ana.until(type="bye"))["message"]
    await admin("revoke", "1")
    tries = [(f"p0{login}", keys[0]), ("p1", keys[1]), (f"cem{login}", None)]
    assert [await gets_in(server, *each) for each in tries] == [False, True, False]
    await admin("revoke", "1", "--admitted")
    await ben.until(type="bye")
    assert not await gets_in(server, "p1", keys[1])
    assert await admin.json("admitted") == []


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["invite", "--table", "a; rm"], "letters"),
        (["revoke", "7"], "no invitation 7"),
        (["revoke", "--person", "7"], "Nobody is admitted as number 7"),
        (["revoke", "zoe", "--admitted"], "Nobody called 'zoe'"),
    ],
)
async def test_a_mistake_gets_one_line_and_makes_nothing(server, admin, words, said):
    assert said in await admin.refused(*words)
    assert await admin.json("invitations") == []
