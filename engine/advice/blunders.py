"""The moves of a game that were plainly bad.

A move counts only if it cost its player the round, is of a kind that a sentence explains, and carried far
more risk than another move, both at this table and among ordinary players. A bad move that happened to work
may have been a good read, and a close call teaches nothing.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from engine.advice.coach import Option, advise, risks_among_people
from engine.advice.replay import Played, ReplayStep
from engine.bots.mix import CONCEDE, LIFT, ROLL
from engine.game.dice import TOP, Value, value_of
from engine.game.moves import Move
from engine.game.view import GameView, view

Kind = Literal[
    "hasty_lift",  # the claim was probably true, and easy to beat
    "hopeless_roll",  # the claim was hard to beat, and may well have been false
    "needless_lie",  # the dice were good enough
    "needless_reroll",  # likewise
    "wild_lie",  # a lie was needed, but a smaller one would have been believed more often
    "gave_up_for_nothing",  # a wrong lift would have cost no more
]

MOST_BLUNDERS = 3
_PLAINLY_WORSE = 0.25  # more risk
_EASY_TO_BEAT, _HARD_TO_BEAT = 14, 6  # rolls in 36


class Blunder(Struct, frozen=True, kw_only=True):
    kind: Kind
    round: int
    standing: Value | None
    held: Value | None  # the player's own dice, if they had looked
    made: Option
    better: Option


class _Suspect(Struct, frozen=True):
    gap: float
    kind: Kind
    seen: GameView
    made: Move
    better: Move


def blunders(played: Played, steps: Sequence[ReplayStep]) -> tuple[Blunder, ...]:
    """The worst few, in the order of the game."""
    suspects = sorted(_suspects(played, steps), key=lambda each: -each.gap)[:MOST_BLUNDERS]
    found = [blunder for suspect in suspects if (blunder := _confirmed(played, suspect))]
    return tuple(sorted(found, key=lambda each: each.round))


def _suspects(played: Played, steps: Sequence[ReplayStep]) -> Iterator[_Suspect]:
    """The worst move, if there is one, of the player's last turn in each round that they paid for."""
    for _, its_steps in groupby(steps, lambda step: step.before.round):
        *_, last = moves = list(its_steps)
        if last.before.player(played.you) == last.after.player(played.you):
            continue
        mine = [index for index, step in enumerate(moves) if step.before.turn == played.you]
        starts = [index for index in mine if moves[index].before.stage == "start"]
        turn = [moves[index] for index in mine if index >= starts[-1]] if starts else []
        found = (
            _suspect(view(step.before, played.you), step.move) for step in turn if not step.line.by_stand_in
        )
        if worst := max(filter(None, found), key=lambda each: each.gap, default=None):
            yield worst


def _suspect(seen: GameView, made: Move) -> _Suspect | None:
    if not (seen.claim or seen.rolled):
        return None
    risks = risks_among_people(seen)
    if made not in risks or (named := _kind(seen, made, risks)) is None:
        return None
    kind, better = named
    gap = risks[made] - risks.get(better, 1)
    return _Suspect(gap, kind, seen, made, better) if _is_plain(kind, gap) else None


def _is_plain(kind: Kind, gap: float) -> bool:
    return gap > 0 if kind == "gave_up_for_nothing" else gap >= _PLAINLY_WORSE


def _kind(seen: GameView, made: Move, risks: Mapping[Move, float]) -> tuple[Kind, Move] | None:
    """What kind of blunder `made` would be, and the better move."""
    rules = seen.rules
    if made == CONCEDE and seen.costs and seen.costs.concede == seen.costs.wrong_lift:
        return "gave_up_for_nothing", LIFT
    if seen.claim and not seen.rolled and seen.claim.value != TOP:
        rolls = rules.rolls_above(seen.claim.value)
        if made == LIFT and rolls >= _EASY_TO_BEAT:
            return "hasty_lift", ROLL
        if made == ROLL and rolls <= _HARD_TO_BEAT:
            return "hopeless_roll", LIFT
    if not (seen.rolled and seen.dice):
        return None
    held = value_of(seen.dice)
    if made.value and rules.is_true(made.value, held):
        return None
    if held in seen.choices.claims:
        return "needless_lie" if made.value else "needless_reroll", Move("claim", held)
    if made.value is None:
        return None
    lower = [move for move in risks if move.value and rules.rank(move.value) < rules.rank(made.value)]
    return ("wild_lie", min(lower, key=risks.__getitem__)) if lower else None


def _confirmed(played: Played, suspect: _Suspect) -> Blunder | None:
    """With the figures that the coach would have shown, unless the table or the score excuses the move."""
    seen = suspect.seen
    advice = advise(seen, played.levels)
    assert advice
    options = {option.move: option for option in advice.options}
    made, better = options.get(suspect.made), options.get(suspect.better)
    if not (made and better and _is_plain(suspect.kind, made.risk - better.risk)):
        return None
    if advice.options[0].risk > better.risk:
        return None
    return Blunder(
        kind=suspect.kind,
        round=seen.round,
        standing=seen.claim.value if seen.claim else None,
        held=value_of(seen.dice) if seen.dice else None,
        made=made,
        better=better,
    )
