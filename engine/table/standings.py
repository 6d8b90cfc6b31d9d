"""The one count of a game, for a table's standings, its awards and a player's records alike."""

from collections import defaultdict
from collections.abc import Iterable

from engine.game.events import Claimed, Lifted, Lost, Passed, Uncovered
from engine.game.state import Entry
from engine.table.score import Score
from engine.table.stored import FinishedGame

Scores = defaultdict[str, Score]  # by id


def tally(entries: Iterable[Entry]) -> Scores:
    """What uncovered dice have shown about each player. A stand-in's moves count for nobody."""
    scores: Scores = defaultdict(Score)
    own_claim = True
    for entry in entries:
        event = entry.event
        if isinstance(event, Claimed | Passed):
            own_claim = not entry.by_stand_in
        if isinstance(event, Uncovered) and own_claim:
            scores[event.claimant] += Score(truths=1) if event.truthful else Score(lies=1)
        if isinstance(event, Lifted) and not entry.by_stand_in:
            scores[event.by] += Score(bad_lifts=1) if event.truthful else Score(good_lifts=1)
    return scores


def results(game: FinishedGame) -> Scores:
    """A game counts once somebody has paid, however it ended. Before that, it is a false start."""
    scores: Scores = defaultdict(Score)
    if any(isinstance(entry.event, Lost) for entry in game.history):
        for seat in game.seats:
            scores[seat] = Score(games=1, wins=int(seat in game.winners), losses=int(seat in game.losers))
    return scores
