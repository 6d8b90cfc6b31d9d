"""`mia admin`: the host's controls for a running server."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import get_args

from rich.cells import cell_len, set_cell_size

from server.admin import messages
from server.admin.backup import make_backup
from server.admin.client import ask
from server.admin.messages import AdminError, Answer, Request, Row
from server.home import resolve_home
from server.storage import StorageError

_HOME = "the server's home: . after `make run` (default: MIA_HOME, or a data folder)"
_TARGET = "a name, a key as `players` shows it, an address, or a network such as 203.0.113.0/24"
_FIRST_LIST = (
    "These are the first keys on the list. Anybody else needs an invitation or the server's password. "
    "`mia admin admit` lists the players whom that leaves out."
)

_AddAction = Callable[[str, str], argparse.ArgumentParser]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Look at and steer the server that runs in a home. It never shows a hidden roll."
    _add_shared_options(parser)
    parser.set_defaults(home=None, json=False)
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, summary: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        _add_shared_options(added)
        return added

    _add_access_actions(action)
    _add_player_actions(action)
    _add_server_actions(action)


def _add_access_actions(action: _AddAction) -> None:
    usual, an_id = messages.Invite(), _number_or_name
    add = action("invite", "make an invitation to paste to friends").add_argument
    add("--table", help="the table to which it leads (default: the lobby)")
    add(
        "--uses",
        type=_whole_number(messages.MOST_USES),
        default=usual.uses,
        metavar="N",
        help="how many it lets in (default: %(default)s)",
    )
    add(
        "--days",
        type=_number(messages.MOST_DAYS),
        default=usual.days,
        metavar="N",
        help="how long it can be used (default: %(default)g)",
    )
    add("--note", default="", help="a reminder, which `invitations` shows")
    add = action(
        "code", "make a line and a link that turn their first user into a table's member"
    ).add_argument
    add("table", metavar="TABLE")
    add("name", metavar="NAME")
    action("invitations", "every invitation")
    action("admitted", "everyone whom an invitation has let in")
    add = action("admit", "list those with a place at a table who cannot enter, or let them in").add_argument
    add("names", nargs="*", metavar="NAME", help="let this player in")
    add("--all", action="store_true", help="let them all in")
    revoke = action("revoke", "end an invitation, or one person's admission")
    what = revoke.add_mutually_exclusive_group(required=True).add_argument
    what(
        "invitation", nargs="?", type=an_id, metavar="ID|NAME", help="an invitation's ID, or a person's name"
    )
    what("--person", type=an_id, metavar="N", help="a person's number, as `admitted` shows it")
    revoke.add_argument(
        "--admitted", action="store_true", help="also shut out everyone who has come through it, or them"
    )
    action("allow", "add public keys to keys/authorized_keys").add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="public keys as ssh-keygen or PuTTY saves them, or a key itself; - reads a pipe",
    )


def _add_player_actions(action: _AddAction) -> None:
    action("tables", "every table, listed or not, in memory or on disk")
    action("players", "everyone connected, with address and key")
    action("announce", "say something to everyone").add_argument(
        "text", nargs="+", metavar="TEXT", help="one line, as long as a chat message at most"
    )
    kick = action("kick", "take someone from their table and disconnect them")
    kick.add_argument("name", metavar="WHO", help="a name, key or address, as `players` shows it")
    kick.add_argument("--table", help="only remove WHO, who may be a bot or away, from this table")
    ban = action("ban", "disconnect a player or an address, and keep them out")
    ban.add_argument("target", metavar="TARGET", help=_TARGET)
    ban.add_argument("--note", default="", help="a reminder, which `bans` shows")
    action("unban", "lift a ban").add_argument("target", metavar="TARGET", help=_TARGET)
    action("bans", "every ban")
    action("close", "delete a table with its standings, and send its players to the lobby").add_argument(
        "table", metavar="TABLE", help="as `tables` shows it; a running game counts for nobody"
    )


def _add_server_actions(action: _AddAction) -> None:
    action("status", "who may enter, counts, memory, event-loop lag and the database's health").add_argument(
        "--seconds",
        type=_number(messages.LONGEST_SAMPLE),
        default=messages.Status().seconds,
        help="for how long to measure the lag (default: %(default)g)",
    )
    add = action("health", "succeed only if players can enter and moves are stored").add_argument
    add("--link", action="store_true", help="also try the link for browsers, by its public name")
    add(
        "--seconds",
        type=_number(messages.LONGEST_CHECK),
        default=messages.Health().seconds,
        help="for how long to wait for a login (default: %(default)g)",
    )
    action("reload", "read the settings again, and say who may enter")
    action(
        "backup", "copy the database, keys and settings, whether or not the server is running"
    ).add_argument("file", nargs="?", metavar="FILE", help="a new file, or a folder (default: the home)")
    add = action("restore", "put a backup into the home, while the server is stopped").add_argument
    add("file", type=Path, metavar="FILE", help="made by `backup`")
    add("--replace", action="store_true", help="move the files that are in the way into a folder in the home")
    add("--keep-settings", action="store_true", help="restore only the database and the host key")
    add("--widen", action="store_true", help="restore even if that lets in people who cannot enter now")


def _add_shared_options(parser: argparse.ArgumentParser) -> None:
    """They may stand before or after the action, so neither place may bring a default of its own."""
    add = parser.add_argument
    add("--home", type=Path, default=argparse.SUPPRESS, metavar="DIR", help=_HOME)
    add("--json", action="store_true", default=argparse.SUPPRESS, help="answer in JSON")


def _number(most: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        if text.replace(".", "", 1).isdecimal() and 0 < float(text) <= most:
            return float(text)
        raise argparse.ArgumentTypeError(f"give a number above 0, up to {most:.0f}")

    return read


def _whole_number(most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if text.isdecimal() and 0 < int(text) <= most:
            return int(text)
        raise argparse.ArgumentTypeError(f"give a whole number from 1 to {most}")

    return read


def _number_or_name(text: str) -> int | str:
    return _whole_number(messages.LARGEST_ID)(text) if text.isdecimal() else text


def run(args: argparse.Namespace) -> int:
    try:
        answer = _answer(resolve_home(args.home), args)
    except (AdminError, StorageError) as error:
        print(f"mia admin: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"mia admin: Cannot use {error.filename or 'a file'}: {error.strerror}.", file=sys.stderr)
        return 1
    if args.json:
        print(json.dumps(answer, indent=2))
    elif args.action == "invite" and isinstance(answer, dict):
        print("\n".join(_invitation(answer)))
        if answer.get("needed") is False:
            print("Anybody can enter this server now, even without an invitation.", file=sys.stderr)
    elif args.action == "code" and isinstance(answer, dict):
        print(f"Send this to {args.name} alone. It works once.")
        print("\n".join(_ways_in(answer)))
        if answer.get("admits"):
            print(f"{args.name} has no admission, or a revoked one. This code is a new one.", file=sys.stderr)
    else:
        print("\n".join(_lines(answer)))
    return 0


def _answer(home: Path, args: argparse.Namespace) -> Answer:
    match args.action:
        case "backup":
            return make_backup(home, args.file)
        case "restore":
            from server.admin.restore import restore_backup  # asyncssh is slow to import

            return restore_backup(
                home, args.file, replace=args.replace, keep_settings=args.keep_settings, widen=args.widen
            )
        case "health" if args.link:
            return f"{ask(home, _request(args))} {_check_link(home, args.seconds)}"
        case "allow":
            from server.admin.allow import allow  # asyncssh is slow to import

            rows, is_first = allow(home, args.files)
            if is_first:
                print(f"mia admin: {_FIRST_LIST}", file=sys.stderr)
            return rows
        case _:
            return ask(home, _request(args))


def _check_link(home: Path, seconds: float) -> str:
    from server.admin.link_check import check_link  # aiohttp is slow to import

    status = ask(home, messages.Status(0.01))
    assert isinstance(status, dict)
    if not status["url"]:
        return "There is no link to try, because web_port is not set."
    check_link(str(status["url"]), str(status["instance"]), seconds)
    return f"The link {status['url']} works."


def _request(args: argparse.Namespace) -> Request:
    """An action's arguments are named as its request's fields."""
    if args.action == "announce":
        return messages.Announce(" ".join(args.text))
    if args.action == "revoke" and not isinstance(args.invitation, int):
        return messages.RevokePerson(args.person or args.invitation or "", args.admitted)
    kind = next(each for each in get_args(Request) if each.__name__.lower() == args.action)
    request: Request = kind(**{field: getattr(args, field) for field in kind.__struct_fields__})
    return request


def _ways_in(made: Row) -> Iterator[str]:
    if made["url"]:
        yield f"In a browser:   {made['url']}"
    yield f"In a terminal:  {made['ssh']}"


def _invitation(made: Row) -> Iterator[str]:
    yield "Come and play Mia, the dice game!"
    yield from _ways_in(made)
    times = "once" if made["uses"] == 1 else f"{made['uses']} times"
    yield f"This invitation can be used {times}, until {made['expires']}."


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
