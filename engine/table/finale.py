"""Sums up a finished game from its public events."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from engine.game.dice import TOP
from engine.game.events import Claimed, Lost, Opened
from engine.game.public import Player
from engine.game.rules import Rules
from engine.game.stakes import standing
from engine.game.state import Entry, Game
from engine.table.score import tally
from engine.table.stored import MatchNotes
from engine.table.views import Award, AwardKind, Finale, FinaleRow

AWARDS_GIVEN = 4
CHART_POINTS = 100

Losses = dict[int, Counter[str]]  # by round: who paid how much


def finale(game: Game, history: Sequence[Entry], notes: MatchNotes) -> Finale:
    rules, losses = game.rules, _losses(history, notes)
    last_loss = {seat: number for number, paid in losses.items() for seat in paid}

    def result(player: Player) -> tuple[object, ...]:
        return standing(player), last_loss.get(player.name, 0) if player.out else game.round + 1

    results = sorted(map(result, game.players), reverse=True)
    glasses = rules.glasses or 1 + max(player.glasses for player in game.players)
    most = rules.lives * (glasses if rules.stakes == "sips" else 1)
    rows = [
        FinaleRow(
            name=player.name,
            place=1 + results.index(result(player)),
            lives=_chart(player.name, most - _paid(rules, player), losses, notes),
        )
        for player in game.players
    ]
    return Finale(
        losers=game.losers,
        winners=game.winners,
        ended_early=notes.ended_early,
        rounds=max(losses, default=0),
        most=most,
        rows=tuple(sorted(rows, key=lambda row: row.place)),
        awards=_awards(history, notes),
    )


def _paid(rules: Rules, player: Player) -> int:
    from_this_glass = 0 if player.out and rules.stakes == "sips" else rules.lives - player.lives
    return player.glasses * rules.lives + from_this_glass


def _losses(history: Sequence[Entry], notes: MatchNotes) -> Losses:
    losses: Losses = defaultdict(Counter)
    number = 0
    for event in (entry.event for entry in history):
        if isinstance(event, Opened):
            number = event.round
        elif isinstance(event, Lost):
            losses[number][notes.successors.get(event.by, event.by)] += event.amount
    return losses


def _chart(seat: str, left: int, losses: Losses, notes: MatchNotes) -> tuple[int | None, ...]:
    """Counted backwards, since a very long game has lost the start of its history."""
    points: list[int | None] = [left]
    for number, paid in reversed(losses.items()):
        left += paid[seat]
        points.append(left if number >= notes.dealt_in.get(seat, 0) else None)
    points.reverse()
    if len(points) <= CHART_POINTS:
        return tuple(points)
    return tuple(points[index * (len(points) - 1) // (CHART_POINTS - 1)] for index in range(CHART_POINTS))


def _awards(history: Sequence[Entry], notes: MatchNotes) -> tuple[Award, ...]:
    """A tie gets none. Everyone who has earned one gets it before anyone gets a second."""
    scores, own_moves = tally(history).items(), (each.event for each in history if not each.by_stand_in)
    counts: dict[AwardKind, dict[str, int]] = {
        "sharpest": {seat: score.good_lifts for seat, score in scores},
        "most_caught": {seat: score.lies for seat, score in scores},
        "boldest": Counter(each.by for each in own_moves if isinstance(each, Claimed) and each.value == TOP),
        "best_caller": {caller: right for caller, (right, _) in notes.calls.items()},
        "most_honest": {seat: score.truths for seat, score in scores},
        "jumpiest": {seat: score.bad_lifts for seat, score in scores},
    }
    earned: list[tuple[int, Award]] = []
    for kind, counted in counts.items():
        (seat, count), (_, second) = [*Counter(counted).most_common(2), ("", 0), ("", 0)][:2]
        if count > second:
            earned.append((sum(award.name == seat for _, award in earned), Award(kind, seat, count)))
    return tuple(award for _, award in sorted(earned, key=lambda each: each[0])[:AWARDS_GIVEN])
