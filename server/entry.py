"""Who may enter, and at which addresses. A check, a reload and a restore all end by saying so."""

import socket

from server.settings import Settings
from tui.arrival import PublicAddress


def own_name(settings: Settings) -> str:
    """The best guess at how friends reach a server that has no public_address."""
    return socket.gethostname() if settings.everywhere else str(settings.host)


def planned_address(settings: Settings) -> PublicAddress:
    """That of a server which is not running."""
    return settings.address_for_friends(own_name(settings), settings.port, settings.web_port)


def entry_lines(who: str, address: PublicAddress) -> list[str]:
    return [
        f"  Who may enter: {who}",
        f"  In a terminal: {address.command('NAME')}",
        f"  In a browser:  {address.url or 'no'}",
    ]
