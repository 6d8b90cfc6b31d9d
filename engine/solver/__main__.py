"""Regenerates the tables that `hard` plays from: python -m engine.solver"""

import argparse
from pathlib import Path

from engine.bots import files
from engine.solver.tables import BUILDERS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m engine.solver", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=BUILDERS, help="some of the files (default: all)")
    parser.add_argument("--into", type=Path, default=files.FOLDER, help="a folder (default: the package's)")
    args = parser.parse_args()
    args.into.mkdir(parents=True, exist_ok=True)
    for name in args.only or BUILDERS:
        path = args.into / f"{name}.bin"
        print(f"{path}: {path.write_bytes(BUILDERS[name]()):,} bytes", flush=True)


if __name__ == "__main__":
    main()
