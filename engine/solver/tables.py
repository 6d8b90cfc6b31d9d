"""Which games are solved for `hard`, under which titles."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from msgspec.structs import replace

from engine import options
from engine.bots import book
from engine.game.play import MAX_PLAYERS, MIN_PLAYERS
from engine.game.rules import PRESETS, Rules
from engine.solver.duel import Duel
from engine.solver.rounds import Solution, solve_rounds

# In ordinary losses: what `top_stakes = all` is taken to cost in a round that knows no score.
_ALL_AT_STAKE = 4
_AHEAD = 5
_HOUSE_RULES = ("equal_claims", "pass_on", "reroll", "truth", "on_top", "top_stakes")


def duel_chapters() -> Iterator[tuple[str, book.Chapter]]:
    for preset in book.DUEL_PRESETS:
        for score, played in Duel(PRESETS[preset]).rounds.items():
            yield book.duel_title(preset, *score), played.chapter()


def round_solutions() -> Iterator[tuple[str, Solution]]:
    house_rules = [
        Rules().changed(dict(zip(_HOUSE_RULES, values, strict=True)))
        for values in product(*(options.choices(Rules, key) for key in _HOUSE_RULES))
    ]
    for seats in book.HOUSE_RULE_SEATS:
        for rules, solution in _solved(house_rules, seats, ahead=0):
            yield book.house_title(rules, seats), solution
    for seats in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        for rules, solution in _solved(PRESETS.values(), seats, ahead=_AHEAD):
            yield book.preset_title(rules, seats), solution


def _solved(games: Iterable[Rules], seats: int, ahead: int) -> Iterator[tuple[Rules, Solution]]:
    batches = defaultdict(list)
    for rules in games:
        batches[rules.equal_claims, rules.pass_on].append(replace(rules, lives=_ALL_AT_STAKE))
    for batch in batches.values():
        yield from zip(batch, solve_rounds(batch, seats, ahead=ahead), strict=True)
