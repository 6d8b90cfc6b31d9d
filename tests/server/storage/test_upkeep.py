import asyncio
import re
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from server.storage import archive, upkeep
from tests.server.storage.world import key_of
from tests.support.waiting import eventually


@pytest.fixture
def checkpoints(monkeypatch):
    """Makes them come at once, and lists the thread of each that has ended."""
    threads, checkpoint = [], upkeep.checkpoint

    def noted(*arguments, **options):
        try:
            return checkpoint(*arguments, **options)
        finally:
            threads.append(threading.current_thread())

    monkeypatch.setattr(upkeep, "checkpoint", noted)
    monkeypatch.setattr(upkeep, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(upkeep, "CHECKPOINT_SECONDS", 0.01)
    return threads


def on_disk(world):
    return b"".join(path.read_bytes() for path in world.home.glob("mia.db*"))


async def test_old_games_are_pruned_in_steps_and_the_totals_stay(world):
    played = [world.duel("ana", "ben") for _ in range(3 * archive.PRUNED_AT_ONCE)]
    for days, test in (world.keep_games_days + 1, "!="), (world.keep_games_days - 1, "="):
        world.sql(
            f"UPDATE games SET ended_at = ? WHERE id {test} ?", time.time() - days * archive.DAY, played[0]
        )
    world.store.start()
    await asyncio.sleep(0)
    assert world.count("games") == len(played) - archive.PRUNED_AT_ONCE
    await eventually(lambda: world.count("games") == 1)
    records = world.enter("ana").records()
    assert ([game.id for game in records.past_games], records.standing.wins) == ([played[0]], len(played))


async def test_moves_reach_the_main_file_from_another_thread(world, checkpoints):
    world.store.start()
    world.game("ana", "ben")
    assert b"kitchen" not in world.path.read_bytes()
    await eventually(lambda: checkpoints)
    assert b"kitchen" in world.path.read_bytes()
    assert threading.current_thread() not in checkpoints


async def test_many_writes_bring_the_checkpoint_forward(world, checkpoints, monkeypatch):
    monkeypatch.setattr(upkeep, "CHECKPOINT_SECONDS", 3600)
    world.store.start()
    for _ in range(upkeep.CHECKPOINT_WRITES):
        world.enter("ana")
    await eventually(lambda: checkpoints)
    size = (wal := world.home / "mia.db-wal").stat().st_size
    world.enter("ana")
    assert wal.stat().st_size <= size


async def test_an_idle_store_sets_no_timer_but_the_hourly_one(world, checkpoints, monkeypatch):
    waits, wait = [], upkeep._wait
    monkeypatch.setattr(upkeep, "_wait", lambda event, seconds: waits.append(seconds) or wait(event, seconds))
    world.store.start()
    world.enter("ana")
    await eventually(lambda: len(waits) >= 3)
    assert waits == [upkeep.IDLE_SECONDS, upkeep.CHECKPOINT_SECONDS, upkeep.IDLE_SECONDS]
    assert len(checkpoints) == 1


async def test_a_failed_delete_is_made_up_for_with_nobody_playing(world, checkpoints):
    world.store.start()
    world.game("ana", "ben")
    with world.locked():
        world.lobby.find("kitchen").close("closed")
        await eventually(lambda: len(checkpoints) > 1)
    await eventually(lambda: world.count("tables") == 0)
    assert world.store.database.fault is None


async def test_a_lock_that_met_only_the_upkeep_is_not_reported_for_ever(world, checkpoints):
    with world.locked():
        world.store.start()
        await eventually(lambda: world.store.database.fault)
    assert await eventually(lambda: world.store.database.fault is None)


async def test_a_forgotten_key_leaves_the_files_even_if_a_reader_delays_that(world, checkpoints):
    world.duel("ana", "ben")
    await world.restart()
    world.store.start()
    key = key_of("ana").encode()
    world.enter("ana").set_preferences(world.enter("ana").preferences)
    with closing(sqlite3.connect(world.path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM players").fetchall()
        world.enter("ana").forget_me()
        await eventually(lambda: len(checkpoints) > 1)
        assert key in on_disk(world)
    await eventually(lambda: key not in on_disk(world))
    assert key_of("ben").encode() in on_disk(world)


async def test_no_request_reads_a_whole_table_that_grows(world):
    statements = []
    with world.store.database.reading() as connection:
        connection.set_trace_callback(statements.append)
        game_id, ana = world.duel("ana", "ben"), world.enter("ana")
        ana.leaderboard(), ana.records(), ana.past_recap(game_id), ana.rename("anna"), ana.forget_me()
        world.store.profiles.last_name(ana.info.key)
        archive.Archive(1).prune(connection)
        journal = world.store.journal
        world.duel("ana", "ben", leave=False)
        journal.load("kitchen"), journal.evenings("kitchen", 5), journal.idle(True, 1, 5)
        journal.names_of(ana.info.id), world.store.profiles.look_up([ana.info.id])
        journal.count(True), journal.count(True, by="x"), journal.count(True, origin="x")
        world.store.invitations.admission_of(ana.info.key), world.store.profiles.devices(ana.info)
        connection.set_trace_callback(None)
        steps = {
            step[-1]
            for statement in statements
            if not statement.startswith("--")
            for step in connection.execute(f"EXPLAIN QUERY PLAN {statement}")
        }
    # `totals` has one row, the leaderboard stops at its end, and the others are lists of a few ids.
    scans = {
        step
        for step in steps
        if step.startswith("SCAN") and not re.search("json_each|wanted|up$|CONSTANT", step)
    }
    assert scans == {"SCAN totals", "SCAN top USING INDEX players_by_rank"}
