"""Roughly what a score is worth to the first of its players, under any rules."""

from collections.abc import Sequence
from functools import cached_property
from math import exp, sqrt

from engine.bots.scores import reserve
from engine.game import stakes
from engine.game.public import Player
from engine.game.rules import Rules

_LEAD = 1.2  # how fast a lead in lives turns into a chance to win; about right for the solved duels


class Prospects:
    """What the game is worth after the round that is being played. `players` are those still in."""

    def __init__(self, rules: Rules, players: Sequence[Player]) -> None:
        self._rules, self._players = rules, players
        self._left = [reserve(rules, player) for player in players]
        self._known: dict[tuple[tuple[int, ...], int], tuple[float, float]] = {}

    def net(self, losers: tuple[int, ...], owed: int) -> float:
        """The chance to win less the chance to lose, or in an endless game the sips gained on the others."""
        if self._rules.endless:
            others = len(self._players) - 1
            return sum(min(owed, self._players[seat].lives) * (1 / others if seat else -1) for seat in losers)
        win, lose = self._after(losers, owed)
        return win - lose

    def win(self, losers: tuple[int, ...], owed: int) -> float:
        return self._after(losers, owed)[0]

    @cached_property
    def at_stake(self) -> float:
        """What an ordinary round is played for."""
        worths = [self.net((seat,), self._rules.penalty) for seat in range(len(self._players))]
        return max(worths) - min(worths)

    def _after(self, losers: tuple[int, ...], owed: int) -> tuple[float, float]:
        if (losers, owed) not in self._known:
            left = self._left.copy()
            for seat in losers:
                left[seat] = reserve(self._rules, stakes.charged(self._rules, self._players[seat], owed))
            self._known[losers, owed] = _chances(self._rules, left)
        return self._known[losers, owed]


def _chances(rules: Rules, left: Sequence[int]) -> tuple[float, float]:
    """That the first player wins, and that they lose."""
    if rules.ending == "first_out" and not min(left):
        return (left[0] == max(left)) / left.count(max(left)), not left[0]
    if not left[0]:
        return 0, 1
    still_in = [each for each in left if each]
    slope = _LEAD / sqrt(sum(still_in) / len(still_in))
    leads = [exp(slope * (each - left[0])) for each in still_in]
    win = 1 / sum(leads)
    return win, 1 / sum(1 / lead for lead in leads) if rules.ending == "first_out" else 1 - win
