"""A rival who has read `shark`'s source: python -m tests.engine.bots.baiter

It knows what the table's memory holds, asks the real bot for its odds, and makes the best reply to them.
"""

import argparse

from msgspec.structs import replace

from engine.arena import Pairing, player_at, results, score
from engine.bots.levels import chances
from engine.bots.mix import LIFT, ROLL, believing
from engine.game import play
from engine.game.dice import TOP, value_of, ways
from engine.game.moves import Move
from engine.game.rules import PRESETS
from engine.game.stakes import price
from engine.game.state import Game, Roll
from engine.game.view import view
from tests.support.dice import dice_of


def rolling_against(rules, value):
    """About what it gains, in lives, to believe `value`."""
    return -1 if value == TOP else -1 + 1.3 * (rules.rolls_above(value) / 34) ** 0.8


def game_of(seen, **changes):
    fields = {name: getattr(seen, name) for name in ("rules", "players", "turn", "claim", "round_events")}
    return Game(**fields | changes)


def best_claim(seen, memory):
    game = game_of(seen, stage="seen", cup=Roll(seen.dice, seen.you, True))

    def gain(move):
        after, _ = play.apply(game, seen.you, move, None)
        lift = chances("shark", view(after, after.turn), memory).get(LIFT, 0)
        true = seen.rules.is_true(move.value, value_of(seen.dice))
        lifted = price(seen.rules, move.value, truthful=true) * (1 if true else -1)
        return lift * lifted - (1 - lift) * rolling_against(seen.rules, move.value)

    return max((Move("claim", value) for value in seen.choices.claims), key=gain)


def best_answer(seen, memory):
    rules, claim = seen.rules, seen.claim
    earlier = replace(claim, by=seen.you, value=claim.over) if claim.over else None
    gain = total = 0
    for held in rules.ladder:
        cup = Roll(dice_of(held), claim.by, True)
        game = game_of(
            seen, turn=claim.by, stage="seen", cup=cup, claim=earlier, round_events=seen.round_events[:-1]
        )
        chance = ways(held) * (
            chances("shark", view(game, claim.by), memory).get(Move("claim", claim.value), 0) + 1e-9
        )
        true = rules.is_true(claim.value, held)
        gain, total = (
            gain + chance * price(rules, claim.value, truthful=true) * (-1 if true else 1),
            total + chance,
        )
    return LIFT if gain / total > rolling_against(rules, claim.value) else believing(seen)


def baiter(seen, _rng, memory):
    if seen.rolled:
        return best_claim(seen, memory)
    return best_answer(seen, memory) if seen.claim else ROLL


def wins(tables, games):
    match, players = Pairing(PRESETS["mia"], 2, ("baiter", "shark")), (baiter, player_at("shark"))
    return score(result for seed in range(tables) for result in results(match, games, seed, players)).wins


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=10)
    parser.add_argument("--games", type=int, default=40, help="at each table")
    args = parser.parse_args()
    print(f"The rival's wins: {wins(args.tables, args.games)}")
