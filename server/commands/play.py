"""`mia play`: the same screens against bots or among friends, on this terminal, with no server or network."""

import argparse
import asyncio
import getpass
import os
import sys
from contextlib import suppress

from engine.bots import LEVELS
from engine.game.play import MAX_PLAYERS
from engine.game.rules import PRESETS
from engine.lobby.lobby import Lobby
from engine.refusal import Refused
from engine.table.changes.sharing import names_in
from engine.table.client_info import ClientInfo
from engine.table.commands import AddBot, Start
from engine.table.settings import BOT_COUNTS
from engine.text import tidy_name
from server.clock import SystemClock
from server.storage import Store
from server.terminal.local import LocalTerminal
from server.terminal.plain import PlainFrontEnd
from server.terminal.screen import ScreenFrontEnd
from tui.arrival import CLIENT_VARIABLES, Arrival


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("preset", nargs="?", default="mia", choices=PRESETS, help="which game (default: mia)")
    add(
        "--bots",
        type=int,
        choices=BOT_COUNTS,
        metavar="N",
        help="1-11 (default: 2, or none with --players)",
    )
    add("--level", default="normal", choices=LEVELS, help="how well they play (default: normal)")
    kind = parser.add_mutually_exclusive_group().add_argument
    kind("--learn", action="store_true", help="play the lesson, whose dice are set")
    kind(
        "--players", type=_players, metavar="NAMES", help="people who share this terminal, as in ana,ben,cem"
    )
    add("--name", help="default: your login name")
    add("--plain", action="store_true", help="lines of text, as for a screen reader")


def _players(text: str) -> str:
    try:
        names_in(text)
    except Refused as refused:
        raise argparse.ArgumentTypeError(str(refused)) from None
    return text


def run(args: argparse.Namespace) -> int:
    if args.players and len(names_in(args.players)) + (args.bots or 0) > MAX_PLAYERS:
        print(f"mia play: a table has {MAX_PLAYERS} seats for people and bots together.", file=sys.stderr)
        return 2
    return asyncio.run(_play(args))


def _login_name() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return ""


async def _play(args: argparse.Namespace) -> int:
    store = Store.in_memory()
    lobby = Lobby(SystemClock(), store.journal, store.profiles)
    # The key is a stand-in for one, so that this player needs no rejoin code.
    name = tidy_name(args.name or _login_name()) or "me"
    client = lobby.enter(ClientInfo(name=name, key="local", connection="local", trusted=True))
    if args.learn:
        client.guided_game()
    elif args.players:
        table = client.shared_table(args.players, {"preset": args.preset})
        for _ in range(args.bots or 0):
            table.do(AddBot(args.level))
        table.do(Start())
    else:
        client.quick_game(args.level, args.bots or 2, {"preset": args.preset})
    terminal = LocalTerminal(sys.stdin.fileno(), sys.stdout.fileno())
    term = os.environ.get("TERM", "dumb") if terminal.is_interactive else None
    env = {name: value for name, value in os.environ.items() if name in CLIENT_VARIABLES}
    arrival = Arrival(term=term, size=terminal.size, env=env)
    front_end = PlainFrontEnd if args.plain or term in (None, "dumb") else ScreenFrontEnd
    try:
        return await terminal.serve(front_end(client, terminal, arrival))
    finally:
        await store.close()
