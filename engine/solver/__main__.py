"""Regenerates the tables that `hard` plays from: python -m engine.solver"""

import argparse
from collections.abc import Mapping
from pathlib import Path
from statistics import median

from engine.bots import book
from engine.solver.tables import duel_chapters, round_solutions


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m engine.solver", description=__doc__)
    parser.add_argument("--only", choices=("duels", "rounds"), help="one of the two files (default: both)")
    parser.add_argument("--into", type=Path, default=book.FOLDER, help="a folder (default: the package's)")
    args = parser.parse_args()
    args.into.mkdir(parents=True, exist_ok=True)
    if args.only != "rounds":
        _write(args.into / "duels.bin", dict(duel_chapters()))
    if args.only != "duels":
        solutions = dict(round_solutions())
        _write(args.into / "rounds.bin", {title: each.chapter for title, each in solutions.items()})
        gaps = [each.gap for each in solutions.values()]
        print(f"Regret left in a turn, in lives: median {median(gaps):.4f}, worst {max(gaps):.4f}")


def _write(path: Path, chapters: Mapping[str, book.Chapter]) -> None:
    size = path.write_bytes(book.pack(chapters))
    print(f"{path}: {len(chapters)} chapters, {size:,} bytes")


if __name__ == "__main__":
    main()
