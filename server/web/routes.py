"""The addresses that the web port answers, and the checks that every request passes first."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from engine.refusal import Refused
from engine.table.limits import Rate
from engine.text import table_name
from server.link import charged_to
from server.session.context import INSTANCE_HEADER, ServerContext
from server.web import cookie, proxy_advice, source
from server.web.assets import Assets
from server.web.browser import Browser
from server.web.connection import Connection
from server.web.login import device_label, without_punctuation
from server.web.page import Page, language_for
from tui.text.language import Words

REQUESTS_PER_CONNECTION = 4  # times `connections_per_minute`, since a first visit fetches several files
SILENT_KEEPALIVES = 2  # before a ping, which aiohttp gives half as long again for its answer

_POLICY = (
    "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "script-src 'self'; style-src 'self'; img-src 'self'; manifest-src 'self'; connect-src 'self'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_HANDSHAKE = (hdrs.UPGRADE, hdrs.CONNECTION, hdrs.SEC_WEBSOCKET_KEY, hdrs.SEC_WEBSOCKET_VERSION)
_CONNECTION = web.RequestKey("connection", Connection)


class Routes:
    def __init__(self, context: ServerContext, own_device: str) -> None:
        """`own_device` is the server's, when it checks that a login works."""
        self._context = context
        self._own_device = own_device
        self._assets = Assets()
        self._page = Page(self._assets.path)
        per_minute = context.settings.connections_per_minute * REQUESTS_PER_CONNECTION
        self._requests = Rate(per_minute, per_minute)

    def application(self) -> web.Application:
        application = web.Application(middlewares=[self._guard])
        application.router.add_get("/", self._serve_page)
        application.router.add_get("/t/{table:.*}", self._serve_page)
        application.router.add_get(r"/{punctuation:[.,;:!?)*]+}", self._serve_page)
        application.router.add_get("/worker.js", self._assets.serve_worker)
        application.router.add_get("/static/{version}/{name}", self._assets.serve)
        application.router.add_get("/health", self._serve_health)
        application.router.add_get("/socket", self._serve_socket, allow_head=False)
        application.router.add_get("/{unknown:.*}", proxy_advice.refuse_path)
        return application

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._admit(request)
            return _finished(await handler(request))
        except web.HTTPException as refusal:
            _finished(refusal)
            raise

    def _admit(self, request: web.Request) -> None:
        context, transport = self._context, request.transport
        if transport is None:  # already gone
            raise web.HTTPBadRequest
        peer = context.peer_at(source.address_of(request, context.settings))
        if cookie.device_of(request, secure=False) == self._own_device:
            peer = replace(peer, trusted=True, is_self=True)
        else:
            proxy_advice.note_hidden_address(request, context)
        request[_CONNECTION] = connection = cast(Connection, transport.get_protocol())
        connection.begin_request(peer)
        if not peer.trusted and not self._requests.allows(peer.origin, context.lobby.clock.now()):
            context.stranger_log.note("refused: too many requests", address=peer.address)
            _ = Words(_language(request))
            raise web.HTTPTooManyRequests(
                text=_("Too many connections from your address. Try again in a minute."),
                headers={hdrs.RETRY_AFTER: "60"},
            )

    async def _serve_page(self, request: web.Request) -> web.Response:
        """Touches no table, so a chat app may fetch it for a preview. Only the socket takes a seat."""
        with charged_to(request[_CONNECTION].budget):
            asked_for, title = request.match_info.get("table", "").rstrip("/"), ""
            with suppress(Refused):
                title = table_name(without_punctuation(asked_for))
            text = self._page.render(_language(request), asked_for, title)
            response = web.Response(text=text, content_type="text/html")
            cookie.renew(request, response, secure=source.is_https(request, self._context.settings))
            if socket := source.socket_origin(request, self._context.settings):
                # Older Safari does not take 'self' to include a socket.
                response.headers["Content-Security-Policy"] = f"{_POLICY} {socket}"
        return response

    async def _serve_health(self, request: web.Request) -> web.Response:
        if not self._context.storage_works():
            raise web.HTTPServiceUnavailable(text="Storage is failing.\n")
        return web.Response(text="ok\n", headers={INSTANCE_HEADER: self._context.instance})

    async def _serve_socket(self, request: web.Request) -> web.WebSocketResponse:
        context, connection, settings = self._context, request[_CONNECTION], self._context.settings
        url = source.page_url(request, settings)
        if url is None:
            raise proxy_advice.foreign_origin(request, context, connection.address)
        if hdrs.UPGRADE not in request.headers:
            raise proxy_advice.no_upgrade(context, connection.address)
        if hdrs.SEC_WEBSOCKET_PROTOCOL in request.headers:  # aiohttp would log each one that it is offered
            raise web.HTTPBadRequest(text="This socket has no subprotocols.")
        socket = web.WebSocketResponse(
            compress=False,  # which would cost memory for each player, and let a small message inflate
            heartbeat=settings.keepalive_seconds * SILENT_KEEPALIVES,
            max_msg_size=settings.paste_bytes,
        )
        # aiohttp's own refusal repeats the header, and fails if that is not UTF-8.
        if not all(request.headers.get(name, "").isascii() for name in _HANDSHAKE):
            raise web.HTTPBadRequest(text="This is not a WebSocket handshake.")
        await socket.prepare(request)
        await Browser(
            context,
            connection,
            socket,
            device=cookie.device_of(request, secure=source.is_https(request, settings)),
            url=url,
            label=device_label(request.headers.get(hdrs.USER_AGENT, "")),
        ).run()
        return socket


def _language(request: web.Request) -> str:
    return language_for(request.headers.get(hdrs.ACCEPT_LANGUAGE, ""))


def _finished(response: web.StreamResponse) -> web.StreamResponse:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    # One request to a connection, so that one from a proxy belongs to one address.
    response.force_close()
    return response
