"""People who come to a server as its users do: by the API, or in plain mode over SSH or from a browser.

Keys and cookies are derived from their names, so a stored home can know them and no secret is committed.
"""

import asyncio
import base64
import hashlib
import io
import json
from contextlib import redirect_stdout
from itertools import count

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from server.cli import main
from tests.support.servers import InProcessServer
from tests.support.waiting import eventually
from tests.web.sockets import WebClient

import asyncssh  # isort: skip


def _seed(name):
    return hashlib.sha256(f"a test device of Mia: {name}".encode()).digest()


def key_of(name):
    key = Ed25519PrivateKey.from_private_bytes(_seed(name))
    return asyncssh.import_private_key(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))


def cookie_of(name):
    return base64.urlsafe_b64encode(_seed(name)).decode().rstrip("=")


async def run_mia(*words):
    """The exit status and the output of a `mia` command, run beside the server's loop."""
    with redirect_stdout(io.StringIO()) as output:
        status = await asyncio.to_thread(main, [str(word) for word in words])
    return status, output.getvalue()


class Reader:
    """Somebody in plain mode."""

    def __init__(self, terminal):
        self.terminal = terminal
        self._markers = count()

    async def say(self, *lines):
        """Types the lines, and returns the answers. A word that is no command marks their end."""
        start, marker = len(self.terminal.output), f"zq{next(self._markers)}qz"

        def said():
            return self.terminal.output[start:].decode(errors="replace")

        self.terminal.type("".join(f"{line}\n" for line in (*lines, marker)))
        await eventually(lambda: marker in said(), said)
        return said().partition(marker)[0].rpartition("\n")[0].replace("\r", "")

    async def move(self, move, value=None):
        await self.say(f"{move} {value or ''}")


class VisitedServer(InProcessServer):
    """Has both ports open. `key` and `browser` are the names of devices."""

    def __init__(self, home, scratch, **settings):
        super().__init__(home, scratch, **{"web_port": 0, **settings})
        self.web = WebClient()

    async def hang_up(self):
        """Every client goes, and the server has noticed."""
        await self._clients.aclose()
        await self.web.http.close()
        self.web = WebClient()
        await eventually(lambda: not self.host.connections.sessions)

    async def close(self):
        await self.web.http.close()
        await super().close()

    async def admin(self, *words):
        status, output = await run_mia("admin", *words, "--home", self.home, "--json")
        assert status == 0
        return json.loads(output)

    async def bot(self, login, key=None):
        """An API client. A guest has no `key`."""
        return await self.api(login, key=key and key_of(key))

    async def sit(self, name, table, key=None, **fields):
        """An API client at the table. `key` defaults to `name`, and whoever gives a code is a guest."""
        client = await self.bot(name, None if "code" in fields else key or name)
        await client.ask("join", table=table, **fields)
        return client

    async def plain(self, login, key):
        return await _greeted(await self.terminal(login, term=None, key=key_of(key)))

    async def browse(self, browser, **address):
        return await _greeted(await self.web.enter(self, secret=cookie_of(browser), plain=True, **address))


async def _greeted(terminal):
    await eventually(lambda: terminal.output, lambda: getattr(terminal, "messages", "no greeting"))
    reader = Reader(terminal)
    await reader.say()
    return reader
