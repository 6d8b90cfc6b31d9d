"""What a session offers, what it refuses, and how it ends."""

import contextvars
import gc
import logging
import socket
import weakref

import asyncssh
import pytest

from engine.refusal import Code, Refused
from server.session import front_ends, session
from tests.support.servers import new_key
from tests.support.waiting import eventually


async def test_there_is_no_sftp_and_no_forwarding(server, tmp_path):
    connection = await server.connect("ana")
    own_socket = str(tmp_path / "s")
    for attempt in (
        connection.start_sftp_client,
        lambda: connection.open_connection("127.0.0.1", server.port),
        lambda: connection.open_unix_connection(own_socket),
        lambda: connection.start_server(None, "127.0.0.1", 0),
        lambda: connection.start_unix_server(None, own_socket),
    ):
        with pytest.raises((asyncssh.ChannelOpenError, asyncssh.ChannelListenError)):
            await attempt()
    channel = (await connection.create_process("api")).channel
    assert not await channel._make_request(b"auth-agent-req@openssh.com")


async def test_only_known_variables_are_kept_and_they_are_short_and_clean(server, recorded):
    env = {b"LANG": b"de_DE\x1b\xff", b"COLORTERM": b"x" * 5000, b"TEXTUAL_DEBUG": b"1", b"\xff": b""}
    _, front_end = await recorded(server, "ana", env=env)
    assert front_end.arrival.env == {"LANG": "de_DE\ufffd", "COLORTERM": "x" * 64}


async def test_keys_arrive_at_once_and_broken_bytes_and_odd_sizes_end_nothing(server, recorded):
    terminal, front_end = await recorded(server, "ana", size=(0, 0))
    terminal.type(b"\xff\xc3")
    terminal.channel.change_terminal_size(2**32 - 1, 0)
    terminal.type(b"r")
    await eventually(lambda: front_end.typed == b"\xff\xc3r")
    assert (front_end.arrival.size, front_end.sizes) == ((80, 24), [(2**32 - 1, 0)])
    assert terminal.output == b""


async def test_one_write_is_one_packet_and_is_not_held_back(server, recorded):
    terminal, front_end = await recorded(server, "ana")
    wire = next(iter(server.host.connections))._transport._parent.ssh
    before = terminal.connection._recv_seq
    front_end.link.write(b"frame")
    await terminal.until("frame")
    assert terminal.connection._recv_seq == before + 1
    assert wire.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


async def test_a_front_end_runs_in_a_context_of_its_own(start_server, recorded):
    marker = contextvars.ContextVar("marker")
    marker.set("the server's")
    _, front_end = await recorded(await start_server(), "ana")
    assert marker not in front_end.context


async def test_the_front_ends_last_words_and_status_reach_the_client(server, recorded):
    terminal, front_end = await recorded(server, "ana")
    front_end.link.write(b"goodbye")
    front_end.result.set_result(7)
    assert await terminal.exit_status() == 7
    assert terminal.output == b"goodbye"
    assert not server.host.lobby.clients


async def test_a_dead_link_frees_the_client_before_the_front_end_has_stopped(server, recorded):
    terminal, front_end = await recorded(server, "ana")
    front_end.stop = front_end.reasons.append
    terminal.drop()
    await eventually(lambda: front_end.reasons == [None])
    assert not server.host.lobby.clients
    front_end.link.write(b"nobody reads this")
    front_end.result.set_result(0)


async def test_a_front_end_that_will_not_stop_is_cancelled(server, recorded, monkeypatch):
    monkeypatch.setattr(session, "STOP_SECONDS", 0)
    terminal, front_end = await recorded(server, "ana")
    front_end.stop = front_end.reasons.append
    next(iter(server.host.connections)).drop(Refused(Code.KICKED, "Out."))
    assert await terminal.exit_status() == 1
    assert front_end.result.cancelled()


@pytest.mark.parametrize("place", ["create", "feed", "run"])
async def test_a_crash_ends_one_session_and_logs_no_values(server, recorded, monkeypatch, caplog, place):
    def crash(*_):
        raise KeyError("5" + "4 under the cup")

    ben = await server.api("ben")
    if place == "create":
        monkeypatch.setattr(front_ends, "create", crash)
        terminal = await server.terminal("ana")
    else:
        terminal, front_end = await recorded(server, "ana")
        front_end.feed = crash
        terminal.type("r") if place == "feed" else front_end.result.set_exception(
            KeyError("54 under the cup")
        )
    assert await terminal.exit_status() == 1
    assert "Something went wrong" in terminal.text
    assert "error=KeyError at=" in caplog.text and "under the cup" not in caplog.text
    assert await ben.ask("join", table="kitchen")


async def test_keepalives_find_a_dead_link(start_server):
    server = await start_server(keepalive_seconds=0.02)
    ana = await server.api("ana")
    ana.connection._transport.pause_reading()
    await eventually(lambda: not server.host.lobby.clients)


async def test_the_log_has_arrivals_but_no_secrets(start_server, caplog):
    caplog.set_level(logging.DEBUG)
    server, key = await start_server(password="open-sesame"), new_key()
    ana = await server.api("ana", password="open-sesame")
    code = (await ana.ask("join", table="kitchen", settings={"password": "table-secret"}))["code"]
    await ana.ask("chat", text="private words")
    await server.api(f"ana forged=1+kitchen+{code}", password="open-sesame", key=key)
    ana.drop()
    await eventually(lambda: "disconnected name=ana address=127.0.0.1" in caplog.text)
    assert f"connected name=ana_forged1 address=127.0.0.1 key={key.get_fingerprint()} mode=api" in caplog.text
    for secret in (code, code.encode().hex(), "open-sesame", "table-secret", "private words"):
        assert secret not in caplog.text


async def test_a_closed_session_is_freed_without_the_cycle_collector(server):
    """The server freezes the collector's generations, and a frozen cycle stays."""
    gc.disable()
    try:
        ana = await server.api("ana", key=new_key())
        await ana.ask("join", table="kitchen")
        (live,) = server.host.connections
        parts = [live, live._front_end, live.client, live._transport, live._transport._channel]
        parts += [live._transport._parent, live._transport._parent.ssh]
        alive = [weakref.ref(part) for part in parts]
        del live, parts
        ana.drop()
        await eventually(lambda: not any(ref() for ref in alive), lambda: [ref() for ref in alive])
    finally:
        gc.enable()
