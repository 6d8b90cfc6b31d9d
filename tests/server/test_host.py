"""What a running server does for its host: a trial login, and reading the settings again."""

import logging
import socket

import asyncssh
import pytest

from server.home import HostError
from server.session import front_ends
from server.ssh.workarounds import PatchedConnection
from tests.support.waiting import eventually


def rows_in(server):
    with server.host.store.database.reading() as connection:
        return list(connection.iterdump())


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"password": "sesame"},
        {"invite_only": True},
        {"proxies": ["127.0.0.1"], "trusted": [], "connections_per_minute": 1},
    ],
    ids=str,
)
async def test_the_trial_login_works_in_every_mode_and_leaves_nothing(start_server, caplog, settings):
    server = await start_server(**settings)
    before = rows_in(server)
    caplog.set_level(logging.INFO, "mia")
    for _ in range(2):
        await server.host.check_login()
    await eventually(lambda: not server.host.connections)
    assert not server.host.lobby.clients and not server.host.lobby.tables
    assert rows_in(server) == before and caplog.text == ""


async def test_the_trial_login_passes_a_list_a_ban_and_a_full_house_and_opens_none_to_others(
    start_server, home
):
    server = await start_server(max_sessions=1)
    ana = await server.api("ana")
    (home / "keys" / "authorized_keys").touch()
    await server.host.check_login()
    with pytest.raises(asyncssh.PermissionDenied):
        await server.connect("+")
    server.host.store.bans.add("127.0.0.1")
    await server.host.check_login()
    assert await ana.ask("join", table="kitchen")


async def test_the_trial_login_needs_no_entry_in_the_user_database(server, monkeypatch):
    """As in a container that runs under a bare number."""

    def unknown(uid):
        raise KeyError(uid)

    for name in ("LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", unknown)
    await server.host.check_login()
    assert not server.host.lobby.clients


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (PatchedConnection, "validate_public_key"),
        (PatchedConnection, "create_server_channel"),
        (front_ends, "create"),
    ],
)
async def test_the_trial_login_fails_when_nobody_could_enter(server, monkeypatch, owner, name):
    def changed(*_):
        raise TypeError

    monkeypatch.setattr(owner, name, changed)
    with pytest.raises(HostError, match="trial login"):
        await server.host.check_login()


async def test_a_reload_applies_what_it_can_and_names_the_rest(server, home):
    ana = await server.api("ana")
    (home / "secret").write_text("sesame\n")
    (home / "mia.toml").write_text('password_file = "secret"\nmotd = "Friday!"\nmax_tables = 5')

    assert await server.host.reload() == ["max_tables"]

    with pytest.raises(asyncssh.PermissionDenied):
        await server.connect("ben")
    assert await server.api("ben", password="sesame")
    assert await ana.ask("join", table="kitchen")
    assert (server.host.settings.motd, server.host.settings.max_tables) == ("Friday!", 1000)
    (home / "secret").write_text("changed\n")
    assert await server.host.reload() == ["max_tables"]
    assert await server.api("cem", password="changed")


async def test_a_reload_with_a_mistake_changes_nothing(server, home):
    before = server.host.settings
    (home / "mia.toml").write_text("invite_only = true\nmax_sessions = 0")
    with pytest.raises(HostError, match="max_sessions must be"):
        await server.host.reload()
    assert server.host.settings == before


@pytest.mark.parametrize("left", [None, "", "# invite_only = true\n", 'motd = "hi"'])
async def test_a_lost_or_emptied_file_does_not_open_the_server(server, home, left):
    path = home / "mia.toml"
    path.write_text("invite_only = true")
    await server.host.reload()
    path.unlink() if left is None else path.write_text(left)
    with pytest.raises(HostError, match="write invite_only = false"):
        await server.host.reload()
    with pytest.raises(asyncssh.PermissionDenied):
        await server.connect("eve")
    path.write_text("invite_only = false")
    await server.host.reload()
    assert await server.api("eve")


def answers(address, port):
    with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as probe:
        return probe.connect_ex((address, port)) == 0


async def test_a_reload_opens_moves_and_closes_the_web_port(server, home):
    async def reload(text):
        (home / "mia.toml").write_text(text)
        assert await server.host.reload() == []
        await server.host.check_login()
        return server.host.web_port

    port = await reload("web_port = 0")
    assert answers("127.0.0.1", port)
    assert await reload(f'web_port = {port}\nweb_host = "127.0.0.2"') == port
    assert answers("127.0.0.2", port) and not answers("127.0.0.1", port)
    with pytest.raises(HostError, match=r"web_port in mia\.toml"):
        await reload(f'web_port = {server.port}\nmotd = "Never shown"')
    assert answers("127.0.0.2", port) and not server.host.settings.motd
    assert await reload("") is None
    assert not answers("127.0.0.2", port)


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6")
async def test_two_colons_mean_every_address(start_server):
    server = await start_server(host="::", web_port=0, invite_only=True)
    await server.host.check_login()
    assert answers("127.0.0.1", server.port) and answers("127.0.0.1", server.host.web_port)
