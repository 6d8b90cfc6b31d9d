"""Three players or more, solved backwards over scores and standing claims with one value for each seat.

A score lists what each seat can still lose, starting with the roller, so its rotations are the other seats'
turns. A game is worth a player's share of the win, less 1 for the loser.

Each turn is solved by the bot's own code from the rounded payoffs that the bot will read. The values carried
backwards are therefore those of the play that is shipped, and rounding errors do not compound.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from engine.bots import equilibrium, scores
from engine.bots.scores import UNIT, Score
from engine.bots.turns import turn_against
from engine.game import stakes
from engine.game.dice import TOP
from engine.game.rules import Rules
from engine.solver.duel import standings
from engine.solver.turn import Array

_CAUGHT, _DOUBTED, _CAUGHT_ON_TOP, _DOUBTED_ON_TOP, _BELIEVED = range(5)


class ScoreSolver:
    def __init__(self, rules: Rules, seats: int) -> None:
        self._rules, self._seats = rules, seats
        self._players = standings(rules)
        self.openings: dict[Score, Array] = {}  # what each seat gets once the first opens

    def solve(self) -> Iterator[tuple[Score, list[list[int]]]]:
        """Each score, with the roller's and the next player's payoffs in the order of `scores.payoffs`."""
        by_total = defaultdict(list)
        for score in product(self._players, repeat=self._seats):
            by_total[sum(score)].append(score)
        for total in sorted(by_total):
            yield from zip(by_total[total], self._solve_together(by_total[total]), strict=True)

    def _solve_together(self, batch: list[Score]) -> list[list[list[int]]]:
        """Within a round the total stays the same, so these scores need each other and lower totals alone."""
        rules, ladder = self._rules, self._rules.ladder[::-1]
        number = {score: index for index, score in enumerate(batch)}
        handed_on = [number[(*score[1:], score[0])] for score in batch]
        endings = np.zeros((len(batch), _BELIEVED + len(ladder), self._seats))
        for ending, (value, true) in enumerate(product((ladder[1], TOP), (False, True))):
            owed = stakes.price(rules, value, truthful=true)
            endings[:, ending] = [self._after(score, loser=int(true), owed=owed) for score in batch]

        if rules.on_top == "concede":
            endings[:, _BELIEVED] = [self._after(score, loser=1, owed=rules.penalty) for score in batch]
        else:
            lie = turn_against(rules, TOP).unseen_lies[0]
            matched = lie * endings[:, _CAUGHT_ON_TOP] + (1 - lie) * endings[:, _DOUBTED_ON_TOP]
            endings[:, _BELIEVED] = np.roll(matched[handed_on], 1, axis=-1)
        for depth, standing in enumerate(ladder[1:], 1):
            endings[:, _BELIEVED + depth] = np.roll(self._played(standing, endings)[handed_on], 1, axis=-1)
        self.openings.update(zip(batch, self._played(None, endings), strict=True))
        return _rounded(endings)

    def _played(self, standing: str | None, endings: Array) -> Array:
        turn = turn_against(self._rules, standing)
        endings = endings[:, : _BELIEVED + len(turn.claims)]
        found = (equilibrium.solve(turn, *map(scores.payoffs, sides)) for sides in _rounded(endings))
        lifts, lies, truths = np.array([(each.lifts, each.lies, each.truths) for each in found]).swapaxes(
            0, 1
        )
        caught, doubted = lifts * lies, lifts * truths
        chances = np.column_stack(
            [
                caught[:, 1:].sum(axis=1),
                doubted[:, 1:].sum(axis=1),
                caught[:, 0],
                doubted[:, 0],
                (1 - lifts) * (lies + truths),
            ]
        )
        return np.asarray(np.einsum("se,sen->sn", chances, endings))

    def _after(self, score: Score, loser: int, owed: int) -> Array:
        """What each seat gets once seat 1 has ended the round, and `loser` has paid."""
        left = list(score)
        left[loser] = scores.reserve(
            self._rules, stakes.charged(self._rules, self._players[left[loser]], owed)
        )
        if not left[loser]:
            leaders = np.array(left) == max(left)
            return np.asarray(leaders / leaders.sum() - (np.array(left) == 0))
        opener = {"after_loser": loser + 1, "loser": loser, "lifter": 1}[self._rules.opener]
        values = self.openings[(*left[opener:], *left[:opener])]
        return np.concatenate([values[-opener:], values[:-opener]])


def _rounded(endings: Array) -> list[list[list[int]]]:
    """By score, for the roller and the next player. Only differences matter, so each starts at 0."""
    sides = (endings[..., :2] - endings[:, :1, :2]).swapaxes(1, 2)
    rows: list[list[list[int]]] = np.rint(sides / UNIT).astype(int).tolist()
    return rows
