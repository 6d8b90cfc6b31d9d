"""The rest of a round, played forward among players whose ways are forecast.

Seats count from the viewer's, which is 0, in the order of play. Claims and hands are depths, as in `turns`.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

from msgspec import Struct

from engine.bots.equilibrium import Payoffs
from engine.bots.mix import LIFT, PEEK, REROLL, ROLL, believing
from engine.bots.odds import last_claim, top_is_uncovered
from engine.bots.turns import depth
from engine.game.dice import TOP, Value, value_of, ways
from engine.game.moves import Move
from engine.game.rules import Rules
from engine.game.stakes import price
from engine.game.view import GameView

# What the end of a round is worth to the viewer, from the seats that pay and what each of them owes.
Ending = Callable[[tuple[int, ...], int], float]


class Forecast(Struct, frozen=True, eq=False):
    """Each list runs by the turn's count of legal claims, and then by claim."""

    claims: Sequence[Sequence[float]]  # the chance that the player makes the claim
    lies: Sequence[Sequence[float]]  # that it is then false
    lifts: Sequence[Sequence[float]]  # that the player lifts it


class Outlook:
    """`forecasts` has one for each seat. The viewer's may be None: they then always make their best move."""

    def __init__(self, rules: Rules, forecasts: Sequence[Forecast | None], ending: Ending) -> None:
        self._rules, self._forecasts, self._seats = rules, forecasts, len(forecasts)
        self._ladder = rules.ladder[::-1]
        self._rolls = [ways(value) / 36 for value in self._ladder]
        true = self._rolls if rules.truth == "exact" else accumulate(self._rolls)
        self._unseen_lies = [max(1 - chance, 0) for chance in true]
        self._lost = [ending((seat,), rules.penalty) for seat in range(self._seats)]
        # By the claimant's seat, and then by claim:
        self._caught: list[list[float]] = []
        self._doubted: list[list[float]] = []
        self._believed: list[list[float]] = [[] for _ in forecasts]
        lower = len(self._ladder) - 1
        for seat in range(self._seats):
            following = self._after(seat)
            if rules.on_top == "show" and rules.top_hits == "everyone":
                real = ending(tuple(each for each in range(self._seats) if each != seat), rules.penalty)
            else:
                real = ending((following,), price(rules, TOP, truthful=True))
            self._caught.append(
                [ending((seat,), price(rules, TOP, truthful=False)), *[self._lost[seat]] * lower]
            )
            self._doubted.append([real, *[self._lost[following]] * lower])

    def claims(self, view: GameView) -> dict[Move, float]:
        """What each move is worth to a viewer who has rolled. The claim nearest to the truth comes first."""
        count = len(view.choices.claims)
        matching = view.claim is not None and top_is_uncovered(self._rules, view.claim.value)
        payoffs, lifts = self.payoffs(0, count), self.lifts(1, count, top_uncovered=matching)
        if view.dice is None:
            guesses = self._guesses(payoffs, lifts)
            worths = {PEEK: self._roll(0, count)} if "peek" in view.choices.moves else {}
            return worths | {
                Move("claim", self._ladder[claim]): guesses[claim] for claim in range(count)[::-1]
            }
        hand, exact = depth(self._rules, value_of(view.dice)), self._rules.truth == "exact"
        worths = {
            Move("claim", self._ladder[claim]): payoffs.of(
                claim, hand != claim if exact else hand > claim, lifts[claim]
            )
            for claim in sorted(range(count), key=lambda claim: abs(claim - hand))
        }
        return worths | (
            {REROLL: max(self._guesses(payoffs, lifts))} if "reroll" in view.choices.moves else {}
        )

    def _guesses(self, payoffs: Payoffs, lifts: Sequence[float]) -> list[float]:
        """Forecasts are for claims made after a look, and a guess may be doubted more."""
        return [
            min(payoffs.of(claim, lie, lift), payoffs.of(claim, lie, max(lift, lie)))
            for claim, (lie, lift) in enumerate(zip(self._unseen_lies, lifts, strict=False))
        ]

    def answers(self, view: GameView, lies: Mapping[Value, float]) -> dict[Move, float]:
        """Likewise at the start of a turn.

        `lies` has the chance that the standing claim is false, and the same for any higher value that is
        worth passing.
        """
        if view.claim is None:
            self.payoffs(0, len(self._ladder))
            return {ROLL: self._roll(0, len(self._ladder))}
        standing = view.claim.value
        claim = depth(self._rules, standing)
        payoffs = self.payoffs(self._seats - 1, claim + 1)
        worths = {LIFT: payoffs.of(claim, lies[standing], 1)}
        if believing(view).kind in view.choices.moves:
            worths[believing(view)] = payoffs.believed[claim]
        told = last_claim(view)
        lifts = self.lifts(1, len(self._rules.claimable(told.over)))
        for value, lie in lies.items():
            if value in view.choices.passes:
                passed = depth(self._rules, value)
                mine = self.payoffs(0, passed + 1)
                if self._seats == 2 and told.seen and not view.dice:  # the cup goes back to one who knows
                    worth = lie * mine.caught[passed] + (1 - lie) * mine.believed[passed]
                else:
                    worth = mine.of(passed, lie, max(lifts[passed], lie))
                worths[Move("pass", value)] = worth
        return worths

    def payoffs(self, claimant: int, count: int) -> Payoffs:
        """What the viewer gets from each of the highest `count` claims that `claimant` may make."""
        while len(self._believed[0]) < count:
            self._believe(len(self._believed[0]))
        return Payoffs(self._caught[claimant], self._doubted[claimant], self._believed[claimant])

    def lifts(self, seat: int, count: int, *, top_uncovered: bool = False) -> Sequence[float]:
        forecast = self._forecasts[seat]
        assert forecast
        lifts = forecast.lifts[count]
        return [1, *lifts[1:]] if top_uncovered or self._rules.on_top == "show" else lifts

    def _after(self, seat: int) -> int:
        return (seat + 1) % self._seats

    def _believe(self, claim: int) -> None:
        """Works out what it is worth that each seat's `claim` is believed, from the higher claims."""
        for seat, believed in enumerate(self._believed):
            roller = self._after(seat)
            if claim:
                believed.append(believed[-1])
            elif self._rules.on_top == "concede":
                believed.append(self._lost[roller])
            else:  # another 21 is hardly ever believed
                lie = self._unseen_lies[0]
                believed.append(lie * self._caught[roller][0] + (1 - lie) * self._doubted[roller][0])
        # A claim that may be repeated depends on itself. The claim above is the first guess, and the two
        # seats that rest most on that guess are worked out twice.
        repeats, lap = self._rules.equal_claims, range(self._seats)[::-1]
        for seat in (*lap, *lap[: 2 * repeats]) if claim else ():
            self._believed[seat][claim] = self._roll(self._after(seat), claim + repeats)

    def _roll(self, roller: int, count: int) -> float:
        """What it is worth that `roller` rolls with `count` legal claims, whose payoffs are known."""
        forecast = self._forecasts[roller]
        endings = self._caught[roller], self._doubted[roller], self._believed[roller]
        if forecast is None:
            return self._best_claims(self.lifts(1, count), *endings)
        answerer = self._after(roller)
        lifts = (
            self._best_lifts(forecast.lies[count], *endings) if self._forecasts[answerer] is None else None
        )
        rows = zip(
            forecast.claims[count],
            forecast.lies[count],
            lifts or self.lifts(answerer, count),
            *endings,
            strict=False,
        )
        return sum(
            chance * (believed + lift * (doubted + lie * (caught - doubted) - believed))
            for chance, lie, lift, caught, doubted, believed in rows
        )

    def _best_lifts(self, lies: Sequence[float], *endings: Sequence[float]) -> list[bool]:
        rows = zip(lies, *endings, strict=False)
        lifts = [doubted + lie * (caught - doubted) > believed for lie, caught, doubted, believed in rows]
        lifts[0] |= self._rules.on_top == "show"
        return lifts

    def _best_claims(self, lifts: Sequence[float], *endings: Sequence[float]) -> float:
        rows: list[tuple[float, ...]] = list(zip(lifts, *endings, strict=False))
        lying = max(believed + lift * (caught - believed) for lift, caught, _, believed in rows)
        truths = [believed + lift * (doubted - believed) for lift, _, doubted, believed in rows]
        if self._rules.truth == "at_least":
            truths = list(accumulate(truths[::-1], max))[::-1]
        gains = zip(self._rolls, truths, strict=False)
        return lying + sum(chance * (truth - lying) for chance, truth in gains if truth > lying)
