import os
import sqlite3
from contextlib import closing

import pytest

from server.storage import StorageError, Store
from server.storage.files import back_up
from server.storage.opening import open_file
from server.storage.schema import MIGRATIONS, version_of
from tests.server.storage.world import World, act, client_info

ADD_MOTTO = ("ALTER TABLE players ADD COLUMN motto TEXT",)


def mode(path):
    return path.stat().st_mode & 0o777


def refusal(home):
    with pytest.raises(StorageError) as caught:
        Store.open(home, keep_games_days=1)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return version_of(connection), list(connection.iterdump())


@pytest.fixture
async def stopped(world):
    world.duel("ana", "ben", leave=False)
    await world.store.close()
    return world


async def test_the_first_run_makes_a_home_that_only_the_host_can_read(tmp_path):
    old = os.umask(0)
    try:
        world = World(tmp_path / "a b?c#d%41" / "home")
    finally:
        os.umask(old)
    world.enter("ana")
    assert mode(world.home) == 0o700
    assert {path.name: mode(path) for path in world.home.iterdir()} == dict.fromkeys(
        ["mia.db", "mia.db-wal", "mia.db-shm", "mia.lock"], 0o600
    )
    await world.store.close()


async def test_a_database_that_was_copied_in_is_made_private(stopped):
    stopped.path.chmod(0o644)
    stopped.open()
    assert mode(stopped.path) == 0o600


@pytest.mark.parametrize(
    ("setting", "value"),
    [("journal_mode", "wal"), ("synchronous", 1), ("busy_timeout", 0), ("wal_autocheckpoint", 0)],
)
async def test_a_commit_waits_for_no_lock_flush_or_checkpoint(world, setting, value):
    with world.store.database.reading() as connection:
        assert connection.execute(f"PRAGMA {setting}").fetchone() == (value,)


async def test_a_second_server_on_the_same_home_is_refused_until_the_first_stops(world):
    assert f"A Mia server (process {os.getpid()})" in refusal(world.home)
    world.duel("ana", "ben")
    await world.restart()
    assert world.count("games") == 1


def test_a_home_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert f"Cannot use {tmp_path}/file/home as the home" in refusal(tmp_path / "file" / "home")


DAMAGE = {
    "not a database": lambda data: b"dear diary\n" * 500,
    "cut short": lambda data: data[: len(data) // 2],
    "a page of noise": lambda data: data[:4096] + b"\xa5" * 4096 + data[8192:],
}


@pytest.mark.parametrize("how", DAMAGE)
async def test_a_damaged_database_is_left_as_it_is(stopped, how):
    damaged = DAMAGE[how](stopped.path.read_bytes())
    stopped.path.write_bytes(damaged)
    message = refusal(stopped.home)
    assert f"{stopped.path} is damaged" in message
    assert "backup" in message
    assert stopped.path.read_bytes() == damaged
    stopped.path.unlink()
    stopped.open()


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        (f"PRAGMA user_version = {len(MIGRATIONS) + 1}", "newer Mia"),
        ("PRAGMA application_id = 7", "not a Mia database"),
        ("PRAGMA user_version = 0", "not a Mia database"),
        ("DROP TABLE bans", "bans.note is missing"),
    ],
)
async def test_a_database_that_is_not_this_versions_is_left_as_it_is(stopped, statement, said):
    stopped.sql(statement)
    before = stopped.path.read_bytes()
    assert said in refusal(stopped.home)
    assert stopped.path.read_bytes() == before


def test_a_wal_without_its_database_is_not_thrown_away(tmp_path):
    (tmp_path / "mia.db-wal").write_bytes(b"the last moves")
    assert "-wal" in refusal(tmp_path)
    assert (tmp_path / "mia.db-wal").read_bytes() == b"the last moves"


async def test_damage_found_while_running_ends_all_writing_but_no_game(world, caplog):
    await world.restart()
    world.spoil("players_by_rank")
    world.duel("ana", "ben")
    tables = world.sql("SELECT * FROM tables")
    cem, _ = world.game("cem", "dora", table="attic")
    act(cem, "roll", "claim 31")
    assert cem.view.unsaved
    assert world.sql("SELECT * FROM tables") == tables
    (warning,) = caplog.messages
    assert "restore a backup" in warning
    before = world.path.read_bytes()
    await world.store.close()
    assert world.path.read_bytes() == before


async def test_a_server_starts_on_a_database_that_is_locked_for_writing(stopped):
    with stopped.locked():
        stopped.open()
        assert stopped.enter("cem").join("kitchen").view.unsaved


async def test_an_upgrade_backs_up_first_and_then_runs_what_is_due(stopped):
    before, backup = dump(stopped.path), stopped.home / f"mia.db.format-{len(MIGRATIONS)}"

    def fill(connection):
        assert dump(backup) == before
        connection.execute("UPDATE players SET motto = name || '!'")

    for _ in range(2):
        open_file(stopped.path, [*MIGRATIONS, ADD_MOTTO, (fill,)]).close()
    assert stopped.sql("SELECT motto FROM players") == [("ana!",), ("ben!",)]
    assert dump(stopped.path)[0] == len(MIGRATIONS) + 2
    assert (dump(backup), mode(backup)) == (before, 0o600)


@pytest.mark.parametrize("bad", ["NOT SQL", lambda connection: 1 / 0, "DELETE FROM players"])
async def test_an_upgrade_that_fails_changes_nothing_however_often_it_is_tried(stopped, bad):
    before = dump(stopped.path)
    for _ in range(2):
        with pytest.raises(StorageError, match="so it is unchanged"):
            open_file(
                stopped.path, [*MIGRATIONS, ADD_MOTTO, ("DELETE FROM tables", "DELETE FROM history", bad)]
            )
    assert dump(stopped.path) == before
    assert len(list(stopped.home.glob("mia.db.*"))) == 1


async def test_without_a_backup_there_is_no_upgrade(stopped):
    before = dump(stopped.path)
    (stopped.home / f"mia.db.format-{len(MIGRATIONS)}").mkdir()
    with pytest.raises(StorageError):
        open_file(stopped.path, [*MIGRATIONS, ADD_MOTTO])
    assert dump(stopped.path) == before


async def test_a_backup_of_a_running_game_is_one_private_file_that_plays_on(world, tmp_path):
    ana, _ = world.game("ana", "ben")
    world.dice.load("62")
    act(ana, "roll")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    back_up(world.path, elsewhere / "mia.db")
    assert {path.name: mode(path) for path in elsewhere.iterdir()} == {"mia.db": 0o600}
    copy = World(elsewhere)
    assert copy.enter("ana").join("kitchen").view.game.dice == (6, 2)
    await copy.store.close()


@pytest.mark.parametrize("how", DAMAGE)
async def test_a_damaged_database_makes_no_backup(stopped, tmp_path, how):
    stopped.path.write_bytes(DAMAGE[how](stopped.path.read_bytes()))
    with pytest.raises(StorageError, match="damaged"):
        back_up(stopped.path, tmp_path / "copy")
    assert list(tmp_path.iterdir()) == [stopped.home]


async def test_a_store_in_memory_writes_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store, ana = Store.in_memory(), client_info("ana")
    store.start()
    store.profiles.arrive(ana)
    assert store.profiles.last_name(ana.key) == "ana"
    await store.close()
    assert not list(tmp_path.iterdir())
