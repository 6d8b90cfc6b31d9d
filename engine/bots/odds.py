"""What anyone at the table can work out about the dice under the cup."""

from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct

from engine.game.dice import TOP, Value, value_of, ways
from engine.game.events import Claimed, GameEvent, Passed, Peeked, Rolled
from engine.game.rules import Rules
from engine.game.stakes import price
from engine.game.view import GameView

Likelihood = Callable[[Value], float]  # from a roll to the chance that its holder claims as they did

WHIM = 0.1  # how often a plain player ignores dice that would do
_LIE_DECAY = 0.7


class LastClaim(Struct, frozen=True):
    """The last word of the player who rolled the dice that are under the cup."""

    by: str
    said: Value
    over: Value | None  # what stood before
    seen: bool  # that player had looked
    passes: int  # since then


def last_claim(view: GameView) -> LastClaim:
    assert view.claim
    said, over, seen, passes = view.claim.value, None, False, 0
    roller, standing = view.claim.by, None
    for event in view.round_events:
        if isinstance(event, Claimed | Passed):
            # A roller whose dice come back still knows them, so their raise says as much as a claim.
            if isinstance(event, Claimed) or (seen and event.by == roller and event.value != standing):
                roller, said, over, passes = event.by, event.value, standing, 0
            else:
                passes += 1
            standing = event.value
        else:
            seen = has_looked(event)
    return LastClaim(roller, said, over, seen, passes)


def has_looked(last: GameEvent) -> bool:
    """Whether a roller knows the dice after this event."""
    return isinstance(last, Peeked) or (isinstance(last, Rolled) and not last.blind)


def still_in(view: GameView) -> int:
    return sum(not player.out for player in view.players)


def top_is_uncovered(rules: Rules, over: Value | None) -> bool:
    """Whether a claim of 21 over `over` is sure to have its dice shown."""
    return rules.on_top == "show" or (rules.on_top == "match" and over == TOP)


@lru_cache(maxsize=512)
def believable_lies(rules: Rules, claims: tuple[Value, ...]) -> dict[Value, float]:
    """Small steps more often than big ones, common rolls more often than doubles, and dear lies seldom."""
    weights = {
        value: ways(value) * _LIE_DECAY**step / price(rules, value, truthful=False) ** 2
        for step, value in enumerate(claims)
    }
    if rules.on_top == "show" and len(claims) > 1 and TOP in weights:
        weights[TOP] = 0
    total = sum(weights.values())
    return {value: weight / total for value, weight in weights.items()}


def plain_player(rules: Rules, over: Value | None, said: Value) -> Likelihood:
    """Someone who nearly always tells the truth if it will do, and otherwise a believable lie."""
    lies = believable_lies(rules, rules.claimable(over))
    lie = lies[said]
    return lambda held: WHIM * lie + (1 - WHIM) * (held == said) if held in lies else lie


def under_the_cup(view: GameView, likelihood: Likelihood | None) -> dict[Value, float]:
    """The chance of each roll. `likelihood` is None if the claim says nothing about the dice."""
    if view.dice:  # the viewer's own roll, passed all the way round
        return {value_of(view.dice): 1.0}
    weights = {held: ways(held) * (likelihood(held) if likelihood else 1) for held in view.rules.ladder}
    total = sum(weights.values())
    return {held: weight / total for held, weight in weights.items()}


def chance_false(rules: Rules, claimed: Value, cup: dict[Value, float]) -> float:
    return sum(chance for held, chance in cup.items() if not rules.is_true(claimed, held))


def lie_chance(view: GameView, likelihood: Likelihood | None) -> float:
    """That the standing claim is false."""
    assert view.claim
    return chance_false(view.rules, view.claim.value, under_the_cup(view, likelihood))


def lift_gain(rules: Rules, seats: int, claimed: Value, lie: float) -> float:
    """What a lift gains on average, in ordinary losses. Another's loss is shared among all the rest."""
    if_false, if_true = price(rules, claimed, truthful=False), price(rules, claimed, truthful=True)
    return (lie * if_false / (seats - 1) - (1 - lie) * if_true) / rules.penalty


def pass_gain(seats: int, lie: float) -> float:
    """Likewise for passing a claim on unchanged, if the next player lifts it."""
    return (1 - lie) / (seats - 1) - lie
