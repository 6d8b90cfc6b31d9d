"""What crosses the socket. No reply has a field that could hold a roll, a code, a password or chat."""

from typing import Annotated

from msgspec import Meta, Struct

LONGEST_SAMPLE = 60.0


class _Request(Struct, frozen=True, tag_field="op", tag=str.lower, forbid_unknown_fields=True):
    pass


class Status(_Request, frozen=True):
    seconds: Annotated[float, Meta(gt=0, le=LONGEST_SAMPLE)] = 0.5  # for which to measure the lag


class Tables(_Request, frozen=True):
    pass


class Players(_Request, frozen=True):
    pass


class Bans(_Request, frozen=True):
    pass


class Announce(_Request, frozen=True):
    text: str


class Kick(_Request, frozen=True):
    name: str
    table: str | None = None


class Ban(_Request, frozen=True):
    target: str
    note: str = ""


class Unban(_Request, frozen=True):
    target: str


class Close(_Request, frozen=True):
    table: str


Request = Status | Tables | Players | Bans | Announce | Kick | Ban | Unban | Close

Row = dict[str, str | int | float | bool | list[str] | None]
Answer = str | Row | list[Row]


class Reply(Struct, frozen=True):
    ok: bool
    answer: Answer  # the reason, if not ok


class AdminError(Exception):
    """One line for the host."""
