"""Small things that several answers say."""

from datetime import UTC, datetime

from engine.text import printable

NOTE_LENGTH = 200


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def clean_note(note: str) -> str:
    return printable(note[:NOTE_LENGTH])
