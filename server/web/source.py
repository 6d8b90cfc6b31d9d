"""Where a request comes from: which address, over which scheme, and from which site's page."""

import re

from aiohttp import hdrs, web

from server.peer import is_among, plain_address
from server.settings import Settings

_URL = re.compile(r"https?://[\w.:\[\]-]{1,260}", re.ASCII)
_WITH_PORT = re.compile(r"([\d.]+):\d+|\[(.+)\](?::\d+)?", re.ASCII)


def is_from_proxy(request: web.Request, settings: Settings) -> bool:
    return request.remote is not None and is_among(request.remote, settings.proxies_on_web_port)


def address_of(request: web.Request, settings: Settings) -> str:
    """Each proxy appends the address that it saw. Whatever stands before those is the client's own claim."""
    address = request.remote or ""
    hops = ",".join(request.headers.getall(hdrs.X_FORWARDED_FOR, ())).split(",")
    try:
        for hop in reversed(hops):
            if not hop or not is_among(address, settings.proxies_on_web_port):
                break
            address = _without_port(hop.strip())
        return str(plain_address(address))
    except ValueError:
        raise web.HTTPBadRequest(text="X-Forwarded-For must list IP addresses.") from None


def _without_port(hop: str) -> str:
    """Some proxies write 203.0.113.7:51008, or [2001:db8::1]:51008."""
    found = _WITH_PORT.fullmatch(hop)
    return found[1] or found[2] if found else hop


def is_https(request: web.Request, settings: Settings) -> bool:
    if is_from_proxy(request, settings) and request.headers.get(hdrs.X_FORWARDED_PROTO) == "https":
        return True
    return (settings.public_url or "").lower() == f"https://{request.headers.get(hdrs.HOST, '').lower()}"


def page_url(request: web.Request, settings: Settings) -> str | None:
    """Where the page that opens a socket was loaded from, or None unless that is this server.

    Browsers let any site open a WebSocket to any other, and only tell the server which site it was.
    """
    scheme = "https" if is_https(request, settings) else "http"
    ours = (f"{scheme}://{request.headers.get(hdrs.HOST)}".lower(), (settings.public_url or "").lower())
    origin = request.headers.get(hdrs.ORIGIN, "").lower()
    return origin if origin in ours and _URL.fullmatch(origin) else None


def socket_origin(request: web.Request, settings: Settings) -> str | None:
    """Where the page that is asked for will open its socket."""
    origin = f"{'https' if is_https(request, settings) else 'http'}://{request.headers.get(hdrs.HOST)}"
    # A content policy has no way to write an IPv6 address.
    return origin.replace("http", "ws", 1) if _URL.fullmatch(origin) and "[" not in origin else None
