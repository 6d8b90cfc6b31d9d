"""How much of `normal` against `shark` is luck at all: python -m tests.engine.advice.most_luck

The shark's memory is frozen after some games. Both players' odds then give each position's exact chance to
win, and so each roll's exact worth, which the review can only estimate.
"""

import argparse
from functools import cache
from random import Random
from statistics import fmean, variance

from msgspec.structs import replace

from engine.arena import Pairing, player_at, results
from engine.bots.levels import chances
from engine.bots.mix import LIFT, ROLL
from engine.game import play
from engine.game.dice import ways
from engine.game.rules import PRESETS
from engine.game.view import view
from tests.support.dice import dice_of

RULES, LEVELS = PRESETS["mia"], {"a1": "normal", "b1": "shark"}
ROLLS = {value: ways(value) / 36 for value in RULES.ladder}


def memory_after(games, seed):
    memories, normal = [], player_at("normal")

    def noting(seen, rng, memory):
        memories.append(memory)
        return normal(seen, rng, memory)

    list(results(Pairing(RULES, 2, ("normal", "shark")), games, seed, (noting, player_at("shark"))))
    return memories[0]


def after(game, move, held="31"):
    return play.apply(game, game.turn, move, lambda: dice_of(held))[0]


def essence(game):
    """Without what neither bot heeds once a claim is believed, so that equal positions meet."""
    claim = game.claim and replace(game.claim, over=None)
    return replace(game, round=1, outcome=None, cup=None, round_events=game.round_events[-1:], claim=claim)


def shares(memory, games, rng):
    """Of the results' variance: what all the dice explain, and what `normal` can know of them."""

    def odds(game):
        return chances(LEVELS[game.turn], view(game, game.turn), memory)

    @cache
    def claims(game, held):
        return odds(after(game, ROLL, held))

    @cache
    def answers(game, claim):
        return odds(after(after(game, ROLL), claim))

    @cache
    def following(game, claim, answer, held):
        faced = after(after(game, ROLL, held), claim)
        return essence(faced if answer == ROLL else after(faced, answer))

    @cache
    def holding(game, held):
        return sum(
            chance * often * worth(following(game, claim, answer, held if answer == LIFT else "31"))
            for claim, chance in claims(game, held).items()
            for answer, often in answers(game, claim).items()
        )

    @cache
    def worth(game):
        return sum(ROLLS[held] * holding(game, held) for held in ROLLS) if game.turn else "a1" in game.winners

    @cache
    def hidden(game, claim):
        weights = {held: ROLLS[held] * claims(game, held).get(claim, 0) for held in ROLLS}
        return sum(weight * holding(game, held) for held, weight in weights.items()) / sum(weights.values())

    def draw(mix):
        return rng.choices(tuple(mix), tuple(mix.values()))[0]

    rows = []
    for _ in range(games):
        game, whole, known = play.start(RULES, list(LEVELS), rng.choice(list(LEVELS)), None)[0], 0, 0
        while game.turn:
            claim = draw(claims(game, held := draw(ROLLS)))
            answer = draw(answers(game, claim))
            whole += holding(game, held) - worth(game)
            seen = game.turn == "a1" or answer == LIFT
            known += (holding(game, held) if seen else hidden(game, claim)) - worth(game)
            game = following(game, claim, answer, held if answer == LIFT else "31")
        rows.append((worth(game), worth(game) - whole, worth(game) - known))
    wins, *rests = zip(*rows, strict=True)
    return fmean(wins), *(1 - variance(rest) / variance(wins) for rest in rests)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=20_000)
    args = parser.parse_args()
    for seed in range(3):
        wins, whole, known = shares(memory_after(100, seed), args.games, Random(seed))
        print(
            f"normal wins {wins:.1%}: all dice explain {whole:.1%}, and what it can know {known:.1%}",
            flush=True,
        )
