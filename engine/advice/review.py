"""What one player is told after a game, and what is kept of it for later ones."""

from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from engine.advice import tells
from engine.advice.blunders import Blunder, blunders
from engine.advice.luck import luck
from engine.advice.replay import Played, rounds
from engine.advice.tells import Counts, Tell
from engine.bots import LEVELS, Level
from engine.game import stakes
from engine.game.events import Claimed

_GAMES_TO_JUDGE = 3
_AHEAD, _BEHIND = 0.1, -0.15  # of a win for each game, without luck, beyond a fair share


class Review(Struct, frozen=True, kw_only=True):
    luck: float | None  # what the dice added to the player's chance of winning, if that can be said
    estimated: bool  # some claims came without their odds, as a person's do
    blunders: tuple[Blunder, ...]
    tells: tuple[Tell, ...]
    checked: bool  # the game could be played again, so having no blunders means something
    games: int  # that the tells come from

    def __repr__(self) -> str:
        return "Review(hidden)"


class Trial(Struct, frozen=True, array_like=True):
    """A whole game, alone against bots of one level."""

    level: Level
    seats: int
    won: float  # a tie splits the win
    luck: float


class Notes(Struct, frozen=True):
    """What is stored beside a player's rolls, so that their records need not go through every game again."""

    counts: Counts
    trial: Trial | None = None


class Progress(Struct, frozen=True, kw_only=True):
    """Against one level. The last three are shares of the games."""

    level: Level
    games: int
    won: float
    without_luck: float
    fair: float  # what equal players would win at those tables


def review(played: Played, earlier: Sequence[Notes]) -> Review:
    """`earlier` is of the player's games before this one, the latest first."""
    its_rounds = rounds(played)
    games = [tells.count(played), *(each.counts for each in earlier)][: tells.GAMES_COUNTED]
    return Review(
        luck=luck(played, its_rounds),
        estimated=any(
            isinstance(line.event, Claimed) and line.event.by != played.you and not line.odds
            for line in played.lines
        ),
        blunders=blunders(played, its_rounds),
        tells=tells.tells(games),
        checked=bool(its_rounds),
        games=len(games),
    )


def notes(played: Played) -> Notes:
    return Notes(tells.count(played), _trial(played))


def _trial(played: Played) -> Trial | None:
    levels = {played.levels.get(seat) for seat in played.seats if seat != played.you}
    if len(levels) != 1 or (level := levels.pop()) is None or any(line.by_stand_in for line in played.lines):
        return None
    its_rounds = rounds(played)
    if (gift := luck(played, its_rounds)) is None:
        return None
    players = list(its_rounds[-1].after.values())
    if not stakes.is_decided(played.rules, players):
        return None
    winners = stakes.leaders(players)
    return Trial(level, len(played.seats), (played.you in winners) / len(winners), round(gift, 3))


def progress(games: Sequence[Notes]) -> tuple[Progress, ...]:
    """For each level that was played, the weakest first."""
    trials = [each.trial for each in games if each.trial]
    by_level = {level: [each for each in trials if each.level == level] for level in LEVELS}
    return tuple(
        Progress(
            level=level,
            games=len(its),
            won=fmean(each.won for each in its),
            without_luck=max(0, min(fmean(each.won - each.luck for each in its), 1)),
            fair=fmean(1 / each.seats for each in its),
        )
        for level, its in by_level.items()
        if its
    )


def next_opponent(levels: Sequence[Progress]) -> Level:
    """The strongest level played, or the one beside it once a few games show that it is no match."""
    if not levels:
        return LEVELS[0]
    best = levels[-1]
    lead = best.without_luck - best.fair if best.games >= _GAMES_TO_JUDGE else 0
    # Nobody stays ahead of `hard`, so holding one's own is enough there.
    ahead = _BEHIND / 3 if best.level == "hard" and best.games >= _GAMES_TO_JUDGE else _AHEAD
    step = 1 if lead > ahead else -1 if lead < _BEHIND else 0
    return LEVELS[max(0, min(LEVELS.index(best.level) + step, len(LEVELS) - 1))]
