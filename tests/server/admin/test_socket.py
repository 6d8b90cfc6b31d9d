import asyncio
import json
import os
import signal

import pytest

from server.admin import listener, people, vitals
from server.admin.address import socket_address
from server.cli import main
from tests.support.waiting import patiently


async def exchange(home, data):
    with socket_address(home) as address:
        reader, writer = await asyncio.open_unix_connection(address)
    writer.write(data)
    line = await patiently(reader.readline())
    writer.close()
    return json.loads(line) if line else None


async def test_only_the_host_can_open_the_socket_and_it_goes_with_the_server(start_server, home, admin):
    old = os.umask(0)
    try:
        server = await start_server()
    finally:
        os.umask(old)
    assert (home / "admin.sock").stat().st_mode & 0o777 == 0o600
    await server.close()
    assert not (home / "admin.sock").exists()
    assert "No Mia server is running" in await admin.refused("tables")


async def test_the_socket_of_a_killed_server_is_replaced(spawn_server, home, admin):
    await (await spawn_server()).stop(signal.SIGKILL)
    assert (home / "admin.sock").is_socket()
    assert "No Mia server is running" in await admin.refused("status")
    server = await spawn_server()
    assert (await admin.json("status"))["pid"] == server.process.pid


async def test_a_home_whose_path_is_too_long_for_a_socket_works(start_server, home, admin):
    admin.home = home / ("long" * 40)
    await start_server(home=admin.home)
    assert await admin.json("tables") == []
    assert (admin.home / "admin.sock").stat().st_mode & 0o777 == 0o600


async def test_a_file_in_the_sockets_place_is_kept_and_games_go_on(start_server, home, caplog):
    (home / "admin.sock").write_text("mine")
    server = await start_server()
    assert "`mia admin` is off" in caplog.text
    assert (await server.run("ana", "rules")).exit_status == 0
    await server.close()
    assert (home / "admin.sock").read_text() == "mine"


@pytest.mark.parametrize(
    "line", [b"", b"\xff", b"[]", b'{"op": "dice"}', b'{"op": "status", "seconds": 1e9}']
)
async def test_a_bad_request_is_refused(server, line):
    assert (await exchange(server.home, line + b"\n"))["ok"] is False


async def test_a_silent_client_is_hung_up_on(server, monkeypatch):
    monkeypatch.setattr(listener, "REQUEST_SECONDS", 0.01)
    assert await exchange(server.home, b"") is None


async def test_a_request_in_progress_does_not_hold_up_the_stop(server, admin, monkeypatch):
    began = asyncio.Event()

    async def for_ever(seconds):
        began.set()
        await asyncio.Future()

    monkeypatch.setattr(vitals, "loop_lags", for_ever)
    asking = asyncio.create_task(admin.refused("status"))
    await patiently(began.wait())
    await patiently(server.close())
    assert "gave no answer" in await asking


async def test_a_crash_stays_in_its_request(server, admin, monkeypatch):
    monkeypatch.setattr(people, "player_rows", lambda server: 1 / 0)
    assert "failed inside the server" in await admin.refused("players")
    assert await admin.json("tables") == []


async def test_the_lag_is_how_late_a_timer_fires(monkeypatch):
    times = iter([0, 0, 0.26, 1])
    monkeypatch.setattr(vitals, "perf_counter", lambda: next(times))
    assert await vitals.loop_lags(0.5) == [pytest.approx(0.25)]


@pytest.mark.parametrize("place", ["before", "after", "variable"])
async def test_the_home_is_found_wherever_it_is_given(server, capsys, monkeypatch, place):
    flag = ["--home", str(server.home)]
    monkeypatch.setenv("MIA_HOME", str(server.home if place == "variable" else server.home / "not-this"))
    words = {"before": [*flag, "--json", "bans"], "after": ["bans", *flag, "--json"]}
    assert await asyncio.to_thread(main, ["admin", *words.get(place, ["bans", "--json"])]) == 0
    assert capsys.readouterr().out == "[]\n"


@pytest.mark.parametrize("action", ["tables", "backup"])
async def test_a_host_who_stands_in_another_home_is_pointed_to_it(server, admin, monkeypatch, action):
    monkeypatch.chdir(server.home)
    admin.home = server.home / "default"
    assert "add `--home .`" in await admin.refused(action)


@pytest.mark.parametrize(
    "words", [[], ["status", "--seconds", "nan"], ["status", "--seconds", "0"], ["kick"]]
)
def test_a_wrong_command_line_shows_the_usage(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["admin", *words])
    assert "usage: mia admin" in capsys.readouterr().err
