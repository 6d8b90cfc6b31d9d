"""Tells systemd that the server is ready, and that its loop still turns: see sd_notify(3)."""

import asyncio
import logging
import os
import socket

log = logging.getLogger("mia.systemd")


def notify(state: str) -> None:
    """Does nothing unless systemd has asked for it."""
    address = os.environ.get("NOTIFY_SOCKET")
    if not address:
        return
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.setblocking(False)
            sender.sendto(state.encode(), "\0" + address[1:] if address.startswith("@") else address)
    except OSError as error:
        log.warning("cannot tell systemd %s: %s", state, error.strerror)


async def feed_watchdog() -> None:
    """Runs on the loop, so that a loop that hangs gets the server restarted."""
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    if not microseconds.isdecimal() or os.environ.get("WATCHDOG_PID", str(os.getpid())) != str(os.getpid()):
        return
    while int(microseconds):
        notify("WATCHDOG=1")
        await asyncio.sleep(int(microseconds) / 1e6 / 3)
