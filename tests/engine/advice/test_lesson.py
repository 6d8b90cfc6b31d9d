from typing import get_args

import pytest

from engine.advice import lesson
from engine.game import play
from engine.game.events import Lifted
from engine.game.rules import Rules
from engine.game.view import view


def played(choice):
    """The learner always takes the move at `choice` of those on offer."""
    game, _ = play.start(Rules().changed(lesson.RULES), ["learner", "teacher"], "learner", None)
    tips, events = [], []
    while step := lesson.step(view(game, None)):
        move = step.moves[choice % len(step.moves) if game.turn == "learner" else 0]
        game, happened = play.apply(game, game.turn, move, lambda step=step: step.dice)
        tips.append(step.tip)
        events += happened
    return game, tips, events


@pytest.mark.parametrize("choice", range(4))
def test_whatever_the_learner_chooses_they_lift_rightly_and_wrongly_face_21_and_win(choice):
    game, _, events = played(choice)
    lifts = [each for each in events if isinstance(each, Lifted) and each.by == "learner"]
    assert [(each.value, each.truthful) for each in lifts] == [("44", False), ("55", True), ("21", False)]
    assert game.winners == ("learner",)


def test_every_tip_is_met():
    assert {tip for choice in range(2) for tip in played(choice)[1]} == set(get_args(lesson.Tip))
