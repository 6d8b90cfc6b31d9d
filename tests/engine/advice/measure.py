"""The figures for the coach, luck and tells: python -m tests.engine.advice.measure [coach luck tells time]"""

import argparse
import gc
from itertools import islice
from math import sqrt
from statistics import fmean, stdev, variance
from time import thread_time

from engine.advice import tells
from engine.advice.coach import advise
from engine.advice.luck import luck
from engine.advice.replay import replay
from engine.advice.review import notes, review
from engine.arena import Pairing, player_at, results, score
from engine.game.rules import PRESETS
from engine.game.view import view
from tests.engine.advice.games import as_played, follower, games
from tests.engine.bots.rivals import RIVALS


def net_among(level, seats, player, count):
    match = Pairing(PRESETS["mia"], seats, ("player", level), alone=True)
    return score(results(match, count, 1, (player, player_at(level)))).net


def luck_of(preset, names, count):
    """Its mean, the reach of its 95% interval, and the share of the results' variance that it removes."""
    lucks, wins = [], []
    for game, history, levels in islice(games(PRESETS[preset], names, 2), count):
        played = as_played(game, history, levels)
        lucks.append(luck(played, replay(played)))
        wins.append(("a" in game.winners) / len(game.winners))
    rest = [won - gift for won, gift in zip(wins, lucks, strict=True)]
    return fmean(lucks), 1.96 * stdev(lucks) / sqrt(count), 1 - variance(rest) / variance(wins)


def share_with_a_tell(preset, names, count, *, after=(10,)):
    """Of the runs of games that `count` games make up: how many show a tell, for each length of run."""
    counts = [tells.count(as_played(*each)) for each in islice(games(PRESETS[preset], names, 1), count)]
    return [
        fmean(bool(tells.tells(counts[start : start + run])) for start in range(0, count - run + 1, run))
        for run in after
    ]


def print_coach(count):
    for level in ("easy", "normal", "hard"):
        for seats in (2, 3, 4, 6):
            nets = [net_among(level, seats, each, count) for each in (follower(level), player_at("hard"))]
            told = [f"{net.mean:+.2f} ({net.low:+.2f} to {net.high:+.2f})" for net in nets]
            print(f"among {level}, {seats} seats: the coach {told[0]}, hard {told[1]}", flush=True)


def print_luck(count):
    pairs = [("hard", "hard"), *(("normal", other) for other in ("easy", "normal", "hard", "shark"))]
    people = [
        ("normal", other) for other in ("normal person", "hard person", "shark person", "gambler", "inflater")
    ]
    for preset, names in [
        *(("mia", each) for each in pairs + people),
        *(("maya", each) for each in pairs[:3:2]),
    ]:
        mean, reach, explained = luck_of(preset, names, count)
        print(f"{preset}, {names}: mean {mean:+.3f} ± {reach:.3f}, explains {explained:.0%}", flush=True)


def print_tells(count):
    for seats in (2, 3):
        for name in ("easy", *RIVALS):
            (found,) = share_with_a_tell("mia", (name, *["normal"] * (seats - 1)), count)
            print(f"{name}, {seats} seats: a tell after ten games in {found:.1%}", flush=True)
    for preset, sizes in (("mia", (2, 3, 4, 6)), ("maya", (2, 3)), ("maexchen", (2, 4)), ("meyer", (2, 4))):
        for seats in sizes:
            names = ("hard", *(("hard", "normal") * seats)[: seats - 1])
            ten, twenty = share_with_a_tell(preset, names, count, after=(10, 20))
            print(
                f"hard, {preset}, {seats} seats: {ten:.1%} after ten, {twenty:.1%} after twenty", flush=True
            )


def print_time(_count):
    """Processor time, first uses of each game and size of table included."""
    gc.disable()  # as in the server, which collects at quiet moments
    times = {"advice": [], "review": []}

    def timed(name, work):
        began = thread_time()
        work()
        times[name].append(1000 * (thread_time() - began))

    for rules in PRESETS.values():
        for seats in (2, 3, 6, 12):
            names = ("gambler", *(("normal person", "hard", "easy", "normal") * 3)[: seats - 1])
            for each in islice(games(rules, names, 1), 10):
                played = as_played(*each)
                earlier = [notes(played)] * tells.GAMES_COUNTED
                timed("review", lambda: review(as_played(*each), earlier))  # noqa: B023
                for step in [step for step in replay(played) if step.before.turn == "a"][:20]:
                    timed("advice", lambda: advise(view(step.before, "a"), played.levels))  # noqa: B023
    for name, taken in times.items():
        taken.sort()
        median, most = taken[len(taken) // 2], taken[int(0.99 * len(taken))]
        print(f"{name}: median {median:.2f}, 99% {most:.2f}, worst {taken[-1]:.2f} ms")


if __name__ == "__main__":
    parts = {"time": print_time, "coach": print_coach, "luck": print_luck, "tells": print_tells}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--games", type=int, default=2000, help="for each figure")
    args = parser.parse_args()
    for part in args.parts:
        parts[part](args.games)
