"""Who is connected, and how they like their screen."""

import hashlib
from typing import Literal

from msgspec import Struct

Colours = Literal["truecolor", "256", "16", "none"]
_GUEST = "guest "


def is_guest(player: str) -> bool:
    return player.startswith(_GUEST)


def digest(text: str) -> str:
    """What a table stores of a key or an address that limits are counted against."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Profile(Struct, frozen=True):
    """What tables may know of a player."""

    name: str
    renames: int = 0  # how often the name has changed
    account: str = ""
    linked_to: str | None = None  # the player whom their only device has become


class ClientInfo(Struct, frozen=True, kw_only=True):
    name: str  # valid, or "" until they have chosen one
    key: str | None  # the proven SSH key or browser, which the lobby replaces with its account
    connection: str  # unique to this connection, and never reused after a restart
    origin: str = ""  # the address, or IPv6 network, that limits are counted against
    trusted: bool = False
    admission: int | None = None  # the use of an invitation that let them in
    # The lobby fills these in.
    device: str | None = None  # the key that was proven
    player: str | None = None
    renames: int = 0

    @property
    def id(self) -> str:
        """A player's id never changes. A guest's lasts for one connection."""
        return self.player or f"{_GUEST}{self.connection}"

    @property
    def in_browser(self) -> bool:
        return (self.device or "").startswith("browser:")

    @property
    def profile(self) -> Profile:
        return Profile(self.name, self.renames, self.key or self.id)

    @property
    def account_digest(self) -> str:
        return digest(self.key or self.id)

    @property
    def origin_digest(self) -> str | None:
        """None for a trusted address, which has no limits."""
        return None if self.trusted else digest(self.origin)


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
    beat: bool = True  # a letter waits a moment, in case it begins a word
    rules_offered: bool = False  # the rules in a few lines, which a newcomer is offered once
