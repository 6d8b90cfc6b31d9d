import pytest

from server.storage import bans
from tests.server.storage.world import key_of


@pytest.mark.parametrize(
    ("target", "inside", "outside"),
    [
        ("203.0.113.7", "203.0.113.7", "203.0.113.8"),
        ("203.0.113.7", "::ffff:203.0.113.7", "::203.0.113.7"),
        ("::ffff:203.0.113.7", "203.0.113.7", "::ffff:203.0.113.8"),
        ("203.0.113.9/24", "203.0.113.200", "203.0.114.9"),
        ("2001:db8::1", "2001:DB8::ffff:2%eth0", "2001:db8:0:1::1"),
        ("2001:db8::1/128", "2001:db8::1", "2001:db8::2"),
        ("0.0.0.0/0", "203.0.113.7", "not an address"),
    ],
)
async def test_a_ban_on_an_address_lasts_until_it_is_lifted(world, target, inside, outside):
    assert world.store.bans.add(target)
    await world.restart()
    assert world.store.bans.has_address(inside)
    assert not world.store.bans.has_address(outside)
    assert world.store.bans.remove(target)
    assert not world.store.bans.has_address(inside)
    assert world.count("bans") == 0


async def test_a_ban_on_a_key_lasts_with_its_note(world):
    world.store.bans.add(key_of("ana"), "spam")
    await world.restart()
    assert world.store.bans.notes == {key_of("ana"): "spam"}
    assert world.store.bans.has_key(key_of("ana"))
    assert not world.store.bans.has_key(key_of("ben"))


@pytest.mark.parametrize("target", ["", "ana", "SHA256:short", "203.0.113", "203.0.113.7/33"])
async def test_only_keys_and_addresses_can_be_banned(world, target):
    with pytest.raises(ValueError, match="is no key"):
        world.store.bans.add(target)


async def test_a_ban_that_cannot_be_stored_still_holds(world):
    with world.locked():
        assert not world.store.bans.add("203.0.113.7")
    assert world.store.bans.has_address("203.0.113.7")


async def test_bans_are_bounded(world, monkeypatch):
    monkeypatch.setattr(bans, "BANS_KEPT", 1)
    world.store.bans.add("203.0.113.7")
    world.store.bans.add("203.0.113.7", "again")
    with pytest.raises(ValueError, match="bans already"):
        world.store.bans.add("203.0.113.8")
