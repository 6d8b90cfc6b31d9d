import pytest

from engine.game import play
from engine.game.events import Opened, RollOff
from engine.game.moves import Move
from engine.game.rules import PRESETS, Rules
from engine.game.state import Entry
from engine.game.view import recap, view
from engine.refusal import Code
from tests.engine.game.playing import played, refused
from tests.support.dice import ScriptedDice


class TestStarting:
    def test_a_game_needs_two_players(self):
        with refused(Code.TOO_FEW_PLAYERS):
            play.start(Rules(), ["A"], None, ScriptedDice())

    def test_the_agreed_first_player_opens_with_no_roll_off(self):
        assert play.start(Rules(), ["A", "B"], "B", ScriptedDice())[1] == (Opened("B", 1),)

    @pytest.mark.parametrize("first", [None, "absent"])
    def test_otherwise_the_highest_roll_opens(self, first):
        _, events = play.start(Rules(), ["A", "B"], first, ScriptedDice("65", "11"))
        assert events == (RollOff("A", (6, 5)), RollOff("B", (1, 1)), Opened("B", 1))

    def test_the_roll_off_uses_the_tables_ranking(self):
        assert play.start(PRESETS["meyer"], ["A", "B"], None, ScriptedDice("66", "31"))[0].turn == "B"

    def test_only_those_tied_for_the_highest_roll_again(self):
        game, events = play.start(Rules(), list("ABC"), None, ScriptedDice("66", "31", "66", "41", "42"))
        assert ([event.by for event in events[:-1]], game.turn) == (list("ABCAC"), "C")

    def test_a_roll_off_that_ties_for_ever_goes_to_the_first_seat(self):
        assert play.start(Rules(), ["A", "B"], None, lambda: (5, 4))[0].turn == "A"


@pytest.mark.parametrize(
    ("preset", "before", "attempt", "reason"),
    [
        ("mia", "", "A claims 54", "Roll first"),
        ("mia", "", "A lifts", "Nobody has claimed"),
        ("mia", "A rolls", "A rolls", "now claim"),
        ("mia", "A rolls", "A rerolls", "do not have that move"),
        ("maya", "", "A shakes", "do not have that move"),
        ("mia", "A rolls, claims 54", "B passes 61", "do not have that move"),
        ("mia", "A rolls, claims 54", "B concedes", "only to 21"),
        ("mia", "A rolls, claims 54; B rolls", "B lifts", "now claim"),
        ("mia", "A rolls, claims 54; B rolls", "B claims 54", "54 is too low: say 61"),
        ("mia", "A rolls, claims 21", "B rolls", "Nothing beats 21"),
        ("maya", "A rolls, claims 21; B rolls, claims 21", "C rolls", "must lift"),
        ("maexchen", "A rolls, rerolls", "A peeks", "without looking"),
        ("maexchen", "A rolls, rerolls", "A rerolls", "without looking"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(preset, before, attempt, reason):
    game = played(preset, before)
    with refused(Code.ILLEGAL_MOVE, reason):
        game.then(attempt)


def test_a_move_out_of_turn_is_told_whose_turn_it_is():
    with refused(Code.NOT_YOUR_TURN, "A's turn"):
        played("mia", "B rolls")


def test_nobody_moves_once_the_game_is_over():
    with refused(Code.NOT_PLAYING):
        played("mia", "A rolls 31, claims 54; B lifts, rolls", lives=1)


@pytest.mark.parametrize(
    "move", [Move("claim"), Move("claim", "99"), Move("claim", "\x1b[2J"), Move("peek", "54")]
)
def test_a_value_that_does_not_fit_the_move_is_refused_and_never_repeated(move):
    with refused(Code.BAD_VALUE, " value"):
        play.apply(played("mia", "A shakes").game, "A", move, ScriptedDice())


def test_an_endless_round_keeps_only_its_latest_events():
    game = played("meyer", "A rolls, claims 54; B rolls, claims 54;" * 100, names="AB").game
    assert len(game.round_events) == play.ROUND_EVENTS_KEPT


class TestWithdrawing:
    SCRIPT = "A rolls, claims 54; B passes 54"

    @pytest.mark.parametrize(("name", "opener"), [("A", "C"), ("B", "C"), ("C", "D")])
    def test_a_round_that_rests_on_the_player_is_void_and_nobody_pays(self, name, opener):
        game, events = play.withdraw(played("maexchen", self.SCRIPT, names="ABCD").game, name)
        assert (events, game.claim, game.cup) == ((Opened(opener, 2),), None, None)
        assert {player.lives for player in game.players} == {3}

    def test_any_other_round_goes_on_without_them(self):
        game, events = play.withdraw(played("maexchen", self.SCRIPT, names="ABCD").game, "D")
        assert (events, game.turn, game.claim.value, len(game.players)) == ((), "C", "54", 3)

    def test_the_game_ends_when_one_player_is_left_in(self):
        game, _ = play.withdraw(played("maexchen").having("C", lives=0, out=True).game, "A")
        assert (game.turn, game.winners, game.losers) == (None, ("B",), ("C",))


class TestHandingOver:
    @pytest.mark.parametrize("script", ["A rolls", "A shakes"])
    def test_the_newcomer_claims_an_earlier_roll_without_looking(self, script):
        seen = view(play.hand_over(played("maexchen", script).game, "A", "N"), "N")
        assert (seen.dice, seen.choices.moves) == (None, ("claim",))

    def test_the_newcomer_answers_for_the_standing_claim(self):
        game = played("mia", "A rolls 31, claims 54")
        game.game = play.hand_over(game.game, "A", "N")
        assert [game.seen_by(name).dice for name in "AN"] == [None, None]
        assert game.then("B lifts").paid == ("N", 1)


class TestSeeing:
    def test_a_roll_is_seen_by_its_roller_until_the_next_replaces_it(self):
        game = played("mia", "A rolls 43, claims 54")
        assert [game.seen_by(name).dice for name in ("A", "B", None)] == [(4, 3), None, None]
        game.then("B rolls 61")
        assert [game.seen_by(name).dice for name in ("A", "B", None)] == [None, (6, 1), None]

    def test_the_recap_shows_a_roll_to_its_roller_or_by_agreement_to_all(self):
        game = played("mia", "A shakes 43")
        history = [Entry(1, game.events[-1], game.game.cup)]
        shown = [recap(history, name, show_rolls=False)[0].dice for name in ("A", "B", None)]
        assert shown == [(4, 3), None, None]
        assert recap(history, None, show_rolls=True)[0].dice == (4, 3)

    def test_printing_a_game_or_a_view_gives_no_dice_away(self):
        one, other = played("mia", "A rolls 43"), played("mia", "A rolls 66")
        assert repr((one.game, one.seen_by("A"))) == repr((other.game, other.seen_by("A")))
