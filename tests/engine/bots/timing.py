"""The processor time that a bot's move takes: python -m tests.engine.bots.timing

Every seat plays the level, and a shark's neighbours are `normal`, so that it has habits to learn. The times
include first uses, and the odds that are kept with a claim.
"""

import gc
from random import Random
from time import thread_time

from engine.advice.luck import claim_odds
from engine.arena import seeded_roller
from engine.bots import Memory, choose, files
from engine.game import play
from engine.game.rules import PRESETS
from engine.game.view import view

MOVES = 1000  # for each preset and size


def timed(times, work, *arguments):
    began = thread_time()
    result = work(*arguments)
    times.append(1000 * (thread_time() - began))
    return result


def move_with_odds(level, seen, rng, memory):
    move = choose(level, seen, rng, memory)
    claim_odds(level, seen, move, memory)
    return move


def measure(level, rules, seats, choosing, watching):
    rng, memory, game = Random(seats), Memory(), None
    roll, names = seeded_roller(rng), [str(seat) for seat in range(seats)]
    for _ in range(MOVES):
        if not (game and game.turn):
            game, _ = play.start(rules, names, None, roll)
        before, seen = view(game, None), view(game, game.turn)
        if level == "shark" and game.turn != names[0]:
            move = choose("normal", seen, rng)
        else:
            move = timed(choosing, move_with_odds, level, seen, rng, memory)
        game, events = play.apply(game, game.turn, move, roll)
        if level == "shark":
            timed(watching, memory.observe, before, events)


def main():
    gc.disable()  # as in the server, which collects at quiet moments
    files.read_all()
    rows = {"hard": [], "shark": [], "shark watching a move": []}
    for level in ("hard", "shark"):
        for rules in PRESETS.values():
            for seats in (2, 3, 4, 6, 12):
                measure(level, rules, seats, rows[level], rows["shark watching a move"])
    for name, times in rows.items():
        times.sort()
        median, p99, p999 = (times[int(share * len(times))] for share in (0.5, 0.99, 0.999))
        print(f"{name}: median {median:.2f}, 99% {p99:.2f}, 99.9% {p999:.2f}, worst {times[-1]:.2f} ms")


if __name__ == "__main__":
    main()
