"""`mia admin`: the host's controls for a running server."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from server.admin import messages
from server.admin.client import ask, home_nearby
from server.admin.messages import AdminError, Answer, Request
from server.home import resolve_home
from server.storage import StorageError
from server.storage.files import DATABASE_NAME, back_up, backup_name

_HOME = "the server's home: . after `make run` (default: MIA_HOME, or a data folder)"
_TARGET = "a key (SHA256:...), an address, or a network such as 203.0.113.0/24"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Look at and steer the server that runs in a home. It never shows a hidden roll."
    _add_shared_options(parser)
    parser.set_defaults(home=None, json=False)
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, summary: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        _add_shared_options(added)
        return added

    action("status", "who may enter, counts, memory, event-loop lag and the database's health").add_argument(
        "--seconds", type=_seconds, default=0.5, help="for how long to measure the lag (default: %(default)s)"
    )
    action("tables", "every table, listed or not")
    action("players", "everyone connected, with address and key")
    action("announce", "say something to everyone").add_argument(
        "text", nargs="+", metavar="TEXT", help="one line, as long as a chat message at most"
    )
    kick = action("kick", "take someone from their table and disconnect them")
    kick.add_argument("name", metavar="WHO", help="a name, key or address, as `players` shows it")
    kick.add_argument("--table", help="only remove WHO, who may be a bot or away, from this table")
    ban = action("ban", "disconnect a key or address, and keep it out")
    ban.add_argument("target", metavar="TARGET", help=_TARGET)
    ban.add_argument("--note", default="", help="a reminder, which `bans` shows")
    action("unban", "lift a ban").add_argument("target", metavar="TARGET", help=_TARGET)
    action("bans", "every ban")
    action("close", "close a table, and send its players to the lobby").add_argument(
        "table", metavar="TABLE", help="as `tables` shows it; a running game counts for nobody"
    )
    action("backup", "copy the database, whether or not the server is running").add_argument(
        "file", nargs="?", metavar="FILE", help="a new file, or a folder (default: the home)"
    )


def _add_shared_options(parser: argparse.ArgumentParser) -> None:
    """They may stand before or after the action, so neither place may bring a default of its own."""
    add = parser.add_argument
    add("--home", type=Path, default=argparse.SUPPRESS, metavar="DIR", help=_HOME)
    add("--json", action="store_true", default=argparse.SUPPRESS, help="answer in JSON")


def _seconds(text: str) -> float:
    if text.replace(".", "", 1).isdecimal() and 0 < float(text) <= messages.LONGEST_SAMPLE:
        return float(text)
    raise argparse.ArgumentTypeError(f"give a number above 0, up to {messages.LONGEST_SAMPLE:.0f}")


def run(args: argparse.Namespace) -> int:
    home = resolve_home(args.home)
    try:
        answer = _back_up(home, args.file) if args.action == "backup" else ask(home, _request(args))
    except (AdminError, StorageError) as error:
        print(f"mia admin: {error}", file=sys.stderr)
        return 1
    print(json.dumps(answer, indent=2) if args.json else "\n".join(_lines(answer)))
    return 0


def _request(args: argparse.Namespace) -> Request:
    match args.action:
        case "status":
            return messages.Status(args.seconds)
        case "tables":
            return messages.Tables()
        case "players":
            return messages.Players()
        case "announce":
            return messages.Announce(" ".join(args.text))
        case "kick":
            return messages.Kick(args.name, args.table)
        case "ban":
            return messages.Ban(args.target, args.note)
        case "unban":
            return messages.Unban(args.target)
        case "close":
            return messages.Close(args.table)
        case _:
            return messages.Bans()


def _back_up(home: Path, file: str | None) -> str:
    """In this process, so that no game waits for it, and the server needs no access to the target."""
    database, target = home / DATABASE_NAME, Path(file or home)
    try:
        if not database.exists():
            advice = home_nearby(home) or "Name the server's --home."
            raise AdminError(f"There is no {database}. {advice}")
        if target.is_dir() or (file and file.endswith("/")):
            target /= backup_name()
        if not target.parent.is_dir():
            raise AdminError(f"There is no folder {target.parent}. Make it first, with mkdir.")
    except OSError as error:
        raise AdminError(
            f"Cannot reach {error.filename}: {error.strerror}. Check the path and its permissions."
        ) from None
    back_up(database, target)
    return str(target)


def _lines(answer: Answer) -> Iterator[str]:
    if isinstance(answer, str):
        yield answer
    elif isinstance(answer, dict):
        yield from _columns([[name.replace("_", " "), _cell(value)] for name, value in answer.items()])
    elif answer:
        headings = [name.upper() for name in answer[0]]
        yield from _columns([headings, *([_cell(value) for value in row.values()] for row in answer)])
    else:
        yield "None."


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = " ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return text or "-"


def _columns(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(set_cell_size, row, widths)).rstrip()
