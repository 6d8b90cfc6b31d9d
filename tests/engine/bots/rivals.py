"""Players with fixed habits, against `shark` and `hard`: python -m tests.engine.bots.rivals

Only `reader` has been used to tune `shark`.
"""

import argparse
from itertools import islice

from engine.arena import Pairing, player_at, results, score
from engine.bots.mix import LIFT, ROLL, believing
from engine.game.dice import DOUBLES, TOP, value_of
from engine.game.moves import Move
from engine.game.rules import PRESETS


def habitual(claim, doubts):
    """`claim` gets the dice's value, the legal claims and a generator. `doubts` gets the view and one."""

    def move(seen, rng, _memory):
        if seen.rolled:
            return Move("claim", claim(value_of(seen.dice), seen.choices.claims, rng))
        if seen.claim is None:
            return ROLL
        return LIFT if seen.choices.moves == ("lift",) or doubts(seen, rng) else believing(seen)

    return move


def truth_or(lie):
    return lambda held, claims, rng: held if held in claims else lie(claims, rng)


def at_least(seen, value):
    return seen.rules.rank(seen.claim.value) >= seen.rules.rank(value)


def step(seen):
    return seen.rules.claimable(seen.claim.over).index(seen.claim.value)


RIVALS = {
    # Always opens with 51, lifts from 42 up, and gives up to 21.
    "opener": habitual(
        lambda held, claims, _: "51" if "31" in claims else held if held in claims else claims[0],
        lambda seen, _: at_least(seen, "42") and seen.claim.value != TOP,
    ),
    # Lies with a double, and lifts only doubles.
    "doubles": habitual(
        truth_or(lambda claims, rng: rng.choice([each for each in claims if each in DOUBLES] or claims)),
        lambda seen, _: seen.claim.value in DOUBLES,
    ),
    # Adds two steps to every roll, and lifts whatever is hard to beat.
    "inflater": habitual(
        lambda held, claims, _: claims[min(claims.index(held) + 2, len(claims) - 1) if held in claims else 0],
        lambda seen, _: at_least(seen, "63"),
    ),
    # Takes the smallest raise for a lie, and so never lies with it.
    "reader": habitual(
        truth_or(lambda claims, rng: rng.choice(claims[1:4] or claims)),
        lambda seen, _: (seen.claim.over is not None and step(seen) == 0) or at_least(seen, "44"),
    ),
    # Lifts as often as a roll would fail to beat the claim.
    "gambler": habitual(
        truth_or(lambda claims, rng: rng.choice(claims[:4])),
        lambda seen, rng: rng.random() > seen.rules.rolls_above(seen.claim.value) / 36,
    ),
    # Hides a good roll behind the lowest claim, and lifts more as lives run out.
    "nervous": habitual(
        lambda held, claims, rng: held if held in claims and rng.random() < 0.5 else claims[0],
        lambda seen, _: at_least(seen, "22" if min(each.lives for each in seen.players) > 3 else "61"),
    ),
}


def net_and_wins(level, rival, seats, tables, games, preset="mia"):
    """One `level` among rivals. Each table starts with an empty memory, and its first game is left out."""
    match, players = (
        Pairing(PRESETS[preset], seats, (level, rival), alone=True),
        (player_at(level), RIVALS[rival]),
    )
    return score(
        result
        for seed in range(tables)
        for result in islice(results(match, games + 1, seed, players), 1, None)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=25)
    parser.add_argument("--games", type=int, default=8, help="at each table, after the first")
    args = parser.parse_args()
    for rival in RIVALS:
        for seats in (2, 4):
            for level in ("shark", "hard"):
                total = net_and_wins(level, rival, seats, args.tables, args.games)
                wins, net = (f"{r.mean:.3f} ({r.low:.3f} to {r.high:.3f})" for r in (total.wins, total.net))
                print(f"{rival}, {seats} seats, {level}: wins {wins}, net {net}", flush=True)


if __name__ == "__main__":
    main()
