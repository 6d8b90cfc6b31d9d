"""Opens a port, or tells the host what to do about it."""

import asyncio
import errno
import os
import socket
from collections.abc import Callable

from server.home import HostError

BACKLOG = 1024

_ADVICE = {
    errno.EADDRINUSE: "Stop the program that uses it, or choose another with {flag}.",
    errno.EACCES: "Ports below 1024 need CAP_NET_BIND_SERVICE; or choose another with {flag}.",
}


async def listen(
    protocol: Callable[[], asyncio.BaseProtocol], host: str | None, port: int, flag: str
) -> asyncio.Server:
    """With no `host`, on every address. `flag` is the one that sets `port`."""
    loop = asyncio.get_running_loop()
    try:
        if host is None and socket.has_dualstack_ipv6():
            both = socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
            return await loop.create_server(protocol, sock=both, backlog=BACKLOG)
        return await loop.create_server(protocol, host or "0.0.0.0", port, backlog=BACKLOG)
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(f"{host} port {port}" if host else f"port {port}", error, flag) from None


def check_address(host: str | None) -> None:
    """Raises HostError unless `host` is an address of this machine."""
    if host is None:
        return
    try:
        for family, kind, _, _, address in socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)[:1]:
            with socket.socket(family, kind) as trial:
                trial.bind(address)
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(host, error, "--port") from None


def _cannot_listen(where: str, error: Exception, flag: str) -> HostError:
    number = getattr(error, "errno", None) or 0
    cause = os.strerror(number) if number > 0 else "No such address"
    advice = _ADVICE.get(number, "Give --host an address of this machine, or leave it out.")
    return HostError(f"Cannot listen on {where}: {cause}. {advice.format(flag=flag)}")
