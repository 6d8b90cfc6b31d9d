import pytest

from engine.refusal import Code, Refused
from server.storage.devices import DEVICES_PER_ACCOUNT
from tests.server.storage.world import key_of

LAPTOP, PHONE, THIEF = key_of("ana"), "browser:" + "a" * 64, key_of("thief")


@pytest.fixture(autouse=True)
def linked(world):
    world.duel("ana", "ben")
    world.link(world.on(LAPTOP), PHONE, "Firefox")


def wins(world, device):
    return world.on(device).records().standing.wins


async def test_a_linked_device_is_the_same_player_after_a_restart(world):
    await world.restart()
    assert wins(world, PHONE) == 1
    assert [(each.id, each.label, each.current) for each in world.on(PHONE).devices()] == [
        (LAPTOP, "", False),
        (PHONE, "Firefox", True),
    ]


async def test_a_linked_device_shares_a_row_of_the_leaderboard_until_it_is_removed(world):
    def board():
        return [(each.name, each.games, each.wins) for each in world.on(PHONE).leaderboard()]

    ben = key_of("ben")
    world.link(world.on(PHONE), ben, name="ben")
    assert (world.store.profiles.account_of(ben), board()) == (LAPTOP, [("ana", 2, 1)])
    world.on(PHONE).remove_device(ben)
    assert (world.on(ben, "ben").records().standing.games, board()) == (1, [("ana", 1, 1), ("ben", 1, 0)])


async def test_the_first_device_once_removed_never_finds_its_own_way_back(world):
    profiles, as_it_was = world.store.profiles, world.on(LAPTOP).info
    world.on(PHONE).remove_device(LAPTOP)
    assert [each.id for each in world.on(PHONE).devices()] == [PHONE]
    assert [each.id for each in world.on(LAPTOP).devices()] == [LAPTOP]
    with pytest.raises(Refused, match="has been removed"):
        profiles.link(as_it_was, world.on(THIEF).info, "")
    with pytest.raises(Refused, match="has been removed"):
        profiles.unlink(as_it_was, PHONE)
    world.link(world.on(THIEF), LAPTOP)
    world.on(THIEF).remove_device(LAPTOP)
    assert (wins(world, LAPTOP), wins(world, PHONE)) == (0, 1)
    world.link(world.on(PHONE), LAPTOP)
    assert wins(world, LAPTOP) == 1


@pytest.mark.parametrize(("by", "code"), [(PHONE, Code.NOT_ALLOWED), (THIEF, Code.BAD_REQUEST)])
async def test_only_another_of_my_devices_removes_one(world, by, code):
    with pytest.raises(Refused) as refusal:
        world.on(by).remove_device(PHONE)
    assert (refusal.value.code, wins(world, PHONE)) == (code, 1)


async def test_a_players_devices_are_bounded(world):
    for number in range(DEVICES_PER_ACCOUNT - 2):
        world.link(world.on(LAPTOP), key_of(f"key{number}x"))
    world.link(world.on(LAPTOP), PHONE, "again")
    with pytest.raises(Refused, match="devices at most"):
        world.link(world.on(LAPTOP), THIEF)


async def test_the_links_are_forgotten_with_the_last_name_of_the_key(world):
    anna = world.on(LAPTOP, "anna")
    world.on(PHONE).forget_me()
    assert world.store.profiles.account_of(PHONE) == LAPTOP
    anna.forget_me()
    assert world.count("devices") == 0


async def test_every_kind_of_key_can_be_banned(world):
    world.on(PHONE).remove_device(LAPTOP)
    for key in PHONE, world.store.profiles.account_of(LAPTOP):
        world.store.bans.add(key)
        assert world.store.bans.has_key(key)
