"""Bots against bots, and how far their results can be trusted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, cycle, islice
from math import sqrt
from random import Random
from statistics import NormalDist, fmean, pstdev

from msgspec import Struct

from engine.bots import LEVELS, Memory, choose
from engine.game import play
from engine.game.dice import Dice, Roller, ordered
from engine.game.events import Lost
from engine.game.moves import Move
from engine.game.rules import Rules
from engine.game.view import GameView, view
from engine.options import out_of_range
from engine.refusal import Code, Refused

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)

Seating = dict[str, int]  # from each player's name, in the order of the seats, to their entrant: 0 or 1
Player = Callable[[GameView, Random, Memory], Move]


class Pairing(Struct, frozen=True):
    """Two entrants share a table. At an odd one they take turns to have the spare seat."""

    rules: Rules
    seats: int
    entrants: tuple[str, str]
    alone: bool = False  # the first has one seat, and the second all the others

    def __post_init__(self) -> None:
        if self.rules.endless:
            raise Refused(Code.BAD_OPTION, "With glasses=0 a game never ends. Choose 1 or more.")
        if not play.MIN_PLAYERS <= self.seats <= play.MAX_PLAYERS:
            raise out_of_range("seats", f"{play.MIN_PLAYERS}-{play.MAX_PLAYERS}")


class Result(Struct, frozen=True):
    """One game, for the first of the two entrants."""

    won: float  # its share of the winners, since several can tie for the most lives left
    lost: float  # its share of the losers
    first_out: bool

    @classmethod
    def of(cls, seating: Seating, winners: Sequence[str], losers: Sequence[str], first_out: str) -> "Result":
        won, lost = (fmean(not seating[name] for name in names) for names in (winners, losers))
        return cls(won, lost, not seating[first_out])

    @classmethod
    def forfeited_by(cls, entrant: int) -> "Result":
        return cls(entrant, 1 - entrant, not entrant)

    @property
    def opposite(self) -> "Result":
        return Result(1 - self.won, 1 - self.lost, not self.first_out)


class Estimate(Struct, frozen=True):
    mean: float
    low: float
    high: float


class EntrantScore(Struct, frozen=True):
    """Many games, for one entrant."""

    wins: Estimate
    first_out: Estimate
    net: Estimate  # wins less losses, which is 0 between equals however the seats are shared


def seatings(match: Pairing, rng: Random) -> Iterator[Seating]:
    """Who sits where, game after game. The first seat opens.

    Every arrangement comes up in turn, each followed by its opposite, so that neither entrant is favoured by
    who opens or by who sits behind whom. A name stays with its entrant, so that a shark can get to know it.
    """
    groups = list(combinations(range(match.seats), 1 if match.alone else match.seats // 2))
    rng.shuffle(groups)
    for group in cycle(groups):
        for entrant in (0,) if match.alone else (0, 1):
            sides = [entrant if seat in group else 1 - entrant for seat in range(match.seats)]
            yield {f"{'ab'[side]}{sides[:seat].count(side) + 1}": side for seat, side in enumerate(sides)}


def seeded_roller(rng: Random) -> Roller:
    def roll() -> Dice:
        first, second = divmod(rng.randrange(36), 6)
        return ordered(first + 1, second + 1)

    return roll


def player_at(name: str) -> Player:
    level = next(level for level in LEVELS if level == name)
    return lambda seen, rng, memory: choose(level, seen, rng, memory)


def results(match: Pairing, games: int, seed: int, players: Sequence[Player] = ()) -> Iterator[Result]:
    """The games of one table. Its entrants are levels, unless `players` plays for them."""
    rng, memory = Random(seed), Memory()
    roll, players = seeded_roller(rng), players or [player_at(name) for name in match.entrants]
    for seating in islice(seatings(match, rng), games):
        game, _ = play.start(match.rules, list(seating), next(iter(seating)), roll)
        gone: list[str] = []
        while (name := game.turn) is not None:
            before = game
            game, events = play.apply(game, name, players[seating[name]](view(game, name), rng, memory), roll)
            if "shark" in match.entrants:
                memory.observe(view(before, None), events)
            gone += [event.by for event in events if isinstance(event, Lost) and event.out]
        yield Result.of(seating, game.winners, game.losers, gone[0])


def score(played: Iterable[Result]) -> EntrantScore:
    games = list(played)
    return EntrantScore(
        wilson(sum(game.won for game in games), len(games)),
        wilson(sum(game.first_out for game in games), len(games)),
        _net([game.won - game.lost for game in games]),
    )


def wilson(successes: float, trials: int) -> Estimate:
    """Wilson's interval. Shared wins vary less than whole ones, so for them it errs on the wide side."""
    mean = successes / trials
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    reach = _Z * sqrt(trials * mean * (1 - mean) + _Z**2 / 4) / (trials + _Z**2)
    return Estimate(mean, max(centre - reach, 0), min(centre + reach, 1))


def _net(games: Sequence[float]) -> Estimate:
    """Two wins and two losses are added, as Agresti and Coull do, so that a few games prove little."""
    padded = [*games, 1, 1, -1, -1]
    centre, reach = fmean(padded), _Z * pstdev(padded) / sqrt(len(padded))
    return Estimate(fmean(games), max(centre - reach, -1), min(centre + reach, 1))
