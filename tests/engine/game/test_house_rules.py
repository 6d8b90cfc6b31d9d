from pathlib import Path

import pytest

from engine.game import play
from engine.game.events import Lost
from engine.game.public import Player
from engine.game.rules import PRESETS, Rules
from engine.refusal import Code
from engine.table.settings import TableSettings
from tests.engine.game.playing import VALUES, played, refused

LIE = "A rolls 31, claims 54; B lifts"
TRUTH = "A rolls 54, claims 54; B lifts"
FALSE_TOP = "A rolls 31, claims 21; B lifts"
REAL_TOP = "A rolls 21, claims 21; B lifts"

DOCS = Path(__file__).parents[3] / "docs"
RULE_BOOK = (DOCS / "rules.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("key", [key for key in Rules.__struct_fields__ if key != "preset"])
def test_the_four_presets_are_as_the_rule_book_tables_them(key):
    values = " | ".join(str(getattr(rules, key)).lower() for rules in PRESETS.values())
    assert f"| `{key}` | {values} |" in RULE_BOOK


@pytest.mark.parametrize("key", [*TableSettings.__struct_fields__, "password"])
def test_the_manual_explains_every_table_setting(key):
    assert f"| `{key}` |" in (DOCS / "tables.md").read_text(encoding="utf-8")


class TestStakes:
    def test_everyone_starts_with_the_agreed_lives(self):
        assert {player.lives for player in played("mia", lives=12).game.players} == {12}

    def test_the_penalty_is_the_ordinary_loss_and_the_price_of_conceding(self):
        assert played("mia", LIE, penalty=3).paid == ("A", 3)
        assert played("mia", "A rolls, claims 21; B concedes", penalty=3).paid == ("B", 3)

    @pytest.mark.parametrize(
        ("top_stakes", "liar", "doubter"), [("doubter", 2, 4), ("both", 4, 4), ("all", 9, 9)]
    )
    def test_a_lifted_21_costs_more(self, top_stakes, liar, doubter):
        rules = {"top_stakes": top_stakes, "penalty": 2, "lives": 9}
        assert played("mia", FALSE_TOP, **rules).paid == ("A", liar)
        assert played("mia", REAL_TOP, **rules).paid == ("B", doubter)

    def test_lives_stop_at_0_and_a_loss_counts_only_what_was_left(self):
        game = played("mia").having("B", lives=1).then(REAL_TOP)
        assert game.events[-1] == Lost("B", 1, out=True)
        assert game.game.player("B") == Player("B", 0, out=True)

    def test_an_empty_glass_is_refilled_and_spare_sips_do_not_carry_over(self):
        game = played("maya", penalty=4).having("A", lives=1).then(LIE)
        assert game.game.player("A") == Player("A", 6, glasses=1)
        assert game.paid == ("A", 1)

    def test_the_last_glass_stays_empty_and_ends_the_game(self):
        game = played("maya", "; ".join([FALSE_TOP] * 3)).game
        assert game.player("A") == Player("A", 0, glasses=3, out=True)
        assert (game.turn, game.losers, game.winners) == (None, ("A",), ("B", "C"))

    def test_with_0_glasses_nobody_is_ever_out(self):
        game = played("maya", "; ".join([FALSE_TOP] * 20), glasses=0).game
        assert game.rules.endless
        assert (game.turn, game.player("A")) == ("A", Player("A", 6, glasses=20))

    def test_glasses_mean_nothing_in_a_game_for_lives(self):
        game = played("mia", LIE, lives=1, glasses=0).game
        assert not game.rules.endless
        assert game.losers == ("A",)


class TestEndings:
    def test_the_first_out_loses_and_those_with_most_lives_win(self):
        game = played("mia", names="ABCD").having("A", lives=1).having("C", lives=5).then(LIE).game
        assert (game.losers, game.winners) == (("A",), ("B", "D"))

    def test_with_sips_fewest_glasses_win_and_then_the_fullest(self):
        game = played("maya", names="ABCD").having("A", lives=1, glasses=2).having("B", glasses=1)
        assert game.having("C", lives=1).having("D", lives=2).then(LIE).game.winners == ("D",)

    def test_the_last_one_standing_wins_and_the_others_lose(self):
        game = played("mia", LIE, ending="last_standing", lives=1)
        assert game.game.winners == ()
        game.then("B rolls 31, claims 54; C lifts")
        assert (game.game.winners, game.game.losers) == (("C",), ("A", "B"))

    def test_players_who_are_out_are_skipped(self):
        game = played("maexchen").having("B", lives=0, out=True).then("A rolls, claims 54")
        assert game.game.turn == "C"

    @pytest.mark.parametrize("opener", ["loser", "lifter", "after_loser"])
    def test_if_the_opener_is_out_the_next_seat_still_in_opens(self, opener):
        game = played("maexchen", names="ABCD", lives=1, opener=opener).having("C", lives=0, out=True)
        assert game.then(TRUTH).game.turn == "D"

    def test_in_a_game_ended_early_those_with_most_left_win_and_only_those_out_lose(self):
        game = played("maexchen", LIE, names="ABCD").having("D", lives=0, out=True).game
        ended = play.finish(game)
        assert (ended.turn, ended.winners, ended.losers) == (None, ("B", "C"), ("D",))


class TestClaims:
    def test_the_opener_may_claim_any_value(self):
        assert played("mia", "A rolls 54").choices.claims == VALUES

    def test_a_claim_may_equal_the_standing_one_only_with_equal_claims(self):
        script = "A rolls, claims 54; B rolls"
        assert played("mia", script).choices.claims[0] == "61"
        assert played("mia", script, equal_claims=True).choices.claims[0] == "54"

    def test_turns_without_a_raise_are_counted(self):
        game = played("meyer", "A rolls, claims 54; B rolls, claims 54; C rolls, claims 54")
        assert game.game.claim.repeats == 2
        assert game.then("A rolls, claims 61").game.claim.repeats == 0

    def test_with_reversed_doubles_11_is_the_highest_double(self):
        assert played("mia", "A rolls 11, claims 66; B lifts", ranking="reversed_doubles").paid == ("B", 1)
        assert played("mia", "A rolls 66, claims 55; B lifts", ranking="reversed_doubles").paid == ("A", 1)

    def test_the_little_meyer_beats_66_and_costs_the_ordinary_loss(self):
        assert played("meyer", "A rolls 31, claims 66; B rolls").choices.claims == ("66", "31", "21")
        assert played("meyer", "A rolls 31, claims 31; B lifts").paid == ("B", 1)

    def test_under_exact_truth_even_a_21_under_the_cup_makes_another_claim_false(self):
        assert played("mia", "A rolls 21, claims 66; B lifts", truth="exact").paid == ("A", 1)


class TestRolling:
    def test_a_blind_roller_sees_the_dice_only_by_peeking(self):
        game = played("mia", "A shakes 43")
        assert (game.seen_by("A").dice, game.choices.moves) == (None, ("peek", "claim"))
        game.then("A peeks")
        assert (game.seen_by("A").dice, game.choices.moves) == ((4, 3), ("claim",))

    def test_a_reroll_replaces_the_dice_and_is_claimed_without_looking(self):
        game = played("maexchen", "A rolls 31, rerolls 66")
        assert (game.seen_by("A").dice, game.choices.moves) == (None, ("claim",))
        assert game.then("A claims 66; B lifts").paid == ("B", 1)

    def test_a_reroll_needs_a_look_first(self):
        game = played("maexchen", "A shakes")
        with refused(Code.ILLEGAL_MOVE, "Look"):
            game.then("A rerolls")
        assert game.then("A peeks").choices.moves == ("reroll", "claim")


class TestPassing:
    def test_the_passer_does_not_see_the_dice_and_the_roller_still_does(self):
        game = played("maexchen", "A rolls 43, claims 54; B passes 61")
        assert [game.seen_by(name).dice for name in "ABC"] == [(4, 3), None, None]

    def test_whoever_raised_by_a_pass_may_not_pass_that_value_again(self):
        game = played("maexchen", "A rolls, claims 54; B passes 61; C passes 61; A passes 61")
        assert game.choices.passes[0] == "62"

    def test_a_pass_may_raise_to_21_but_21_is_never_passed(self):
        game = played("maya", "A rolls, claims 66; B passes 21", pass_on=True)
        assert game.choices.moves == ("roll", "lift")


class TestFacing21:
    def test_with_concede_there_is_no_rolling(self):
        assert played("mia", "A rolls, claims 21", equal_claims=True).choices.moves == ("lift", "concede")

    def test_with_roll_on_21_goes_round_any_number_of_times(self):
        lap = "A rolls, claims 21; B rolls, claims 21; C rolls, claims 21;"
        assert played("mia", lap * 3, on_top="roll_on").choices.moves == ("roll", "roll_blind", "lift")

    def test_with_match_the_believer_may_use_every_way_of_rolling(self):
        game = played("maexchen", "A rolls, claims 21; B shakes, peeks, rerolls, claims 21", on_top="match")
        assert game.choices.moves == ("lift",)


class TestOrderOfPlay:
    @pytest.mark.parametrize(
        ("opener", "after_lie", "after_truth", "after_conceding"),
        [("after_loser", "B", "C", "C"), ("loser", "A", "B", "B"), ("lifter", "B", "B", "B")],
    )
    def test_the_opener_follows_the_house_rule(self, opener, after_lie, after_truth, after_conceding):
        scripts = LIE, TRUTH, "A rolls, claims 21; B concedes"
        opened = [played("mia", script, opener=opener).game.turn for script in scripts]
        assert opened == [after_lie, after_truth, after_conceding]

    def test_counterclockwise_the_cup_and_the_opening_go_the_other_way(self):
        game = played("mia", "A rolls 54, claims 54; D lifts", names="ABCD", direction="counterclockwise")
        assert game.game.turn == "C"
        assert [player.name for player in game.game.players] == list("ABCD")
