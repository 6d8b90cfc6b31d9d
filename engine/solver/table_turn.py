"""One turn at a table of any size, learned by counterfactual regret minimisation.

A turn runs from a roll to the next roll or lift, so it holds the reroll and any passes. Passes that raise
the claim are left out. Seat 0 is the roller. Many sets of rules are learned at once.

Axes: r rules, h hand, c claim, t false or true, s seat, a answer.
"""

from collections.abc import Sequence

import numpy as np

from engine.bots.odds import top_is_uncovered
from engine.bots.turns import REROLL_KEY, TurnStrategy, Weights
from engine.game.dice import Value
from engine.game.rules import Rules
from engine.game.stakes import price
from engine.solver.regret import Learner
from engine.solver.turn import Array, Turn, rounded, sparse, turn_against

WHOLE = 100
_STEPS_PER_ESTIMATE = 20
# How often each seat expects another to play plainly. Between two, that only teaches the answers to claims
# that are never made. Among more it also rules out plans that need everyone else to play their part.
_PLAIN_IN_A_PAIR = 0.02
_PLAIN_AMONG_MORE = 0.45
_TRUST = 4  # a power that thins out a plain player's lifts, of low claims most
_LIFT, _BELIEVE, _PASS = range(3)


class TableTurn:
    """Reads the worth of the claims above `depth` from `worth`, and writes its own there.

    A `wary` roller expects the learned answers alone, and never a plain player's.
    """

    def __init__(
        self, batch: Sequence[Rules], depth: int, worth: Array, sequel: Array, *, wary: bool
    ) -> None:
        self._wary = wary
        self._depth, self._worth, self._seats = depth, worth, worth.shape[-1]
        turns = [turn_against(rules, _standing(rules, depth)) for rules in batch]
        self._chances = np.array([turn.chances for turn in turns])
        self._truth = np.array([np.stack([1 - turn.true, turn.true], axis=-1) for turn in turns])
        self._unseen_truth = np.einsum("rh,rhct->rct", self._chances, self._truth)
        self._plain_share = _PLAIN_IN_A_PAIR if self._seats == 2 else _PLAIN_AMONG_MORE
        self._plain_claims = np.einsum("rhc,rhct->rct", [turn.plain_claims for turn in turns], self._truth)
        self._lifts = [
            np.array([_lifted(*each, seat) for each in zip(batch, turns, sequel, strict=True)])
            for seat in range(1, self._seats + 1)
        ]
        _, hands, claims, _ = self._truth.shape

        self._may_say = np.ones((len(batch), hands, claims + 1))  # the last is the reroll
        self._may_say[:, :, -1] = [[rules.reroll] for rules in batch]
        self._may_answer = np.ones((len(batch), claims, 3))
        self._may_answer[:, 0, _BELIEVE] = [
            not top_is_uncovered(rules, _standing(rules, depth)) for rules in batch
        ]
        self._may_answer[:, 0 if batch[0].pass_on else slice(None), _PASS] = 0
        lifts = np.where(self._may_answer[..., _BELIEVE], [turn.plain_lifts**_TRUST for turn in turns], 1)
        passes = (1 - lifts) * self._may_answer[..., _PASS] / 2
        self._plain_answers = np.stack([lifts, 1 - lifts - passes, passes], axis=-1)
        self._comes_back = batch[0].pass_on
        self._roller = Learner(self._may_say)
        self._others = [Learner(self._may_answer) for _ in range(self._seats - 1 if self._comes_back else 1)]
        self._price_endings()

    def learn(self, steps: int) -> None:
        for step in range(1, steps + 1):
            said = self._said(self._roller.current)
            onward = self._back_at_roller
            for seat, learner in reversed(list(enumerate(self._others, 1))):
                outcomes = self._outcomes(seat, onward)
                learner.learn(np.einsum("rct,rcta->rca", said, outcomes[..., seat, :]))
                onward = self._answered(seat, outcomes, learner.current)
            self._roller.learn(self._claim_payoffs(onward)[..., 0])
            if step % _STEPS_PER_ESTIMATE == 0:
                self._estimate_worth()

    def _price_endings(self) -> None:
        """Works out all that follows from the worth of later turns alone."""
        rules, _, claims, _ = self._truth.shape
        self._endings = {}
        for seat, lifted in enumerate(self._lifts, 1):
            endings = self._endings[seat] = np.zeros((*lifted.shape, 3))
            endings[..., _LIFT] = lifted
            endings[..., _BELIEVE] = np.roll(self._worth[:, :claims, None], seat, axis=-1)
        # A roller who has looked lifts their own lie, and rolls against their own truth.
        last = self._endings[self._seats]
        self._back_at_roller = np.stack([last[:, :, 0, :, _LIFT], last[:, :, 1, :, _BELIEVE]], axis=2)

        # Everyone knows the odds of dice that nobody has seen, so each answer is simply the best one.
        self._unseen_answers: list[Array] = []
        onward = np.zeros_like(self._back_at_roller)
        for seat in range(self._seats if self._comes_back else 1, 0, -1):
            outcomes = self._outcomes(seat, onward)
            payoffs = np.einsum("rct,rcta->rca", self._unseen_truth, outcomes[..., seat % self._seats, :])
            allowed = self._may_answer * [1, 1, seat < self._seats]
            self._unseen_answers.insert(0, np.eye(3)[np.where(allowed, payoffs, -np.inf).argmax(axis=-1)])
            onward = _played(outcomes, self._unseen_answers[0])
        unseen = np.einsum("rct,rcts->rcs", self._unseen_truth, onward)
        self._unseen_claim = unseen[..., 0].argmax(axis=-1)
        self._rerolled = unseen[np.arange(rules), self._unseen_claim]

    def _outcomes(self, seat: int, onward: Array) -> Array:
        outcomes = self._endings[seat]
        outcomes[..., _PASS] = onward
        return outcomes

    def _answered(self, seat: int, outcomes: Array, answers: Array) -> Array:
        learned = _played(outcomes, answers)
        expected = self._doubting(seat, learned, _played(outcomes, self._plain_answers))
        if self._wary:
            expected[..., 0] = learned[..., 0]
        return expected

    def _doubting(self, seat: int, learned: Array, plain: Array) -> Array:
        """What each seat expects from `seat`'s move. Only `seat` itself is sure that it plays as learned."""
        return np.where(
            np.arange(self._seats) == seat, learned, learned + self._plain_share * (plain - learned)
        )

    def _said(self, claims: Array) -> Array:
        """How often each claim is made falsely and truly."""
        said = np.einsum("rhc,rhct->rct", self._chances[..., None] * claims[..., :-1], self._truth)
        return np.asarray((1 - self._plain_share) * said + self._plain_share * self._plain_claims)

    def _claim_payoffs(self, onward: Array) -> Array:
        payoffs = np.empty((*self._may_say.shape, self._seats))
        payoffs[:, :, :-1] = np.where(self._truth[..., 1:], onward[:, None, :, 1], onward[:, None, :, 0])
        payoffs[:, :, -1] = self._rerolled[:, None]
        return payoffs

    def _onward(self, seat: int) -> Array:
        """What everyone gets on average once the cup has reached `seat`."""
        if seat > len(self._others):
            return self._back_at_roller
        outcomes = self._outcomes(seat, self._onward(seat + 1))
        return self._answered(seat, outcomes, self._others[seat - 1].average)

    def _estimate_worth(self) -> None:
        onward, played = self._onward(1), self._chances[..., None] * self._roller.average
        learned = np.einsum("rhc,rhcs->rs", played, self._claim_payoffs(onward))
        plain = np.einsum("rct,rcts->rs", self._plain_claims, onward)
        self._worth[:, self._depth] = self._doubting(0, learned, plain)
        self._price_endings()

    def gap(self) -> Array:
        claims = self._roller.average
        payoffs = self._chances[..., None] * self._claim_payoffs(self._onward(1))[..., 0]
        gaps = [_regret(payoffs, claims, self._may_say)]
        said = self._said(claims)
        for seat, learner in enumerate(self._others, 1):
            outcomes = self._outcomes(seat, self._onward(seat + 1))
            payoffs = np.einsum("rct,rcta->rca", said, outcomes[..., seat, :])
            gaps.append(_regret(payoffs, learner.average, self._may_answer))
            said = said * learner.average[..., _PASS, None]
        return np.asarray(np.max(gaps, axis=0))

    def strategies(self) -> list[TurnStrategy]:
        answers = np.stack([learner.average for learner in self._others], axis=1)
        return [
            TurnStrategy(
                WHOLE,
                tuple(_claim_weights(row) for row in claims),
                int(self._unseen_claim[index]),
                self._rows(answers[index], _LIFT),
                self._rows(answers[index], _PASS),
                round(float(self._worth[index, self._depth, 0]) * WHOLE),
            )
            for index, claims in enumerate(self._roller.average)
        ]

    def unseen_strategies(self) -> list[TurnStrategy]:
        answers = np.stack(self._unseen_answers, axis=1)
        return [
            TurnStrategy(WHOLE, (), 0, self._rows(each, _LIFT), self._rows(each, _PASS)) for each in answers
        ]

    def _rows(self, answers: Array, kind: int) -> tuple[tuple[int, ...], ...]:
        if kind == _PASS and not self._comes_back:
            return ()
        return tuple(rounded(row, WHOLE) for row in answers[..., kind])


