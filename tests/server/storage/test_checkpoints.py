"""SQLite 3.40 can damage a database if a checkpoint overlaps a write or another checkpoint."""

import asyncio
import sqlite3
import subprocess
import sys
import threading
import time

import pytest

from server.storage import upkeep
from server.storage.files import back_up
from tests.support.waiting import eventually

TRY_TO_WRITE = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"


class Statements:
    """Sees every connection of this process, and holds each checkpoint up while `pause` runs."""

    def __init__(self):
        self.pause = lambda: time.sleep(0.005)
        self.checkpoints = self.commits = self.overlaps = 0

    def trace(self, statement):
        self.commits += statement == "COMMIT"
        if "wal_checkpoint" in statement:
            self.checkpoints += 1
            before = self.commits, self.checkpoints
            self.pause()
            self.overlaps += (self.commits, self.checkpoints) != before


@pytest.fixture
async def statements(world, monkeypatch):
    statements, connect = Statements(), sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(statements.trace)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    monkeypatch.setattr(upkeep, "CHECKPOINT_SECONDS", 0.001)
    await world.restart()
    return statements


async def test_no_checkpoint_overlaps_a_write_and_no_write_fails_for_one(world, statements, tmp_path):
    world.store.start()
    ana, _ = world.game("ana", "ben")
    backup = asyncio.create_task(asyncio.to_thread(back_up, world.path, tmp_path / "copy"))
    while statements.checkpoints < 20:
        world.lobby.find("kitchen").publish()
        world.enter("cem").forget_me()
        assert not ana.view.unsaved
        await asyncio.sleep(0.001)
    await backup
    await world.store.close()
    assert statements.commits > 20
    assert statements.overlaps == 0
    assert world.sql("PRAGMA integrity_check") == [("ok",)]


async def test_no_other_process_can_write_during_a_checkpoint(world, statements):
    tries = []
    statements.pause = lambda: tries.append(
        subprocess.run([sys.executable, "-c", TRY_TO_WRITE, world.path], capture_output=True, text=True)
    )
    world.store.start()
    world.enter("ana")
    await eventually(lambda: tries)
    assert "database is locked" in tries[0].stderr


async def test_the_last_checkpoint_waits_for_one_that_is_under_way(world, statements):
    began, ended = threading.Event(), []
    statements.pause = lambda: (began.set(), time.sleep(0.05), ended.append(True))
    world.store.start()
    world.enter("ana")
    await eventually(began.is_set)
    world.store.database.close()
    assert ended


async def test_a_backup_never_checkpoints(world, tmp_path):
    """Not even as the last connection to a database whose server was killed."""
    world.game("ana", "ben")
    for name in "mia.db", "mia.db-wal":
        subprocess.run(["cp", world.home / name, tmp_path], check=True)
    before = (tmp_path / "mia.db").read_bytes()
    back_up(tmp_path / "mia.db", tmp_path / "copy")
    assert b"kitchen" in (tmp_path / "copy").read_bytes()
    assert (tmp_path / "mia.db").read_bytes() == before


async def test_the_wal_starts_again_though_moves_never_leave_a_gap(world, statements):
    world.store.start()
    while statements.checkpoints < 30:
        world.enter("ana")
        await asyncio.sleep(0.001)
    # Each write adds a page at least.
    assert (world.home / "mia.db-wal").stat().st_size < statements.commits * 4096
