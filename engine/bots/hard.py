"""`hard` plays the solver's strategies: those for the game at its score, or else the nearest solved round."""

from functools import lru_cache

from engine.bots import normal, odds, scores, strategies
from engine.bots.mix import LIFT, REROLL, Mix, believing, weighted
from engine.bots.scores import Score
from engine.bots.turns import REROLL_KEY, TurnStrategy, depth
from engine.game.dice import TOP, Value, value_of
from engine.game.moves import Move
from engine.game.rules import Rules
from engine.game.view import GameView

_PLAIN_SHARE = 0.1  # of the doubt about a claimant, since nobody plays quite as the solver does


@lru_cache(maxsize=256)
def turn_strategy(rules: Rules, score: Score, standing: Value | None, *, seen: bool = True) -> TurnStrategy:
    """For the turn in which the first seat of `score` rolls against `standing`."""
    if duel := strategies.find_duel(rules, score):
        return strategies.read(strategies.DUELS, duel, rules, standing, seen=seen)
    if standing != TOP and (stored := scores.nearest(rules, score)):
        return scores.strategies(rules, stored, standing)[not seen]
    key = strategies.find_round(rules, len(score))
    return strategies.read(strategies.ROUNDS, key, rules, standing, seen=seen)


def claim(view: GameView) -> Mix:
    if strategies.misleads(view.rules, odds.still_in(view)):
        return normal.claim(view)
    strategy = turn_strategy(view.rules, score(view), view.claim.value if view.claim else None)
    from_the_top = view.rules.ladder[::-1]
    weights = (
        strategy.claims_with(depth(view.rules, value_of(view.dice))) if view.dice else {strategy.unseen: 1}
    )
    return weighted(
        {
            REROLL if key == REROLL_KEY else Move("claim", from_the_top[key]): weight
            for key, weight in weights.items()
        }
    )


def answer(view: GameView, value: Value) -> Mix:
    if view.dice:
        return {_knowing(view, value, value_of(view.dice)): 1.0}
    seats = odds.still_in(view)
    if strategies.misleads(view.rules, seats) or strategies.misjudges_passes(view.rules, seats):
        return normal.answer(view, value)
    told = odds.last_claim(view)
    if value != told.said:
        return {_by_the_odds(view, value): 1.0}
    strategy = turn_strategy(view.rules, score(view), told.over, seen=told.seen)
    row, column = _row(view, told, len(strategy.lifts)), depth(view.rules, value)
    lift = strategy.lifts[row][column]
    hand_on = strategy.passes[row][column] if value in view.choices.passes else 0
    believe = strategy.whole - lift - hand_on
    return weighted({LIFT: lift, Move("pass", value): hand_on, believing(view): believe})


def worths(view: GameView, lie: float | None) -> dict[Move, float] | None:
    """What each move adds to the viewer's net among `hard` bots, at a solved score of three seats or more.

    `lie` is the chance that the standing claim is false, if the viewer is to answer it.
    """
    rules, now = view.rules, score(view)
    if rules.on_top == "show" or scores.nearest(rules, now) != now:
        return None
    roller, answerer = scores.stored_payoffs(rules, now)
    if view.claim and lie is not None:
        claim = depth(rules, view.claim.value)
        found = {LIFT: answerer.of(claim, lie, 1), believing(view): answerer.believed[claim]}
    elif view.dice:
        lifts = turn_strategy(rules, now, view.claim.value if view.claim else None).lifts[0]
        found = {
            Move("claim", value): roller.of(
                claim, not rules.is_true(value, value_of(view.dice)), lifts[claim]
            )
            for claim, value in enumerate(view.choices.claims[::-1])
        }
    else:
        return None
    return {move: worth * scores.UNIT for move, worth in found.items()}


def _suspicion(view: GameView) -> float:
    """The chance that the standing claim is false, if its maker plays much as `hard` would."""
    rules, told = view.rules, odds.last_claim(view)
    if not told.seen:
        return odds.lie_chance(view, None)
    strategy, said = turn_strategy(rules, score(view), told.over), depth(rules, told.said)
    plain = odds.plain_player(rules, told.over, told.said)

    def likelihood(held: Value) -> float:
        as_solved = strategy.claims_with(depth(rules, held)).get(said, 0) / strategy.whole
        return (1 - _PLAIN_SHARE) * as_solved + _PLAIN_SHARE * plain(held)

    return odds.lie_chance(view, likelihood)


def score(view: GameView) -> Score:
    """From the seat of whoever has rolled, or is about to open."""
    left = tuple(scores.reserve(view.rules, player) for player in scores.in_order_of_play(view))
    return left if view.rolled or view.claim is None else (left[-1], *left[:-1])


def _row(view: GameView, told: odds.LastClaim, rows: int) -> int:
    """At a table of another size than the strategy's, what counts is how far the cup is from its roller."""
    if not told.passes:
        return 0
    still_to_answer = odds.still_in(view) - told.seen - told.passes
    return min(max(rows - still_to_answer, 1), rows - 1)


def _knowing(view: GameView, value: Value, held: Value) -> Move:
    """The viewer's own roll has been passed all the way round."""
    if not view.rules.is_true(value, held):
        return LIFT
    return Move("pass", held) if held in view.choices.passes else believing(view)


def _by_the_odds(view: GameView, value: Value) -> Move:
    """Somebody has raised the claim unseen, which the solver leaves out."""
    lie, strategy = _suspicion(view), turn_strategy(view.rules, score(view), value)
    seats = odds.still_in(view)
    gains = {
        LIFT: odds.lift_gain(view.rules, seats, value, lie),
        believing(view): strategy.worth / strategy.whole,
    }
    if value in view.choices.passes:
        gains[Move("pass", value)] = odds.pass_gain(seats, lie)
    return max(gains, key=gains.__getitem__)
