"""Which games are solved for `hard`, under which titles."""

from collections import defaultdict
from collections.abc import Iterator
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
_HOUSE_RULES = ("equal_claims", "pass_on", "reroll", "truth", "on_top", "top_stakes")


def duel_chapters() -> Iterator[tuple[str, book.Chapter]]:
    for preset in book.DUEL_PRESETS:
        for score, solved in Duel(PRESETS[preset]).rounds.items():
            yield book.duel_title(preset, *score), solved.chapter()


def round_games() -> dict[str, tuple[Rules, int]]:
    house_rules = [
        Rules().changed(dict(zip(_HOUSE_RULES, values, strict=True)))
        for values in product(*(options.choices(Rules, key) for key in _HOUSE_RULES))
    ]
    games = [
        *product(house_rules, book.HOUSE_RULE_SEATS),
        *product(PRESETS.values(), range(MIN_PLAYERS, MAX_PLAYERS + 1)),
    ]
    return {
        book.round_title(rules, seats): (replace(rules, lives=_ALL_AT_STAKE), seats) for rules, seats in games
    }


def round_solutions() -> Iterator[tuple[str, Solution]]:
    batches: dict[tuple[int, bool, bool], dict[str, Rules]] = defaultdict(dict)
    for title, (rules, seats) in round_games().items():
        batches[seats, rules.equal_claims, rules.pass_on][title] = rules
    for (seats, _, _), batch in batches.items():
        yield from zip(batch, solve_rounds(list(batch.values()), seats), strict=True)
