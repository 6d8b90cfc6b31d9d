"""Every format that was ever released must open, and its games must go on."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from engine.refusal import Refused
from engine.table.client_info import Preferences
from engine.table.commands import AskEvenings, AskStandings
from server.storage.opening import open_memory
from server.storage.schema import MIGRATIONS
from tests.fixtures import write_format
from tests.fixtures.write_format import BROWSER, CODE, PASSWORD, TOKEN
from tests.server.storage.world import World, act, key_of


def since(first):
    return pytest.mark.parametrize("world", range(first, len(MIGRATIONS) + 1), indirect=True)


def write_database(home, version, *statements):
    dump = Path(write_format.__file__).with_name(f"format-{version}.sql")
    with closing(sqlite3.connect(home / "mia.db")) as connection:
        connection.executescript(";".join([dump.read_text(encoding="utf-8"), *statements]))


@pytest.fixture(params=range(1, len(MIGRATIONS) + 1))
async def world(request, tmp_path):
    write_database(tmp_path, request.param)
    world = World(tmp_path)
    yield world
    await world.store.close()


def holds(new, old):
    """Whether `new` has all that `old` has. It may have more fields."""
    if isinstance(old, dict):
        return all(field in new and holds(new[field], value) for field, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


async def test_the_running_game_goes_on_to_its_end(world):
    gus = world.enter("gus", key=None).join("kitchen", code=CODE)
    assert (gus.view.game.dice, gus.view.game.claim.value) == ((6, 2), "54")
    assert [seat.lives for seat in gus.view.seats] == [5, 4, 4, 5]
    ben = world.enter("ben").join("kitchen")
    act(gus, "claim 63")
    act(ben, "lift")
    assert ben.view.game.outcome.call.dice == (6, 2)
    world.clock.advance(6 * 3600)  # the bot and the stand-ins play it out
    assert ben.view.phase == "over"
    assert not ben.view.unsaved
    assert world.enter("ben").records().standing.games == 3


async def test_the_tables_keep_their_state_and_password(world):
    phases = [world.lobby.find(name).public.phase for name in ("kitchen", "porch", "attic")]
    assert phases == ["playing", "over", "waiting"]
    with pytest.raises(Refused, match="not the table's password"):
        await world.join_locked(world.enter("zoe"), "kitchen", "guess")
    assert (await world.join_locked(world.enter("zoe"), "kitchen", PASSWORD)).view.game.dice is None


async def test_players_find_their_tables_and_their_wins_there(world):
    for _ in range(2):  # as it was stored, and as this version stores it
        ana = world.enter("ana")
        assert {each.name for each in ana.listings() if each.mine} == {"kitchen", "porch"}
        rows = ana.join("porch").do(AskStandings()).rows
        assert [(row.name, row.total.wins, row.total.losses) for row in rows] == [
            ("ana", 1, 0),
            ("ben", 0, 1),
        ]
        await world.restart()


async def test_both_players_of_a_finished_game_can_be_forgotten(world):
    for name in "ana", "ben":
        world.enter(name).forget_me()
    porch, history = world.store.journal.load("porch")
    assert (porch.people, history) == ((), [])


@since(2)
async def test_a_kept_table_has_its_members_and_evenings(world):
    fay = world.enter("fay", key=None).join("friday", code=CODE)
    rows = fay.do(AskStandings()).rows
    assert [(row.name, row.total.wins, row.founder) for row in rows] == [("dora", 2, True), ("fay", 0, False)]
    assert [[row.score.wins for row in each.rows] for each in fay.do(AskEvenings()).evenings] == [
        [1, 0],
        [1, 0],
    ]


@since(2)
async def test_devices_and_invitations_are_there(world):
    assert world.store.profiles.account_of(BROWSER) == key_of("dora")
    invitations = world.store.invitations
    assert (invitations.admission_of(BROWSER), invitations.redeem(TOKEN, None, "zoe")) == (1, 2)


async def test_the_migration_from_format_1_gets_past_odd_tables(tmp_path):
    write_database(
        tmp_path,
        1,
        """INSERT INTO tables SELECT 7, 'ATTIC', json_set(state, '$.step', 7), NULL
        FROM tables WHERE name = 'attic'""",
        "INSERT INTO tables VALUES (8, 'porch', '', 'set aside before')",
        "INSERT INTO tables VALUES (9, 'cellar', CAST(x'ff' AS TEXT), NULL)",
    )
    world = World(tmp_path)
    assert (world.lobby.find("attic").step, world.lobby.find("porch").public.phase) == (7, "over")
    assert world.sql("SELECT name FROM tables WHERE set_aside IS NOT NULL") == [
        ("attic",),
        ("porch",),
        ("cellar",),
    ]
    await world.store.close()


async def test_records_preferences_and_bans_are_there(world):
    ana = world.enter("ana")
    assert ana.preferences == Preferences(language="de", theme="light", coach=True)
    assert [(each.name, each.wins, each.bad_lifts) for each in ana.leaderboard() if each.name != "dora"] == [
        ("ana", 2, 0),
        ("ben", 0, 2),
    ]
    assert ana.records().bluffing.claims == 2
    oldest = ana.past_recap(ana.records().past_games[-1].id)
    assert [line.dice for line in oldest.lines if line.dice] == [(5, 4)]
    assert world.store.bans.has_key(key_of("mallory"))
    assert world.store.bans.has_address("203.0.113.7")


@since(len(MIGRATIONS))
async def test_no_stored_field_is_dropped_in_silence(world):
    """The decoder skips a field that it does not know, as after a change of name without a migration."""
    for row, name, state in world.sql("SELECT id, name, state FROM tables"):
        history = world.sql("SELECT entry FROM history WHERE table_id = ? ORDER BY number", row)
        stored = [json.loads(state), *(json.loads(entry) for (entry,) in history)]
        table, entries = world.store.journal.load(name)
        assert holds(json.loads(msgspec.json.encode([table, *entries])), stored)


async def test_the_layout_is_that_of_a_new_database(world):
    """It would differ if a released migration had been edited."""
    layout = "SELECT name, sql FROM sqlite_master ORDER BY name"
    with closing(open_memory()) as new:
        assert world.sql(layout) == new.execute(layout).fetchall()
