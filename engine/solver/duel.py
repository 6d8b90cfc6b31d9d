"""Two players, solved exactly by backward induction.

Whoever believes a claim rolls anew, so nothing hidden outlives a turn. Each turn is therefore a small game
of its own, whose payoffs are the values of higher claims and of lower scores. Rolling blind gains nothing:
the roller could look, and claim the same anyway.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from engine.bots.scores import reserve
from engine.bots.strategies import RoundStrategy
from engine.bots.turns import TurnStrategy
from engine.game import stakes
from engine.game.dice import TOP, Value
from engine.game.public import Player
from engine.game.rules import Rules
from engine.solver.linear import TurnGame
from engine.solver.turn import Array, Turn, rounded, sparse, turn_against

WHOLE = 10_000  # rounding errors add up over a game, and a best response collects them all


@dataclass(frozen=True)
class Endings:
    """What the roller gets if the round ends on this turn's claim."""

    caught: float
    doubted: float  # lifted, and true
    caught_on_top: float
    doubted_on_top: float
    conceded: float

    def lifted(self, turn: Turn) -> Array:
        on_top = np.array([claim == TOP for claim in turn.claims])
        true = np.where(on_top, self.doubted_on_top, self.doubted)
        return np.where(turn.true, true, np.where(on_top, self.caught_on_top, self.caught))


class Round:
    """A round at one score, from the side of one player. Payoffs add up to 0."""

    def __init__(self, rules: Rules, endings: Endings) -> None:
        if rules.equal_claims or rules.reroll or rules.pass_on or rules.on_top == "roll_on":
            raise ValueError("Backward induction needs a claim that rises with every turn.")
        self.rules, self.endings = rules, endings
        self.other = self  # the same round from the other side
        self.game = cache(self._game)

    def worth(self, standing: Value | None) -> float:
        """What this player gets by opening, or by believing `standing`."""
        if standing != TOP:
            return self.game(standing).value
        if self.rules.on_top == "concede":
            return -self.other.endings.conceded
        turn = turn_against(self.rules, TOP)
        return float(turn.chances @ self.endings.lifted(turn)[:, 0])

    def payoffs(self, turn: Turn) -> tuple[Array, Array]:
        return self.endings.lifted(turn), np.array([-self.other.worth(claim) for claim in turn.claims])

    def _game(self, standing: Value | None) -> TurnGame:
        turn = turn_against(self.rules, standing)
        return TurnGame(turn, *self.payoffs(turn))

    def strategy(self) -> RoundStrategy:
        opening = turn_against(self.rules, None)
        lifted, believed = self.payoffs(opening)
        lifted_unseen = opening.chances @ lifted
        unseen = np.minimum(lifted_unseen, believed)
        return [
            *(self._turn_strategy(standing, unseen) for standing in (None, *self.rules.ladder[:-1])),
            TurnStrategy(1, claims=({0: 1},), unseen=0, lifts=((1,),)),  # 21 is matched, and then lifted
            TurnStrategy(
                1, claims=(), unseen=0, lifts=(rounded((lifted_unseen < believed).astype(float), 1),)
            ),
        ]

    def _turn_strategy(self, standing: Value | None, unseen: Array) -> TurnStrategy:
        game = self.game(standing)
        lifts = rounded(game.lifts(), WHOLE)
        claims = tuple(sparse(row, WHOLE) for row in game.claims())
        return TurnStrategy(WHOLE, claims, int(unseen[: len(lifts)].argmax()), (lifts,))


def single_round(rules: Rules) -> Round:
    """A round on its own, played for lives."""
    return Round(
        rules,
        Endings(
            caught=-rules.penalty,
            doubted=rules.penalty,
            caught_on_top=-stakes.price(rules, TOP, truthful=False),
            doubted_on_top=stakes.price(rules, TOP, truthful=True),
            conceded=rules.penalty,
        ),
    )


def standings(rules: Rules) -> dict[int, Player]:
    """Every state of a player who is still in, by what they can still lose."""
    glasses = range(rules.glasses if rules.stakes == "sips" else 1)
    players = [Player("", lives, emptied) for emptied, lives in product(glasses, range(1, rules.lives + 1))]
    return {reserve(rules, player): player for player in players}


class Duel:
    """A whole game, played for 1 to the winner and -1 to the loser. A score is what each can still lose."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._players = standings(rules)
        self.rounds: dict[tuple[int, int], Round] = {}
        for score in sorted(product(self._players, self._players), key=sum):
            self.rounds[score] = Round(rules, self._endings(*score))
            if other := self.rounds.get((score[1], score[0])):
                self.rounds[score].other, other.other = other, self.rounds[score]

    def chance_to_win(self, opener: int, other: int) -> float:
        return (1 + self._opening(opener, other)) / 2

    def _opening(self, opener: int, other: int) -> float:
        if not opener or not other:
            return 1 if opener else -1
        return self.rounds[opener, other].worth(None)

    def _endings(self, roller: int, other: int) -> Endings:
        rules = self._rules

        def after(owed: int, *, roller_pays: bool) -> float:
            payer = self._players[roller if roller_pays else other]
            left = reserve(rules, stakes.charged(rules, payer, owed))
            mine, theirs = (left, other) if roller_pays else (roller, left)
            opens = {"loser": roller_pays, "after_loser": not roller_pays, "lifter": False}[rules.opener]
            return self._opening(mine, theirs) if opens else -self._opening(theirs, mine)

        return Endings(
            caught=after(rules.penalty, roller_pays=True),
            doubted=after(rules.penalty, roller_pays=False),
            caught_on_top=after(stakes.price(rules, TOP, truthful=False), roller_pays=True),
            doubted_on_top=after(stakes.price(rules, TOP, truthful=True), roller_pays=False),
            conceded=after(rules.penalty, roller_pays=False),
        )
