"""Limits on connections and sessions."""

import asyncio
import logging

import pytest

from engine.table.client_info import ClientInfo
from tests.support.clock import FakeClock
from tests.support.servers import LOOPBACK, asyncssh, new_key
from tests.support.waiting import eventually, patiently


@pytest.fixture
async def knock():
    """Opens a socket that says nothing, and returns its reader once the server has greeted it."""
    writers = []

    async def open_socket(server, source=LOOPBACK):
        reader, writer = await asyncio.open_connection(LOOPBACK, server.port, local_addr=(source, 0))
        writers.append(writer)
        assert await patiently(reader.readline()) == b"SSH-2.0-Mia\r\n"
        return reader

    yield open_socket
    for writer in writers:
        writer.close()


async def greeting(server, login, **options):
    return await (await server.api(login, greeted=False, **options)).receive()


async def test_max_sessions_is_exact_and_a_place_is_freed_on_leaving(start_server, knock):
    server = await start_server(max_sessions=2)
    await knock(server)
    ana, _ = await server.api("ana"), await server.api("ben")
    full = {"type": "bye", "code": "limit_reached", "message": "This server is full. Try again later."}
    assert await greeting(server, "cem") == full
    terminal = await server.terminal("cem")
    assert await terminal.exit_status() == 1 and full["message"] in terminal.text
    ana.drop()
    await eventually(lambda: len(server.host.connections.sessions) == 1)
    assert (await greeting(server, "cem"))["type"] == "hello"


async def test_only_seated_players_get_into_a_full_server(start_server):
    server, key = await start_server(max_sessions=2), new_key()
    await (await server.api("ana", key=key)).ask("join", table="kitchen")
    code = (await (await server.api("ben")).ask("join", table="kitchen"))["code"]

    assert (await greeting(server, "ana", key=key))["type"] == "hello"
    assert (await greeting(server, f"ben+kitchen+{code}"))["type"] == "hello"
    for login, other_key in [("ana", None), ("cem", key), ("ben+kitchen", None), ("ben+kitchen+WRONG", None)]:
        assert (await greeting(server, login, key=other_key))["type"] == "bye"


async def test_one_seat_holds_one_spare_session_and_spares_run_out(start_server):
    server, key = await start_server(max_sessions=3, spare_sessions=2), new_key()
    for name in ("ana", "ben", "cem"):
        await (await server.api(name, key=key)).ask("join", table="kitchen")
    first = await server.api("ana", key=key)
    await server.api("ana", key=key)
    assert "connected again" in (await first.receive())["message"]
    await first.exit_status()
    await server.api("ben", key=key)
    assert (await greeting(server, "cem", key=key))["type"] == "bye"


async def test_an_address_has_a_limit_unless_it_is_trusted(start_server):
    server = await start_server(sessions_per_address=2, trusted=["127.0.0.3"])

    async def three_greetings(source):
        return [await greeting(server, "ana", local_addr=(source, 0)) for _ in range(3)]

    for source in ("127.0.0.1", "127.0.0.2"):
        *admitted, third = await three_greetings(source)
        assert [each["type"] for each in admitted] == ["hello", "hello"]
        assert "Your address has 2 sessions" in third["message"]
    assert (await three_greetings("127.0.0.3"))[-1]["type"] == "hello"


async def test_a_connection_has_few_channels(start_server):
    server = await start_server(sessions_per_connection=2)
    connection = await server.connect("ana")
    for _ in range(2):
        await connection.create_process("api")
    with pytest.raises(asyncssh.ChannelOpenError, match="Too many open sessions"):
        await connection.create_process("api")


async def test_200_connections_that_never_log_in_lock_nobody_out(start_server, knock):
    server = await start_server(trusted=[])
    slow_typist = await server.connect("ben")
    silent = [await knock(server) for _ in range(200)]
    assert len(server.host.connections) == server.host.settings.logins_per_address
    assert b"Too many logins at once" in await patiently(silent[0].read())
    assert (await greeting(server, "ana"))["type"] == "hello"
    assert (await slow_typist.run("help")).exit_status == 0


async def test_when_too_many_wait_in_all_the_busiest_address_makes_way(start_server, knock):
    server = await start_server(trusted=[], max_logins=4)
    await knock(server, "127.0.0.2")
    for _ in range(10):
        await knock(server, "127.0.0.3")
    assert sorted(each.address for each in server.host.connections) == ["127.0.0.2", *["127.0.0.3"] * 3]


