"""Solves one turn between the roller and the next player, given what each way of ending it is worth to both.

In an equilibrium all the lies that are told are worth the same to the roller. So each claim that would be
worth more if believed is lifted just often enough to bring it down to that level. The next player is willing
to vary only if the claim holds just enough lies for each truth. A higher level therefore leaves room for
fewer lies and makes more hands want to tell one, and bisection finds the level at which the two meet.

Near the end of a game the interests can turn round: a player who is behind would rather lose a life than
take a neighbour's last. Such claims are believed at first, and always lifted once that turns out to pay.
"""

from collections.abc import Sequence

from msgspec import Struct

from engine.bots.turns import Turn, TurnStrategy, Weights

_BISECTIONS = 10
_ATTEMPTS = 4
_SPOT_CHECKS = 0.2
_LIE = -1  # in place of a claim: any of the lies for which there is room
_NOTHING = 1e-9


class Payoffs(Struct, frozen=True):
    """What one player gets, by claim."""

    caught: Sequence[float]  # lifted, and false
    doubted: Sequence[float]  # lifted, and true
    believed: Sequence[float]

    def of(self, claim: int, lie: float, lift: float) -> float:
        lifted = lie * self.caught[claim] + (1 - lie) * self.doubted[claim]
        return lift * lifted + (1 - lift) * self.believed[claim]

    def gains_by_lifting(self, claim: int, lie: float) -> bool:
        return self.of(claim, lie, 1) > self.believed[claim] + _NOTHING


class Equilibrium(Struct, frozen=True):
    claims: list[Weights]  # by hand
    lifts: list[float]  # by claim
    lies: list[float]  # the chance that each claim is made, and false
    truths: list[float]


def solve(turn: Turn, roller: Payoffs, answerer: Payoffs) -> Equilibrium:
    every_claim = range(len(turn.claims))
    lifted = {
        claim
        for claim in every_claim
        if min(answerer.caught[claim], answerer.doubted[claim]) >= answerer.believed[claim]
        and answerer.gains_by_lifting(claim, 0.5)
    }
    for attempt in range(_ATTEMPTS):
        balance = _Balance(turn, roller, answerer, lifted)
        found = balance.equilibrium()
        regretted = {
            claim: lies / (lies + truths)
            for claim, (lies, truths, lift) in enumerate(
                zip(found.lies, found.truths, found.lifts, strict=True)
            )
            if not lift and lies + truths and answerer.gains_by_lifting(claim, lies / (lies + truths))
        }
        if not regretted:
            break
        lifted = lifted | regretted.keys()
        if attempt:
            # The same hands are fleeing from claim to claim, and following them one by one takes too long.
            fleeing = regretted[min(regretted)]
            others = (claim for claim in every_claim if claim not in balance.room)
            lifted |= {claim for claim in others if answerer.gains_by_lifting(claim, fleeing)}
    return found


