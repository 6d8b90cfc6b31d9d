"""Clients that send too much, or read too little."""

import asyncio
import json

import pytest

from server.link import UNLIMITED
from server.session import input as intake
from server.session.throttle import InputRate, Throttle, per_second
from tests.support.clock import FakeClock
from tests.support.servers import asyncssh
from tests.support.waiting import eventually, patiently

FRAME = bytes(16 * 1024)


def pause_channel(terminal):
    terminal.channel.pause_reading()
    return terminal.channel.resume_reading


def pause_socket(terminal):
    """With a huge window, so that the channel's own buffer stays empty."""
    terminal.channel.send_packet(asyncssh.constants.MSG_CHANNEL_WINDOW_ADJUST, (2**30).to_bytes(4))
    terminal.connection._transport.pause_reading()
    return terminal.connection._transport.resume_reading


async def draw_until_stalled(front_end):
    for frames in range(1, 2000):
        front_end.link.write(FRAME)
        if front_end.link.stalled:
            return frames
        await asyncio.sleep(0)
    pytest.fail("the link never stalled")


@pytest.mark.parametrize("stop_reading", [pause_channel, pause_socket])
async def test_a_stalled_client_is_noticed_and_loses_nothing_if_it_recovers(server, recorded, stop_reading):
    terminal, front_end = await recorded(server, "ana")
    read_again = stop_reading(terminal)
    frames = await draw_until_stalled(front_end)
    read_again()
    await eventually(lambda: front_end.resumed and len(terminal.output) == frames * len(FRAME))
    assert not front_end.link.stalled


@pytest.mark.parametrize("stop_reading", [pause_channel, pause_socket])
async def test_a_client_that_stays_stalled_is_dropped(start_server, recorded, stop_reading):
    server = await start_server(clock=FakeClock())
    terminal, front_end = await recorded(server, "ana")
    stop_reading(terminal)
    await draw_until_stalled(front_end)
    server.clock.advance(server.host.settings.stalled_seconds)
    await eventually(lambda: front_end.reasons == [None])
    assert not server.host.lobby.clients and not server.host.connections


async def test_output_is_bounded_even_if_a_front_end_ignores_the_stall(start_server, recorded):
    server = await start_server(clock=FakeClock())
    terminal, front_end = await recorded(server, "ana")
    pause_socket(terminal)
    for _ in range(1000):
        front_end.link.write(FRAME)
    await eventually(lambda: not server.host.connections)


async def test_a_key_exchange_that_never_ends_counts_as_not_reading(server, recorded):
    terminal, front_end = await recorded(server, "ana")
    terminal.connection._transport.pause_reading()
    terminal.connection._send_kexinit()
    wire = next(iter(server.host.connections))._transport._parent.ssh
    await eventually(lambda: not wire._kex_complete)
    assert await draw_until_stalled(front_end) < 100


async def test_requests_wait_while_their_answers_are_not_read(start_server):
    server = await start_server(output_buffer_bytes=8192)
    ana, ben = await server.api("ana"), await server.api("ben")
    await ben.ask("join", table="kitchen")
    connection = await server.connect("cem")
    cem = await connection.create_process("api", window=4096, encoding=None)
    cem.stdin.write(b'{"op": "watch", "table": "nowhere"}\n' * 1000 + b'{"op": "join", "table": "kitchen"}\n')
    cem.stdin.write_eof()
    for _ in range(200):
        await ana.sync()
    assert len((await ben.ask("chat", text="alone"))["seats"]) == 1
    lines = (await patiently(cem.stdout.read())).splitlines()
    assert [json.loads(line)["type"] for line in lines] == ["hello", *["error"] * 1000, "state"]


async def test_a_paste_arrives_whole_in_small_pieces(server, recorded):
    terminal, front_end = await recorded(server, "ana")
    paste = bytes(range(256)) * 16
    terminal.type(paste)
    await eventually(lambda: front_end.typed == paste)
    assert max(map(len, front_end.pieces)) == intake.KEYS_PIECE_BYTES


async def test_a_10_mb_paste_ends_the_session_with_a_reason(server, recorded):
    terminal, front_end = await recorded(server, "ana")
    terminal.type(b"x" * 10_000_000)
    await terminal.until("too much input")
    assert len(front_end.typed) <= server.host.settings.paste_bytes
    await eventually(lambda: not server.host.lobby.clients)


async def test_the_rest_of_a_long_paste_does_not_spill_into_the_players_shell(server, recorded):
    terminal, _ = await recorded(server, "ana")
    terminal.type(b"x" * 300_000)
    await terminal.until("too much input")
    await eventually(lambda: terminal.channel.is_closing() or not terminal.channel.get_write_buffer_size())
    assert not terminal.channel.is_closing()
    assert await terminal.exit_status() == 1


