"""The figures for the coach, luck and tells: python -m tests.engine.advice.measure [coach luck tells time]"""

import argparse
import gc
import sys
from collections import defaultdict
from functools import partial
from itertools import islice
from math import sqrt
from statistics import fmean, stdev, variance
from time import thread_time

from engine.advice import tells
from engine.advice.coach import advise
from engine.advice.luck import luck
from engine.advice.replay import replay, rounds
from engine.advice.review import notes, review
from engine.arena import Pairing, player_at, results, score
from engine.bots import LEVELS, files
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
        lucks.append(luck(played, rounds(played)))
        wins.append(("a" in game.winners) / len(game.winners))
    rest = [won - gift for won, gift in zip(wins, lucks, strict=True)]
    return fmean(lucks), 1.96 * stdev(lucks) / sqrt(count), 1 - variance(rest) / variance(wins)


def share_with_a_tell(preset, names, count, *, after=(10,)):
    """Of the runs of games that `count` games make up: how many show a tell, for each length of run."""
    played = islice(games(PRESETS[preset], names, 1, with_odds=False), count)
    counts = [tells.count(as_played(*each)) for each in played]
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
    pairs = [*(("normal", other) for other in LEVELS), ("hard", "hard"), ("hard", "shark")]
    people = [("normal", other) for other in ("normal person", "hard person", "shark person")]
    for preset, names in [*(("mia", each) for each in pairs + people), ("maya", ("normal", "normal"))]:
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


def first_use(work, *arguments):
    """Empties the engine's caches, as in a server that has just started, and gives back the call."""
    for name, module in list(sys.modules.items()):
        for each in vars(module).values() if name.startswith("engine.") else ():
            if hasattr(each, "cache_clear"):
                each.cache_clear()
    files.read_all()
    return partial(work, *arguments)


def review_of(game, history, levels, earlier):
    return review(as_played(game, history, levels), earlier)


def heavy_work(count, sizes=(2, 3, 4, 6, 12), turns=6):
    """Reviews and advice for a player who blunders all the time, beside the bots that cost the most."""
    longest = {"ending": "last_standing", "equal_claims": True, "lives": 12}
    for rules in (
        *PRESETS.values(),
        PRESETS["mia"].changed(longest),
        PRESETS["maya"].changed({"glasses": 6}),
    ):
        for seats in sizes:
            names = ("reckless", *(("hard", "normal person", "easy", "normal") * 3)[: seats - 2], "hard")
            for each in islice(games(rules, names, 1), count):
                played = as_played(*each)
                yield "review", review_of, *each, [notes(played)] * tells.GAMES_COUNTED
                steps = (step for its in rounds(played) for step in replay(its) if step.before.turn == "a")
                for step in islice(steps, turns):
                    yield "advice", advise, view(step.before, "a"), played.levels


def print_time(count):
    """Processor time: as a first use, with nothing worked out before, and then again."""
    gc.disable()  # as in the server, which collects at quiet moments
    times = defaultdict(list)
    for name, *call in heavy_work(max(count // 200, 1)):
        work = first_use(*call)
        for use in ("first use", "again"):
            began = thread_time()
            work()
            times[f"{name}, {use}"].append(1000 * (thread_time() - began))
    for name, taken in times.items():
        taken.sort()
        median, most = taken[len(taken) // 2], taken[int(0.99 * len(taken))]
        print(f"{name}: {len(taken)} times, median {median:.2f}, 99% {most:.2f}, worst {taken[-1]:.2f} ms")


if __name__ == "__main__":
    parts = {"time": print_time, "coach": print_coach, "luck": print_luck, "tells": print_tells}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--games", type=int, default=2000, help="for each figure")
    args = parser.parse_args()
    for part in args.parts:
        parts[part](args.games)
