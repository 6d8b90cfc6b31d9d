"""The server logs in to itself, as a guest with no name, which leaves nothing behind."""

import asyncio
import os
import socket

import asyncssh

from server.home import HostError
from server.listening import own_address

SECONDS = 45  # enough for a machine that is emulated
ALTERNATE_SCREEN = b"\x1b[?1049h"
CTRL_C = b"\x03"


async def log_in(server: asyncio.Server, host_key: asyncssh.SSHKey, own: set[tuple[str, int]]) -> None:
    """The socket's address stands in `own` meanwhile, which exempts it from access rules and limits."""
    if not server.is_serving():
        raise HostError("The server is not listening for SSH.")
    address, port = own_address(server)
    name = None
    try:
        with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as client:
            client.setblocking(False)
            client.bind((address, 0))
            own.add(name := client.getsockname()[:2])
            async with asyncio.timeout(SECONDS):
                await asyncio.get_running_loop().sock_connect(client, (address, port))
                await _see_a_screen(client, host_key)
    except TimeoutError:
        raise HostError(f"A trial login over SSH did not finish in {SECONDS} s.") from None
    except (OSError, asyncssh.Error) as error:
        raise HostError(f"A trial login over SSH failed: {error}. Look at the server's log.") from None
    finally:
        if name:
            own.discard(name)


async def _see_a_screen(client: socket.socket, host_key: asyncssh.SSHKey) -> None:
    # asyncssh wants a local user's name, and a container may run under a bare number.
    os.environ.setdefault("LOGNAME", "mia")
    async with asyncssh.connect(
        sock=client,
        username="+",
        client_keys=[asyncssh.generate_private_key("ssh-ed25519")],
        known_hosts=([host_key.convert_to_public()], [], []),
        config=None,
        agent_path=None,
        gss_host=None,
        x509_trusted_certs=None,
    ) as connection:
        screen: asyncssh.SSHClientProcess[bytes] = await connection.create_process(
            term_type="xterm", term_size=(80, 24), encoding=None
        )
        try:
            await screen.stdout.readuntil(ALTERNATE_SCREEN)
            screen.stdin.write(CTRL_C)
        except (asyncio.IncompleteReadError, BrokenPipeError):
            raise HostError("A trial login over SSH was shown no screen. Look at the server's log.") from None
        if (await screen.wait()).exit_status != 0:
            raise HostError("The screen of a trial login over SSH crashed. Look at the server's log.")
