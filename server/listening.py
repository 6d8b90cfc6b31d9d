"""Opens a port, or tells the host what to do about it."""

import asyncio
import errno
import os
import socket
from collections.abc import Callable
from ipaddress import ip_address

from server.home import HostError

BACKLOG = 1024

_ADVICE = {
    errno.EADDRINUSE: "Stop the program that uses it, or choose another with {choice}.",
    errno.EACCES: "Ports below 1024 need CAP_NET_BIND_SERVICE; or choose another with {choice}.",
}


async def listen(
    protocol: Callable[[], asyncio.BaseProtocol], host: str | None, port: int, setting: str
) -> asyncio.Server:
    """With no `host`, or with "::", on every address. `setting` is the one that holds `port`."""
    loop = asyncio.get_running_loop()
    try:
        if host in (None, "::") and socket.has_dualstack_ipv6():
            both = socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
            return await loop.create_server(protocol, sock=both, backlog=BACKLOG)
        return await loop.create_server(protocol, host or "0.0.0.0", port, backlog=BACKLOG)
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(f"{host} port {port}" if host else f"port {port}", error, setting) from None


def own_address(server: asyncio.Server) -> tuple[str, int]:
    """Where this machine can connect to `server`."""
    listening = server.sockets[0]
    address, port = listening.getsockname()[:2]
    if ip_address(address).is_unspecified:
        takes_ipv4 = listening.family == socket.AF_INET or not listening.getsockopt(
            socket.IPPROTO_IPV6, socket.IPV6_V6ONLY
        )
        address = "127.0.0.1" if takes_ipv4 else "::1"
    return address, port


def check_address(host: str | None) -> None:
    """Raises HostError unless `host` is an address of this machine."""
    if host is None:
        return
    try:
        for family, kind, _, _, address in socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)[:1]:
            with socket.socket(family, kind) as trial:
                trial.bind(address)
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(host, error, "port") from None


def _cannot_listen(where: str, error: Exception, setting: str) -> HostError:
    number = getattr(error, "errno", None) or 0
    cause = os.strerror(number) if number > 0 else "No such address"
    advice = _ADVICE.get(number, "Give host and web_host an address of this machine, or leave them out.")
    choice = f"--{setting.replace('_', '-')}, or with {setting} in mia.toml"
    return HostError(f"Cannot listen on {where}: {cause}. {advice.format(choice=choice)}")
