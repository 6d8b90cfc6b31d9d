"""21 shown at once. Seats are A, B and C, clockwise."""

import pytest

from engine.game.events import Claimed, Lost, Opened, Shown
from engine.game.state import Entry, Roll
from engine.game.story import story
from engine.game.view import RecapLine, best_bluff
from engine.refusal import Code
from tests.engine.game.playing import played, refused

REAL, FALSE = "A rolls 21, claims 21", "A rolls 43, claims 21"


def shown(script, names="ABC", **rules):
    return played("mia", script, names, on_top="show", **rules)


@pytest.mark.parametrize(
    ("script", "rules", "paid", "opener"),
    [
        (REAL, {}, {"B": 2}, "C"),
        (FALSE, {}, {"A": 1}, "B"),
        (REAL, {"top_hits": "everyone"}, {"B": 1, "C": 1}, "C"),
        (FALSE, {"top_hits": "everyone", "top_stakes": "both"}, {"A": 2}, "B"),
        (REAL, {"top_hits": "everyone", "top_stakes": "all"}, {"B": 1, "C": 1}, "C"),
        (REAL, {"top_stakes": "all", "ending": "last_standing", "opener": "loser"}, {"B": 6}, "C"),
        (FALSE, {"opener": "lifter"}, {"A": 1}, "B"),
        (REAL, {"top_reverses": True}, {"B": 2}, "A"),
        (FALSE, {"top_reverses": True}, {"A": 1}, "B"),
        (REAL, {"direction": "counterclockwise"}, {"C": 2}, "B"),
        ("A shakes 21, claims 21", {}, {"B": 2}, "C"),
    ],
)
def test_who_pays_and_who_opens(script, rules, paid, opener):
    game = shown(script, **rules).game
    assert {loss.by: loss.amount for loss in game.outcome.losses} == paid
    assert game.turn == opener


def test_the_claim_and_the_dice_come_in_one_step():
    events = shown(FALSE).events
    assert events[-4:] == [Claimed("A", "21"), Shown("A", (4, 3), False), Lost("A", 1), Opened("B", 2)]


def test_the_direction_turns_and_turns_back_while_the_rules_stay():
    game = shown(REAL, top_reverses=True).then("A rolls, claims 43")
    seen = game.seen_by(None)
    assert (seen.turn, seen.direction, seen.rules.direction) == ("C", "counterclockwise", "clockwise")
    game.then("C rolls 21, claims 21")
    assert (game.paid, game.game.direction, game.game.turn) == (("B", 2), "clockwise", "C")


@pytest.mark.parametrize(
    ("script", "direction"),
    [
        (f"{REAL}; B lifts", "counterclockwise"),
        (f"{REAL}; B concedes", "clockwise"),
        ("A rolls 21, claims 66; B lifts", "clockwise"),
    ],
)
def test_without_showing_only_a_lifted_claim_of_a_real_21_turns_the_direction(script, direction):
    assert played("mia", script, top_reverses=True).game.direction == direction


def test_those_who_go_out_together_all_lose():
    game = shown("", "ABCD", top_hits="everyone").having("B", lives=1).having("D", lives=1).then(REAL).game
    assert (game.losers, game.winners) == (("B", "D"), ("A",))


def test_21_cannot_be_named_in_a_pass():
    game = shown("A rolls, claims 66", pass_on=True)
    assert game.choices.passes == ("66",)
    with refused(Code.ILLEGAL_MOVE, "21 cannot be passed"):
        game.then("B passes 21")
    with refused(Code.ILLEGAL_MOVE, "has come back"):
        game.then("B passes 66; C passes 66; A passes 66")


def test_the_story_has_the_dice_and_everyone_who_paid():
    game = shown(REAL, top_hits="everyone")
    (told,) = story([RecapLine(event, None) for event in game.events], game.game.rules)
    assert (told.turns[0].dice, told.outcome) == ((2, 1), game.game.outcome)


def test_a_shown_lie_is_no_bluff_to_be_proud_of():
    game = shown(FALSE)
    history = [Entry(number, event, Roll((4, 3), "A", True)) for number, event in enumerate(game.events)]
    assert best_bluff(history[:3], "A", game.game.rules)
    assert best_bluff(history, "A", game.game.rules) is None
