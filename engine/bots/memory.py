"""What a table's sharks have seen of each player, from public events alone."""

from collections import deque
from collections.abc import Sequence

from engine.game.events import GameEvent
from engine.game.view import GameView

PLAYERS_KEPT = 24
EVENTS_KEPT = 200


class Memory:
    def __init__(self) -> None:
        self._players: dict[str, deque[GameEvent]] = {}

    def observe(self, before: GameView, events: Sequence[GameEvent]) -> None:
        """Takes a spectator's view before a move, and the move's events."""
        if before.turn:
            seen = self._players.pop(before.turn, deque(maxlen=EVENTS_KEPT))
            seen.extend(events)
            self._players[before.turn] = seen
            if len(self._players) > PLAYERS_KEPT:
                self.forget(next(iter(self._players)))

    def forget(self, name: str) -> None:
        self._players.pop(name, None)

    def rename(self, old: str, new: str) -> None:
        if old in self._players:
            self._players[new] = self._players.pop(old)
