"""`shark` leans towards the best reply to its forecasts of the others.

It starts from sound play. Between two players that is the play of `hard`. Among more it is plain play, unless
all the others play as `hard` does: there the solution is a ritual, which works only if everyone joins in.
Better moves get more weight, and moves of about the same worth are all played.
"""

from functools import cached_property
from math import exp

from engine.bots import hard, normal, odds, scores, styles
from engine.bots.memory import Memory
from engine.bots.mix import Mix, Strategy, weighted
from engine.bots.outlook import Outlook
from engine.bots.prospects import Prospects
from engine.bots.turns import depth
from engine.game.dice import Value
from engine.game.moves import Move
from engine.game.view import GameView

# A move that is worth this share more of what the round is played for gets e times the weight.
_SURE_STEP, _UNSURE_STEP = 0.003, 0.04
# The weight, before leaning, that is spread over all legal moves, beside the 1 of sound play.
_SURE_SPREAD, _UNSURE_SPREAD = 0.3, 0.05
_TOO_RARE = 0.002


class Shark:
    """For one turn, with any dice. Seats count from its own. It takes a stranger for an ordinary player."""

    def __init__(self, view: GameView, memory: Memory) -> None:
        self._rules, self._memory = view.rules, memory
        self._players = scores.in_order_of_play(view)
        self._prospects = Prospects(view.rules, self._players)
        others = self._players[1:]
        self._is_solved = len(others) == 1 or all(memory.plays_as_hard(player.name) for player in others)
        self._sound: Strategy = hard if self._is_solved else normal
        ordinary = styles.forecast("ordinary", view.rules, len(self._players))
        self._forecasts = [memory.forecast(player.name) or ordinary for player in others]

    def claim(self, view: GameView) -> Mix:
        sound, sure = self._sound.claim(view), self._can_read(1)
        if self._is_solved and not sure:
            return sound
        return self._leaning(sound, self._outlook.claims(view), sure=sure)

    def answer(self, view: GameView, value: Value) -> Mix:
        told = odds.last_claim(view)
        sure = self._can_read(-1) and not told.passes
        if view.dice or (self._is_solved and not sure):
            return hard.answer(view, value)
        if told.seen and not told.passes:
            lie = self._forecasts[-1].lies[len(view.rules.claimable(told.over))][depth(view.rules, value)]
        else:
            lie = odds.lie_chance(
                view, odds.plain_player(view.rules, told.over, told.said) if told.seen else None
            )
        worths = self._outlook.answers(view, {value: lie})
        return self._leaning(self._sound.answer(view, value), worths, sure=sure)

    def _can_read(self, seat: int) -> bool:
        return self._memory.can_read(self._players[seat].name)

    @cached_property
    def _outlook(self) -> Outlook:
        return Outlook(self._rules, [None, *self._forecasts], self._prospects.net)

    def _leaning(self, sound: Mix, worths: dict[Move, float], *, sure: bool) -> Mix:
        best = max(worths.values())
        step, spread = (_SURE_STEP, _SURE_SPREAD) if sure else (_UNSURE_STEP, _UNSURE_SPREAD)
        unit = step * self._prospects.at_stake or 1
        mix = weighted(
            {
                move: (sound.get(move, 0) + spread / len(worths)) * exp((worth - best) / unit)
                for move, worth in worths.items()
            }
        )
        return weighted({move: chance for move, chance in mix.items() if chance > _TOO_RARE})
