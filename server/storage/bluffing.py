"""How a player has bluffed in one finished game. It reads hidden rolls, so it is for that player alone."""

from collections import Counter, defaultdict

from engine.game.dice import Dice, value_of
from engine.game.events import Claimed, Opened, Passed, Peeked, Uncovered
from engine.table.stored import FinishedGame

Tallies = defaultdict[str, Counter[str]]  # by seat, then by figure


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
        elif isinstance(event, Uncovered) and event.claimant == bluffer:
            tallies[event.claimant]["caught"] += 1
        elif isinstance(event, Passed | Opened):
            bluffer = None
    return tallies
