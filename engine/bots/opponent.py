"""What `shark` makes of one player: which habits fit them, and what they will do next."""

from array import array
from collections.abc import Sequence
from heapq import nlargest
from math import exp, log

from engine.bots import habits
from engine.bots.habits import ANSWER_HABITS, CLAIM_HABITS, VALUES, with_slips
from engine.bots.outlook import Forecast

_FADING = 0.997  # what is left of the evidence after each new piece, since people change
_MOVES_BEFORE_A_FORECAST = 10
_ODDS_TO_BE_SURE = 200
_CLAIM_HABITS_USED, _ANSWER_HABITS_USED = 3, 10
# What was counted in the very same position corrects the habits, which weigh as much as this many cases.
_CLAIMS_ASSUMED, _CUPS_ASSUMED, _ANSWERS_ASSUMED = 10, 4, 4
_MOST_CASES = 60
# Rounds lost on purpose buy little trust, and a lead that was luck is forgotten in a few games.
_MOST_CREDIT, _SUSPICIOUS_LEAD, _LEAD_FADING = 6, 4, 0.99
_COUNTS = range(len(VALUES) + 1)


class _Tally:
    """How often something happened in each position, out of how many cases. Old cases fade."""

    def __init__(self) -> None:
        self._times = [array("f", [0] * count) for count in _COUNTS]
        self._cases = [array("f", [0] * count) for count in _COUNTS]

    def add(self, count: int, said: int, happened: bool) -> None:
        times, cases = self._times[count], self._cases[count]
        kept = 1 - 1 / _MOST_CASES
        times[said], cases[said] = kept * times[said] + happened, kept * cases[said] + 1

    def corrected(self, count: int, chances: Sequence[float], weight: float) -> Sequence[float]:
        rows = zip(chances, self._times[count], self._cases[count], strict=True)
        return array("f", [(weight * chance + times) / (weight + cases) for chance, times, cases in rows])


class Opponent:
    """Every `as_hard` is the chance that `hard` would have done what the player did."""

    def __init__(self) -> None:
        self.forecast: Forecast | None = None
        self._fit = 0.0  # the log odds that habits explain the player better than `hard` does
        self._lead = -_MOST_CREDIT / 2  # in rounds between two players: those won less those lost
        # Log likelihoods. Those of the habits are counted from that of `hard`.
        self._claiming = array("f", [0] * len(CLAIM_HABITS))
        self._answering = array("f", [0] * len(ANSWER_HABITS))
        self._claims, self._lies, self._lifts = _Tally(), _Tally(), _Tally()
        self._tops_lifted = self._tops = 0.0
        self._moves = 0

    @property
    def _lifts_the_top(self) -> float:
        return (self._tops_lifted + 1) / (self._tops + 2)

    @property
    def readable(self) -> bool:
        """A player who shows habits and wins all the same may be showing them as bait."""
        return self._fit > log(_ODDS_TO_BE_SURE) and self._lead < _SUSPICIOUS_LEAD

    @property
    def plays_as_hard(self) -> bool:
        return self._fit < -log(_ODDS_TO_BE_SURE)

    def duelled(self, *, won: bool) -> None:
        lead = _LEAD_FADING * self._lead + (1 if won else -1)
        self._lead = max(lead, -_MOST_CREDIT)

    def claimed(self, count: int, said: int, as_hard: float) -> None:
        self._claiming = _added(
            self._claiming, habits.claim_evidence(count, said), with_slips(as_hard, count)
        )
        for claim in range(count):
            self._claims.add(count, claim, claim == said)
        self._moves += 1

    def shown(self, count: int, said: int, hand: int, *, lied: bool, as_hard: tuple[float, float]) -> None:
        """`as_hard` is for the claim with any dice, and with these."""
        before, now = (with_slips(chance, count) for chance in as_hard)
        self._claiming = _added(self._claiming, habits.cup_evidence(count, said, hand), now / before)
        self._lies.add(count, said, lied)

    def answered(self, count: int, said: int, *, lifted: bool, as_hard: float) -> None:
        if said:
            evidence = habits.answer_evidence(count, said, lifted)
        else:
            evidence = [log(self._lifts_the_top if lifted else 1 - self._lifts_the_top)] * len(ANSWER_HABITS)
            kept = 1 - 1 / _MOST_CASES
            self._tops_lifted, self._tops = kept * self._tops_lifted + lifted, kept * self._tops + 1
        self._answering = _added(self._answering, evidence, with_slips(as_hard, 2))
        self._lifts.add(count, said, lifted)
        self._moves += 1

    def reconsider(self, *, exact: bool) -> None:
        """Makes a new forecast every few moves, so that no single move has to make several."""
        if self._moves < _MOVES_BEFORE_A_FORECAST:
            return
        self._moves = 0
        claim_fit, claiming = _likeliest(self._claiming, _CLAIM_HABITS_USED)
        answer_fit, answering = _likeliest(self._answering, _ANSWER_HABITS_USED)
        claims, lies, lifts = [], [], []
        for count in _COUNTS:
            made, true, lifted = ([0.0] * count for _ in range(3))
            for index, weight in claiming:
                habit = CLAIM_HABITS[index]
                for said in range(count):
                    made[said] += weight * habit.chance(count, said)
                    true[said] += weight * habit.chance_of_truth(count, said, exact=exact)
            for index, weight in answering:
                chance = ANSWER_HABITS[index].chance
                lifted = [sofar + weight * chance(count, said) for said, sofar in enumerate(lifted)]
            if count:
                lifted[0] = self._lifts_the_top
            # A claim that no habit explains is as likely false as true.
            made = [with_slips(chance, count) for chance in made]
            false = [1 - with_slips(each, 2 * count) / total for each, total in zip(true, made, strict=True)]
            claims.append(self._claims.corrected(count, made, _CLAIMS_ASSUMED))
            lies.append(self._lies.corrected(count, false, _CUPS_ASSUMED))
            lifts.append(self._lifts.corrected(count, lifted, _ANSWERS_ASSUMED))
        self.forecast = Forecast(claims, lies, lifts)
        self._fit = claim_fit + answer_fit


def _added(fits: Sequence[float], evidence: Sequence[float], as_hard: float) -> "array[float]":
    base = log(as_hard)
    return array("f", [_FADING * fit + new - base for fit, new in zip(fits, evidence, strict=True)])


def _likeliest(fits: Sequence[float], number: int) -> tuple[float, list[tuple[int, float]]]:
    """The log likelihood of all the habits together, and the best few with their shares."""
    best = nlargest(number, range(len(fits)), key=fits.__getitem__)
    top = fits[best[0]]
    weights = [exp(fits[index] - top) for index in best]
    together = top + log(sum(exp(fit - top) for fit in fits) / len(fits))
    return together, [(index, weight / sum(weights)) for index, weight in zip(best, weights, strict=True)]
