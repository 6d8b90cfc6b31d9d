"""The moves of a game that were plainly bad.

A move counts only if it cost its player the round, is of a kind that a sentence explains, and carried far
more risk than another move, both at this table and among ordinary players. A bad move that happened to work
may have been a good read, and a close call teaches nothing.
"""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from operator import itemgetter
from typing import Literal

from msgspec import Struct

from engine.advice.coach import Option, advise, risks_among_people
from engine.advice.replay import Played, ReplayStep, Round, replay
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

# Every table waits for a review. Checking a move takes twice as long among more than two players.
_MOST_BETWEEN_TWO, _MOST_AMONG_MORE = 3, 2
_ROUNDS_EXAMINED = 8  # the last that were lost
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
    kind: Kind
    seen: GameView
    made: Move
    others: Sequence[Move]  # that might be better

    def better(self, risks: Mapping[Move, float]) -> tuple[float, Move] | None:
        """The best of the others and the risk that it saves, if it is plainly better."""
        best = min((move for move in self.others if move in risks), key=risks.__getitem__, default=None)
        if best is None or self.made not in risks:
            return None
        if self.kind == "hasty_lift" and risks[LIFT] <= 0.5:  # the claim was not probably true
            return None
        gap = risks[self.made] - risks[best]
        return (gap, best) if gap > 0 and (gap >= _PLAINLY_WORSE or self.made == CONCEDE) else None


def blunders(played: Played, rounds: Sequence[Round]) -> tuple[Blunder, ...]:
    """The worst few, in the order of the game."""
    lost = [each for each in rounds if each.after[played.you] != each.start.player(played.you)]
    suspects = filter(None, (_worst_move(each, played.you) for each in lost[-_ROUNDS_EXAMINED:]))
    most = _MOST_BETWEEN_TWO if len(played.seats) == 2 else _MOST_AMONG_MORE
    worst = nlargest(most, suspects, key=itemgetter(0))
    found = [blunder for _, suspect in worst if (blunder := _confirmed(played, suspect))]
    return tuple(sorted(found, key=lambda each: each.round))


def _worst_move(lost: Round, you: str) -> tuple[float, _Suspect] | None:
    """Of the player's last turn, among ordinary players, with the risk that it added."""
    turn: list[ReplayStep] = []
    for step in replay(lost):
        if step.before.turn == you:
            turn = [step] if step.before.stage == "start" else [*turn, step]
    suspects = (_suspect(view(step.before, you), step.move) for step in turn if not step.by_stand_in)
    found = ((each.better(risks_among_people(each.seen)), each) for each in suspects if each)
    return max(((better[0], each) for better, each in found if better), key=itemgetter(0), default=None)


def _suspect(seen: GameView, made: Move) -> _Suspect | None:
    rules = seen.rules
    if made == CONCEDE and seen.costs and seen.costs.concede == seen.costs.wrong_lift:
        return _Suspect("gave_up_for_nothing", seen, made, [LIFT])
    if seen.claim and not seen.rolled and seen.claim.value != TOP:
        rolls = rules.rolls_above(seen.claim.value)
        if made == LIFT and rolls >= _EASY_TO_BEAT:
            return _Suspect("hasty_lift", seen, made, [ROLL])
        if made == ROLL and rolls <= _HARD_TO_BEAT:
            return _Suspect("hopeless_roll", seen, made, [LIFT])
    if not (seen.rolled and seen.dice):
        return None
    held, claims = value_of(seen.dice), seen.choices.claims
    if made.value and rules.is_true(made.value, held):
        return None
    if held in claims:
        return _Suspect(
            "needless_lie" if made.value else "needless_reroll", seen, made, [Move("claim", held)]
        )
    lower = claims[: claims.index(made.value)] if made.value else ()
    return _Suspect("wild_lie", seen, made, [Move("claim", value) for value in lower]) if lower else None


def _confirmed(played: Played, suspect: _Suspect) -> Blunder | None:
    """With the figures that the coach would have shown, unless the table or the score excuses the move."""
    seen = suspect.seen
    advice = advise(seen, played.levels)
    assert advice
    risks = {option.move: option.risk for option in advice.options}
    _, better = suspect.better(risks) or (0, None)
    if better is None or advice.options[0].risk > risks[better]:
        return None
    return Blunder(
        kind=suspect.kind,
        round=seen.round,
        standing=seen.claim.value if seen.claim else None,
        held=value_of(seen.dice) if seen.dice else None,
        made=Option(suspect.made, risks[suspect.made]),
        better=Option(better, risks[better]),
    )
