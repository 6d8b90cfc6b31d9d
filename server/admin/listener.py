"""The server's end of the socket. The file's mode is the whole of its access control."""

import asyncio
import logging
import socket
from contextlib import ExitStack, suppress

import msgspec

from engine.refusal import Refused
from server.admin.address import SOCKET_NAME, socket_address
from server.admin.controls import AdminControls
from server.admin.messages import AdminError, Reply, Request
from server.admin.server import Server
from server.home import HostError
from server.storage import StorageError

log = logging.getLogger("mia.admin")

REQUEST_BYTES = 16 * 1024
REQUEST_SECONDS = 10.0


class AdminSocket:
    def __init__(self, server: Server) -> None:
        self._home = server.settings.home.absolute()
        self._controls = AdminControls(server)
        self._server: asyncio.Server | None = None
        self._requests: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        """Needs the home's lock. Games do not depend on the socket, so a failure is only a warning."""
        try:
            listener = self._bind()
        except OSError as error:
            path = self._home / SOCKET_NAME
            log.warning("`mia admin` is off: cannot create %s: %s", path, error.strerror or error)
            return
        self._server = await asyncio.start_unix_server(self._accept, sock=listener, limit=REQUEST_BYTES)

    async def close(self) -> None:
        if self._server is None:
            return
        self._server.close()
        self._server = None
        with suppress(OSError):
            (self._home / SOCKET_NAME).unlink()
        for request in self._requests:
            request.cancel()
        await asyncio.gather(*self._requests, return_exceptions=True)

    def _bind(self) -> socket.socket:
        path = self._home / SOCKET_NAME
        if path.is_socket():
            path.unlink()  # we hold the lock, so it is that of a server which was killed
        with ExitStack() as on_failure, socket_address(self._home) as address:
            listener = on_failure.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(address)
            path.chmod(0o600)  # nobody can connect before `listen`
            on_failure.pop_all()
        return listener

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        request = asyncio.create_task(self._serve(reader, writer))
        self._requests.add(request)
        request.add_done_callback(self._requests.discard)
        request.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):  # the client left, or never spoke
            reply = await self._reply(reader)
            if not writer.is_closing():
                writer.write(msgspec.json.encode(reply) + b"\n")

    async def _reply(self, reader: asyncio.StreamReader) -> Reply:
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                request: Request = msgspec.json.decode(await reader.readline(), type=Request)
        except (ValueError, msgspec.DecodeError) as error:
            return Reply(False, f"The server cannot read that request: {error}")
        try:
            return Reply(True, await self._controls.answer(request))
        except (AdminError, HostError, Refused, StorageError) as error:
            return Reply(False, str(error))
        except Exception:
            log.exception("admin request failed op=%s", type(request).__name__.lower())
            return Reply(False, "That failed inside the server. Look at its log.")