async def test_a_connection_without_a_session_runs_out_of_time(start_server, knock):
    server = await start_server(clock=FakeClock())
    silent, logged_in, finished = await knock(server), await server.connect("a"), await server.connect("b")
    await finished.run("api", stdin=asyncssh.DEVNULL)
    player = await server.api("ana")
    server.clock.advance(server.host.settings.login_seconds)
    assert b"took too long" in await patiently(silent.read())
    await patiently(asyncio.gather(logged_in.wait_closed(), finished.wait_closed()))
    assert await player.ask("join", table="kitchen")


async def test_connecting_in_a_loop_is_refused_before_any_cryptography(start_server, knock, caplog):
    caplog.set_level(logging.INFO, "mia")
    server = await start_server(trusted=[], connections_per_minute=5, clock=FakeClock())
    for _ in range(105):
        await knock(server)
    with pytest.raises(asyncssh.DisconnectError, match="Too many connections from your address"):
        await server.connect("ana")
    assert len(server.host.connections) == 5
    assert caplog.text.count("connecting too often") == 10
    assert (await greeting(server, "ben", local_addr=("127.0.0.2", 0)))["type"] == "hello"
    server.clock.advance(60)
    assert (await greeting(server, "ana"))["type"] == "hello"


async def test_opening_sessions_in_a_loop_counts_as_connecting(start_server):
    server = await start_server(trusted=[], connections_per_minute=3, clock=FakeClock())
    connection = await server.connect("ana")
    for _ in range(3):
        await connection.run("help")
    with pytest.raises(asyncssh.ChannelOpenError, match="Too many connections"):
        await connection.run("help")


async def test_300_players_reconnect_at_once_after_a_restart(start_server):
    key = new_key()

    async def sit_down(server, number):
        # Friends behind thirty routers, none of them trusted.
        player = await server.api(f"p{number}", key=key, local_addr=(f"127.0.1.{number % 30 + 1}", 0))
        return (await player.ask("join", table=f"t{number // 6}"))["you"]

    before = await start_server()
    for number in range(300):
        person = ClientInfo(
            name=f"p{number}", key=key.get_fingerprint(), connection=str(number), trusted=True
        )
        before.host.lobby.enter(person).join(f"t{number // 6}")
    await before.close()

    after = await start_server(trusted=[])
    names = await asyncio.gather(*(sit_down(after, number) for number in range(300)))
    assert names == [f"p{number}" for number in range(300)]


async def test_idling_ends_a_session_in_the_lobby_but_not_at_a_table(start_server):
    server = await start_server(clock=FakeClock(), lobby_idle_seconds=100)
    idler, busy, seated = [await server.api(name) for name in ("ana", "ben", "cem")]
    await seated.ask("join", table="kitchen")
    server.clock.advance(99)
    await busy.sync()
    assert await idler.sync() == []
    server.clock.advance(99)
    await busy.sync()
    server.clock.advance(20)
    assert "idle" in (await idler.receive())["message"]
    assert await busy.sync() == []
    assert await seated.ask("chat", text="still here")


async def seated_from(server, source, names):
    players = [await server.api(name, local_addr=(source, 0)) for name in names]
    for number, player in enumerate(players):
        await player.ask("join", table=f"{source}-{number // 12}")
    return players


async def test_the_longest_idle_session_of_the_busiest_address_makes_room(start_server):
    server = await start_server(trusted=[], max_sessions=5, clock=FakeClock())
    await seated_from(server, "127.0.0.2", ["old1", "old2"])
    server.clock.advance(100)
    first, second, third = await seated_from(server, "127.0.0.3", ["ana", "ben", "cem"])
    server.clock.advance(100)
    for busy in (first, third):
        await busy.sync()

    assert (await greeting(server, "friend"))["type"] == "hello"

    assert "you were idle" in (await second.until(type="bye"))["message"]
    names = [each.info.name for each in server.host.connections.sessions]
    assert names == ["old1", "old2", "ana", "cem", "friend"]


async def test_nobody_makes_room_who_is_playing_or_no_more_numerous(start_server):
    server = await start_server(trusted=[], max_sessions=3, clock=FakeClock())
    await seated_from(server, "127.0.0.2", ["ana", "ben"])
    await seated_from(server, "127.0.0.3", ["cem"])
    assert (await greeting(server, "friend"))["type"] == "bye"
    server.clock.advance(100)
    for source in ("127.0.0.2", "127.0.0.3"):
        assert (await greeting(server, "another", local_addr=(source, 0)))["type"] == "bye"


async def test_an_address_with_more_than_a_full_table_cannot_keep_its_places_by_tapping_keys(start_server):
    server = await start_server(trusted=[], max_sessions=13, clock=FakeClock())
    await seated_from(server, "127.0.0.2", [f"p{number}" for number in range(13)])
    assert (await greeting(server, "friend"))["type"] == "hello"
    assert (await greeting(server, "another", local_addr=("127.0.0.3", 0)))["type"] == "bye"
