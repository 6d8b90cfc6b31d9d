"""`mia serve`: runs a server until it is told to stop."""

import argparse
import asyncio
import gc
import logging
import os
import resource
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from engine.bots import files
from server import systemd
from server.admin import admitting
from server.home import HostError
from server.host import Host
from server.logs import log_loop_error, log_to_stderr
from server.memory import Collector
from server.settings import Settings
from server.settings_sources import load_settings
from server.settings_template import write_template
from server.ssh.listener import LINGERING_KEPT
from server.storage import StorageError
from server.welcome import welcome
from tui.text.language import LANGUAGES, catalogue

log = logging.getLogger("mia.serve")

FLAGS = ("home", "host", "port", "public_address", "web_port", "public_url", "max_sessions", "trusted")
OTHER_FILES = 1024  # the database, the admin socket, and one batch of connections being accepted
STOP_SECONDS = 8  # the farewell, and then a last save that may wait for a lock


def add_arguments(parser: argparse.ArgumentParser) -> None:
    default = {name: field.default for name, field in Settings.model_fields.items()}
    parser.epilog = (
        "These and all other settings can also stand in mia.toml in the home, or in MIA_* variables "
        "such as MIA_PASSWORD. To let only friends in, set invite_only, and use `mia admin invite`."
    )
    add = parser.add_argument
    add(
        "--home", metavar="DIR", help="holds keys/, mia.toml and mia.db (default: MIA_HOME, or a data folder)"
    )
    add("--host", metavar="ADDRESS", help="listen here only (default: every IPv4 and IPv6 address)")
    add("--port", help=f"0 picks a free one (default: {default['port']})")
    add("--public-address", metavar="HOST", help="the name that friends connect to, as HOST or HOST:PORT")
    add("--web-port", metavar="PORT", help="let browsers play too, on this port (default: off)")
    add("--public-url", metavar="URL", help="the address that browsers use, such as https://dice.example")
    add("--max-sessions", metavar="N", help=f"people connected at once (default: {default['max_sessions']})")
    add("--trusted", metavar="CIDR", action="append", help="exempt from per-address limits; can be repeated")


def run(args: argparse.Namespace) -> int:
    log_to_stderr()

    def read_settings() -> Settings:
        settings = load_settings({flag: getattr(args, flag) for flag in FLAGS})
        allow_open_files(settings)
        return settings

    try:
        host = Host(read_settings(), read_settings=read_settings)
        with asyncio.Runner(loop_factory=_fastest_loop()) as runner:
            runner.run(_serve(host))
    except (HostError, StorageError) as error:
        print(f"mia: {error}", file=sys.stderr)
        return 1
    return 1 if host.unsaved else 0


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
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        loop.add_signal_handler(signal.SIGHUP, stopping.set)  # the terminal has closed
    for language in LANGUAGES:
        catalogue(language)  # now, and not while games are running
    files.read_all()
    await host.start()
    if host.is_new_key:
        write_template(host.settings.home)
    collector = Collector(lambda: len(host.lobby.clients))
    collector.start()
    host.context.on_work = collector.note_work
    watchdog = asyncio.create_task(systemd.feed_watchdog())
    try:
        print(welcome(host), flush=True)
        systemd.notify("READY=1")
        for line in await admitting.offer(host):
            print(line, flush=True)
        await stopping.wait()
    finally:
        systemd.notify("STOPPING=1")
        watchdog.cancel()
        deadline = threading.Timer(STOP_SECONDS, _exit_now)
        deadline.daemon = True
        deadline.start()
        collector.stop()
        gc.disable()  # with many screens closing, collections would take most of the time that is left
        await host.stop()


def _exit_now() -> None:
    log.error("stopping took too long; exiting now, perhaps without the last save")
    os._exit(1)
