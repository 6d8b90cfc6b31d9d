"""Nobody loses their seat, or sits out, by accident."""

import pytest

from engine.game.events import Opened
from engine.refusal import Code
from engine.table.commands import AnswerRequest, AskOwner, AskRecap, DealIn, End, Start
from engine.table.events import Noted
from engine.table.views import Namesake, SeatRequest
from tests.engine.game.playing import refused
from tests.engine.table.room import TABLE, WEEK, rolls_in, scores


@pytest.fixture
def code(room):
    """Chloé has won a game, rolled in the next, closed her window, and typed the same line again."""
    code = room.found("ana chloé", guests="chloé").chloé.handle.view.code
    room.ana.handle.do(Start())
    room.play("ana rolls 31, claims 32; chloé rolls 43").chloé.close()
    room.guest("chloé").join(TABLE)
    return code


class TestANumberedName:
    def test_she_is_told_whose_seat_it_is(self, room, code):
        view = room.chloé.handle.view
        assert (view.me, view.you, view.namesake) == ("chloé2", None, Namesake("chloé", True, False))
        assert {"enter_code", "ask_owner"} <= view.actions

    def test_the_code_gives_back_the_seat_and_the_roll(self, room, code):
        view = room.chloé.join(TABLE, code=code).view
        assert (view.you, view.game.dice, view.namesake, view.spectators) == ("chloé", (4, 3), None, ())

    def test_the_owners_yes_gives_back_the_name_and_the_standings_but_no_roll(self, room, code):
        room.chloé.handle.do(AskOwner())
        assert room.ana.handle.view.requests == (SeatRequest("chloé2", "chloé"),)
        room.ana.handle.do(AnswerRequest("chloé2", True))
        view = room.chloé.handle.view
        assert (view.you, view.game.dice, view.game.choices.moves) == ("chloé", None, ("claim",))
        assert scores(room.chloé)["chloé"] == (1, 1, 0) and view.code not in (None, code)
        room.ana.handle.do(End())
        assert rolls_in(room.chloé.handle.do(AskRecap())) == []
        with refused(Code.WRONG_CODE):
            room.guest("eve").join(TABLE, code=code)

    def test_the_old_code_stops_working_if_she_comes_with_a_key_too(self, room, code):
        room.chloé.close()
        room.enter("chloé").join(TABLE).do(AskOwner())
        room.ana.handle.do(AnswerRequest("chloé2", True))
        with refused(Code.WRONG_CODE):
            room.guest("eve").join(TABLE, code=code)

    def test_someone_alone_at_the_table_cannot_let_themselves_in(self, room):
        room.seat("ana").ana.close()
        room.wait(60)
        handle = room.guest("ana").join(TABLE)
        assert handle.view.i_own
        with refused(Code.NOT_ALLOWED, "Nobody who knows you"):
            handle.do(AskOwner())

    def test_a_no_ends_the_matter(self, room, code):
        room.chloé.handle.do(AskOwner())
        room.ana.handle.do(AnswerRequest("chloé2", False))
        assert (room.chloé.handle.view.you, room.ana.handle.view.requests) == (None, ())
        with refused(Code.NOT_ALLOWED):
            room.chloé.handle.do(AskOwner())

    def test_nobody_answers_for_themselves_and_the_question_lapses_if_she_returns(self, room, code):
        asker = room.chloé.handle
        asker.do(AskOwner())
        with refused(Code.NOT_ALLOWED):
            asker.do(AnswerRequest("chloé2", True))
        room.guest("chloé").join(TABLE, code=code)
        assert (asker.view.namesake, room.ana.handle.view.requests) == (None, ())

    def test_next_week_her_numbered_seat_becomes_her_own(self, room):
        room.found("ana chloé", guests="chloé").everyone_goes().restart(downtime=WEEK)
        handle = room.guest("chloé").join(TABLE)
        with refused(Code.NOT_ALLOWED, "Nobody who knows you"):
            handle.do(AskOwner())
        room.enter("ana").join(TABLE)
        handle.do(AskOwner())
        room.ana.handle.do(AnswerRequest("chloé2", True))
        assert (room.names, scores(room.ana)) == ("chloé ana", {"chloé": (1, 1, 0), "ana": (1, 0, 1)})

    def test_whoever_cannot_answer_a_request_is_told_who_can(self, room):
        room.found().ana.close()
        room.enter("eve").join(TABLE)
        room.guest("ana").join(TABLE).do(AskOwner())
        with refused(Code.NOT_ALLOWED, "Only ben can answer"):
            room.eve.handle.do(AnswerRequest("ana2", True))

    def test_two_strangers_cannot_vouch_for_each_other(self, room):
        room.found().everyone_goes().restart(downtime=WEEK)
        room.enter("eve").join(TABLE)
        with refused(Code.NOT_ALLOWED, "Nobody who knows you"):
            room.guest("ana").join(TABLE).do(AskOwner())


