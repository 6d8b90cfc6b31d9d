"""One person's figures at one table. They are counted from public events alone."""

from operator import add

from msgspec import Struct
from msgspec.structs import astuple


class Score(Struct, frozen=True, omit_defaults=True, gc=False):
    games: int = 0
    wins: int = 0
    losses: int = 0
    lies: int = 0  # their claims that were lifted and found untrue
    truths: int = 0  # their claims that were lifted and found true
    good_lifts: int = 0
    bad_lifts: int = 0
    good_calls: int = 0
    bad_calls: int = 0

    @property
    def lifted(self) -> int:
        """How often the cup was lifted on them, as in "caught lying 3 of 4 times"."""
        return self.lies + self.truths

    @property
    def order(self) -> tuple[int, int, int]:
        """Sorts the best first."""
        return -self.wins, self.losses, -self.games

    def __add__(self, other: "Score") -> "Score":
        return Score(*map(add, astuple(self), astuple(other)))
