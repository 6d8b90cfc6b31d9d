"""The `mia` command."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from typing import Any

COMMANDS = {
    "serve": "Host games over SSH.",
    "check": "Check that a home's settings and keys would start a server.",
    "play": "Play against bots in this terminal, with no server.",
    "rules": "Print the rules of a game.",
    "arena": "Let bots play bots, and print their win rates.",
    "admin": "Look into and control a running server.",
}
INTERRUPTED = 130
PIPE_CLOSED = 141


class _PrintVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"mia {version('mia-ssh')}")
        parser.exit()


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    """Imports the chosen command alone, so that `mia rules` does not wait for the server's libraries."""
    parser = argparse.ArgumentParser(
        prog="mia",
        description="Mia, the two-dice bluffing game, played over SSH.",
        epilog="`mia COMMAND --help` tells more. To begin, try `mia play` or `mia serve`.",
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = importlib.import_module(f"server.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run_command=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else list(argv)
    try:
        parser = _parser(next((word for word in words if word in COMMANDS), None))
        args = parser.parse_args(words)
        if "run_command" not in args:
            parser.print_help(sys.stderr)
            return 2
        status: int = args.run_command(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # As in `mia rules | head`. Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return status
