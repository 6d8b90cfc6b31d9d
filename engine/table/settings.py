"""A table's settings: everything that its owner chooses besides the rules."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine import options
from engine.game.play import MAX_PLAYERS, MIN_PLAYERS
from engine.options import Changes
from engine.refusal import Code, Refused
from engine.table.credentials import Password
from engine.text import player_name

LISTED_TURN_SECONDS = 60
BOT_COUNTS = range(1, MAX_PLAYERS)  # beside one person
PASSWORD_LENGTH = 64
FASTEST_BOT_SECONDS = 0.1  # for addresses that are not trusted


class TableSettings(Struct, frozen=True, kw_only=True):
    seats: Annotated[int, Meta(ge=MIN_PLAYERS, le=MAX_PLAYERS)] = MAX_PLAYERS
    listed: bool = False
    first: str | None = None
    turn_seconds: Annotated[int, Meta(ge=0, le=3600)] = 0
    bot_seconds: Annotated[float, Meta(ge=0, le=60)] = 1.5
    show_rolls_after: bool = False
    coach: bool = True
    keep: bool = False
    bot_chat: bool = False
    stand_in_seconds: Annotated[int, Meta(ge=0, le=86400)] = 60

    @property
    def usual_turn_seconds(self) -> int:
        return LISTED_TURN_SECONDS if self.listed else 0

    def changed(self, changes: Changes, *, trusted: bool) -> "TableSettings":
        """Leaves `password` to `password_hash`, so that no view can carry it."""
        new = options.changed(self, changes, also=("password",))
        if new.bot_seconds < min(self.bot_seconds, FASTEST_BOT_SECONDS) and not trusted:
            raise Refused(
                Code.BAD_OPTION,
                "Allowed for bot_seconds: {least}-60. Less needs an address that is --trusted.",
                least=FASTEST_BOT_SECONDS,
            )
        if "turn_seconds" not in changes and self.turn_seconds == self.usual_turn_seconds:
            new = replace(new, turn_seconds=new.usual_turn_seconds)
        if "first" not in changes:
            return new
        try:
            return replace(new, first=player_name(new.first) if new.first else None)
        except Refused:
            raise Refused(Code.BAD_OPTION, "Allowed for first: a player's name, or none.") from None


def password_hash(value: object) -> str | None:
    """What the setting `password` is stored as."""
    if isinstance(value, Password):
        return value.hashed
    if checked_password(value):
        raise TypeError("hashing would stall the event loop: use Client.new_password")
    return None


def checked_password(value: object) -> str | None:
    if value is None or (isinstance(value, str) and len(value) <= PASSWORD_LENGTH and value.isprintable()):
        return value or None
    raise Refused(
        Code.BAD_OPTION, "Allowed for password: up to {limit} characters, or none.", limit=PASSWORD_LENGTH
    )
