"""What one finished game adds to its players' records. Only `bluffing` reads a hidden roll."""

from collections import Counter, defaultdict

from engine.game.dice import Dice, value_of
from engine.game.events import Claimed, Lifted, Lost, Opened, Passed, Peeked
from engine.table.stored import FinishedGame

Tallies = defaultdict[str, Counter[str]]  # by the name in the game, then by figure


def is_complete(game: FinishedGame) -> bool:
    """An owner who could end a game while ahead would win every one. An endless game has no other end."""
    if not game.ended_early:
        return True
    return game.rules.endless and any(isinstance(entry.event, Lost) for entry in game.history)


def is_ranked(game: FinishedGame) -> bool:
    """Wins against bots alone can be had by the thousand, so the leaderboard leaves them out."""
    return is_complete(game) and sum(each.bot is None for each in game.participants) > 1


def standings(game: FinishedGame) -> Tallies:
    tallies: Tallies = defaultdict(Counter)
    if is_complete(game):
        for each in game.participants:
            tallies[each.name].update(games=1, wins=int(each.name in game.winners))
    for entry in game.history:
        if isinstance(entry.event, Lifted) and not entry.by_stand_in:
            tallies[entry.event.by]["bad_lifts" if entry.event.truthful else "good_lifts"] += 1
    return tallies


def bluffing(game: FinishedGame) -> Tallies:
    tallies: Tallies = defaultdict(Counter)
    roller: str | None = None
    dice: Dice | None = None
    seen = False
    bluffer: str | None = None  # who answers for a bluff of their own just now
    for entry in game.history:
        event = entry.event
        if entry.roll:
            roller, dice, seen, bluffer = entry.roll.by, entry.roll.dice, entry.roll.seen, None
        elif isinstance(event, Peeked):
            seen = True
        elif isinstance(event, Claimed) and dice and seen and event.by == roller and not entry.by_stand_in:
            tallies[event.by]["claims"] += 1
            if not game.rules.is_true(event.value, value_of(dice)):
                tallies[event.by]["bluffs"] += 1
                bluffer = event.by
        elif isinstance(event, Lifted) and event.claimant == bluffer:
            tallies[event.claimant]["caught"] += 1
        elif isinstance(event, Passed | Opened):
            bluffer = None
    return tallies
