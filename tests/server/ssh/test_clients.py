"""The clients that people really use."""

import asyncio
import json
import logging
import sys

import asyncssh
import pytest

from tests.support.programs import PROGRAMS, key_file
from tests.support.servers import new_key
from tests.support.waiting import eventually
from tui.text.language import Words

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


@pytest.fixture(scope="module")
def rsa_key():
    return asyncssh.generate_private_key("ssh-rsa")


LIBSSH2_LOGIN = """
import socket, sys
from ssh2.session import Session

session, link = Session(), socket.create_connection(("127.0.0.1", int(sys.argv[1])))
session.handshake(link)
session.userauth_publickey_fromfile("ana", sys.argv[2])
channel = session.open_session()
channel.execute("api")
print(channel.read()[1].decode())
"""


async def test_libssh2_logs_in_with_an_rsa_key(server, rsa_key):
    """It crashes if `server-sig-algs` names an algorithm twice."""
    pytest.importorskip("ssh2", reason="ssh2-python has no wheel for this Python")
    path = key_file(rsa_key, server.scratch)
    done = await server.pipe([sys.executable, "-c", LIBSSH2_LOGIN, str(server.port), path])
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["name"] == "ana"


async def test_an_rsa_key_that_can_only_sign_with_sha1_still_counts(server, rsa_key):
    flags = ["-o", "PubkeyAcceptedAlgorithms=ssh-rsa", "-o", "PreferredAuthentications=publickey"]
    _, state = await pipe_join(server, "openssh", "ana", *flags, key=rsa_key)
    assert state["code"] is None


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("KexAlgorithms=diffie-hellman-group14-sha1", "key exchange"),
        ("Ciphers=aes128-cbc", "encryption"),
        ("HostKeyAlgorithms=ecdsa-sha2-nistp256", "host key"),
    ],
)
async def test_a_client_with_no_algorithm_in_common_is_logged(server, caplog, option, cause):
    caplog.set_level(logging.INFO, "mia")
    assert (await server.pipe([*server.command_line("openssh", "ana", "-o", option), "help"])).returncode
    await eventually(
        lambda: "no algorithm in common address=127.0.0.1 client='SSH-2.0-OpenSSH" in caplog.text
    )
    assert cause in caplog.text


async def test_a_channel_that_wants_its_screen_a_byte_at_a_time_is_refused(server, caplog):
    caplog.set_level(logging.INFO, "mia")
    connection = await server.connect("ana+kitchen")
    with pytest.raises(asyncssh.Error):
        await connection.create_process(term_type="xterm", term_size=(300, 100), max_pktsize=1)
    await eventually(lambda: "Invalid maximum packet size" in caplog.text)


@pytest.mark.parametrize(
    ("login", "name", "table", "hint"),
    [
        ("ana+kitchen", "ana_kitchen", None, "ana+kitchen@127.0.0.1"),
        ("+kitchen", "", "kitchen", None),
        ("ana+kitchen+ABCDE12345", "ana", "kitchen", None),
        ("John%20F%20Washington", "John_F_Washingto", None, None),
    ],
)
async def test_an_ssh_url_loses_its_plus_signs_and_still_leads_on(server, recorded, login, name, table, hint):
    words = server.command_line("openssh", "", "-tt")[:-1]
    client = asyncio.create_task(server.pipe([*words, f"ssh://{login}@127.0.0.1:{server.port}"]))
    (session,) = await eventually(lambda: list(server.host.connections.sessions))
    arrival = session._front_end.arrival
    assert (session.info.name, arrival.table) == (name, table)
    assert [line.split()[-1] for line in arrival.notices(Words("en"))] == ([hint] if hint else [])
    session._front_end.stop()
    await client
