"""What the server keeps about players with a key or a browser, and how the lobby asks for it."""

from typing import Protocol

from msgspec import Struct

from engine.advice.review import Notes
from engine.game.rules import Preset
from engine.table.client_info import ClientInfo, Preferences
from engine.table.protocols import Players
from engine.table.stored import FinishedGame


class PlayerScore(Struct, frozen=True, kw_only=True):
    """Counted from public events alone, so anyone may see it."""

    name: str
    games: int = 0
    wins: int = 0
    good_lifts: int = 0
    bad_lifts: int = 0
    mine: bool = False


class Bluffing(Struct, frozen=True, kw_only=True):
    """Counted from hidden rolls, so only that player may see it."""

    claims: int = 0  # made having seen the dice
    bluffs: int = 0  # of those, the untrue ones
    caught: int = 0  # of those, the ones lifted on


class PastGame(Struct, frozen=True, kw_only=True):
    id: str
    table: str
    ended_at: float
    preset: Preset
    players: int
    won: bool
    lost: bool


class PastPlay(Struct, frozen=True):
    """A finished game as one of its players may know it."""

    game: FinishedGame
    seat: str
    names: dict[str, str]  # by id, as they are today


class Records(Struct, frozen=True, kw_only=True):
    standing: PlayerScore
    bluffing: Bluffing
    past_games: tuple[PastGame, ...]  # the latest first
    notes: tuple[Notes, ...] = ()  # of those games, for tells and progress


class Device(Struct, frozen=True, kw_only=True):
    """An SSH key or a browser that counts as one player."""

    id: str  # the key's fingerprint, or "browser:" and the hash of the cookie
    label: str
    added_at: float
    current: bool = False


class Profiles(Players, Protocol):
    """Accounts, and their players. Each change is one transaction, or is refused as UNAVAILABLE.

    The first five methods never raise: a failing disk keeps nobody from playing.
    """

    def account_of(self, device: str) -> str:
        """The key under which a proven key or browser plays: its own, unless it has been linked."""

    def last_name(self, account: str) -> str | None: ...

    def recognise(self, info: ClientInfo) -> ClientInfo:
        """Fills in the account, and the player if there is one. A browser's player overrules the name."""

    def arrive(self, info: ClientInfo) -> tuple[ClientInfo, Preferences]:
        """As `recognise`, but makes the player of a new name, and notes the visit."""

    def save_preferences(self, info: ClientInfo, preferences: Preferences) -> None: ...

    def rename(self, info: ClientInfo, name: str) -> None:
        """Refuses with NAME_TAKEN if the account has another player of that name."""

    def forget(self, info: ClientInfo) -> None: ...

    def records(self, info: ClientInfo) -> Records: ...

    def leaderboard(self, viewer: ClientInfo) -> tuple[PlayerScore, ...]: ...

    def past_game(self, info: ClientInfo, game_id: str) -> PastPlay | None: ...

    def link(self, owner: ClientInfo, newcomer: ClientInfo, label: str) -> None:
        """Adds the newcomer's device to the owner's account."""

    def devices(self, info: ClientInfo) -> tuple[Device, ...]: ...

    def unlink(self, info: ClientInfo, device: str) -> list[str]:
        """Any of the player's devices but the one that asks. Returns the players who are their own again."""
