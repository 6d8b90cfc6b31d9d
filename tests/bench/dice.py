"""A chi-square test of the dice that real games use."""

from collections import Counter
from itertools import product

from scipy.stats import chisquare

from engine.game.dice import roll_dice
from tests.bench.figures import Figure

SIGNIFICANCE = 0.001  # fair dice fail one run in a thousand


async def measure(options):
    ways = Counter((max(pair), min(pair)) for pair in product(range(1, 7), repeat=2))
    rolled = Counter(roll_dice() for _ in range(options.rolls))
    observed = [rolled[dice] for dice in ways]
    result = chisquare(observed, [sum(observed) * count / ways.total() for count in ways.values()])
    yield (
        f"dice: {options.rolls} rolls",
        [
            Figure("rolls that two dice cannot show", options.rolls - sum(observed)).must_be("=", 0),
            Figure(f"chi-square, {len(ways) - 1} degrees of freedom", float(result.statistic)),
            Figure("p", float(result.pvalue)).must_be(">", SIGNIFICANCE),
        ],
    )
