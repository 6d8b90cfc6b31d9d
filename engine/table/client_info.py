"""Who is connected, and how they like their screen."""

import hashlib
from typing import Literal

from msgspec import Struct

from engine.text import fold

Colours = Literal["truecolor", "256", "16", "none"]
_GUEST = "guest "


def is_guest(player_id: str) -> bool:
    return player_id.startswith(_GUEST)


def account_of(player_id: str) -> str:
    """The `account` of the ClientInfo with this `id`."""
    return player_id if is_guest(player_id) else player_id.partition(" ")[0]


class ClientInfo(Struct, frozen=True, kw_only=True):
    name: str  # valid, or "" until they have chosen one
    key: str | None  # of a proven SSH key or browser, or of the account it is linked to; None for a guest
    connection: str  # unique to this connection, and never reused after a restart
    origin: str = ""  # the address, or IPv6 network, that limits are counted against
    trusted: bool = False
    device: str | None = None  # the key that was proven. The lobby fills it in
    admission: int | None = None  # the invitation that let them in

    @property
    def id(self) -> str:
        """A player is a key plus a name. A guest is known only while connected."""
        return f"{self.key} {fold(self.name)}" if self.key else f"{_GUEST}{self.connection}"

    @property
    def account(self) -> str:
        """What per-player limits are counted against, since names cost nothing."""
        return self.key or self.id

    @property
    def origin_digest(self) -> str:
        """What is stored, so that the database does not list addresses."""
        return hashlib.sha256(self.origin.encode()).hexdigest()[:16]


class Preferences(Struct, frozen=True, kw_only=True):
    """With "auto", the client's locale or terminal decides."""

    language: Literal["auto", "en", "de", "fr"] = "auto"
    theme: Literal["dark", "light"] = "dark"
    colours: Literal["auto", Colours] = "auto"
    symbols: Literal["auto", "unicode", "ascii"] = "auto"
    alerts: bool = True
    animation: bool = True
    mouse: bool = False
    coach: bool = True
    confirm_lift: bool = False
    rules_offered: bool = False  # the rules in a few lines, which a newcomer is offered once
