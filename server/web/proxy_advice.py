"""What a wrongly set up proxy looks like from here. Each line in the log names the cure."""

from aiohttp import hdrs, web

from engine.text import quoted
from server.session.context import ServerContext
from server.web.source import is_from_proxy

HEADER_LENGTH = 100


def note_hidden_address(request: web.Request, context: ServerContext) -> None:
    """Without the players' own addresses, they all share the proxy's limits and bans."""
    forwarded, listed = hdrs.X_FORWARDED_FOR in request.headers, is_from_proxy(request, context.settings)
    if forwarded and not listed:
        context.stranger_log.note(
            "ignored: X-Forwarded-For. If this address is your proxy, add it to web_proxies.",
            address=request.remote,
        )
    elif listed and not forwarded and hdrs.ORIGIN in request.headers:
        context.stranger_log.note(
            "the proxy hides the players' addresses. Have it send X-Forwarded-For.", address=request.remote
        )


def foreign_origin(request: web.Request, context: ServerContext, address: str) -> web.HTTPException:
    context.stranger_log.note(
        "refused: a page from another address. If that origin is your own, set public_url to it.",
        address=address,
        origin=quoted(request.headers.get(hdrs.ORIGIN, ""), HEADER_LENGTH),
        host=quoted(request.headers.get(hdrs.HOST, ""), HEADER_LENGTH),
    )
    return web.HTTPForbidden(text="Only this server's own page may open this socket.")


def no_upgrade(context: ServerContext, address: str) -> web.HTTPException:
    context.stranger_log.note(
        "refused: no WebSocket. Have the proxy pass on the headers Upgrade and Connection.", address=address
    )
    return web.HTTPBadRequest(text="This address takes WebSockets only.")


async def refuse_path(request: web.Request) -> web.Response:
    raise web.HTTPNotFound(
        text="There is no such page. Mia needs a domain or a port of its own, and cannot run under a path.\n"
    )
