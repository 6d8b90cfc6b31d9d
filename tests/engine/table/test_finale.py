"""The end of a game: the finale, the recap's story, and when they go away."""

import pytest

from engine.game.events import Bluff
from engine.refusal import Code
from engine.table import finale
from engine.table.commands import AskRecap, DealIn, End, HandOver, Leave, SetOptions, ShowBluff
from engine.table.views import Award
from tests.engine.game.playing import refused
from tests.engine.table.room import TABLE, events_for


def chart(room):
    return [(row.place, row.name, row.lives) for row in room.view.finale.rows]


class TestFinale:
    def test_it_has_the_result_the_lives_and_the_awards(self, room):
        room.start("ana ben cem", rules={"lives": 2}).lose("ana", "ben")
        assert room.view.finale is None
        room.play("ben rolls 31, claims 21; cem concedes").lose("ana", "ben")
        ending = room.view.finale
        assert (ending.losers, ending.winners, ending.rounds, ending.most) == (("ana",), ("ben",), 3, 2)
        assert chart(room) == [(1, "ben", (2, 2, 2, 2)), (2, "cem", (2, 2, 1, 1)), (3, "ana", (2, 1, 1, 0))]
        assert ending.awards == (
            Award("sharpest", "ben", 2),
            Award("most_caught", "ana", 2),
            Award("boldest", "ben", 1),
        )
        assert ending.rows[0].tonight.wins == 1
        room.restart()
        assert room.view.finale == ending

    def test_whoever_went_out_later_is_placed_higher(self, room):
        room.start("ana ben cem", rules={"lives": 1, "ending": "last_standing"})
        assert [row[:2] for row in chart(room.lose("ana", "ben").lose("ben", "cem"))] == [
            (1, "cem"),
            (2, "ben"),
            (3, "ana"),
        ]

    def test_with_sips_the_chart_counts_all_the_glasses(self, room):
        room.start("ana ben", rules={"preset": "maya", "lives": 2, "glasses": 2}).lose("ana", "ben")
        room.play("ana rolls 31, claims 21; ben lifts; ana rolls 31, claims 21; ben lifts")
        assert chart(room) == [(1, "ben", (4, 4, 4, 4)), (2, "ana", (4, 3, 2, 0))]

    def test_a_seat_that_changed_hands_has_one_line_and_a_latecomer_a_short_one(self, room):
        room.start("ana ben", guests="ben", first="ben").lose("ben", "ana").ben.close()
        for name in ("cem", "dora"):
            room.enter(name).join(TABLE)
        room.ana.handle.do(HandOver("ben", "cem"))
        room.ana.handle.do(DealIn("dora"))
        room.lose("ana", "cem").lose("cem", "dora").ana.handle.do(End())
        assert chart(room) == [
            (1, "ana", (6, 6, 5, 5)),
            (1, "dora", (None, None, 5, 5)),
            (3, "cem", (6, 5, 5, 4)),
        ]

    def test_a_long_games_chart_is_thinned_but_keeps_both_ends(self, room, monkeypatch):
        monkeypatch.setattr(finale, "CHART_POINTS", 3)
        room.start("ana ben", rules={"opener": "loser"})
        for _ in range(6):
            room.lose("ana", "ben")
        assert chart(room)[1] == (2, "ana", (6, 3, 0))


class TestBestBluff:
    def test_only_its_player_sees_it_until_they_show_it(self, room):
        room.start("ana ben", rules={"opener": "lifter"})
        room.play("ana rolls 43, claims 51; ben rolls 61, claims 61; ana rolls 41, claims 11")
        room.play("ben rolls 22, claims 22; ana rolls 31, claims 21; ben lifts")
        with refused(Code.NOT_ALLOWED):
            room.ana.handle.do(ShowBluff())
        room.ana.handle.do(End())
        bluff = Bluff("ana", 1, "11", (4, 1))
        assert (room.ana.handle.view.my_bluff, room.ben.handle.view.my_bluff) == (bluff, None)
        assert room.view.finale.bluffs == ()
        room.ana.handle.do(ShowBluff())
        assert (events_for(room.ben)[-1],) == room.view.finale.bluffs == (bluff,)
        with refused(Code.NOT_ALLOWED):
            room.ana.handle.do(ShowBluff())

    @pytest.mark.parametrize(
        "script",
        [
            "ana shakes 31, claims 66",
            "ana rolls 65, rerolls 31, claims 66",
            "ana rolls 31, claims 66; ben passes 66; ana lifts",
            "ana rolls 65, claims 54; ben passes 66; ana passes 21",
        ],
    )
    def test_a_claim_made_unseen_or_lifted_later_is_none(self, room, script):
        room.start("ana ben", rules={"preset": "maexchen"}).play(script).ana.handle.do(End())
        assert [each.handle.view.my_bluff for each in (room.ana, room.ben)] == [None, None]


class TestStory:
    def test_it_tells_each_round_with_the_dice_that_i_may_know(self, room):
        room.start("ana ben", rules={"pass_on": True})
        room.play("ana rolls 43, claims 51; ben shakes 61, claims 52; ana passes 62; ben lifts")
        room.play("ben rolls 31, claims 32; ana rolls").ana.handle.do(End())
        first, second = room.ben.handle.do(AskRecap()).rounds
        assert [(turn.by, turn.value, turn.blind, turn.dice, turn.bluff) for turn in first.turns] == [
            ("ana", "51", False, None, None),
            ("ben", "52", True, (6, 1), False),
            ("ana", "62", True, (6, 1), True),
        ]
        assert (first.outcome.loss.by, second.number, second.outcome) == ("ana", 2, None)
        assert [each.turns[0].dice for each in room.ana.handle.do(AskRecap()).rounds] == [(4, 3), None]

    def test_asking_again_costs_nothing(self, room):
        assert room.found().ana.handle.do(AskRecap()) is room.ana.handle.do(AskRecap())


class TestTheOldEnding:
    def is_gone(self, view):
        fresh = all(seat.lives == view.rules.lives and not seat.out for seat in view.seats)
        return (view.phase, view.finale, view.game, fresh) == ("waiting", None, None, True)

    def test_it_goes_with_the_rules_but_not_with_a_setting(self, room):
        handle = room.found().ana.handle
        handle.do(SetOptions({"lives": 1}, {"seats": 4}))
        assert handle.view.finale
        handle.do(SetOptions({"lives": 3}))
        assert self.is_gone(handle.view)

    def test_it_goes_with_the_last_player(self, room):
        watcher = room.found().enter("cem").watch(TABLE)
        room.ana.handle.do(Leave())
        assert watcher.view.finale
        room.ben.handle.do(Leave())
        assert self.is_gone(watcher.view)

    def test_it_waits_for_dropped_players_but_not_in_front_of_a_newcomer(self, room):
        assert room.found().everyone_goes().enter("ben").join(TABLE).view.finale
        assert self.is_gone(room.everyone_goes().enter("cem").join(TABLE).view)
