"""The clients that people really use."""

import json
import sys

import pytest

from tests.support.programs import PROGRAMS
from tests.support.servers import new_key

JOIN = b'{"op": "join", "table": "kitchen"}\n'


async def pipe_join(server, program, login, *flags, **keys):
    done = await server.pipe([*server.command_line(program, login, *flags, **keys), "api"], JOIN)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("program", PROGRAMS)
async def test_a_guest_pipes_one_request_and_gets_its_answer(server, program):
    hello, state = await pipe_join(server, program, "ana")
    assert hello == {"type": "hello", "protocol": 1, "name": "ana"}
    assert state["you"] == "ana"
    assert state["code"]


@pytest.mark.parametrize("program", PROGRAMS)
async def test_a_key_gives_the_seat_back(server, program):
    key = new_key()
    await pipe_join(server, "openssh", "ana", key=key)
    _, state = await pipe_join(server, program, "ana", key=key)
    assert (state["you"], state["code"], len(state["seats"])) == ("ana", None, 1)


async def test_asking_for_compression_connects_without_it(server):
    assert await pipe_join(server, "openssh", "ana", "-C")
    connection = await server.connect("ben", compression_algs=["zlib@openssh.com", "zlib", "none"])
    assert connection.get_extra_info("send_compression") == "none"


async def test_a_session_outlives_many_changes_of_key(server):
    command = [*server.command_line("openssh", "ana", "-o", "RekeyLimit=2K"), "api"]
    done = await server.pipe(command, JOIN * 300)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 301)


async def test_a_client_that_prefers_post_quantum_key_exchange_gets_it(server):
    connection = await server.connect("ana", kex_algs=["mlkem768x25519-sha256"])
    assert (await connection.run("help")).exit_status == 0


@pytest.mark.parametrize(
    ("login", "name"),
    [
        ("ana🎲", "ana"),
        ("anaשלום", "anaשלום"),
        ("Zoe\u0308", "Zoë"),
        ("Jos\udce9", "Jos"),
        ("a" * 40, "a" * 16),
    ],
)
async def test_any_login_name_is_tidied_and_a_key_still_signs_for_it(server, login, name):
    _, state = await pipe_join(server, "openssh", login, key=new_key())
    assert (state["you"], state["code"]) == (name, None)


@pytest.mark.parametrize("program", PROGRAMS)
async def test_the_api_can_be_tried_by_hand_on_a_terminal(server, program):
    terminal = await server.program(program, "ana", "-t", command=["api"])
    await terminal.until('"hello"')
    terminal.type('{"op": "start"}\r')
    await terminal.until('\n{"type":"error","code":"not_at_table"')
    terminal.type("\x03")
    assert await terminal.exit_status() == 0


@pytest.mark.parametrize("program", PROGRAMS)
async def test_a_password_server_asks_and_still_knows_the_key(start_server, program):
    server, key = await start_server(password="sésame"), new_key()
    terminal = await server.program(program, "ana", "-t", command=["api"], key=key)
    await terminal.until("Password:")
    terminal.type("sésame\r")
    await terminal.until('"hello"')
    assert [each.info.key for each in server.host.connections] == [key.get_fingerprint()]


@pytest.mark.parametrize("program", PROGRAMS)
async def test_a_client_turned_away_at_the_door_is_told_why(server, program):
    server.host.store.bans.add("127.0.0.1")
    done = await server.pipe([*server.command_line(program, "ana"), "help"])
    assert done.stdout == ""
    # Dropbear prints no reason for any disconnect.
    assert ("Disconnect received" if program == "dbclient" else "banned") in done.stderr


async def test_ssh_audit_finds_no_failure(server):
    command = [
        sys.executable,
        "-m",
        "ssh_audit",
        "--skip-rate-test",
        "-j",
        "-p",
        str(server.port),
        "127.0.0.1",
    ]
    report = json.loads((await server.pipe(command)).stdout)
    notes = {
        each["algorithm"]: each["notes"] for kind in ("kex", "key", "enc", "mac") for each in report[kind]
    }
    assert "ssh-ed25519" in notes
    assert {name: note["fail"] for name, note in notes.items() if note.get("fail")} == {}
