"""Where a connection comes from."""

from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

IPV6_HOUSEHOLD = 64  # bits of prefix: one subscriber has all the addresses below it


@dataclass(frozen=True, slots=True)
class Peer:
    address: str
    origin: str  # what limits are counted against
    trusted: bool
    is_self: bool = False  # the server, checking that a login works


def plain_address(text: str) -> IPv4Address | IPv6Address:
    """Without a zone, and without the IPv6 wrapping that a dual-stack socket gives to IPv4."""
    ip = ip_address(text.partition("%")[0])
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip


def is_among(address: str, networks: Iterable[IPv4Network | IPv6Network]) -> bool:
    ip = plain_address(address)
    return any(ip in network for network in networks)


def peer_at(address: str, trusted: Iterable[IPv4Network | IPv6Network]) -> Peer:
    ip = plain_address(address)
    origin = IPv6Network((ip, IPV6_HOUSEHOLD), strict=False) if ip.version == 6 else ip
    return Peer(str(ip), str(origin), is_among(address, trusted))
