"""Getting in by invitation."""

import asyncio
import logging

import asyncssh
import pytest

from tests.support.clock import FakeClock
from tests.support.programs import PROGRAMS
from tests.support.servers import new_key
from tests.support.waiting import eventually

DAY = 24 * 3600


@pytest.fixture
async def private(start_server):
    return await start_server(invite_only=True, clock=FakeClock())


def invite(server, uses=1):
    invitation, token = server.host.store.invitations.create("kitchen", uses=uses, days=7)
    return invitation.id, token


def uses_of(server, invitation):
    return server.host.store.invitations.find(invitation).used


async def enters(server, login, **options):
    try:
        return (await (await server.api(login, greeted=False, **options)).receive())["type"] == "hello"
    except asyncssh.PermissionDenied:
        return False


async def test_without_an_invitation_one_is_told_to_ask_for_one(private):
    assert not await enters(private, "ana")
    done = await private.pipe([*private.command_line("openssh", "ana", key=new_key()), "tables"])
    assert done.returncode and done.stderr.count("ask the host for an invitation") == 1


@pytest.mark.parametrize("keyed", [True, False])
@pytest.mark.parametrize("program", PROGRAMS)
async def test_every_client_gets_in_by_invitation_and_the_token_goes_no_further(
    private, recorded, caplog, program, keyed
):
    caplog.set_level(logging.DEBUG)
    invitation, token = invite(private)
    await private.program(program, f"ana+kitchen+{token}", key=new_key() if keyed else None)
    (session,) = await eventually(lambda: list(private.host.connections.sessions))
    assert (session._front_end.arrival.table, session._front_end.arrival.code) == ("kitchen", None)
    assert bool(session.info.key) == keyed and uses_of(private, invitation) == 1
    assert token not in caplog.text


async def test_an_invited_key_is_admitted_from_then_on_until_it_is_revoked(private):
    (invitation, token), key = invite(private), new_key()
    assert await enters(private, f"ana++{token}", key=key)
    private.clock.advance(8 * DAY)
    assert await enters(private, "ana", key=key)
    assert await enters(private, f"ana++{token}", key=key)
    assert uses_of(private, invitation) == 1
    private.host.store.invitations.revoke(invitation, admitted=True)
    assert not await enters(private, "ana", key=key)


async def test_an_invited_guest_comes_back_by_their_code_until_that_is_revoked(private):
    invitation, token = invite(private)
    ana = await private.api(f"ana+kitchen+{token}")
    code = (await ana.ask("join", table="kitchen"))["code"]
    assert await enters(private, f"ana+kitchen+{code}")
    assert not await enters(private, "ana+kitchen+ABCDE12345")
    assert not await enters(private, "ana+kitchen")
    private.host.store.invitations.revoke(invitation, admitted=True)
    assert not await enters(private, f"ana+kitchen+{code}")


async def test_the_code_of_a_guest_who_knew_the_password_does_not_replace_it(start_server):
    server = await start_server(password="sesame")
    code = (await (await server.api("ana", password="sesame")).ask("join", table="kitchen"))["code"]
    assert not await enters(server, f"ana+kitchen+{code}")


@pytest.mark.parametrize("keyed", [True, False])
@pytest.mark.parametrize("reason", ["has expired", "used up", "revoked", "no such invitation"])
async def test_a_bad_invitation_is_refused_with_the_reason(private, reason, keyed):
    invitation, token = invite(private)
    match reason:
        case "has expired":
            private.clock.advance(8 * DAY)
        case "used up":
            assert await enters(private, f"ben++{token}")
        case "revoked":
            private.host.store.invitations.revoke(invitation, admitted=False)
        case _:
            token = "A" * len(token)
    command = private.command_line("openssh", f"ana+kitchen+{token}", key=new_key() if keyed else None)
    done = await private.pipe([*command, "api"])
    assert (done.returncode, done.stdout, done.stderr.count(reason)) == (255, "", 1)


async def test_of_two_who_race_for_the_last_use_one_gets_in_and_the_other_learns_why(private):
    _, token = invite(private)
    both = [await private.connect(f"{name}++{token}", key=new_key()) for name in ("ana", "ben")]
    results = await asyncio.gather(*(each.run("api", stdin=asyncssh.DEVNULL) for each in both))
    winner, loser = sorted(results, key=lambda done: done.exit_status)
    assert '"hello"' in winner.stdout and '"hello"' not in loser.stdout and "used up" in loser.stderr


async def test_a_refusal_for_another_reason_or_a_printout_uses_nothing_up(start_server):
    server = await start_server(invite_only=True, max_sessions=1)
    invitation, token = invite(server, uses=5)
    assert (await server.run(f"ana++{token}", "help")).exit_status == 0
    assert (await server.run(f"ana+no;table+{token}", "plain")).exit_status == 1
    assert await enters(server, f"ana++{token}")
    assert not await enters(server, f"ben++{token}")
    assert uses_of(server, invitation) == 1


async def test_an_invitation_stands_in_for_the_password_and_a_bad_one_leaves_that_way_open(start_server):
    server = await start_server(password="sesame")
    _, token = invite(server)
    assert await enters(server, f"ana++{token}")
    assert not await enters(server, f"ben++{token}")
    assert await enters(server, f"ben++{token}", password="sesame")


async def test_an_invitation_does_not_lift_a_ban(private):
    (invitation, token), key = invite(private), new_key()
    private.host.store.bans.add(key.get_fingerprint())
    assert not await enters(private, f"ana++{token}", key=key)
    assert uses_of(private, invitation) == 0


@pytest.mark.parametrize(("settings", "friends_only"), [({}, False), ({"invite_only": True}, True)])
async def test_the_front_end_gets_the_motd_and_learns_whether_anybody_can_follow_its_invitations(
    start_server, recorded, settings, friends_only
):
    server = await start_server(motd="Friday\nat eight", **settings)
    _, front_end = await recorded(server, f"ana++{invite(server)[1]}")
    assert (front_end.arrival.notices(str), front_end.arrival.inviter.needed) == (
        ["Friday", "at eight"],
        friends_only,
    )
