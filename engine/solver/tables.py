"""Which games are solved for `hard`, and in which files."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product

from msgspec.structs import replace

from engine import options
from engine.bots import files, scores, strategies
from engine.game.play import MAX_PLAYERS, MIN_PLAYERS
from engine.game.rules import PRESETS, Preset, Rules
from engine.solver.duel import Duel
from engine.solver.rounds import Solution, solve_rounds
from engine.solver.scores import ScoreSolver

# In ordinary losses: what `top_stakes = all` is taken to cost in a round that knows no score.
_ALL_AT_STAKE = 4
_AHEAD = 5
_HOUSE_RULES = ("equal_claims", "pass_on", "reroll", "truth", "on_top", "top_stakes")


def duel_strategies() -> Iterator[tuple[str, strategies.RoundStrategy]]:
    for preset in strategies.DUEL_PRESETS:
        for score, played in Duel(PRESETS[preset]).rounds.items():
            yield strategies.duel_key(preset, *score), played.strategy()


def round_solutions() -> Iterator[tuple[str, Solution]]:
    house_rules = [
        Rules().changed(dict(zip(_HOUSE_RULES, values, strict=True)))
        for values in product(*(options.choices(Rules, key) for key in _HOUSE_RULES))
    ]
    for seats in strategies.HOUSE_RULE_SEATS:
        for rules, solution in _solved(house_rules, seats, ahead=0):
            yield strategies.house_rules_key(rules, seats), solution
    for seats in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        for rules, solution in _solved(PRESETS.values(), seats, ahead=_AHEAD):
            yield strategies.preset_key(rules, seats), solution


def _solved(games: Iterable[Rules], seats: int, ahead: int) -> Iterator[tuple[Rules, Solution]]:
    batches = defaultdict(list)
    for rules in games:
        batches[rules.equal_claims, rules.pass_on].append(replace(rules, lives=_ALL_AT_STAKE))
    for batch in batches.values():
        yield from zip(batch, solve_rounds(batch, seats, ahead=ahead), strict=True)


def _scores(preset: Preset, seats: int) -> bytes:
    rules = PRESETS[preset]
    rules = replace(rules, glasses=scores.SOLVED[preset, seats] // rules.lives)
    return scores.pack(preset, ScoreSolver(rules, seats).solve())


BUILDERS: dict[str, Callable[[], bytes]] = {
    strategies.DUELS: lambda: files.pack(dict(duel_strategies())),
    strategies.ROUNDS: lambda: files.pack({key: each.strategy for key, each in round_solutions()}),
    **{scores.file_name(*game): partial(_scores, *game) for game in scores.SOLVED},
}
