"""What `mia serve` tells its host at the start."""

import os
import shlex
from pathlib import Path

from server.home import default_home
from server.host import Host
from server.ssh.host_key import FILE_NAME
from tui.arrival import PublicAddress

TABLE = "kitchen"
_INDENT = " " * 17


def welcome(host: Host) -> str:
    settings = host.settings
    lines = [f"Mia is listening on port {host.port}. Ctrl+C stops it.", *_ways_in(host)]
    lines += [
        f"  Host key:      {host.fingerprint}",
        f"  Who may enter: {host.access.describe()}",
        f"  Home:          {settings.home}",
    ]
    if host.is_new_key:
        lines.append(f"{_INDENT}This home is new. If you have hosted from another, friends' ssh will warn")
        lines.append(f"{_INDENT}of a changed host key: stop, and give that one with --home.")
    for other in other_homes(settings.home):
        lines.append(f"{_INDENT}There is another home, with its own host key and games: --home {other}")
    return "\n".join(lines)


def _ways_in(host: Host) -> list[str]:
    settings, address = host.settings, host.public_address()
    link = address.link(TABLE)
    if settings.invite_only:
        invite = ["mia", "admin", "--home", str(settings.home), "invite", "--table", TABLE]
        lines = [f"  To invite:     {shlex.join(invite)}"]
    else:
        lines = [f"  Friends type:  {address.command(f'+{TABLE}')}"]
    if settings.everywhere and settings.public_address is None:
        lines.append(f"{_INDENT}(if friends know this machine by another name, set --public-address)")
    if settings.everywhere and not settings.invite_only:
        lines.append(f"  From here:     {PublicAddress('localhost', host.port).command(f'+{TABLE}')}")
    if link:
        lines.append(f"  In a browser:  {link}{' (once invited)' if settings.invite_only else ''}")
        if not link.startswith("https:"):
            lines.append(f"{_INDENT}Plain HTTP is not encrypted: use it on a home network only.")
            lines.append(f"{_INDENT}docs/hosting.md shows HTTPS.")
    return lines


def other_homes(home: Path) -> list[Path]:
    """`make run` uses the checkout, and `mia serve` the data folder."""
    usual = dict.fromkeys(path.resolve() for path in (Path(), default_home()))
    return [path for path in usual if path != home.resolve() and os.path.lexists(path / "keys" / FILE_NAME)]
