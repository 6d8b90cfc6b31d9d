"""What hosts and players see of a storage fault, over real SSH."""

import resource
import signal
import sqlite3
from contextlib import ExitStack, closing

import pytest

from engine.table.pace import SAVE_RETRY_SECONDS
from tests.server.storage.world import locked
from tests.support.clock import FakeClock
from tests.support.servers import MIA, ROOT, new_key


async def running_game(server, table="kitchen", key=None):
    ana, ben = await server.api("ana", key=key), await server.api("ben")
    await ana.ask("join", table=table, settings={"first": "ana"})
    await ben.ask("join", table=table)
    await ana.ask("start")
    return ana, ben


async def refusal_to_serve(server):
    words = [*MIA, "serve", "--home", str(server.home), "--host", "127.0.0.1", "--port", "0"]
    result = await server.pipe(["env", f"PYTHONPATH={ROOT}", *words])
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    return result.stderr


async def test_a_locked_database_warns_the_table_and_lets_newcomers_in(start_server):
    server = await start_server(clock=FakeClock())
    ana, ben = await running_game(server)
    with locked(server.home / "mia.db"):
        await ana.move("roll")
        await ana.move("claim", "54")
        assert (await ben.until(step=3))["unsaved"]
        cem = await server.api("cem", key=new_key())
        assert (await cem.ask("watch", table="kitchen"))["claim"]["value"] == "54"
    server.clock.advance(SAVE_RETRY_SECONDS)
    await ben.sync()
    assert not ben.state["unsaved"]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_disk_that_takes_no_more_stops_no_game_and_loses_nothing_once_it_does(spawn_server):
    server, key = await spawn_server(), new_key()
    ana, ben = await running_game(server, key=key)
    pid, (_, hard) = server.process.pid, resource.getrlimit(resource.RLIMIT_FSIZE)
    # No file of the server may grow past the log's needs, so the kernel fails every write to the -wal.
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (16384, hard))
    await ana.move("roll")
    await ana.move("claim", "54")
    assert (await ben.move("roll"))["unsaved"]
    assert server.log.count("storage is failing") == 1
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (hard, hard))
    assert not (await ben.move("claim", "61"))["unsaved"]
    assert "storage works again" in server.log

    await server.stop(signal.SIGKILL)
    ana = await (await spawn_server()).api("ana", key=key)
    await ana.ask("join", table="kitchen")
    await ana.ask("end")
    ana.send("recap")
    events = (await ana.until(type="recap"))["events"]
    assert [event["value"] for event in events if event["kind"] == "claimed"] == ["54", "61"]


async def test_a_second_server_on_the_same_home_is_refused_and_disturbs_nothing(server):
    ana, _ = await running_game(server)
    assert "A Mia server" in await refusal_to_serve(server)
    assert not (await ana.move("roll"))["unsaved"]
    assert (server.home / "admin.sock").is_socket()


@pytest.mark.parametrize(("offset", "said"), [(0, "is damaged"), (60, "newer Mia")])
async def test_a_damaged_or_newer_database_stops_the_start_with_one_line(server, offset, said):
    await server.close()
    path = server.home / "mia.db"
    spoiled = bytearray(path.read_bytes())
    spoiled[offset : offset + 4] = b"\0\0\1\0"  # in SQLite's magic text, or as the version
    path.write_bytes(spoiled)
    assert said in await refusal_to_serve(server)
    assert path.read_bytes() == spoiled


async def test_players_return_to_a_table_beside_one_that_cannot_be_restored(start_server, home):
    server = await start_server()
    await running_game(server, "attic")
    ana, _ = await running_game(server)
    before = await ana.move("roll")
    await server.close()
    with closing(sqlite3.connect(home / "mia.db")) as database, database:
        database.execute("UPDATE tables SET state = '{}' WHERE name = 'attic'")
    ana = await (await start_server()).api("ana")
    assert (await ana.refused("watch", table="attic"))["code"] == "no_such_table"
    assert (await ana.ask("join", table="kitchen", code=before["code"]))["dice"] == before["dice"]


@pytest.mark.parametrize("lock_ends", [True, False])
async def test_a_stop_saves_the_moves_of_an_outage_or_fails_loudly(spawn_server, home, lock_ends):
    server = await spawn_server()
    ana, ben = await running_game(server)
    with ExitStack() as lock:
        lock.enter_context(locked(home / "mia.db"))
        for player, value in (ana, "31"), (ben, "32"), (ana, "41"):
            await player.sync()
            await player.move("roll")
            await player.move("claim", value)
        for player, table in (ana, "attic"), (ben, "porch"):  # so that the stop brings no change to save
            await player.sync()
            await player.ask("join", table=table)
        if lock_ends:
            lock.close()
        status = await server.stop(signal.SIGTERM)
    with closing(sqlite3.connect(home / "mia.db")) as database:
        (step,) = database.execute("SELECT json_extract(state, '$.step') FROM tables WHERE id = 1").fetchone()
    assert (step, status, "UNSAVED MOVES" in server.log) == ((7, 0, False) if lock_ends else (1, 1, True))
