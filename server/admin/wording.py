"""Small things that several answers say."""

from datetime import UTC, datetime

from engine.text import printable

NOTE_LENGTH = 200
NAMES_SHOWN = 12


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def some_of(names: list[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return ", ".join(names[:NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def clean_note(note: str) -> str:
    return printable(note[:NOTE_LENGTH])
