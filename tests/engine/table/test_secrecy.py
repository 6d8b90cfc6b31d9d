"""An unlifted roll stays secret for good."""

import logging

import pytest

from engine.refusal import Code
from engine.table.commands import (
    AddBot,
    AskEvenings,
    AskRecap,
    AskStandings,
    CallClaim,
    End,
    HandOver,
    Kick,
    Leave,
    SetOptions,
    Start,
)
from tests.engine.game.playing import refused
from tests.engine.table.room import TABLE, Room, rolls_in


def twin_game(hidden, caplog):
    """All that everyone but ana receives, in a game in which none of her rolls is lifted."""
    caplog.clear()
    room = Room().seat("ana ben", rules={"preset": "maexchen", "lives": 6}, bot_seconds=60, keep=True)
    watcher = room.enter("cem").watch(TABLE)
    room.ana.handle.do(Start())
    room.play(f"ana rolls {hidden}, claims 21")
    watcher.do(CallClaim("lie"))
    room.play("ben concedes")
    room.play(f"ben rolls 31, claims 32; ana shakes {hidden}, peeks, rerolls {hidden}, claims 41")
    watcher.do(CallClaim("true"))
    room.play("ben passes 42; ana passes 43; ben rolls 66, claims 66")
    watcher.do(CallClaim("true"))
    room.play(f"ana lifts; ana rolls {hidden}").ana.handle.drop()
    room.ana.join(TABLE)
    room.enter("dora").join(TABLE)
    room.ana.handle.do(End())
    view = watcher.view
    assert view.callers and view.finale.awards and view.seats[1].record.truths, (
        "there is something to compare"
    )
    others = room.ben, room.cem, room.dora
    past = room.ben.past_recap(room.journal.finished[0].id)
    received = [
        (
            each.inbox.drain(),
            each.handle.do(AskRecap()),
            each.handle.do(AskStandings()),
            each.handle.do(AskEvenings()).evenings,
            each.listings(),
        )
        for each in others
    ]
    return [received, past, caplog.messages], room.ana.inbox.drain()


def test_twin_games_with_other_unlifted_dice_look_the_same_to_everyone_else(caplog):
    caplog.set_level(logging.DEBUG)
    (others, roller), (twin_others, twin_roller) = twin_game("21", caplog), twin_game("53", caplog)
    assert others == twin_others
    assert (roller[-1].view.my_bluff, twin_roller[-1].view.my_bluff.dice) == (None, (5, 3))


def test_twin_games_with_bots_that_chat_look_the_same_to_everyone_else():
    def seen(hidden):
        room = Room().seat("ana ben", bot_chat=True, bot_seconds=60, rules={"lives": 12, "opener": "lifter"})
        room.ana.handle.do(AddBot())
        room.ana.handle.do(Start())
        room.play(f"ana rolls {hidden}, claims 21; ben concedes; ben rolls 31, claims 32").wait(600)
        return room.ben.inbox.drain()

    assert seen("21") == seen("53")


class TestRecap:
    SCRIPT = "ana shakes 43, claims 54; ben rolls 31, claims 61"

    def test_there_is_none_until_the_game_is_over(self, room):
        with refused(Code.NOT_ALLOWED):
            room.start("ana ben").play(self.SCRIPT).ana.handle.do(AskRecap())

    @pytest.mark.parametrize(
        ("show", "expected"), [(False, [[(4, 3)], [(3, 1)], []]), (True, [[(4, 3), (3, 1)]] * 3)]
    )
    def test_it_shows_my_own_rolls_or_by_agreement_all(self, room, show, expected):
        room.start("ana ben", show_rolls_after=show).play(self.SCRIPT).ana.handle.do(End())
        room.enter("cem").watch(TABLE)
        assert [rolls_in(each.handle.do(AskRecap())) for each in (room.ana, room.ben, room.cem)] == expected
        assert rolls_in(room.ben.past_recap(room.journal.finished[0].id)) == expected[1]

    def test_agreeing_after_the_game_reveals_nothing_even_after_a_restart(self, room):
        room.start("ana ben").play(self.SCRIPT).ana.handle.do(End())
        room.ana.handle.do(SetOptions(settings={"show_rolls_after": True}))
        assert rolls_in(room.ana.handle.do(AskRecap())) == [(4, 3)]
        room.restart()
        assert rolls_in(room.enter("ana").join(TABLE).do(AskRecap())) == [(4, 3)]

    def test_taking_a_leavers_name_does_not_give_their_rolls(self, room):
        room.start("ana ben").play(self.SCRIPT).ana.handle.do(End())
        room.ben.handle.do(Leave())
        seat = room.guest("ben").join(TABLE)
        assert (seat.view.you, rolls_in(seat.do(AskRecap()))) == ("ben", [])

    def test_a_past_game_is_only_for_those_who_played_in_it(self, room):
        room.start("ana ben").ana.handle.do(End())
        with refused(Code.BAD_REQUEST):
            room.enter("cem").past_recap(room.journal.finished[0].id)


class TestSeatsThatChangeHands:
    def test_the_newcomer_never_sees_a_roll_made_before_even_under_the_same_login(self, room):
        room.start("ana ben", guests="ben", first="ben").play("ben rolls 43").ben.close()
        seat = room.guest("ben").join(TABLE)
        room.ana.handle.do(HandOver("ben", "ben2"))
        assert (seat.view.game.dice, seat.view.game.choices.moves) == (None, ("claim",))
        assert room.guest("ben").join(TABLE).view.me == "ben3"
        room.ana.handle.do(End())
        assert rolls_in(seat.do(AskRecap())) == []

    def test_a_spectator_does_not_see_the_roll_that_is_left_without_an_owner(self, room):
        room.start("ana ben", guests="ben", first="ben").play("ben rolls 43").ben.close()
        room.guest("cem").join(TABLE)
        room.ana.handle.do(HandOver("ben", "cem"))
        assert room.enter("dora").watch(TABLE).view.game.dice is None

    def test_the_name_of_a_kicked_player_does_not_bring_their_rolls_to_a_newcomer(self, room):
        room.start("ana ben cem", guests="cem", first="ben").play("ben rolls 43").cem.close()
        room.ana.handle.do(Kick("ben"))
        seat = room.guest("ben").join(TABLE)
        room.ana.handle.do(HandOver("cem", seat.view.me))
        room.ana.handle.do(End())
        assert rolls_in(seat.do(AskRecap())) == []

    def test_a_hand_over_after_the_game_does_not_bring_its_rolls_along(self, room):
        room.start("ana ben cem", guests="ben", first="ben", seats=2).play("ben rolls 43").ben.close()
        room.ana.handle.do(End())
        room.ana.handle.do(HandOver("ben", "cem"))
        assert rolls_in(room.cem.handle.do(AskRecap())) == []

    def test_an_old_handle_shows_nothing_of_what_came_after_it(self, room):
        old = room.start("ana ben", guests="ben", first="ben").ben.handle
        last = old.view
        old.drop()
        room.guest("cem").join(TABLE)
        room.ana.handle.do(HandOver("ben", "cem"))
        room.play("cem rolls 43")
        assert old.view == last
