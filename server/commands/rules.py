"""Print the rules of a game."""

import argparse
import os

from engine.game.rules import PRESETS
from tui.text.language import LANGUAGES, language_of
from tui.text.rulebook import rules_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("preset", nargs="?", default="mia", choices=PRESETS, help="which game (default: mia)")
    parser.add_argument("--language", choices=LANGUAGES, help="default: from your locale")


def run(args: argparse.Namespace) -> int:
    print(rules_text(PRESETS[args.preset], args.language or language_of(os.environ)), end="")
    return 0
