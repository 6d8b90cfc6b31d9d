"""Sums up a finished game. It is handed the events and never the history, so it cannot read a roll."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from engine.game.dice import TOP
from engine.game.events import Claimed, GameEvent, Lifted, Lost, Opened
from engine.game.public import Player
from engine.game.rules import Rules
from engine.game.stakes import standing
from engine.game.state import Game
from engine.table.stored import MatchNotes
from engine.table.views import Award, AwardKind, Finale, FinaleRow

AWARDS_GIVEN = 4
CHART_POINTS = 100

Losses = list[tuple[int, str, int]]  # the round, who paid, and how much


def finale(game: Game, events: Sequence[GameEvent], notes: MatchNotes) -> Finale:
    rules, losses = game.rules, _losses(events, notes)
    last_loss = {name: number for number, name, _ in losses}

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
        rounds=losses[-1][0] if losses else 0,
        most=most,
        rows=tuple(sorted(rows, key=lambda row: row.place)),
        awards=_awards(events, notes),
    )


def _paid(rules: Rules, player: Player) -> int:
    from_this_glass = 0 if player.out and rules.stakes == "sips" else rules.lives - player.lives
    return player.glasses * rules.lives + from_this_glass


def _losses(events: Sequence[GameEvent], notes: MatchNotes) -> Losses:
    losses, number = [], 0
    for event in events:
        if isinstance(event, Opened):
            number = event.round
        elif isinstance(event, Lost):
            losses.append((number, notes.renamed.get(event.by, event.by), event.amount))
    return losses


def _chart(name: str, left: int, losses: Losses, notes: MatchNotes) -> tuple[int | None, ...]:
    """Counted backwards, since a very long game has lost the start of its history."""
    points: list[int | None] = [left]
    for number, payer, amount in reversed(losses):
        left += amount * (payer == name)
        points.append(left if number >= notes.dealt_in.get(name, 0) else None)
    points.reverse()
    if len(points) <= CHART_POINTS:
        return tuple(points)
    return tuple(points[index * (len(points) - 1) // (CHART_POINTS - 1)] for index in range(CHART_POINTS))


def _feats(events: Sequence[GameEvent]) -> Iterator[tuple[AwardKind, str]]:
    for event in events:
        if isinstance(event, Lifted):
            yield ("jumpiest" if event.truthful else "sharpest"), event.by
            yield ("most_honest" if event.truthful else "most_caught"), event.claimant
        elif isinstance(event, Claimed) and event.value == TOP:
            yield "boldest", event.by


def _awards(events: Sequence[GameEvent], notes: MatchNotes) -> tuple[Award, ...]:
    """A tie gets none. Everyone who has earned one gets it before anyone gets a second."""
    counts: dict[AwardKind, Counter[str]] = {kind: Counter() for kind in get_args(AwardKind)}
    for kind, name in _feats(events):
        counts[kind][name] += 1
    counts["best_caller"].update({name: right for name, (right, _) in notes.calls.items()})
    earned: list[tuple[int, Award]] = []
    for kind, counted in counts.items():
        (name, count), (_, second) = [*counted.most_common(2), ("", 0), ("", 0)][:2]
        if count > second:
            earned.append((sum(award.name == name for _, award in earned), Award(kind, name, count)))
    return tuple(award for _, award in sorted(earned, key=lambda each: each[0])[:AWARDS_GIVEN])
