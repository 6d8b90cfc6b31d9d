"""Every format that was ever released must open, and its games must go on."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from engine.refusal import Refused
from engine.table.client_info import Preferences
from server.storage.opening import open_memory
from server.storage.schema import MIGRATIONS
from tests.fixtures import write_format
from tests.fixtures.write_format import CODE, PASSWORD
from tests.server.storage.world import World, act, key_of


@pytest.fixture(params=range(1, len(MIGRATIONS)))
async def world(request, tmp_path):
    dump = Path(write_format.__file__).with_name(f"format-{request.param}.sql")
    with closing(sqlite3.connect(tmp_path / "mia.db")) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))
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
    phases = {name: table.phase for name, table in world.lobby.tables.items()}
    assert {"kitchen": "playing", "porch": "over", "attic": "waiting"}.items() <= phases.items()
    with pytest.raises(Refused, match="not the table's password"):
        world.enter("zoe").watch("kitchen", password="guess")
    assert world.enter("zoe").watch("kitchen", password=PASSWORD).view.game.dice is None


async def test_records_preferences_and_bans_are_there(world):
    ana = world.enter("ana")
    assert ana.preferences == Preferences(language="de", theme="light", coach=True)
    assert [(each.name, each.wins, each.bad_lifts) for each in ana.leaderboard()] == [
        ("ana", 2, 0),
        ("ben", 0, 2),
    ]
    assert ana.records().bluffing.claims == 2
    oldest = ana.past_recap(ana.records().past_games[-1].id)
    assert [line.dice for line in oldest.lines if line.dice] == [(5, 4)]
    assert world.store.bans.has_key(key_of("mallory"))
    assert world.store.bans.has_address("203.0.113.7")


async def test_no_stored_field_is_dropped_in_silence(world):
    """The decoder skips a field that it does not know, as after a change of name without a migration."""
    for row, name, state in world.sql("SELECT id, name, state FROM tables"):
        table = world.lobby.find(name)
        history = world.sql("SELECT entry FROM history WHERE table_id = ? ORDER BY number", row)
        stored = [json.loads(state), *(json.loads(entry) for (entry,) in history)]
        restored = [table.stored(), *(table.match.history if table.match else ())]
        assert holds(json.loads(msgspec.json.encode(restored)), stored)


async def test_the_layout_is_that_of_a_new_database(world):
    """It would differ if a released migration had been edited."""
    layout = "SELECT name, sql FROM sqlite_master ORDER BY name"
    with closing(open_memory()) as new:
        assert world.sql(layout) == new.execute(layout).fetchall()
