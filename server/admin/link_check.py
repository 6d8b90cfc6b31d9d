"""`mia admin health --link`: tries the link that friends are given, by its name and through any proxy."""

import asyncio
import socket
import ssl

import aiohttp
from aiohttp import hdrs
from yarl import URL

from server.admin.messages import AdminError
from server.session.context import INSTANCE_HEADER

PAUSE_SECONDS = 2
REQUEST_SECONDS = 10


def check_link(link: str, instance: str, seconds: float) -> None:
    """Raises AdminError. It waits up to `seconds` for a proxy that is still fetching its certificate."""
    asyncio.run(_check_patiently(URL(link), instance, seconds))


async def _check_patiently(url: URL, instance: str, seconds: float) -> None:
    loop = asyncio.get_running_loop()
    deadline = loop.time() + seconds
    while True:
        try:
            problem = await _problem_with(url, instance)
        except (aiohttp.ClientError, TimeoutError) as error:
            if _lacks_certificate(error) and loop.time() + PAUSE_SECONDS < deadline:
                await asyncio.sleep(PAUSE_SECONDS)
                continue
            problem = await _explain(url, error)
        if problem:
            raise AdminError(f"The link {url} does not work: {problem}")
        return


async def _problem_with(url: URL, instance: str) -> str | None:
    connector = aiohttp.TCPConnector(ssl=ssl.create_default_context())
    async with aiohttp.ClientSession(
        connector=connector, timeout=aiohttp.ClientTimeout(REQUEST_SECONDS)
    ) as client:
        async with client.get(url / "health", allow_redirects=False) as answer:
            if answer.status in (502, 503, 504):
                return (
                    f"the proxy does not reach Mia (HTTP {answer.status}). "
                    "Have it pass requests to the address and port in web_host and web_port."
                )
            if answer.headers.get(INSTANCE_HEADER) != instance:
                return (
                    f"another server answers (HTTP {answer.status}) at {await _addresses(url)}. "
                    "Point the name at this machine, and have its proxy pass all paths to Mia."
                )
        # A proxy that gets this wrong leaves a page that loads, and never connects.
        async with client.ws_connect(url / "socket", headers={hdrs.ORIGIN: str(url)}):
            return None


def _lacks_certificate(error: Exception) -> bool:
    return isinstance(error, aiohttp.ClientConnectorSSLError)


async def _explain(url: URL, error: Exception) -> str:
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return f"the name {url.host} is not known. Check its spelling, and point it at this machine."
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        reason = getattr(error.certificate_error, "verify_message", error.certificate_error)
        return f"browsers will not trust its certificate ({reason})."
    if isinstance(error, aiohttp.WSServerHandshakeError):
        return (
            f"the page loads, but its WebSocket is refused (HTTP {error.status}). "
            "Have the proxy pass on the headers Upgrade and Connection."
        )
    where = f"{await _addresses(url)}, port {url.port}"
    if _lacks_certificate(error):
        return (
            f"there is no certificate for it at {where}. To get one, the name must point at this machine, "
            "and ports 80 and 443 must be open. The proxy's log says more."
        )
    return (
        f"nothing answers at {where}. Point the name at this machine, and open that port in the firewall. "
        "Behind a home router, it may work from outside all the same."
    )


async def _addresses(url: URL) -> str:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, url.port, type=socket.SOCK_STREAM)
    except OSError:
        return str(url.host)
    return " and ".join(dict.fromkeys(str(each[4][0]) for each in found))
