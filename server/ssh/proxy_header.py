"""The PROXY protocol, versions 1 and 2, by which a proxy names the client behind it."""

import struct
from ipaddress import IPv4Address, IPv6Address
from typing import NamedTuple

from proxyprotocol import ProxyProtocolIncompleteError
from proxyprotocol.detect import ProxyProtocolDetect

SIGNATURE_BYTES = 8
HEADER_BYTES = 4096  # far above what proxies send


class Header(NamedTuple):
    source: str | None  # None if the proxy speaks for itself, or there was no header
    length: int


def starts_with_header(data: bytes) -> bool:
    return ProxyProtocolDetect().is_valid(data)


def read_header(data: bytes) -> Header | None:
    """None until enough has arrived. Raises ValueError for a header that is wrong."""
    if len(data) < SIGNATURE_BYTES:
        return None
    if not starts_with_header(data):
        return Header(None, 0)
    length = SIGNATURE_BYTES
    while True:
        try:
            source = ProxyProtocolDetect().unpack(data[:length]).source
        except ProxyProtocolIncompleteError as incomplete:
            if more := incomplete.want_read.want_bytes:
                length += more
            else:
                length = data.find(b"\n") + 1 or len(data) + 1
        except (struct.error, IndexError) as error:
            raise ValueError("a field is cut short") from error
        else:
            is_ip = isinstance(source, tuple) and isinstance(source[0], IPv4Address | IPv6Address)
            return Header(str(source[0]) if source and is_ip else None, length)
        if length > HEADER_BYTES:
            raise ValueError("too long")
        if length > len(data):
            return None
