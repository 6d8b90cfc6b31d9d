"""`mia arena`: bots against bots, with win rates."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from rich.console import Console
from rich.progress import Progress

from engine import options
from engine.arena import CONFIDENCE, Match, Rate, Score, results, score
from engine.bots import LEVELS, Level
from engine.game.play import MAX_PLAYERS, MIN_PLAYERS
from engine.game.rules import PRESETS, Rules
from engine.refusal import Code, Refused
from engine.text import quoted

_SURVEYED_SEATS = (2, 4, 6)
_HEADINGS = ("Rules", "Seats", "Level", "Against", "Wins, %", "First out, %", "Stronger")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Play two levels of bot against each other. Each has half the seats, in every arrangement in turn."
    )
    parser.epilog = (
        "Examples:\n  mia arena hard easy --preset maya --seats 4 --rule glasses=1\n  mia arena --all"
    )
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    add = parser.add_argument
    add("levels", nargs="*", metavar="LEVEL", help=f"two of {', '.join(LEVELS)} (default: hard normal)")
    add("--preset", choices=PRESETS, help="the rules to start from (default: mia)")
    add("--rule", action="append", default=[], metavar="KEY=VALUE", help="a house rule; may be repeated")
    add("--seats", type=int, metavar="N", help=f"{MIN_PLAYERS} to {MAX_PLAYERS} (default: 2)")
    add("--games", type=int, default=2000, metavar="N", help="for each row (default: %(default)s)")
    add("--seed", type=int, default=1, metavar="N", help="the same seed plays the same games (default: 1)")
    add(
        "--all",
        action="store_true",
        help="every preset at 2, 4 and 6 seats, each level against the one below; other options narrow this",
    )


def run(args: argparse.Namespace) -> int:
    try:
        if args.games < 1:
            raise Refused(Code.BAD_OPTION, "Play one game or more.")
        matches = list(_matches(args))
    except Refused as refusal:
        print(f"mia arena: {refusal}", file=sys.stderr)
        return 2
    rows = []
    try:
        for match, result in _played(matches, args.games, args.seed):
            rows.append(_row(match, result))
    except KeyboardInterrupt:
        print(f"mia arena: stopped after {len(rows)} of {len(matches)} rows.", file=sys.stderr)
    if rows:
        print(_table(rows))
        print(f"\n{args.games:,} games a row, seed {args.seed}, {CONFIDENCE:.0%} intervals. Equals score 50.")
    return 0 if len(rows) == len(matches) else 130


def _matches(args: argparse.Namespace) -> Iterator[Match]:
    changes = dict(map(_house_rule, args.rule))
    preset = changes.pop("preset", args.preset)
    presets = [preset] if preset is not None else list(PRESETS) if args.all else ["mia"]
    seats = (args.seats,) if args.seats is not None else _SURVEYED_SEATS if args.all else (2,)
    neighbours = list(pairwise(LEVELS[::-1]))
    pairs = [_levels(args.levels)] if args.levels else neighbours if args.all else neighbours[:1]
    for pair, name, size in product(pairs, presets, seats):
        yield Match(Rules().changed({"preset": name, **changes}), size, pair)


def _levels(names: Sequence[str]) -> tuple[Level, Level]:
    known = [level for name in names for level in LEVELS if level == name]
    if len(known) != 2 or len(names) != 2:
        raise Refused(Code.BAD_OPTION, "Name two levels out of {levels}.", levels=", ".join(LEVELS))
    return known[0], known[1]


def _house_rule(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    if not equals:
        raise Refused(
            Code.BAD_OPTION, "Write a rule as KEY=VALUE, such as lives=3, not {text}.", text=quoted(text)
        )
    choices = options.choices(Rules, key) if key in Rules.__struct_fields__ else ()
    return key, next((choice for choice in choices if _spelled(choice) == value.lower()), value)


def _spelled(value: object) -> str:
    return str(value).lower()


def _played(matches: Sequence[Match], games: int, seed: int) -> Iterator[tuple[Match, Score]]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=games * len(matches))
        for match in matches:
            progress.update(task, description=f"{match.rules.preset}, {match.seats} seats, {match.levels[0]}")
            played = []
            for result in results(match, games, seed):
                played.append(result)
                progress.advance(task)
            yield match, score(played)


def _row(match: Match, result: Score) -> tuple[str, ...]:
    rules, preset = match.rules, PRESETS[match.rules.preset]
    changed = [key for key in Rules.__struct_fields__ if getattr(rules, key) != getattr(preset, key)]
    name = " ".join([rules.preset, *(f"{key}={_spelled(getattr(rules, key))}" for key in changed)])
    first, second = match.levels
    stronger = first if result.wins.low > 0.5 else second if result.wins.high < 0.5 else "unclear"
    return name, str(match.seats), first, second, _percent(result.wins), _percent(result.first_out), stronger


def _percent(rate: Rate) -> str:
    return f"{100 * rate.mean:.1f} ({100 * rate.low:.1f}-{100 * rate.high:.1f})"


def _table(rows: Sequence[Sequence[str]]) -> str:
    """In Markdown, which reads as well in a terminal as in the docs."""
    widths = [max(map(len, column)) for column in zip(_HEADINGS, *rows, strict=True)]
    lines = [_HEADINGS, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