def _lifted(rules: Rules, turn: Turn, sequel: Array, seat: int) -> Array:
    """What everyone gets if `seat` lifts each claim, false and true."""
    prices = [[price(rules, claim, truthful=true) for claim in turn.claims] for true in (False, True)]
    return np.stack(
        [ending(rules, np.array(prices[true]), seat - 1 + true, seat, sequel) for true in (0, 1)], axis=1
    )


def ending(rules: Rules, prices: Array, loser: int, caller: int, sequel: Array) -> Array:
    """By price and seat: the loser's payment shared among the rest, and the `sequel` from the next opener."""
    seats = len(sequel)
    opener = {"after_loser": loser + 1, "loser": loser, "lifter": caller}[rules.opener]
    shares = np.where(np.arange(seats) == loser % seats, -1, 1 / (seats - 1))
    return np.outer(prices, shares) + np.roll(sequel, opener)


def _standing(rules: Rules, depth: int) -> Value | None:
    return (*rules.ladder[::-1], None)[depth]


def _played(outcomes: Array, answers: Array) -> Array:
    return np.asarray(np.einsum("rctsa,rca->rcts", outcomes, answers))


def _regret(payoffs: Array, played: Array, allowed: Array) -> Array:
    best = np.where(allowed, payoffs, -np.inf).max(axis=-1)
    return np.asarray((best - (played * payoffs).sum(axis=-1)).sum(axis=-1))


def _claim_weights(chances: Array) -> Weights:
    reroll = len(chances) - 1
    return {REROLL_KEY if key == reroll else key: each for key, each in sparse(chances, WHOLE).items()}
