"""`mia arena`: bots against bots, with win rates."""

import argparse
import asyncio
import shlex
import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

from rich.console import Console
from rich.progress import Progress

from engine import options
from engine.arena import CONFIDENCE, Pairing, Result, results
from engine.bots import LEVELS
from engine.game.play import MAX_PLAYERS, MIN_PLAYERS
from engine.game.rules import PRESETS, Rules
from engine.refusal import Refused
from engine.text import quoted
from server.arena import report
from server.arena.program import ArenaError
from server.arena.referee import Forfeit, Referee

Commands = Mapping[str, Sequence[str]]

_SURVEYED_SEATS = (2, 4, 6)
_SURVEYED_PAIRS = (("hard", "normal"), ("normal", "easy"))
_FORFEITS_EXPLAINED = 5  # for each program
_MOST_MOVE_SECONDS = 3600
_EXAMPLES = """Examples:
  mia arena hard easy --preset maya --seats 4 --rule glasses=1
  mia arena --bot mine="python3 bot.py" mine normal hard
  mia arena --all"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Play two bots against each other. Each has half the seats, in every arrangement in turn.\n"
        "With more than two, every pair plays, and a ranking follows."
    )
    parser.epilog = _EXAMPLES
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    add = parser.add_argument
    add("levels", nargs="*", metavar="LEVEL", help=f"{', '.join(LEVELS)} or a NAME (default: hard normal)")
    add(
        "--bot",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="a program that speaks the bot API on its standard input and output; may be repeated",
    )
    add("--move-seconds", type=float, default=5, metavar="S", help="a program's time for a move (default: 5)")
    add("--preset", choices=PRESETS, help="the rules to start from (default: mia)")
    add("--rule", action="append", default=[], metavar="KEY=VALUE", help="a house rule; may be repeated")
    add("--seats", type=int, metavar="N", help=f"{MIN_PLAYERS} to {MAX_PLAYERS} (default: 2)")
    add("--alone", action="store_true", help="the first has one seat, and the second all the others")
    add("--games", type=int, default=2000, metavar="N", help="for each row (default: %(default)s)")
    add("--seed", type=int, default=1, metavar="N", help="the same seed plays the same games (default: 1)")
    add(
        "--all",
        action="store_true",
        help="every preset at 2, 4 and 6 seats, hard against normal and normal against easy; "
        "other options narrow this",
    )


def run(args: argparse.Namespace) -> int:
    played: list[tuple[Pairing, list[Result]]] = []
    try:
        if args.games < 1:
            raise ArenaError("Play one game or more.")
        if not 0 < args.move_seconds <= _MOST_MOVE_SECONDS:
            raise ArenaError(f"--move-seconds must be more than 0, and at most {_MOST_MOVE_SECONDS}.")
        commands = _commands(args.bot)
        entrants = _entrants(args, commands)
        matches = list(_matches(args, entrants))
        forfeits: Counter[str] = Counter()
        try:
            for row in _play(matches, commands, args, forfeits):
                played.append(row)
        except KeyboardInterrupt:
            _tell(f"stopped after {len(played)} of {len(matches)} rows.")
    except (Refused, ArenaError) as problem:
        _tell(str(problem))
        return 2
    if played:
        print(report.matches(played))
        if len(entrants) > 2 and len(played) == len(matches):
            print(f"\n{report.ranking(played)}")
        print(f"\n{args.games:,} games a row, seed {args.seed}, {CONFIDENCE:.0%} intervals. Equals net 0.")
    for name, count in forfeits.items():
        print(f"{name} forfeited {count:,} of its games, which count as lost.")
    return 0 if len(played) == len(matches) else 130


def _tell(text: str) -> None:
    print(f"mia arena: {text}", file=sys.stderr)


def _commands(bots: Sequence[str]) -> Commands:
    commands: dict[str, list[str]] = {}
    for text in bots:
        name, _, command = text.partition("=")
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise ArenaError(f"Cannot read the command of {quoted(name)}: {error}.") from None
        if not words or not name.replace("-", "").replace("_", "").replace(".", "").isalnum():
            raise ArenaError(
                f'Write a bot as NAME=COMMAND, such as mine="python3 bot.py", not {quoted(text)}.'
            )
        if name in (*LEVELS, *commands):
            raise ArenaError(f"The name {name} is taken. Give each bot a name of its own.")
        if shutil.which(words[0]) is None:
            raise ArenaError(
                f"Cannot run {quoted(words[0])}: there is no such program, or it is not executable."
            )
        commands[name] = words
    return commands


def _entrants(args: argparse.Namespace, commands: Commands) -> list[str]:
    """None at all stands for the usual pairs of levels."""
    names = args.levels or ([*commands, "hard"] if commands else [])
    known = [*LEVELS, *commands]
    if len(names) == 1 or not set(names) <= set(known):
        raise ArenaError(f"Name two levels or more out of {', '.join(known)}.")
    if len(names) > 2 and len(set(names)) < len(names):
        raise ArenaError("With more than two, name each only once.")
    if len(names) > 2 and args.alone:
        raise ArenaError("--alone takes two levels: the one, and the others.")
    return names


def _matches(args: argparse.Namespace, entrants: Sequence[str]) -> Iterator[Pairing]:
    changes = dict(map(_house_rule, args.rule))
    preset = changes.pop("preset", args.preset)
    presets = [preset] if preset is not None else list(PRESETS) if args.all else ["mia"]
    seats = (args.seats,) if args.seats is not None else _SURVEYED_SEATS if args.all else (2,)
    pairs = list(combinations(entrants, 2)) or _SURVEYED_PAIRS[: None if args.all else 1]
    for pair, name, size in product(pairs, presets, seats):
        yield Pairing(Rules().changed({"preset": name, **changes}), size, pair, args.alone)


def _house_rule(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ArenaError(f"Write a rule as KEY=VALUE, such as lives=3, not {quoted(text)}.")
    choices = options.choices(Rules, key) if key in Rules.__struct_fields__ else ()
    return key, next((choice for choice in choices if report.spelled(choice) == value.lower()), value)


def _play(
    matches: Sequence[Pairing], commands: Commands, args: argparse.Namespace, forfeits: Counter[str]
) -> Iterator[tuple[Pairing, list[Result]]]:
    console, games = Console(stderr=True), []

    def note(result: Result, forfeit: Forfeit | None = None) -> None:
        games.append(result)
        progress.advance(task)
        if forfeit:
            forfeits[forfeit.entrant] += 1
            if forfeits[forfeit.entrant] <= _FORFEITS_EXPLAINED:
                _tell(f"{forfeit.entrant} loses game {len(games)}. {forfeit.reason}")

    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=args.games * len(matches))
        for match in matches:
            progress.update(
                task, description=f"{match.rules.preset}, {match.seats} seats, {match.entrants[0]}"
            )
            if commands.keys() & match.entrants:
                asyncio.run(Referee(commands, args.move_seconds, note).play(match, args.games, args.seed))
            else:
                for result in results(match, args.games, args.seed):
                    note(result)
            if len(games) < args.games:
                _tell(f"{' against '.join(match.entrants)} stopped after {len(games)} games, all forfeited.")
            yield match, games.copy()
            games.clear()
