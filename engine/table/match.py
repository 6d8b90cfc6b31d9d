"""One game at a table, with its history and what is worked out from that."""

import secrets
from collections import deque
from collections.abc import Iterable

from msgspec.structs import replace

from engine.game.events import Bluff, Claimed, Passed, Rerolled, Rolled
from engine.game.play import Result
from engine.game.rules import Rules
from engine.game.state import Entry, Game
from engine.game.story import story
from engine.game.view import Chain, best_bluff, chain_of, recap
from engine.table.events import Called
from engine.table.finale import finale
from engine.table.stored import MatchNotes
from engine.table.views import Finale, Recap

HISTORY_KEPT = 5000  # several hundred rounds; a game need not end
CALLERS_KEPT = 64


def recap_of(
    table: str,
    rules: Rules,
    winners: tuple[str, ...],
    history: Iterable[Entry],
    *,
    you: str | None,
    show_rolls: bool,
) -> Recap:
    lines = recap(history, you, show_rolls=show_rolls)
    return Recap(table=table, rules=rules, you=you, winners=winners, lines=lines, rounds=story(lines, rules))


class Match:
    def __init__(
        self, game: Game, *, show_rolls: bool, game_id: str | None = None, history: Iterable[Entry] = ()
    ) -> None:
        self.id = game_id or secrets.token_hex(8)
        self.game = game
        self.show_rolls = show_rolls
        self.history = deque(history, maxlen=HISTORY_KEPT)
        self.history_version = 0
        self.notes = MatchNotes()
        # Of the last round that ended:
        self.last_chain: Chain = ()
        self.last_calls: tuple[Called, ...] = ()
        # Worked out once the game is over, and by the name in the game where it differs:
        self._finale: Finale | None = None
        self._recaps: dict[str | None, Recap] = {}
        self._bluffs: dict[str, Bluff | None] = {}

    def record(self, result: Result, *, by_stand_in: bool = False) -> None:
        before, (self.game, events) = self.game, result
        if self.game.outcome is not before.outcome:
            self.last_chain, self.last_calls = chain_of(before.round_events), ()
        for event in events:
            number = self.history[-1].number + 1 if self.history else 1
            roll = self.game.cup if isinstance(event, Rolled | Rerolled) else None
            self.history.append(Entry(number, event, roll, by_stand_in))

    @property
    def claimed_by_stand_in(self) -> bool:
        claims = (entry for entry in reversed(self.history) if isinstance(entry.event, Claimed | Passed))
        return next((entry.by_stand_in for entry in claims), False)

    def score_calls(self, calls: tuple[Called, ...]) -> None:
        self.last_calls, tally = calls, dict(self.notes.calls)
        for each in calls:
            right, wrong = tally.pop(each.by, (0, 0))
            tally[each.by] = right + each.right, wrong + (not each.right)
        self.notes = replace(self.notes, calls=dict(list(tally.items())[-CALLERS_KEPT:]))

    def erase_rolls(self, name: str) -> None:
        entries = (
            replace(entry, roll=None) if entry.roll and entry.roll.by == name else entry
            for entry in self.history
        )
        before, self.history = self.history, deque(entries, maxlen=HISTORY_KEPT)
        self.history_version += self.history != before
        self.notes = replace(self.notes, bluffs=tuple(each for each in self.notes.bluffs if each.by != name))
        self._recaps.clear()
        self._bluffs.clear()

    # Once the game is over

    def finale(self) -> Finale:
        if self._finale is None:
            self._finale = finale(self.game, [entry.event for entry in self.history], self.notes)
        return self._finale

    def recap(self, table: str, you: str | None) -> Recap:
        if you not in self._recaps:
            self._recaps[you] = recap_of(
                table, self.game.rules, self.game.winners, self.history, you=you, show_rolls=self.show_rolls
            )
        return self._recaps[you]

    def bluff_to_show(self, you: str) -> Bluff | None:
        if you not in self._bluffs:
            self._bluffs[you] = best_bluff(self.history, you, self.game.rules)
        return None if self._bluffs[you] in self.notes.bluffs else self._bluffs[you]