class TestAnotherKey:
    @pytest.fixture(autouse=True)
    def let_in(self, room):
        room.found().ana.handle.do(Start())
        room.play("ana rolls 43").ana.close()
        room.enter("ana", key="other").join(TABLE).do(AskOwner())
        room.ben.handle.do(AnswerRequest("ana2", True))

    def test_a_player_answers_for_an_owner_who_is_away_and_no_private_record_opens(self, room):
        view = room.ana.handle.view
        assert (view.you, view.i_own, view.game.dice) == ("ana", True, None)
        assert room.ana.records().past_games == ()
        with refused(Code.BAD_REQUEST):
            room.ana.past_recap(room.journal.finished[0].id)

    def test_the_first_key_still_works_and_sees_no_roll_of_the_second(self, room):
        room.play("ana claims 31; ben rolls 32, claims 32; ana rolls 65")
        view = room.enter("ana").join(TABLE).view
        assert (view.you, view.game.dice) == ("ana", None)


class TestLateReturn:
    @pytest.fixture
    def code(self, room):
        code = room.seat("ana ben cem", guests="ben", keep=True).ben.handle.view.code
        room.ben.close()
        room.ana.handle.do(Start())
        return code

    def test_within_the_first_round_i_get_my_place_even_after_a_restart(self, room, code):
        room.play("ana rolls").restart()
        room.guest("ben").join(TABLE, code=code)
        room.enter("ana").join(TABLE)
        assert (room.names, room.play("ana claims 31").turn, room.seat_of("ben").lives) == (
            "ana ben cem",
            "ben",
            6,
        )

    def test_without_my_code_the_owner_can_let_me_in(self, room, code):
        room.guest("ben").join(TABLE).do(AskOwner())
        room.ana.handle.do(AnswerRequest("ben2", True))
        assert room.names == "ana ben cem"

    def test_later_i_wait(self, room):
        room.seat("ana ben cem").ben.close()
        room.ana.handle.do(Start())
        assert room.lose("ana", "cem").enter("ben").join(TABLE).view.you is None


class TestDealingIn:
    def test_a_latecomer_joins_at_the_next_round_with_what_the_weakest_still_in_has(self, room):
        room.start(
            "ana ben cem", rules={"lives": 3, "penalty": 2, "ending": "last_standing", "opener": "loser"}
        )
        room.lose("ana", "ben").enter("dora").join(TABLE)
        room.ana.handle.do(DealIn("Dora"))
        assert room.names == "ana ben cem" and room.view.spectators[0].dealt_in
        room.play("ana rolls 66, claims 54; ben lifts")
        assert (room.names, room.seat_of("dora").lives) == ("ana ben cem dora", 1)
        assert room.view.log[-2:] == (Noted("dora", "dealt_in"), Opened("ben", 3))

    def test_with_sips_they_get_the_emptied_glasses_too(self, room):
        room.start("ana ben", rules={"preset": "maya"}).enter("cem").join(TABLE)
        room.ana.handle.do(DealIn("cem"))
        assert room.play("ana rolls 31, claims 21; ben lifts").seat_of("cem").glasses == 1

    def test_it_needs_the_owner_someone_who_waits_and_a_free_seat(self, room):
        room.start("ana ben", seats=3).enter("eva").watch(TABLE)
        for name in ("cem", "dora"):
            room.enter(name).join(TABLE)
        with refused(Code.NOT_OWNER):
            room.ben.handle.do(DealIn("cem"))
        with refused(Code.NO_SUCH_PLAYER):
            room.ana.handle.do(DealIn("eva"))
        room.ana.handle.do(DealIn("cem"))
        with refused(Code.TABLE_FULL):
            room.ana.handle.do(DealIn("dora"))