async def test_piped_input_waits_and_is_never_cut(start_server, recorded):
    server = await start_server(paste_bytes=1024)
    terminal, front_end = await recorded(server, "ana", term=None)
    terminal.type(b"say hello\n" * 20_000)
    terminal.channel.write_eof()
    await eventually(lambda: front_end.input_ended)
    assert front_end.typed == b"say hello\n" * 20_000


@pytest.fixture
def frozen_budgets(monkeypatch):
    """No budget is refilled, so exactly its burst gets through."""
    monkeypatch.setattr("server.session.throttle._now", lambda: 0)


async def let_the_loop_turn(client):
    for _ in range(100):
        await client.sync()


async def test_a_held_key_gets_only_its_share(start_server, recorded, frozen_budgets):
    server = await start_server(trusted=["127.0.0.2"], input_bytes_per_second=1024)
    terminal, front_end = await recorded(server, "ana", command="plain")
    for _ in range(300):
        terminal.type("r")
        await asyncio.sleep(0)
        await asyncio.sleep(0)
    await let_the_loop_turn(await server.api("ben", local_addr=("127.0.0.2", 0)))
    assert 0 < len(front_end.pieces) <= 1024 * intake.KEYS_BURST_SECONDS / intake.KEYS_PIECE_BYTES + 1


async def test_input_is_charged_for_the_work_that_it_causes(
    start_server, recorded, frozen_budgets, monkeypatch
):
    server = await start_server(trusted=["127.0.0.2"])
    terminal, front_end = await recorded(server, "ana", command="plain")
    monkeypatch.setattr("server.link.thread_time", lambda: 60 * len(front_end.pieces))  # a minute for each
    terminal.type("x" * 10 * intake.KEYS_PIECE_BYTES)
    await let_the_loop_turn(await server.api("ben", local_addr=("127.0.0.2", 0)))
    assert len(front_end.pieces) == 1


async def test_a_resize_storm_gets_only_its_share(start_server, recorded, frozen_budgets):
    server = await start_server(trusted=["127.0.0.2"])
    terminal, front_end = await recorded(server, "ana")
    for number in range(3000):
        terminal.channel.change_terminal_size(number, 24)
    await let_the_loop_turn(await server.api("ben", local_addr=("127.0.0.2", 0)))
    assert 0 < len(front_end.sizes) < 1000


async def test_an_address_cannot_multiply_its_share_by_connecting_often(
    start_server, recorded, frozen_budgets
):
    server = await start_server(trusted=["127.0.0.2"], packets_per_second=150)
    sessions = [await recorded(server, "ana", command="plain") for _ in range(12)]
    for terminal, _ in sessions:
        for number in range(100):
            terminal.channel.change_terminal_size(number, 24)
            terminal.channel.change_terminal_size(number, 25)
    await let_the_loop_turn(await server.api("ben", local_addr=("127.0.0.2", 0)))
    assert 0 < sum(len(front_end.sizes) for _, front_end in sessions) < 1000


async def test_requests_have_a_rate_unless_the_address_is_trusted(start_server, frozen_budgets):
    server = await start_server(trusted=["127.0.0.2"], api_requests_per_second=5, chat_per_minute=1000)
    ana, ben = await server.api("ana"), await server.api("ben", local_addr=("127.0.0.2", 0))
    await ben.ask("join", table="kitchen")
    ana.send("watch", table="kitchen")
    for _ in range(20):
        ana.send("chat", text="more")
    await let_the_loop_turn(ben)
    events = [event for message in ben.messages for event in message.get("events", ())]
    assert sum(event["kind"] == "chat" for event in events) == 10


async def test_an_endless_api_line_is_refused_once_and_the_next_line_counts(server):
    ana = await server.api("ana")
    ana.process.stdin.write(b"x" * 2_000_000)
    assert (await ana.receive())["code"] == "too_long"
    ana.process.stdin.write(b"\n")
    assert await ana.ask("join", table="kitchen")


async def test_a_chat_flood_is_refused_by_the_hosts_setting(start_server):
    server = await start_server(trusted=[], chat_per_minute=8, clock=FakeClock())
    ana = await server.api("ana")
    await ana.ask("join", table="kitchen")
    for _ in range(20):
        ana.send("chat", text="spam")
    assert [message["code"] for message in await ana.sync() if message["type"] == "error"] == [
        "too_fast"
    ] * 18


async def test_a_throttle_gives_one_piece_for_each_turn_of_the_loop_and_pays_off_its_debts():
    taken = []

    def take(backlog):
        taken.append(backlog[0])
        return 1, 1

    throttle = Throttle(take, [InputRate(per_second(500, 0.004))], UNLIMITED, None)
    for number in range(10):
        throttle.put(bytes([number]))
    throttle.end(lambda: taken.append("end"))
    assert taken == [0]
    await eventually(lambda: taken == [*range(10), "end"])
