"""Reading people, and what there is to do when it is not my turn."""

import pytest

from engine import bots
from engine.game.events import Claimed, Lost, Passed
from engine.game.public import Costs
from engine.refusal import Code
from engine.table.commands import AddBot, CallClaim, Leave, React, Reorder, Say, Start, TakeSeat
from engine.table.events import Called, Reacted, Remarked
from engine.table.score import Score
from engine.table.views import Caller
from tests.engine.game.playing import played, refused
from tests.engine.table.room import TABLE, events_for

ALWAYS = {"chat", "react", "standings", "mute", "story"}


def actions(client):
    return client.handle.view.actions - ALWAYS


def test_each_viewer_is_told_what_they_may_do(room):
    assert actions(room.seat("ana").ana) == {"options", "add_bot", "reorder", "kick"}
    room.enter("ben").join(TABLE)
    room.enter("cem").watch(TABLE)
    assert "start" in actions(room.ana)
    assert (actions(room.ben), actions(room.cem)) == (set(), {"take_seat"})
    room.ana.handle.do(Start())
    room.play("ana rolls, claims 54").cem.handle.do(TakeSeat())
    assert (actions(room.ana), actions(room.cem)) == ({"end", "kick", "deal_in"}, {"call"})
    room.wait(60)
    assert ("call_stand_in" in actions(room.ana), actions(room.ben)) == (True, {"take_over", "coach"})


class TestRecords:
    def test_only_lifted_cups_count(self, room):
        room.start("ana ben").lose("ana", "ben")
        room.play("ben rolls 31, claims 41; ana rolls 66, claims 54; ben lifts")
        room.play("ana rolls 31, claims 21; ben concedes")
        assert [seat.record for seat in room.view.seats] == [
            Score(lies=1, truths=1),
            Score(good_lifts=1, bad_lifts=1),
        ]

    def test_a_stand_ins_claim_is_not_held_against_the_player(self, room):
        room.start("ana ben").ana.handle.do(Leave())
        room.wait(5)
        ana, ben = room.play("ben lifts").view.seats
        assert ana.record == Score() and ben.record.good_lifts + ben.record.bad_lifts == 1


def test_the_chain_of_claims_is_in_the_view_and_outlasts_its_round(room):
    room.start("ana ben cem", rules={"pass_on": True}).play("ana rolls, claims 43; ben passes 54")
    chain = (Claimed("ana", "43"), Passed("ben", "54"))
    assert room.cem.handle.view.game.chain == chain
    view = room.play("cem lifts").cem.handle.view
    assert (view.game.chain, view.last_chain) == ((), chain)


class TestCosts:
    def test_under_mia(self):
        game = played("mia", "A rolls, claims 21").having("B", lives=2)
        assert game.seen_by("C").costs == Costs(
            wrong_lift=Lost("B", 2, out=True), right_lift=Lost("A", 1), concede=Lost("B", 1), caught=None
        )

    def test_under_maya(self):
        game = played("maya", "A rolls, claims 21").having("B", lives=4)
        glass = Lost("B", 4, emptied=True)
        assert game.seen_by("B").costs == Costs(
            wrong_lift=glass, right_lift=Lost("A", 6, emptied=True), concede=None, caught=glass
        )
        assert game.then("B rolls").seen_by("B").costs is None

    def test_there_are_none_below_21(self):
        assert played("mia", "A rolls, claims 66").seen_by("B").costs is None


def test_a_colour_stays_with_its_player(room):
    room.found("ana ben cem").ben.handle.do(Leave())
    room.ana.handle.do(Reorder(["cem", "ana"]))
    room.ana.handle.do(Leave())
    room.ben.join(TABLE)
    assert {seat.name: seat.colour for seat in room.view.seats} == {"cem": 2, "ben": 1}


def test_a_dropped_seat_counts_down_to_the_stand_in_on_its_turn(room):
    room.start("ana ben").ben.close()
    assert room.seat_of("ben").stand_in_at is None
    assert room.play("ana rolls, claims 31").seat_of("ben").stand_in_at == room.clock.now() + 60
    room.enter("ben").join(TABLE)
    assert room.seat_of("ben").stand_in_at is None


