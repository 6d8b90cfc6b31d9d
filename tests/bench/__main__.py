"""Measures Mia under load, on loopback. Exits with 1 if a target is missed."""

import argparse
import asyncio
import json
import os
import platform
import resource
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from time import perf_counter

import uvloop

from tests.bench import (
    browsers,
    cycles,
    dice,
    first_visit,
    friends,
    load,
    moves,
    neighbours,
    restart,
    runtime,
    stored,
)
from tests.bench.figures import Figure
from tests.bench.offenders import OFFENCES

PARTS = {
    "moves": moves,
    "load": load,
    "cycles": cycles,
    "restart": restart,
    "neighbours": neighbours,
    "friends": friends,
    "browsers": browsers,
    "first-visit": first_visit,
    "stored": stored,
    "runtime": runtime,
    "dice": dice,
}
OPEN_FILES = 8192


def _positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def _options():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)

    def number(flag, default, meaning, kind=_positive):
        nargs = "+" if isinstance(default, list) else None
        parser.add_argument(
            flag, type=kind, nargs=nargs, default=default, metavar="N", help=f"{meaning} (default: {default})"
        )

    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument(
        "--beside",
        type=lambda text: Path(text).resolve(),
        metavar="FOLDER",
        help="moves: also measure the build in this checkout, which needs its own .venv",
    )
    number("--tables", 6, "moves: how many play three rounds, one after the other")
    number("--terminals", [100, 500, 1000], "load: a run for each, rounded up to full tables")
    number("--load-seconds", [60, 15, 30], "load: how long each run plays; one number serves for all")
    number(
        "--baseline-seconds",
        10,
        "load: the same for bare asyncssh, with the most terminals; 0 leaves it out",
        kind=int,
    )
    number("--pace", 5, "load: seconds between a table's moves")
    number("--cycles", 1500, "cycles: visits")
    number("--returning", 300, "restart: players")
    number("--neighbour-seconds", 4, "neighbours: how long each offends")
    number("--crowd-seconds", 8, "neighbours: the same for those with many sessions")
    parser.add_argument(
        "--offences", nargs="+", choices=OFFENCES, default=list(OFFENCES), metavar="NAME", help="%(choices)s"
    )
    number("--friends-seconds", 15, "friends: how long they play, with and without a budget")
    number("--rolls", 1_000_000, "dice: rolls")
    number("--limit-seconds", 900, "a part that takes longer is stopped, and fails")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures here too")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if len(options.load_seconds) == 1:
        options.load_seconds *= len(options.terminals)
    if len(options.load_seconds) < len(options.terminals):
        parser.error("give --load-seconds one number, or one for each of --terminals")
    del options.load_seconds[len(options.terminals) :]
    return options


def _allow_open_files():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        with suppress(ValueError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard) if hard > 0 else OPEN_FILES, hard)
            )


async def _run_part(name, options, sections):
    def report(title, figures):
        sections.append({"part": name, "title": title, "figures": [each._asdict() for each in figures]})
        print("", title, *figures, sep="\n", flush=True)

    try:
        async with asyncio.timeout(options.limit_seconds):
            async for section in PARTS[name].measure(options):
                report(*section)
    except Exception as error:
        traceback.print_exc()
        report(name, [Figure("broke off with", repr(error), holds=False)])


def main():
    options, sections, began = _options(), [], perf_counter()
    _allow_open_files()
    machine = (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, load average {os.getloadavg()[0]:.1f} at the start"
    )
    print(machine, flush=True)
    for name in options.parts or PARTS:
        uvloop.run(_run_part(name, options, sections))
    verdicts = [figure["holds"] for section in sections for figure in section["figures"]]
    held, missed = verdicts.count(True), verdicts.count(False)
    print(f"\n{held} of {held + missed} targets hold. That took {perf_counter() - began:.0f} s.")
    if options.json:
        results = {"machine": machine, "options": vars(options), "sections": sections}
        options.json.write_text(json.dumps(results, indent=1, default=str) + "\n")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
