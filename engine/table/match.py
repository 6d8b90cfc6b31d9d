"""One game at a table, with its history."""

import secrets
from collections import deque
from collections.abc import Iterable

from engine.game.events import Rerolled, Rolled
from engine.game.play import Result
from engine.game.state import Entry, Game

HISTORY_KEPT = 5000  # several hundred rounds; a game need not end


class Match:
    def __init__(
        self, game: Game, *, show_rolls: bool, game_id: str | None = None, history: Iterable[Entry] = ()
    ) -> None:
        self.id = game_id or secrets.token_hex(8)
        self.game = game
        self.show_rolls = show_rolls
        self.history = deque(history, maxlen=HISTORY_KEPT)

    def record(self, result: Result, *, by_stand_in: bool = False) -> None:
        self.game, events = result
        for event in events:
            number = self.history[-1].number + 1 if self.history else 1
            roll = self.game.cup if isinstance(event, Rolled | Rerolled) else None
            self.history.append(Entry(number, event, roll, by_stand_in))
