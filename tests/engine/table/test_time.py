"""Nobody stalls the table."""

import pytest

from engine import bots
from engine.game.events import Lifted
from engine.game.moves import Move
from engine.refusal import Code
from engine.table.commands import AddBot, CallStandIn, End, Leave, Play, Say, Start
from tests.engine.game.playing import refused
from tests.engine.table.room import DAY, TABLE, Room, departures_of

STAGES = ["", "ana rolls", "ana shakes", "ana shakes, peeks", "ana rolls, rerolls"]


def with_a_bot(room, **details):
    room.seat("ana", **details).ana.handle.do(AddBot())
    room.ana.handle.do(Start())
    return room


class TestBots:
    def test_a_bot_takes_its_thinking_time(self, room):
        with_a_bot(room, first="Ada", bot_seconds=2).wait(1.9)
        assert room.view.step == 1
        room.wait(0.2)
        assert room.view.step == 2

    def test_bots_and_the_turn_clock_play_a_game_to_its_end(self, room):
        with_a_bot(room, turn_seconds=5).wait(3600)
        assert room.view.phase == "over"

    @pytest.mark.parametrize("fault", [lambda *_: {}["54"], lambda *_: Move("concede")])
    def test_a_faulty_bot_is_logged_without_dice_and_the_game_goes_on(self, room, monkeypatch, caplog, fault):
        monkeypatch.setattr(bots, "choose", fault)
        with_a_bot(room, first="Ada").wait(5)
        assert room.turn == "ana"
        assert "bot failed" in caplog.text and "54" not in "".join(caplog.messages)


class TestAway:
    @pytest.mark.parametrize("stage", STAGES)
    def test_after_a_minute_of_their_turn_a_stand_in_moves_for_a_dropped_player(self, room, stage):
        room.start("ana ben", rules={"preset": "maexchen"}).play(stage).ana.close()
        step = room.view.step
        room.wait(59)
        assert room.view.step == step and room.view.deadline == room.clock.now() + 1
        room.wait(6)
        assert room.turn == "ben" and room.seat_of("ana").stand_in
        assert room.table.match.history[-1].by_stand_in

    def test_the_minute_begins_with_their_turn(self, room):
        room.start("ana ben").ben.close()
        room.wait(100)
        room.play("ana rolls, claims 31").wait(59)
        assert (room.turn, room.view.step) == ("ben", 3)

    def test_the_stand_in_does_not_wait_a_second_time_and_stops_when_the_player_is_back(self, room):
        room.start("ana ben", rules={"opener": "loser"}).ana.close()
        room.wait(65)
        room.play("ben rolls 21, claims 21").wait(2)
        assert room.table.match.game.round == 2
        room.enter("ana").join(TABLE)
        step = room.view.step
        room.wait(600)
        assert (room.view.step, room.seat_of("ana").stand_in) == (step, False)

    def test_someone_who_leaves_on_purpose_is_stood_in_for_at_once(self, room):
        room.start("ana ben").ana.handle.do(Leave())
        room.wait(5)
        assert room.turn == "ben"


class TestTurnClock:
    def test_it_covers_the_whole_turn_and_ends_in_a_stand_ins_move(self, room):
        room.start("ana ben", turn_seconds=20).wait(15)
        room.play("ana rolls").wait(4)
        assert room.turn == "ana"
        room.wait(1)
        assert room.turn == "ben" and room.happened("ana", "timed_out")

    def test_the_next_turn_is_the_players_own_again(self, room):
        room.start("ana ben", turn_seconds=20).wait(25)
        room.play("ben rolls, claims 21").wait(19)
        assert room.turn == "ana" and not room.seat_of("ana").stand_in

    def test_leaving_and_returning_does_not_wind_it_up(self, room):
        deadline = room.start("ana ben", turn_seconds=20).view.deadline
        room.wait(1)
        room.ana.handle.do(Leave())
        assert room.ana.join(TABLE).view.deadline == deadline


class TestIdle:
    def test_after_a_minute_without_a_move_the_others_can_call_the_stand_in(self, room):
        room.start("ana ben").wait(59)
        with refused(Code.NOT_ALLOWED):
            room.ben.handle.do(CallStandIn())
        room.ana.handle.do(Say("thinking"))
        room.wait(1)
        assert room.ben.inbox.drain()[-1].view.turn_idle
        with refused(Code.NOT_ALLOWED):
            room.ana.handle.do(CallStandIn())
        room.ben.handle.do(CallStandIn())
        assert room.view.step == 2 and room.seat_of("ana").stand_in

    @pytest.mark.parametrize("move", [None, Play("claim", "54")], ids=["key", "move"])
    def test_a_sign_of_life_sends_the_stand_in_home(self, room, move):
        room.start("ana ben", rules={"blind": False}).wait(60)
        room.ben.handle.do(CallStandIn())
        room.ana.handle.do(move) if move else room.ana.handle.touch()
        step = room.view.step
        room.wait(59)
        assert (room.view.step, room.seat_of("ana").stand_in) == (step, False)

    def test_an_idle_table_sets_no_timer(self, room):
        room.start("ana ben").wait(60)
        assert room.clock.timers == []


class TestNobodyThere:
    def test_the_game_pauses_even_under_the_eyes_of_spectators(self, room):
        with_a_bot(room, first="Ada", turn_seconds=5).enter("ben").watch(TABLE)
        room.ana.close()
        room.wait(DAY - 1)
        assert (room.view.paused, room.view.step, room.view.deadline) == (True, 1, None)
        room.enter("ana").join(TABLE)
        room.wait(2)
        assert (room.view.paused, room.view.step) == (False, 2)

    def test_a_pause_counts_against_nobodys_turn(self, room):
        room.start("ana ben").ana.close()
        room.ben.close()
        room.wait(3600)
        assert room.enter("ben").join(TABLE).view.deadline == room.clock.now() + 60

    @pytest.mark.parametrize(("set_up", "seconds"), [(Room.start, DAY), (Room.seat, 300)])
    def test_a_table_expires_after_a_day_or_five_minutes_if_it_never_started(self, room, set_up, seconds):
        set_up(room, "ana ben").enter("cem").watch(TABLE)
        room.ana.close()
        room.ben.close()
        room.wait(seconds - 1)
        assert room.table
        room.wait(2)
        assert (room.table, room.journal.tables, room.clock.timers) == (None, {}, [])
        assert departures_of(room.cem) == ["expired"]

    def test_a_game_that_everyone_left_on_purpose_makes_way_for_a_newcomer(self, room):
        with_a_bot(room).ana.handle.do(Leave())
        room.enter("ben").join(TABLE)
        room.wait(59)
        assert room.view.phase == "playing"
        room.wait(1)
        assert (room.view.phase, room.names, room.view.owner) == ("waiting", "Ada ben", "ben")

    def test_a_game_that_someone_dropped_out_of_waits_for_them(self, room):
        with_a_bot(room).ana.close()
        room.enter("ben").join(TABLE)
        room.wait(DAY - 1)
        assert room.view.paused and not any(isinstance(event, Lifted) for event in room.view.log)

    def test_between_games_a_table_full_of_absent_players_makes_way_too(self, room):
        room.start("ana ben cem", seats=2).ana.handle.do(End())
        room.ben.close()
        room.wait(1)
        room.ana.close()
        room.wait(60)
        assert (room.names, room.view.owner) == ("ana cem", "cem")
