"""Figures about keyed players, across games."""

from msgspec import Struct

from engine.advice.review import Notes
from engine.game.rules import Preset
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
