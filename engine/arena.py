"""Bots against bots, and how far their results can be trusted."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, cycle, islice
from math import sqrt
from random import Random
from statistics import NormalDist

from msgspec import Struct

from engine.bots import Level, choose
from engine.game import play
from engine.game.dice import Dice, ordered
from engine.game.events import Lost
from engine.game.rules import Rules
from engine.game.view import view
from engine.options import out_of_range
from engine.refusal import Code, Refused

CONFIDENCE = 0.95


class Match(Struct, frozen=True):
    """Two levels share a table. At an odd one they take turns to have the spare seat."""

    rules: Rules
    seats: int
    levels: tuple[Level, Level]

    def __post_init__(self) -> None:
        if self.rules.endless:
            raise Refused(Code.BAD_OPTION, "With glasses=0 a game never ends. Choose 1 or more.")
        if not play.MIN_PLAYERS <= self.seats <= play.MAX_PLAYERS:
            raise out_of_range("seats", f"{play.MIN_PLAYERS}-{play.MAX_PLAYERS}")


class Result(Struct, frozen=True):
    """One game, for the first of the two levels."""

    won: float  # its share of the winners, since several can tie for the most lives left
    first_out: bool


class Rate(Struct, frozen=True):
    mean: float
    low: float
    high: float


class Score(Struct, frozen=True):
    """Many games, for the first of the two levels. Between equals both rates are a half."""

    wins: Rate
    first_out: Rate


def seatings(seats: int, rng: Random) -> Iterator[tuple[bool, ...]]:
    """Which seats the first level has, game after game. The first seat opens.

    Every arrangement comes up in turn, each followed by its opposite, so that neither level is favoured by
    who opens or by who sits behind whom.
    """
    halves = list(combinations(range(seats), seats // 2))
    rng.shuffle(halves)
    for half in cycle(halves):
        yield tuple(seat in half for seat in range(seats))
        yield tuple(seat not in half for seat in range(seats))


def results(match: Match, games: int, seed: int) -> Iterator[Result]:
    rng = Random(seed)
    for seating in islice(seatings(match.seats, rng), games):
        yield _play(match, seating, rng)


def _play(match: Match, seating: Sequence[bool], rng: Random) -> Result:
    def roll() -> Dice:
        first, second = divmod(rng.randrange(36), 6)
        return ordered(first + 1, second + 1)

    is_first = {str(seat): mine for seat, mine in enumerate(seating)}
    game, _ = play.start(match.rules, list(is_first), "0", roll)
    gone: list[str] = []
    while game.turn is not None:
        level = match.levels[0 if is_first[game.turn] else 1]
        game, events = play.apply(game, game.turn, choose(level, view(game, game.turn), rng), roll)
        gone += [event.by for event in events if isinstance(event, Lost) and event.out]
    return Result(sum(is_first[name] for name in game.winners) / len(game.winners), is_first[gone[0]])


def score(played: Iterable[Result]) -> Score:
    games = list(played)
    return Score(
        wilson(sum(game.won for game in games), len(games)),
        wilson(sum(game.first_out for game in games), len(games)),
    )


def wilson(successes: float, trials: int) -> Rate:
    """Wilson's interval. Shared wins vary less than whole ones, so for them it errs on the wide side."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    mean = successes / trials
    centre = (successes + z**2 / 2) / (trials + z**2)
    reach = z * sqrt(trials * mean * (1 - mean) + z**2 / 4) / (trials + z**2)
    return Rate(mean, max(centre - reach, 0), min(centre + reach, 1))
