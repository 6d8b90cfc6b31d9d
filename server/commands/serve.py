"""`mia serve`: runs a server until it is told to stop."""

import argparse
import asyncio
import gc
import logging
import os
import resource
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from server.home import HostError
from server.host import Host
from server.logs import log_loop_error, log_to_stderr
from server.memory import Collector
from server.settings import Settings
from server.settings_sources import load_settings
from server.ssh.door import LINGERING_KEPT
from server.storage import StorageError
from tui.arrival import PublicAddress
from tui.text.language import LANGUAGES, catalogue

log = logging.getLogger("mia.serve")

FLAGS = ("home", "host", "port", "public_address", "max_sessions", "trusted")
OTHER_FILES = 1024  # the database, the admin socket, and one batch of connections being accepted
STOP_SECONDS = 4
_EVERY_ADDRESS = (None, "0.0.0.0", "::")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    default = {name: field.default for name, field in Settings.model_fields.items()}
    parser.epilog = (
        "These and all other settings can also stand in mia.toml in the home, or in MIA_* variables "
        "such as MIA_PASSWORD. To let only friends in, list their keys in keys/authorized_keys."
    )
    add = parser.add_argument
    add(
        "--home", metavar="DIR", help="holds keys/, mia.toml and mia.db (default: MIA_HOME, or a data folder)"
    )
    add("--host", metavar="ADDRESS", help="listen here only (default: every IPv4 and IPv6 address)")
    add("--port", help=f"0 picks a free one (default: {default['port']})")
    add("--public-address", metavar="HOST", help="the name that friends connect to, as HOST or HOST:PORT")
    add("--max-sessions", metavar="N", help=f"people connected at once (default: {default['max_sessions']})")
    add("--trusted", metavar="CIDR", action="append", help="exempt from per-address limits; can be repeated")


def run(args: argparse.Namespace) -> int:
    log_to_stderr()
    try:
        settings = load_settings({flag: getattr(args, flag) for flag in FLAGS})
        allow_open_files(settings)
        with asyncio.Runner(loop_factory=_fastest_loop()) as runner:
            runner.run(_serve(Host(settings)))
    except (HostError, StorageError) as error:
        print(f"mia: {error}", file=sys.stderr)
        return 1
    return 0


def _fastest_loop() -> Callable[[], asyncio.AbstractEventLoop]:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop
    return uvloop.new_event_loop


def allow_open_files(settings: Settings) -> None:
    sockets = settings.max_sessions + settings.spare_sessions + settings.max_logins + LINGERING_KEPT
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = sockets + OTHER_FILES if hard == resource.RLIM_INFINITY else min(hard, sockets + OTHER_FILES)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if 0 <= allowed < sockets:
        log.warning("only %d files may be open, but the limits allow %d: raise ulimit -n", allowed, sockets)


async def _serve(host: Host) -> None:
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    loop.set_exception_handler(log_loop_error)
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stopping.set)
    for language in LANGUAGES:
        catalogue(language)  # now, and not while games are running
    await host.start()
    collector = Collector(lambda: len(host.lobby.clients))
    collector.start()
    try:
        print(_welcome(host), flush=True)
        await stopping.wait()
    finally:
        deadline = threading.Timer(STOP_SECONDS, _exit_now)
        deadline.daemon = True
        deadline.start()
        collector.stop()
        gc.disable()  # with many screens closing, collections would take most of the time that is left
        await host.stop()


def _exit_now() -> None:
    """Every move is in the journal already, so this loses nothing."""
    log.warning("stopping took too long; exiting now")
    os._exit(0)


def _welcome(host: Host) -> str:
    settings = host.settings
    everywhere = settings.host in _EVERY_ADDRESS
    address = settings.address_for_friends(
        socket.gethostname() if everywhere else str(settings.host), host.port
    )
    lines = [
        f"Mia is listening on port {host.port}. Ctrl+C stops it.",
        f"  Friends type:  {address.command('NAME+kitchen')}",
    ]
    if everywhere:
        if settings.public_address is None:
            lines.append("                 (if they know this machine by another name, set --public-address)")
        lines.append(f"  From here:     {PublicAddress('localhost', host.port).command('NAME+kitchen')}")
    lines += [
        f"  Host key:      {host.fingerprint}",
        f"  Who may enter: {host.access.describe()}",
        f"  Home:          {settings.home}",
    ]
    return "\n".join(lines)
