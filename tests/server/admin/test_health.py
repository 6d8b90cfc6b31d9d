"""`mia admin health` and `reload`."""

import asyncio
import resource

import pytest

from server.ssh.connection import Connection
from tests.server.storage.world import locked


@pytest.mark.parametrize("access", [{}, {"password": "sesame"}, {"invite_only": True}])
async def test_a_healthy_server_passes_and_keeps_no_trace(start_server, admin, access):
    server = await start_server(**access)
    assert await admin("health") == "Players can enter, and moves are stored.\n"
    assert await admin.json("tables") == await admin.json("players") == []
    with server.host.store.database.reading() as connection:
        assert connection.execute("SELECT count(*) FROM players").fetchone() == (0,)


async def test_a_locked_database_fails_it_though_nobody_is_playing(server, admin):
    with locked(server.home / "mia.db"):
        assert "Moves are not stored: database is locked" in await admin.refused("health")
    await admin("health")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_disk_that_takes_no_more_fails_it(spawn_server, admin):
    server = await spawn_server()
    _, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, hard))
    assert "Moves are not stored" in await admin.refused("health")


async def test_a_broken_login_fails_it(server, admin, monkeypatch):
    monkeypatch.setattr(Connection, "begin_auth", lambda *_: 1 / 0)
    assert "log" in (await admin.refused("health")).lower()


async def test_a_login_that_hangs_fails_it(server, admin, monkeypatch):
    monkeypatch.setattr(server.host, "check_login", asyncio.Event().wait)
    assert "took more than 0.01 s" in await admin.refused("health", "--seconds", "0.01")


async def test_reload_applies_good_settings_names_the_rest_and_keeps_the_old_for_bad_ones(
    spawn_server, home, admin
):
    await spawn_server()
    (home / "mia.toml").write_text('password = "sesame"\nmax_tables = 8080\n')
    assert "at a restart: max_tables.\n  Who may enter: anybody with the password, or" in await admin(
        "reload"
    )
    (home / "mia.toml").write_text("pasword = 1\n")
    assert "Did you mean password" in await admin.refused("reload")
    assert "password" in (await admin.json("status", "--seconds", "0.01"))["who_may_enter"]
