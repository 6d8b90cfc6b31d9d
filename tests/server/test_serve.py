"""`mia serve`, as the host meets it."""

import asyncio
import errno
import os
import signal
import socket
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from server.home import HostError, default_home
from server.settings_sources import load_settings
from server.ssh.host_key import FILE_NAME, load_host_key
from server.welcome import welcome
from tests.support.servers import LOOPBACK, MIA, ROOT
from tests.support.waiting import patiently


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
async def test_it_greets_the_host_serves_and_says_goodbye(spawn_server, stop):
    server = await spawn_server("--public-address", "dice.example", env={"JOURNAL_STREAM": "8:1"})
    assert f"ssh -p {server.port} +kitchen@dice.example" in server.welcome
    ana, deaf = await server.api("ana"), await server.api("ben")
    await ana.ask("join", table="kitchen")
    assert ana.connection.get_server_host_key().get_fingerprint() == server.fingerprint
    if stop == signal.SIGTERM:
        deaf.connection._transport.pause_reading()

    assert await server.stop(stop) == 0

    assert "The server is stopping" in (await ana.until(type="bye"))["message"]
    assert all(line.startswith("<6>mia.") for line in server.log.splitlines()), server.log


async def test_under_nohup_it_outlives_the_terminal(spawn_server):
    server = await spawn_server(mia=("nohup", *MIA))
    server.process.send_signal(signal.SIGHUP)
    ana = await server.api("ana")
    assert (await ana.ask("join", table="kitchen"))["you"] == "ana"


async def test_a_second_screen_logs_in_beside_a_first_and_both_are_restored_at_the_end(spawn_server):
    """From Python 3.12, Textual would change the task factory of the loop and hang every later login."""
    server = await spawn_server()
    ana = await server.program("openssh", "ana+kitchen")
    await ana.until("kitchen")
    ben = await server.program("dbclient", "ben+kitchen")
    await ana.until("ben")
    await ben.until("ana")

    assert await server.stop(signal.SIGHUP) == 0

    for terminal in (ana, ben):
        await terminal.exit_status()
        assert b"The server is stopping" in terminal.output.rpartition(b"\x1b[?1049l")[2]
        assert terminal.output.count(b"\x1b[?1049l") == terminal.output.count(b"\x1b[?1049h") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads another process's limits")
async def test_it_raises_its_limit_of_open_files(spawn_server):
    server = await spawn_server(mia=["sh", "-c", 'ulimit -Sn 256; exec "$@"', "sh", *MIA])
    soft, hard = psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE)
    assert soft >= min(hard, 1500)


async def test_a_busy_port_is_one_line_and_no_traceback(server, tmp_path):
    flags = ["--home", tmp_path, "--host", LOOPBACK, "--port", str(server.port)]
    done = await server.pipe(["env", f"PYTHONPATH={ROOT}", *MIA, "serve", *flags])
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    assert line.startswith(f"mia: Cannot listen on {LOOPBACK} port {server.port}") and "--port" in line


async def test_the_host_key_is_made_once_and_is_private(start_server, home):
    first = await start_server()
    await first.close()
    assert (await start_server()).fingerprint == first.fingerprint
    (key,) = (home / "keys").iterdir()
    assert stat.S_IMODE(key.stat().st_mode) == 0o600


@pytest.mark.parametrize("content", [b"", b"not a key", None], ids=["empty", "damaged", "folder"])
async def test_a_bad_host_key_is_reported_and_kept_and_the_home_is_let_go(start_server, home, content):
    path = home / "keys" / FILE_NAME
    path.parent.mkdir()
    path.mkdir() if content is None else path.write_bytes(content)
    with pytest.raises(HostError, match=FILE_NAME):
        await start_server()
    assert content is None or path.read_bytes() == content
    path.rename(home / "old")
    assert (await start_server()).port


@pytest.mark.parametrize("name", ["mia.toml", f"keys/{FILE_NAME}"])
@pytest.mark.parametrize(
    ("number", "advice"), [(errno.EACCES, "chown"), (errno.EISDIR, "Move away"), (errno.EIO, "the disk")]
)
async def test_a_file_that_cannot_be_read_comes_with_advice(home, monkeypatch, name, number, advice):
    load_host_key(home / "keys")
    (home / name).touch()

    def fail(path):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(Path, "read_bytes", fail)
    with pytest.raises(HostError, match=f"{name}: {os.strerror(number)}.*{advice}"):
        load_settings({"home": home}) if name == "mia.toml" else load_host_key(home / "keys")


async def test_an_address_of_another_machine_is_explained(start_server):
    with pytest.raises(HostError, match="an address of this machine"):
        await start_server(host="192.0.2.1")


def has_ipv6_loopback():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


async def test_by_default_it_listens_on_ipv4_and_ipv6(start_server):
    server = await start_server(host=None, password="only for this test")
    addresses = [LOOPBACK, "::1"] if has_ipv6_loopback() else [LOOPBACK]
    for address in addresses:
        reader, writer = await asyncio.open_connection(address, server.port)
        assert (await reader.readline()).startswith(b"SSH-2.0-")
        assert address in [each.address for each in server.host.connections]
        writer.close()


async def test_moves_that_could_not_be_saved_fail_the_exit_status(spawn_server, home):
    server = await spawn_server()
    ana = await server.api("ana")
    with closing(sqlite3.connect(home / "mia.db", isolation_level=None)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        await ana.ask("join", table="kitchen")
        assert await server.stop(signal.SIGTERM) == 1


async def test_systemd_hears_when_it_is_ready_alive_and_stopping(spawn_server, home):
    loop = asyncio.get_running_loop()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(home / "notify"))
        systemd.setblocking(False)

        async def hear():
            return await patiently(loop.sock_recv(systemd, 100))

        server = await spawn_server(env={"NOTIFY_SOCKET": str(home / "notify"), "WATCHDOG_USEC": "900000"})
        assert [await hear() for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        server.process.send_signal(signal.SIGTERM)
        while (state := await hear()) == b"WATCHDOG=1":
            pass
        assert state == b"STOPPING=1"


async def test_the_host_is_told_of_a_new_home_and_of_another_one(start_server, home, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(home)
    first = await start_server()
    assert "This home is new" in welcome(first.host) and "another home" not in welcome(first.host)
    installed = await start_server(home=default_home())
    assert f"another home, with its own host key and games: --home {home}" in welcome(installed.host)
    await first.close()
    again = welcome((await start_server()).host)
    assert "This home is new" not in again and f"--home {default_home()}" in again


async def test_without_a_web_port_nothing_of_the_web_is_imported(server):
    code = "import sys, server.commands.serve; print({'aiohttp', 'server.web'} & set(sys.modules))"
    assert (await server.pipe(["env", f"PYTHONPATH={ROOT}", sys.executable, "-c", code])).stdout == "set()\n"


async def test_a_server_for_the_invited_prints_no_line_that_would_be_refused(start_server, home):
    printed = welcome((await start_server(invite_only=True)).host)
    assert f"mia admin --home {home} invite" in printed and "ssh " not in printed.partition("Host key")[0]
