"""What crosses the socket. No reply could hold a roll, a player's own code, a password or chat."""

from typing import Annotated

from msgspec import Meta, Struct

LONGEST_SAMPLE = 60.0
LONGEST_CHECK = 600.0
MOST_USES = 1000
MOST_DAYS = 3650.0
LARGEST_ID = 2**63 - 1

Id = Annotated[int, Meta(ge=1, le=LARGEST_ID)]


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


class Health(_Request, frozen=True):
    seconds: Annotated[float, Meta(gt=0, le=LONGEST_CHECK)] = 60.0  # for which to wait for the login


class Reload(_Request, frozen=True):
    pass


class Invite(_Request, frozen=True):
    table: str | None = None
    uses: Annotated[int, Meta(ge=1, le=MOST_USES)] = 10
    days: Annotated[float, Meta(gt=0, le=MOST_DAYS)] = 7.0
    note: str = ""


class Code(_Request, frozen=True):
    table: str
    name: str


class Invitations(_Request, frozen=True):
    pass


class Admitted(_Request, frozen=True):
    pass


class Revoke(_Request, frozen=True):
    invitation: Id
    admitted: bool = False


class RevokePerson(_Request, frozen=True):
    person: Id | str  # a number or a name
    admitted: bool = False


class Admit(_Request, frozen=True):
    names: tuple[str, ...] = ()
    all: bool = False


Request = (
    Status
    | Tables
    | Players
    | Bans
    | Announce
    | Kick
    | Ban
    | Unban
    | Close
    | Health
    | Reload
    | Invite
    | Code
    | Invitations
    | Admitted
    | Revoke
    | RevokePerson
    | Admit
)

Row = dict[str, str | int | float | bool | list[str] | None]
Answer = str | Row | list[Row]


class Reply(Struct, frozen=True):
    ok: bool
    answer: Answer  # the reason, if not ok


class AdminError(Exception):
    """One line for the host."""
