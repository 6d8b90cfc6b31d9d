import pytest
from msgspec.structs import replace

from engine.refusal import Code, Refused
from server.storage.devices import DEVICES_PER_ACCOUNT
from tests.server.storage.world import client_info, key_of

LAPTOP, PHONE, THIEF = key_of("ana"), "browser:" + "a" * 64, key_of("thief")


@pytest.fixture
def profiles(world):
    world.duel("ana", "ben")
    world.store.profiles.link(client_info("ana"), PHONE, "Firefox")
    return world.store.profiles


def on(profiles, device, name="ana"):
    return replace(client_info(name), key=profiles.account_of(device), device=device)


def wins(profiles, device):
    return profiles.records(on(profiles, device)).standing.wins


async def test_a_linked_device_is_the_same_player_after_a_restart(world, profiles):
    await world.restart()
    profiles = world.store.profiles
    assert wins(profiles, PHONE) == 1
    assert [(each.id, each.label, each.current) for each in profiles.devices(on(profiles, PHONE))] == [
        (LAPTOP, "", False),
        (PHONE, "Firefox", True),
    ]


async def test_a_removed_device_is_again_who_it_was(profiles):
    ben = key_of("ben")
    profiles.link(on(profiles, PHONE), ben, "")
    assert profiles.account_of(ben) == LAPTOP
    profiles.unlink(on(profiles, PHONE), ben)
    assert profiles.records(on(profiles, ben, "ben")).standing.games == 1


async def test_the_first_device_once_removed_never_finds_its_own_way_back(profiles):
    still_connected = on(profiles, LAPTOP)
    profiles.unlink(on(profiles, PHONE), LAPTOP)
    assert [each.id for each in profiles.devices(on(profiles, PHONE))] == [PHONE]
    assert [each.id for each in profiles.devices(on(profiles, LAPTOP))] == [LAPTOP]
    with pytest.raises(Refused, match="has been removed"):
        profiles.link(still_connected, THIEF, "")
    with pytest.raises(Refused, match="has been removed"):
        profiles.unlink(still_connected, PHONE)
    profiles.link(on(profiles, THIEF), LAPTOP, "")
    profiles.unlink(on(profiles, THIEF), LAPTOP)
    assert (wins(profiles, LAPTOP), wins(profiles, PHONE)) == (0, 1)
    profiles.link(on(profiles, PHONE), LAPTOP, "")
    assert wins(profiles, LAPTOP) == 1


@pytest.mark.parametrize(("by", "code"), [(PHONE, Code.NOT_ALLOWED), (THIEF, Code.BAD_REQUEST)])
async def test_only_another_of_my_devices_removes_one(profiles, by, code):
    with pytest.raises(Refused) as refusal:
        profiles.unlink(on(profiles, by), PHONE)
    assert (refusal.value.code, wins(profiles, PHONE)) == (code, 1)


async def test_a_players_devices_are_bounded(profiles):
    for number in range(DEVICES_PER_ACCOUNT - 2):
        profiles.link(client_info("ana"), key_of(f"key{number}x"), "")
    profiles.link(client_info("ana"), PHONE, "again")
    with pytest.raises(Refused, match="devices at most"):
        profiles.link(client_info("ana"), THIEF, "")


async def test_the_links_are_forgotten_with_the_last_name_of_the_key(world, profiles):
    profiles.arrive(on(profiles, PHONE, "anna"))
    profiles.forget(on(profiles, PHONE))
    assert profiles.account_of(PHONE) == LAPTOP
    profiles.forget(on(profiles, PHONE, "anna"))
    assert world.count("devices") == 0


async def test_every_kind_of_key_can_be_banned(world, profiles):
    profiles.unlink(on(profiles, PHONE), LAPTOP)
    for key in PHONE, profiles.account_of(LAPTOP):
        world.store.bans.add(key)
        assert world.store.bans.has_key(key)