class _Balance:
    """The turn in which `lifted` claims are always lifted, contested ones sometimes, and the rest never."""

    def __init__(self, turn: Turn, roller: Payoffs, answerer: Payoffs, lifted: set[int]) -> None:
        self._turn, self._roller, self._lifted = turn, roller, lifted
        self.room: dict[int, float] = {}  # by contested claim: the lies that each truth can cover
        if_false, if_true = [], []
        for claim in range(len(turn.claims)):
            caught, doubted, believed = roller.caught[claim], roller.doubted[claim], roller.believed[claim]
            gain = answerer.caught[claim] - answerer.believed[claim]
            loss = answerer.believed[claim] - answerer.doubted[claim]
            if claim not in lifted:
                if gain > 0 and loss > 0 and caught < doubted and caught < believed:
                    self.room[claim] = loss / gain
                    believed = float("-inf")
                caught = doubted = believed
            if_false.append(caught)
            if_true.append(doubted)

        # For each hand: its best claim that is not contested, and its best contested truths.
        self._options: list[tuple[float, int, Sequence[int]]] = []
        appeal = [
            roller.believed[claim] if claim in self.room else float("-inf") for claim in range(len(if_true))
        ]
        for truths, lies in zip(turn.true_claims, turn.false_claims, strict=True):
            worth, choice, contested = float("-inf"), _LIE, []
            if truths:
                choice = max(truths, key=if_true.__getitem__)
                worth = if_true[choice]
                # The top claim has stakes of its own. The others rank by what they are worth if believed.
                best = max(truths[1:] if truths[0] == 0 else truths, key=appeal.__getitem__, default=0)
                contested = [
                    claim for claim in ((0, best) if truths[0] == 0 else (best,)) if claim in self.room
                ]
            if lies and if_false[lie := max(lies, key=if_false.__getitem__)] > worth:
                worth, choice = if_false[lie], lie
            self._options.append((worth, choice, contested))

    def equilibrium(self) -> Equilibrium:
        if not self.room:
            return self._outcome([{choice: 1.0} for _, choice, _ in self._options], 0)
        low = max(self._roller.caught[claim] for claim in self.room)
        high = max(self._roller.believed[claim] for claim in self.room)
        below, lack = self._choices(low)
        if lack > 0:
            return self._outcome([{choice: 1.0} for choice in below], low, spare_lies=lack)
        above, excess = self._choices(high)
        for _ in range(_BISECTIONS):
            level = (low + high) / 2
            choices, surplus = self._choices(level)
            if surplus > 0:
                high, above, excess = level, choices, surplus
            else:
                low, below, lack = level, choices, surplus
        # The hands that change their mind between the two levels are indifferent, and split to clear them.
        share = excess / (excess - lack) if excess > 0 else 0
        return self._outcome(
            [
                {first: 1.0} if first == second else {first: share, second: 1 - share}
                for first, second in zip(below, above, strict=True)
            ],
            high,
        )

    def _choices(self, level: float) -> tuple[list[int], float]:
        """What each hand claims if a lie is worth `level`, and how many lies then find no room."""
        caught, doubted, believed = self._roller.caught, self._roller.doubted, self._roller.believed
        choices, surplus = [], 0.0
        for chance, (worth, choice, contested) in zip(self._turn.chances, self._options, strict=True):
            lies = 0.0
            if level > worth:
                worth, choice, lies = level, _LIE, 1.0
            for claim in contested:
                if believed[claim] > level:
                    lift = (believed[claim] - level) / (believed[claim] - caught[claim])
                    if (truthful := level + lift * (doubted[claim] - caught[claim])) > worth:
                        worth, choice, lies = truthful, claim, -self.room[claim]
            choices.append(choice)
            surplus += chance * lies
        return choices, surplus

    def _outcome(self, claims: list[Weights], level: float, spare_lies: float = 0) -> Equilibrium:
        turn, caught, believed = self._turn, self._roller.caught, self._roller.believed
        lifts = [float(claim in self._lifted) for claim in range(len(turn.claims))]
        for claim in self.room:
            if believed[claim] > level:
                lifts[claim] = (believed[claim] - level) / (believed[claim] - caught[claim])

        wanted = dict.fromkeys(self.room, 0.0)  # the lies that each contested claim is to get
        for chance, row in zip(turn.chances, claims, strict=True):
            for claim, share in row.items():
                if claim in wanted:
                    wanted[claim] += chance * share * self.room[claim]
        if spare_lies:
            hopeless = [claim for claim in wanted if lifts[claim] == 1]
            cover = sum(turn.chances[claim] for claim in hopeless)
            for claim in hopeless:
                wanted[claim] += spare_lies * turn.chances[claim] / cover
        for chance, row in zip(turn.chances, claims, strict=True):
            for claim in row.keys() & wanted.keys() if _LIE in row else ():
                # This claim is never lifted, so the truth does as well as a lie, and punishes a mistake.
                moved = min(row[_LIE], wanted[claim] / chance)
                row[claim] += moved
                row[_LIE] -= moved
                wanted[claim] -= moved * chance

        total = sum(wanted.values())
        spread = [(claim, mass / total) for claim, mass in wanted.items() if mass > _NOTHING]
        lies, truths = [0.0] * len(lifts), [0.0] * len(lifts)
        for chance, row, true in zip(turn.chances, claims, turn.true_claims, strict=True):
            if (lying := row.pop(_LIE, 0)) > _NOTHING:
                for claim, share in spread:
                    row[claim] = row.get(claim, 0) + lying * share
            for claim, share in row.items():
                (truths if claim in true else lies)[claim] += chance * share
        return Equilibrium(claims, lifts, lies, truths)


def strategies(turn: Turn, roller: Payoffs, answerer: Payoffs) -> tuple[TurnStrategy, TurnStrategy]:
    """The equilibrium for a roller who has looked, and the answers to one who has not.

    An equilibrium leaves the answers to claims that are never made free, as long as they tempt nobody to make
    them. Those answers are chosen to punish a plain player, and one who bluffs wildly.
    """
    found = solve(turn, roller, answerer)
    worths = []
    for row, true in zip(found.claims, turn.true_claims, strict=True):
        claim = max(row, key=row.__getitem__)
        worths.append(roller.of(claim, claim not in true, found.lifts[claim]))
    average = sum(chance * worth for chance, worth in zip(turn.chances, worths, strict=True))

    lifts, unseen_lifts, unseen_worths = list(found.lifts), [], []
    for claim, lie in enumerate(turn.unseen_lies):
        if found.lies[claim] + found.truths[claim] < _NOTHING:
            wish = max(
                answerer.gains_by_lifting(claim, turn.plain_lies[claim]), _spot_check(answerer, claim, lie)
            )
            for false, hands in enumerate((turn.true_hands[claim], turn.false_hands[claim])):
                if hands and wish != found.lifts[claim]:
                    limit = min(map(worths.__getitem__, hands))
                    wish = _towards(wish, found.lifts[claim], roller, claim, false, limit)
            lifts[claim] = wish
        wish = float(answerer.gains_by_lifting(claim, lie))
        unseen_lifts.append(_towards(wish, lifts[claim], roller, claim, lie, average))
        unseen_worths.append(roller.of(claim, lie, unseen_lifts[claim]))
    unseen = unseen_worths.index(max(unseen_worths))
    return (
        TurnStrategy(1, tuple(found.claims), unseen, (tuple(lifts),)),
        TurnStrategy(1, (), unseen, (tuple(unseen_lifts),)),
    )


def _spot_check(answerer: Payoffs, claim: int, unseen_lie: float) -> float:
    """A plain player's high claim is true, but someone who makes it whatever the dice must not get away."""
    return _SPOT_CHECKS * unseen_lie**4 if answerer.gains_by_lifting(claim, unseen_lie) else 0


def _towards(wish: float, safe: float, roller: Payoffs, claim: int, lie: float, limit: float) -> float:
    """The chance of a lift that is nearest to `wish`, and leaves the claim worth at most `limit`."""
    tempting, now = roller.of(claim, lie, wish), roller.of(claim, lie, safe)
    if tempting <= max(limit, now):
        return wish
    return safe + (wish - safe) * max(limit - now, 0) / (tempting - now)
