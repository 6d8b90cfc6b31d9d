"""Opens and closes the web port, and checks that a browser can come in by it."""

import asyncio
import logging

import aiohttp
from aiohttp import hdrs, web
from aiohttp.http import HttpProcessingError
from yarl import URL

from server.home import HostError
from server.listening import listen, own_address
from server.logs import RationedLog
from server.session.context import ServerContext
from server.web import cookie
from server.web.connection import Connection, rate_for_addresses
from server.web.routes import Routes

CHECK_SECONDS = 50
HEADER_BYTES = 32 * 1024  # a browser also sends the cookies of other programs on the same host name


class _RationedErrors(logging.Handler):
    """aiohttp logs every malformed request in full, and that may hold a cookie."""

    def __init__(self, log: RationedLog) -> None:
        super().__init__(logging.WARNING)
        self._log = log

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, HttpProcessingError):
            self._log.note("refused: not an HTTP request")
        elif not isinstance(error, ConnectionError):
            self._log.note("web request failed", crash=error)


class WebListener:
    _server: asyncio.Server  # set by `open`

    def __init__(self, context: ServerContext) -> None:
        self._context = context
        self._connections: set[Connection] = set()
        self._own_secret = cookie.new_secret()
        errors = logging.Logger("mia.web")
        errors.addHandler(_RationedErrors(context.stranger_log))
        self._runner = web.AppRunner(
            Routes(context, cookie.device_for(self._own_secret)).application(),
            access_log=None,
            logger=errors,
            auto_decompress=False,
            lingering_time=0,
            max_field_size=HEADER_BYTES,
            max_headers=64,
        )

    async def open(self, host: str | None, port: int) -> int:
        """Returns the port. After `close`, it can open another, and the browsers that are connected stay."""
        if self._runner.server is None:
            await self._runner.setup()
        context, new_parser = self._context, self._runner.server
        assert new_parser is not None
        addresses = rate_for_addresses(context.settings)
        self._server = await listen(
            lambda: Connection(context, new_parser(), addresses, self._connections), host, port, "web_port"
        )
        return own_address(self._server)[1]

    def close(self) -> None:
        self._server.close()

    async def wait_closed(self) -> None:
        """Call it once the sessions have been dismissed."""
        for connection in list(self._connections):
            connection.transport.abort()
        await self._runner.cleanup()

    async def check(self) -> None:
        """Raises HostError unless a browser gets a screen. This one gives no name, so it leaves no player."""
        host, port = own_address(self._server)
        url = URL.build(scheme="http", host=host, port=port)
        headers = {hdrs.COOKIE: f"{cookie.name(secure=False)}={self._own_secret}", hdrs.ORIGIN: str(url)}
        try:
            async with asyncio.timeout(CHECK_SECONDS), aiohttp.ClientSession(headers=headers) as client:
                await client.get(url, raise_for_status=True)
                async with client.ws_connect(url / "socket") as socket:
                    await socket.send_json(["hello", {}])
                    await _first_frame(socket)
        except (aiohttp.ClientError, TimeoutError) as error:
            raise HostError(f"Browsers cannot enter: {str(error) or 'no answer'}.") from None


async def _first_frame(socket: aiohttp.ClientWebSocketResponse) -> None:
    reason = "The server hung up."
    async for frame in socket:
        if frame.type is aiohttp.WSMsgType.BINARY:
            return
        if frame.type is aiohttp.WSMsgType.TEXT and frame.json()[0] == "bye":
            reason = frame.json()[1]["text"]
    raise HostError(f"Browsers cannot enter: {reason}")
