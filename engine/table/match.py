"""One game at a table, with its history and what is worked out from that."""

from collections import deque
from collections.abc import Iterable

from msgspec.structs import replace

from engine.game.events import Bluff, Opened, Rerolled, Rolled
from engine.game.play import Result
from engine.game.state import Entry, Game
from engine.game.view import Chain, best_bluff, chain_of
from engine.table.events import Called
from engine.table.finale import finale
from engine.table.stored import MatchNotes
from engine.table.views import Finale, Recap

HISTORY_KEPT = 5000  # several hundred rounds; a game need not end
CALLERS_KEPT = 64


class Match:
    def __init__(self, game: Game, notes: MatchNotes, history: Iterable[Entry] = ()) -> None:
        self.game = game
        self.notes = notes
        self.history = deque(history, maxlen=HISTORY_KEPT)
        # Of the last round that ended:
        self.last_chain: Chain = ()
        self.last_calls: tuple[Called, ...] = ()
        self.lifted_at: float | None = None
        self.coached: object = None  # the last turn in which the table was told that the coach was asked
        # Worked out once the game is over:
        self.recaps: dict[str | None, tuple[object, Recap]] = {}  # by seat, with what each was made from
        self._finale: Finale | None = None
        self._bluffs: dict[str, Bluff | None] = {}

    @property
    def length(self) -> int:
        return self.history[-1].number if self.history else 0

    def note(self, **changes: object) -> None:
        self.notes = replace(self.notes, **changes)

    def record(self, result: Result, *, by_stand_in: bool = False, odds: bytes = b"") -> None:
        before, (self.game, events) = self.game, result
        if self.game.outcome is not before.outcome:
            self.last_chain, self.last_calls = chain_of((*before.round_events, *events)), ()
        for event in events:
            roll = self.game.cup if isinstance(event, Rolled | Rerolled) else None
            self.history.append(Entry(self.length + 1, event, roll, by_stand_in, odds))
            odds = b""  # they are of the move itself, which comes first

    def since_round_of(self, number: int) -> list[Entry]:
        """The history from the start of the round that has this entry."""
        entries = []
        for entry in reversed(self.history):
            entries.append(entry)
            if entry.number <= number and isinstance(entry.event, Opened):
                break
        return entries[::-1]

    def score_calls(self, calls: tuple[Called, ...]) -> None:
        self.last_calls, counts = calls, dict(self.notes.calls)
        for each in calls:
            right, wrong = counts.pop(each.by, (0, 0))
            counts[each.by] = right + each.right, wrong + (not each.right)
        self.note(calls=dict(list(counts.items())[-CALLERS_KEPT:]))

    def erase_rolls(self, seat: str) -> None:
        if seat in self.notes.seated:
            entries = (replace(each, roll=None) if each.event.by == seat else each for each in self.history)
            self.history = deque(entries, maxlen=HISTORY_KEPT)
            bluffs = tuple(each for each in self.notes.bluffs if each.by != seat)
            self.note(erasures=self.notes.erasures + 1, bluffs=bluffs)
            self._bluffs.clear()

    # Once the game is over

    def finale(self) -> Finale:
        if self._finale is None:
            self._finale = finale(self.game, self.history, self.notes)
        return self._finale

    def bluff_to_show(self, seat: str) -> Bluff | None:
        if self.game.turn or seat not in self.notes.seated:
            return None
        if seat not in self._bluffs:
            self._bluffs[seat] = best_bluff(self.history, seat, self.game.rules)
        return None if self._bluffs[seat] in self.notes.bluffs else self._bluffs[seat]
