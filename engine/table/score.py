"""One person's figures, counted from public events alone, for standings, awards and records alike."""

from collections import defaultdict
from collections.abc import Iterable
from operator import add

from msgspec import Struct
from msgspec.structs import astuple

from engine.game.events import Claimed, Lifted, Passed, Uncovered
from engine.game.state import Entry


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


Scores = defaultdict[str, Score]  # by id


def tally(entries: Iterable[Entry]) -> Scores:
    """What uncovered dice have shown about each player. A stand-in's moves count for nobody."""
    scores: Scores = defaultdict(Score)
    own_claim = True
    for entry in entries:
        event = entry.event
        if isinstance(event, Claimed | Passed):
            own_claim = not entry.by_stand_in
        if isinstance(event, Uncovered) and own_claim:
            scores[event.claimant] += Score(truths=1) if event.truthful else Score(lies=1)
        if isinstance(event, Lifted) and not entry.by_stand_in:
            scores[event.by] += Score(bad_lifts=1) if event.truthful else Score(good_lifts=1)
    return scores
