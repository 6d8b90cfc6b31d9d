"""What lasts under a table's name, besides its people. Strangers never write to it."""

from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from engine.bots import Level
from engine.game.rules import Rules
from engine.table.people import Person
from engine.table.score import Score
from engine.table.settings import TableSettings

EVENING_GAP_SECONDS = 6 * 3600.0  # a longer break ends an evening


class Setup(Struct, frozen=True):
    """The table as the group last had it."""

    rules: Rules
    settings: TableSettings
    bots: dict[str, Level]  # by id


class StoredEvening(Struct, frozen=True, kw_only=True):
    number: int
    began_at: float
    ended_at: float
    games: int = 0
    scores: dict[str, Score] = {}  # by id

    def score_of(self, persons: Iterable[Person]) -> Score | None:
        own = [self.scores[each.id] for each in persons if each.id in self.scores]
        return sum(own[1:], own[0]) if own else None


class Group(Struct, kw_only=True):
    kept: bool = False
    founder: str | None = None
    setup: Setup | None = None  # while it is kept
    evening: StoredEvening | None = None  # the current or last one
    first_evening: int = 0  # those with lower numbers are deleted

    def tonight(self, now: float) -> StoredEvening | None:
        return self.evening if self.evening and now - self.evening.ended_at <= EVENING_GAP_SECONDS else None

    def count(self, scores: Mapping[str, Score], now: float, *, games: int) -> None:
        evening = self.tonight(now) or StoredEvening(number=self._next_evening, began_at=now, ended_at=now)
        added = {id_: evening.scores.get(id_, Score()) + score for id_, score in scores.items()}
        self.evening = replace(
            evening, ended_at=now, games=evening.games + games, scores=evening.scores | added
        )

    def drop_scores(self, ids: Collection[str]) -> None:
        if self.evening:
            scores = {id_: score for id_, score in self.evening.scores.items() if id_ not in ids}
            self.evening = replace(self.evening, scores=scores)

    def drop_evenings(self) -> None:
        self.first_evening, self.evening = self._next_evening, None

    @property
    def _next_evening(self) -> int:
        return self.evening.number + 1 if self.evening else self.first_evening
