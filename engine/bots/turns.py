"""The shape of one turn, and a strategy for it.

Hands and claims are numbered by their depth: their distance from the top of the ladder. A row can then leave
out the claims that are too low, and all the rolls too low to claim are one last hand.
"""

from functools import lru_cache

from msgspec import Struct

from engine.bots.odds import plain_player
from engine.game.dice import Value, ways
from engine.game.rules import Rules

REROLL_KEY = -1

Weights = dict[int, float]


class Turn(Struct, frozen=True):
    claims: tuple[Value, ...]
    chances: tuple[float, ...]  # of each hand
    true_claims: tuple[tuple[int, ...], ...]  # by hand, the highest first
    false_claims: tuple[tuple[int, ...], ...]  # by hand, the lowest first
    true_hands: tuple[tuple[int, ...], ...]  # by claim
    false_hands: tuple[tuple[int, ...], ...]  # by claim
    unseen_lies: tuple[float, ...]  # the chance that each claim is false, if it is made without looking
    plain_claims: tuple[
        tuple[float, ...], ...
    ]  # how often a plain player holds each hand and makes each claim
    plain_lies: tuple[float, ...]  # the chance that each claim is false, if a plain player makes it


class TurnStrategy(Struct, frozen=True, array_like=True):
    """What to claim after rolling against one standing claim, and how to answer each of those claims."""

    whole: int  # the weight of a certainty
    claims: tuple[Weights, ...]  # by hand
    unseen: int  # the claim to make without having looked
    lifts: tuple[tuple[float, ...], ...]  # by passes so far, then by claim
    passes: tuple[tuple[float, ...], ...] = ()  # likewise
    worth: int = 0  # the ordinary losses that the roller gains, in a round on its own

    def claims_with(self, depth: int) -> Weights:
        return self.claims[min(depth, len(self.claims) - 1)]

    def chance_of(self, claim: int, turn: Turn) -> float:
        """That `claim` is made, whatever the dice."""
        weights = (row.get(claim, 0) * chance for row, chance in zip(self.claims, turn.chances, strict=False))
        return sum(weights) / self.whole


def depth(rules: Rules, value: Value) -> int:
    return len(rules.ladder) - 1 - rules.rank(value)


def turn_against(rules: Rules, standing: Value | None) -> Turn:
    return _turn(_for_one_turn(rules), standing)


@lru_cache(maxsize=64)
def _for_one_turn(rules: Rules) -> Rules:
    """So that tables with other openers or endings share their turns."""
    return Rules(
        lives=rules.lives if rules.top_stakes == "all" else 1,
        penalty=rules.penalty,
        ranking=rules.ranking,
        truth=rules.truth,
        equal_claims=rules.equal_claims,
        top_stakes=rules.top_stakes,
    )


@lru_cache(maxsize=256)
def _turn(rules: Rules, standing: Value | None) -> Turn:
    claims = rules.claimable(standing)[::-1]
    hands = rules.ladder[::-1][: len(claims) + 1]
    rolls = [ways(hand) for hand in hands[:-1]]
    chances = tuple(count / 36 for count in (*rolls, 36 - sum(rolls)))
    exact = rules.truth == "exact"
    every_claim, every_hand = range(len(claims)), range(len(hands))
    true = [[hand == claim if exact else hand <= claim for claim in every_claim] for hand in every_hand]
    false_hands = tuple(tuple(hand for hand in every_hand if not true[hand][claim]) for claim in every_claim)
    likelihoods = [plain_player(rules, standing, said) for said in claims]
    plain = tuple(
        tuple(chance * likelihood(hand) for likelihood in likelihoods)
        for hand, chance in zip(hands, chances, strict=True)
    )
    return Turn(
        claims,
        chances,
        true_claims=tuple(tuple(claim for claim in every_claim if row[claim]) for row in true),
        false_claims=tuple(tuple(claim for claim in every_claim[::-1] if not row[claim]) for row in true),
        true_hands=tuple(tuple(hand for hand in every_hand if true[hand][claim]) for claim in every_claim),
        false_hands=false_hands,
        unseen_lies=tuple(sum(chances[hand] for hand in liars) for liars in false_hands),
        plain_claims=plain,
        plain_lies=tuple(
            sum(plain[hand][claim] for hand in liars) / sum(row[claim] for row in plain)
            for claim, liars in enumerate(false_hands)
        ),
    )
