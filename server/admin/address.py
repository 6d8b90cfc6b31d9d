"""Where the socket is."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SOCKET_NAME = "admin.sock"
LONGEST_ADDRESS = 100  # bytes; Linux allows 107 and macOS 103


@contextmanager
def socket_address(home: Path) -> Iterator[str]:
    """An address to bind or connect to. A home with a long path is reached through a short-lived link."""
    direct = home.absolute() / SOCKET_NAME
    if len(os.fsencode(direct)) <= LONGEST_ADDRESS:
        yield str(direct)
        return
    with tempfile.TemporaryDirectory(prefix="mia-", dir="/tmp") as folder:
        link = Path(folder, "home")
        link.symlink_to(direct.parent)
        yield str(link / SOCKET_NAME)
