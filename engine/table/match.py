"""One game at a table, with its history and what is worked out from that."""

from collections import deque
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from engine.game import play
from engine.game.events import Bluff, Opened, Rerolled, Rolled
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
        self._bluffs: dict[str, Bluff | None] = {}

    @property
    def length(self) -> int:
        return self.history[-1].number if self.history else 0

    def note(self, **changes: object) -> None:
        self.notes = replace(self.notes, **changes)

    def record(self, result: play.Result, *, by_stand_in: bool = False, odds: bytes = b"") -> None:
        before, (self.game, events) = self.game, result
        if self.game.outcome is not before.outcome:
            self.last_chain, self.last_calls = chain_of((*before.round_events, *events)), ()
        for event in events:
            roll = self.game.cup if isinstance(event, Rolled | Rerolled) else None
            self.history.append(Entry(self.length + 1, event, roll, by_stand_in, odds))
            odds = b""  # they are of the move itself, which comes first

    def hand_over(self, old: str, new: str) -> None:
        self.game = play.hand_over(self.game, old, new)
        successors = {each: new if now == old else now for each, now in self.notes.successors.items()}
        dealt_in = {new if each == old else each: first for each, first in self.notes.dealt_in.items()}
        self._note_seat(new, successors | {old: new}, dealt_in)

    def deal_in(self, seat: str, place: int) -> None:
        self.game = play.deal_in(self.game, seat, place)
        self._note_seat(seat, self.notes.successors, self.notes.dealt_in | {seat: self.game.round})

    def _note_seat(self, seat: str, successors: dict[str, str], dealt_in: dict[str, int]) -> None:
        seated = tuple(dict.fromkeys((*self.notes.seated, seat)))
        self.note(seated=seated, successors=successors | {seat: seat}, dealt_in=dealt_in)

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

    @cached_property
    def finale(self) -> Finale:
        return finale(self.game, self.history, self.notes)

    def bluff_to_show(self, seat: str) -> Bluff | None:
        if self.game.turn or seat not in self.notes.seated:
            return None
        if seat not in self._bluffs:
            self._bluffs[seat] = best_bluff(self.history, seat, self.game.rules)
        return None if self._bluffs[seat] in self.notes.bluffs else self._bluffs[seat]
