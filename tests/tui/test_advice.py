"""The lesson, the coach and the review on a screen."""

import pytest
from msgspec.structs import replace

from engine.advice.lesson import step
from engine.table.commands import Play, Start
from tests.support.stage import Stage
from tests.tui.plain_stage import Stage as PlainStage
from tui.text import guide


def shows(player, text):
    """Whether every word of `text` is there, in order, however the lines break."""
    words = iter(player.text.split())
    return all(word in words for word in text.split())


@pytest.mark.parametrize(
    ("size", "language", "mouse"),
    [
        ((40, 10), "de", False),
        ((40, 16), "fr", True),
        ((43, 33), "de", True),
        ((80, 24), "en", True),
        ((170, 40), "en", False),
    ],
)
async def test_every_tip_of_the_lesson_is_shown_whole(size, language, mouse):
    async with Stage(size, env={"LANG": language}) as stage:
        client = stage.client("ana")
        client.preferences = replace(client.preferences, mouse=mouse)
        ana = await stage.player("ana", client=client)
        client.guided_game()
        await stage.settle()
        while True:
            game = ana.view.game
            assert shows(ana, guide.tip(ana.conversation.look.words, game)), ana.text
            if not game.turn:
                break
            if ana.view.my_turn:
                move = step(game).moves[-1]
                client.handle.do(Play(move.kind, move.value))
            await stage.advance(0 if game.turn == "ana" else 1.2)


async def test_the_coach_compares_the_choices_and_the_table_sees_it(stage):
    ana, ben, cem = await stage.table("ana", "ben", "cem")
    await stage.turn(ana, "42", "42")
    await stage.turn(ben, "31", "54")
    await cem.type("c")
    assert shows(cem, "Advice: roll. roll: you pay 23 times in 100. lift: you pay 75 times in 100.")
    assert "cem asks the coach" in ana.text
    assert "Advice" not in ana.text


async def test_the_review_is_one_key_from_the_finale_and_from_my_records(stage):
    ana, ben = await stage.table("ana", "ben", rules={"lives": 1}, start=False)
    for _ in range(10):
        ana.client.handle.do(Start())
        await stage.turn(ana, "33", "55")
        ben.client.handle.do(Play("lift"))
    await stage.settle()
    assert "review" in ana.text
    blunder, tell = "You claimed 55, although your 33 was good enough.", "you are lying 10 times in 10."
    await ana.type("c")
    assert shows(ana, f"The dice were kind: {blunder} {tell}")
    await ben.type("c")
    assert shows(ben, "No plain mistake cost you a round. Nothing stands out in your last 10 games.")
    assert "Show them first" in await ben.type("\x1bhc")
    await ana.type("\x1bqrc")
    assert shows(ana, blunder)
    await ana.type("\x1b\r")
    assert shows(ana, f"{tell} Next, try: easy.")


async def test_a_value_that_the_lesson_does_not_take_is_not_called_too_low(stage):
    ana = await stage.player("ana")
    ana.client.guided_game()
    await stage.settle()
    assert "not 21" in await ana.type("r21")


def test_in_plain_mode_the_lesson_the_coach_and_the_review_are_sentences():
    stage = PlainStage()
    eve = stage.player("eve")
    assert "dice of this lesson are set" in eve("learn")
    assert "3 and 5 make 53" in eve("roll")
    assert "follow the tip" in eve("66")
    ana, ben = stage.table("ana", "ben", options=["lives 1"])
    stage.turn(ana, "33", "55")
    assert "in 100. " in ben("coach")
    assert "ben asks the coach" in ana()
    assert "review" in ben("lift")
    assert "Better: claim 33" in ana("review")
    assert "Better: claim 33" in ana("leave", "review 1")
    assert "Next, try: easy." in ana("records")
