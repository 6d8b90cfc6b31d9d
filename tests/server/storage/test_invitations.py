import pytest

from engine.refusal import Code, Refused
from engine.table.credentials import new_code
from server.storage import invitations as module
from server.storage.invitations import DAY, is_token
from tests.server.storage.world import key_of

ANA, BEN = key_of("ana"), key_of("ben")


@pytest.fixture
def invitations(world):
    return world.store.invitations


def invite(invitations, uses=2, days=7):
    return invitations.create("kitchen", uses=uses, days=days)[1]


def reason(invitations, token, device=None):
    reasons = set()
    for attempt in (invitations.check, lambda *both: invitations.redeem(*both, "zoe")):
        with pytest.raises(Refused) as refusal:
            attempt(token, device)
        reasons.add(str(refusal.value))
    (only,) = reasons
    return only


async def test_a_key_is_admitted_for_good_and_the_token_is_never_stored(world, invitations):
    token = invite(invitations)
    assert invitations.admission_of(ANA) is None
    admission = invitations.redeem(token, ANA, "ana")
    assert not [path for path in world.home.iterdir() if token.encode() in path.read_bytes()]
    world.clock.advance(400 * DAY)
    await world.restart()
    invite(world.store.invitations)
    assert world.store.invitations.admission_of(ANA) == admission
    assert world.store.invitations.redeem(token, ANA, "ana") == admission


async def test_looking_and_coming_again_use_nothing_up(invitations):
    token = invite(invitations)
    for _ in range(3):
        invitations.check(token)
        invitations.redeem(token, ANA, "ana")
    assert invitations.all()[0].used == 1


async def test_of_two_who_were_both_told_yes_only_one_gets_the_last_use(invitations):
    token = invite(invitations, uses=1)
    invitations.check(token, ANA), invitations.check(token, BEN)
    invitations.redeem(token, ANA, "ana")
    assert "used up" in reason(invitations, token, BEN)
    assert invitations.admission_of(BEN) is None


async def test_each_dead_invitation_has_its_reason(world, invitations):
    expired, revoked = invite(invitations, days=1), invite(invitations)
    world.clock.advance(DAY)
    invitations.revoke(2, admitted=False)
    assert "expired" in reason(invitations, expired)
    assert "revoked" in reason(invitations, revoked)
    assert "no such invitation" in reason(invitations, new_code() * 2)


async def test_a_token_may_be_typed_loosely_and_is_told_from_a_rejoin_code(invitations):
    token = invite(invitations)
    invitations.check(f"{token[:10]}-{token[10:]}".lower())
    assert is_token(token) and is_token(token[:-2])
    assert not is_token("-".join(new_code()))


async def test_someone_shut_out_needs_a_new_invitation(invitations):
    token = invite(invitations, uses=5)
    ana, guest = invitations.redeem(token, ANA, "ana"), invitations.redeem(token, None, "gus")
    invitations.revoke_admission(ana)
    another = invite(invitations)
    assert (invitations.admission_of(ANA), invitations.is_admitted(guest)) == (None, True)
    assert "revoked" in reason(invitations, token, ANA)
    assert invitations.redeem(another, ANA, "ana") not in (ana, guest)


@pytest.mark.parametrize("admitted", [False, True])
async def test_revoking_an_invitation_shuts_out_its_people_only_if_asked(invitations, admitted):
    guest = invitations.redeem(invite(invitations), None, "gus")
    other = invitations.redeem(invite(invitations), BEN, "ben")
    assert invitations.revoke(1, admitted=admitted) == [guest] * admitted
    assert (invitations.is_admitted(guest), invitations.is_admitted(other)) == (not admitted, True)


async def test_a_linked_device_shares_the_admission(world, invitations):
    admission = invitations.redeem(invite(invitations), ANA, "ana")
    world.link(world.enter("ana"), BEN)
    assert invitations.admission_of(BEN) == admission
    invitations.revoke_admission(admission)
    assert invitations.admission_of(BEN) is None


async def test_a_use_that_cannot_be_stored_lets_nobody_new_in(world, invitations):
    token = invite(invitations)
    admission = invitations.redeem(token, ANA, "ana")
    with world.locked():
        with pytest.raises(Refused) as refusal:
            invitations.redeem(token, BEN, "ben")
        assert invitations.redeem(token, ANA, "ana") == admission
    assert (refusal.value.code, invitations.all()[0].used) == (Code.UNAVAILABLE, 1)


@pytest.mark.parametrize(("bound", "value"), [("INVITATIONS_KEPT", 2), ("ADMISSIONS_KEPT", 5)])
async def test_at_a_bound_revoking_makes_room(invitations, monkeypatch, bound, value):
    monkeypatch.setattr(module, bound, value)
    invitations.redeem(invite(invitations), ANA, "ana")
    invite(invitations)
    with pytest.raises(ValueError, match="at most"):
        invite(invitations)
    invitations.revoke(1, admitted=True)
    invite(invitations)
    assert invitations.all()[-1].id == 3
