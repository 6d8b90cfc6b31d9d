"""Seats are A, B and C, clockwise."""

from engine.game.events import Conceded, Lifted, Lost, Opened
from engine.refusal import Code
from tests.engine.game.playing import played, refused


def pays_and_opens(game):
    return (*game.paid, game.game.turn)


def test_in_mia_a_caught_liar_loses_a_life_and_the_lifter_opens():
    game = played("mia", "A rolls 43, claims 54; B lifts")
    assert game.events[-3:] == [Lifted("B", (4, 3), False, "A", "54"), Lost("A", 1), Opened("B", 2)]
    assert [player.lives for player in game.game.players] == [5, 6, 6]


def test_in_mia_dice_worth_more_than_the_claim_make_it_true():
    assert pays_and_opens(played("mia", "A rolls 65, claims 54; B lifts")) == ("B", 1, "C")


def test_in_mia_double_1_is_worth_more_than_65():
    assert pays_and_opens(played("mia", "A rolls 11, claims 65; B lifts")) == ("B", 1, "C")


def test_a_mia_that_was_not_claimed_costs_the_lifter_one_life():
    assert pays_and_opens(played("mia", "A rolls 21, claims 66; B lifts")) == ("B", 1, "C")


def test_a_false_mia_costs_the_claimant_one_life():
    assert pays_and_opens(played("mia", "A rolls 22, claims 21; B lifts")) == ("A", 1, "B")


def test_lifting_a_real_mia_costs_two_lives():
    assert pays_and_opens(played("mia", "A rolls 21, claims 21; B lifts")) == ("B", 2, "C")


def test_conceding_to_a_mia_costs_one_life_and_nobody_learns_the_dice():
    game = played("mia", "A rolls 31, claims 21; B concedes")
    assert game.events[-3:] == [Conceded("B", "A"), Lost("B", 1), Opened("C", 2)]
    assert game.game == played("mia", "A rolls 21, claims 21; B concedes").game


def test_after_66_the_only_claim_is_21():
    assert played("mia", "A rolls, claims 66; B rolls").choices.claims == ("21",)


def test_the_passer_alone_answers_for_a_passed_lie():
    game = played("mia", "A rolls 43, claims 54; B passes 54; C lifts", pass_on=True)
    assert pays_and_opens(game) == ("B", 1, "C")


def test_a_raised_pass_is_true_if_the_old_dice_reach_it():
    game = played("mia", "A rolls 66, claims 54; B passes 61; C lifts", pass_on=True)
    assert pays_and_opens(game) == ("C", 1, "A")


def test_a_value_passed_all_the_way_round_cannot_be_passed_unchanged_again():
    game = played("mia", "A rolls, claims 54; B passes 54; C passes 54", pass_on=True)
    assert game.choices.moves == ("roll", "roll_blind", "pass", "lift")
    assert game.choices.passes == game.game.rules.above("54")
    with refused(Code.ILLEGAL_MOVE, "61"):
        game.then("A passes 54")


def test_in_maya_a_wrong_lifter_takes_a_sip_and_opens():
    assert pays_and_opens(played("maya", "A rolls 54, claims 54; B lifts")) == ("B", 1, "B")


def test_in_maya_claiming_less_than_the_dice_show_is_a_lie():
    assert pays_and_opens(played("maya", "A rolls 65, claims 54; B lifts")) == ("A", 1, "A")


def test_a_false_maya_empties_the_liars_glass():
    game = played("maya", "A rolls 53, claims 21; B lifts")
    assert game.events[-2:] == [Lost("A", 6, emptied=True), Opened("A", 2)]


def test_a_matched_maya_must_be_lifted_and_empties_the_lifters_glass():
    game = played("maya", "A rolls, claims 21; B rolls 21, claims 21")
    assert game.choices.moves == ("lift",)
    assert game.then("C lifts").events[-2:] == [Lost("C", 6, emptied=True), Opened("C", 2)]


def test_failing_to_match_a_maya_empties_the_believers_glass():
    game = played("maya", "A rolls, claims 21; B rolls 42")
    assert game.choices.claims == ("21",)
    assert game.then("B claims 21; C lifts").events[-2:] == [Lost("B", 6, emptied=True), Opened("B", 2)]
