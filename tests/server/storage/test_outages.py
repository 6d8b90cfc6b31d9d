"""Nothing is lost while the database cannot be written, and what is lost all the same is reported."""

import asyncio

import pytest

from engine.table.commands import Start
from engine.table.pace import SAVE_RETRY_SECONDS
from server.storage import StorageError, backlog, integrity, store, upkeep
from tests.server.storage.world import act
from tests.support.waiting import eventually, patiently


def play_games(world, seats, count):
    ana, ben = seats
    for number in range(count):
        if number:
            ana.do(Start())
        first, second = (ana, ben) if ana.view.my_turn else (ben, ana)
        world.dice.load("54")
        act(first, "roll", "claim 54")
        act(second, "lift")


def six_moves(seats):
    for seat, value in zip(seats * 2, ("31", "32", "41"), strict=False):
        act(seat, "roll", f"claim {value}")


@pytest.mark.parametrize("games", [12, 40])
async def test_every_game_that_ends_during_a_lock_is_recorded(world, games):
    seats = world.game("ana", "ben", lives=1)
    with world.locked():
        play_games(world, seats, games)
    world.clock.advance(3 * SAVE_RETRY_SECONDS)
    assert world.count("games") == games
    assert world.enter("ana").records().standing.games == games


async def test_a_table_that_closes_during_a_lock_keeps_its_results(world, monkeypatch):
    monkeypatch.setattr(upkeep, "RETRY_SECONDS", 0.01)
    world.store.start()
    with world.locked():
        world.duel("ana", "ben")
    await eventually(lambda: world.count("games") == 1)
    assert world.count("tables") == len(world.store.backlog) == 0


@pytest.mark.parametrize(("bound", "value"), [("GAMES_KEPT", 3), ("EVENTS_KEPT", 15)])
async def test_past_the_bound_the_oldest_games_are_lost_and_the_log_says_so(
    world, monkeypatch, caplog, bound, value
):
    monkeypatch.setattr(backlog, bound, value)
    with world.locked():
        played = []
        for _ in range(5):
            played.append(world.duel("ana", "ben"))
            world.clock.advance(1)
    assert "has lost a finished game table=kitchen lost=2" in caplog.text
    assert [game.id for game in world.enter("ana").records().past_games] == played[:1:-1]


async def test_the_unsaved_tables_are_bounded_too(world, monkeypatch, caplog):
    monkeypatch.setattr(backlog, "TABLES_KEPT", 2)
    with world.locked():
        for name in "abc":
            world.enter(name).join(name)
    assert "has lost a table's latest moves table=a" in caplog.text
    await world.store.close()
    assert world.sql("SELECT name FROM tables") == [("b",), ("c",)]


async def test_moves_made_during_a_lock_are_saved_at_the_stop(world):
    seats = world.game("ana", "ben")
    with world.locked():
        six_moves(seats)
    await world.restart()
    assert world.lobby.find("kitchen").step == 7


async def test_the_stop_waits_a_moment_for_a_lock_to_end(world):
    seats = world.game("ana", "ben")
    with world.locked():
        six_moves(seats)
        closing = asyncio.create_task(world.store.close())
        await asyncio.sleep(0)
    assert await closing == 0
    world.open()
    assert world.lobby.find("kitchen").step == 7


async def test_a_stop_that_cannot_save_says_so(world, monkeypatch, caplog):
    monkeypatch.setattr(store, "LAST_SAVE_SECONDS", 0.1)
    seats = world.game("ana", "ben")
    with world.locked():
        six_moves(seats)
        assert await world.store.close() == 1
    assert (caplog.records[-1].levelname, "UNSAVED MOVES" in caplog.messages[-1]) == ("ERROR", True)


async def test_a_game_that_is_recorded_late_does_not_bring_back_a_forgotten_player(world):
    ana = world.enter("ana")
    with world.locked():
        world.duel(ana, "ben")
    world.store.profiles.forget(ana.info)
    await world.restart()
    assert world.sql("SELECT name, games FROM players") == [("ben", 1)]


async def test_somebody_who_first_comes_during_an_outage_keeps_their_seat_and_their_games(world):
    with world.locked():
        world.duel("ana", "ben", leave=False)
        assert world.enter("ana").join("kitchen").view.you == "ana"
    await world.restart()
    ana = world.enter("ana")
    assert (ana.join("kitchen").view.you, ana.records().standing.wins) == ("ana", 1)


async def test_a_table_stays_in_memory_until_it_is_saved(world):
    seats = world.game("ana", "ben")
    with world.locked():
        six_moves(seats)
        for seat in seats:
            seat.drop()
        world.clock.advance(3600)
        assert world.lobby.tables["kitchen"].step == 7
    world.clock.advance(SAVE_RETRY_SECONDS)
    assert (dict(world.lobby.tables), world.lobby.find("kitchen").step) == ({}, 7)


async def test_the_check_fails_exactly_while_moves_are_not_stored(world):
    world.store.check()
    with world.locked(), pytest.raises(StorageError, match="locked"):
        world.store.check()
    world.store.check()


async def test_a_large_database_is_checked_after_the_start(world, monkeypatch, caplog):
    monkeypatch.setattr(integrity, "CHECKED_AT_START", 0)
    await world.store.close()
    world.spoil("players_by_rank")
    world.open()
    world.store.start()
    await eventually(lambda: world.store.database.damaged)
    assert "restore a backup" in caplog.text


async def test_the_stop_does_not_wait_for_that_check(world, monkeypatch):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
    monkeypatch.setattr(integrity, "CHECKED_AT_START", 0)
    monkeypatch.setattr(integrity, "is_sound", lambda reader: reader.execute(endless).fetchall())
    world.store.start()
    await patiently(world.store.close())
    assert world.store.database.fault is None
