"""The PROXY protocol."""

import asyncio
import logging
import socket
import struct

import asyncssh
import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.ssh.proxy_header import HEADER_BYTES, Header, read_header
from tests.support.programs import installed
from tests.support.servers import LOOPBACK, Server
from tests.support.waiting import eventually, patiently

FRIEND = ("127.0.0.9", 0)
V1 = b"PROXY TCP6 2001:db8::1 2001:db8::2 1234 22\r\n"
V2_SIGNATURE = b"\r\n\r\n\0\r\nQUIT\n"
V2 = V2_SIGNATURE + struct.pack("!BBH4B4BHH", 0x21, 0x11, 12, 192, 0, 2, 7, 192, 0, 2, 1, 1234, 22)


@pytest.fixture
def haproxy(tmp_path, _closing):
    """`await haproxy(server, "send-proxy")` gives the same server, as seen through a real HAProxy."""

    async def start(server, option):
        config = tmp_path / "haproxy.cfg"
        with socket.create_server((LOOPBACK, 0)) as listener:
            config.write_text(
                "global\n maxconn 20\n nbthread 1\n"
                "defaults\n mode tcp\n timeout connect 30s\n timeout client 1m\n timeout server 1m\n"
                f"listen mia\n bind fd@{listener.fileno()}\n server mia {LOOPBACK}:{server.port} {option}\n"
            )
            process = await asyncio.create_subprocess_exec(
                installed("haproxy"), "-db", "-q", "-f", config, pass_fds=[listener.fileno()]
            )
            front = Server(server.home, tmp_path)
            front.port, front.fingerprint = listener.getsockname()[1], server.fingerprint
        _closing.push_async_callback(process.wait)
        _closing.callback(process.kill)
        _closing.push_async_callback(front.close)
        return front

    return start


@pytest.mark.parametrize("version", ["send-proxy", "send-proxy-v2"])
async def test_behind_haproxy_limits_and_bans_apply_to_the_real_address(start_server, haproxy, version):
    server = await start_server(proxies=[LOOPBACK], trusted=[LOOPBACK])
    front = await haproxy(server, version)
    terminal = await front.program("openssh", "ana", "-b", FRIEND[0], command=["api"])
    await terminal.until('"hello"')
    assert [(each.address, each.info.trusted) for each in server.host.connections] == [(FRIEND[0], False)]

    server.host.store.bans.add(FRIEND[0])
    with pytest.raises(asyncssh.DisconnectError, match="banned"):
        await front.connect("ana", local_addr=FRIEND)
    assert await front.api("ben", local_addr=("127.0.0.8", 0))


@pytest.mark.parametrize("version", ["send-proxy", "send-proxy-v2"])
async def test_a_header_from_an_unlisted_proxy_is_not_believed_and_is_logged(
    server, haproxy, caplog, version
):
    caplog.set_level(logging.INFO, "mia")
    with pytest.raises((asyncssh.Error, OSError)):
        await (await haproxy(server, version)).connect("ana", local_addr=FRIEND)
    assert "PROXY header from an address that is not in proxies address=127.0.0.1" in caplog.text


@pytest.mark.parametrize("program", ["openssh", "plink", "dbclient"])
async def test_a_client_on_the_proxys_own_machine_needs_no_header(start_server, program):
    server = await start_server(proxies=[LOOPBACK])
    assert (await server.pipe([*server.command_line(program, "ana"), "help"])).returncode == 0


async def test_a_bad_header_ends_the_connection_and_silent_ones_are_bounded(start_server, caplog):
    caplog.set_level(logging.INFO, "mia")
    server = await start_server(proxies=[LOOPBACK], max_logins=2)
    links = [await asyncio.open_connection(LOOPBACK, server.port) for _ in range(3)]
    await patiently(links[0][0].read())
    links[1][1].write(b"PROXY TCP4 nowhere 192.0.2.1 1 2\r\n")
    await patiently(links[1][0].read())
    assert "bad PROXY header" in caplog.text
    for _, writer in links:
        writer.close()
    await eventually(lambda: not server.host.connections)


@pytest.mark.parametrize(
    ("header", "source"), [(V1, "2001:db8::1"), (V2, "192.0.2.7"), (b"PROXY UNKNOWN\r\n", None)]
)
def test_a_header_may_arrive_in_pieces_or_with_more_behind_it(header, source):
    assert {read_header(header[:length]) for length in range(len(header))} == {None}
    assert read_header(header + b"SSH-2.0-x\r\n") == Header(source, len(header))


def test_a_header_has_an_end():
    with pytest.raises(ValueError, match="too long"):
        read_header(b"PROXY " + b"x" * HEADER_BYTES)


@given(
    st.sampled_from([b"PROXY TCP4 ", V2_SIGNATURE, V2[:14] + b"\0", V2[:15] + b"\x14" + V2[16:]]), st.binary()
)
def test_any_header_is_read_or_awaited_or_called_wrong(start, rest):
    try:
        header = read_header(start + rest)
    except ValueError:
        return
    assert header is None or header.length <= len(start + rest)