class TestReactions:
    def test_they_reach_everyone_and_stay_out_of_the_log(self, room):
        room.seat("ana").enter("ben").watch(TABLE).do(React("gasp"))
        assert events_for(room.ana)[-1] == Reacted("ben", "gasp") not in room.view.log

    def test_they_share_the_chats_rate_and_are_a_fixed_set(self, room):
        handle = room.seat("ana").ana.handle
        with refused(Code.BAD_OPTION, "laugh, gasp"):
            handle.do(React("[b]"))
        for _ in range(5):
            handle.do(React("laugh"))
            handle.do(Say("ha"))
        with refused(Code.TOO_FAST):
            handle.do(React("laugh"))


class TestCalls:
    @pytest.fixture
    def watcher(self, room):
        room.start("ana ben").play("ana rolls 31, claims 54")
        return room.enter("cem").watch(TABLE)

    def test_a_call_is_hidden_until_the_lift_and_then_scored(self, room, watcher):
        other = room.enter("dora").watch(TABLE)
        room.ben.inbox.drain()
        watcher.do(CallClaim("true"))
        watcher.do(CallClaim("lie"))
        other.do(CallClaim("true"))
        assert (watcher.view.my_call, room.ben.inbox.drain()) == ("lie", [])
        calls = (Called("cem", "lie", True), Called("dora", "true", False))
        assert tuple(events_for(room.play("ben lifts").ben)[2:4]) == calls == room.view.calls
        assert (room.view.callers, watcher.view.my_call) == (
            (Caller("cem", 1, 0), Caller("dora", 0, 1)),
            None,
        )

    def test_it_lapses_when_the_claim_is_believed(self, room, watcher):
        watcher.do(CallClaim("lie"))
        room.play("ben rolls")
        with refused(Code.NOT_ALLOWED):
            watcher.do(CallClaim("lie"))
        assert room.play("ben claims 61; ana lifts").view.callers == ()

    def test_one_meant_for_an_earlier_claim_is_refused(self, room, watcher):
        step = watcher.view.step
        room.play("ben rolls, claims 61")
        with refused(Code.STALE_STEP):
            watcher.do(CallClaim("lie", step))

    def test_everybody_calls_but_the_roller_and_the_player_on_turn_on_any_terminal(self, room):
        room.start("ana ben cem dora", rules={"pass_on": True}).play("ana rolls 31, claims 54; ben passes 54")
        for handle in (room.ana.handle, room.cem.handle, room.enter("ana").watch(TABLE)):
            with refused(Code.NOT_ALLOWED, "cannot call"):
                handle.do(CallClaim("lie"))
        room.ben.handle.do(CallClaim("true"))
        room.dora.handle.do(CallClaim("lie"))
        seats = room.play("cem lifts").view.seats
        assert [(each.tonight.good_calls, each.tonight.bad_calls) for each in seats] == [
            (0, 0),
            (0, 1),
            (0, 0),
            (1, 0),
        ]


class TestBots:
    @pytest.mark.parametrize("bot_chat", [True, False])
    def test_they_remark_on_the_game_unless_the_table_says_no(self, room, bot_chat):
        handle = room.seat("ana", bot_chat=bot_chat, turn_seconds=1, rules={"lives": 12}).ana.handle
        for _ in range(3):
            handle.do(AddBot())
        handle.do(Start())
        heard = []
        while room.view.phase == "playing":
            room.wait(30)
            heard += [each for each in events_for(room.ana) if isinstance(each, Reacted | Remarked)]
        assert bool(heard) == bot_chat and "ana" not in {each.by for each in heard}

    def test_a_shark_is_fed_public_views_of_peoples_own_moves(self, room, monkeypatch):
        fed = []
        monkeypatch.setattr(bots.Memory, "observe", lambda _, before, events: fed.append((before, events)))
        room.seat("ana ben", turn_seconds=5, bot_seconds=60).ana.handle.do(AddBot("shark"))
        room.ana.handle.do(Start())
        room.play("ana rolls 43, claims 54").wait(5)
        assert room.happened("ben", "timed_out")
        assert [(before.turn, before.you, before.dice) for before, _ in fed] == [
            (room.table.seats[0].id, None, None)
        ] * 2
