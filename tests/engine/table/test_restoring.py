"""Tables outlive the process, and games outlive the journal's faults."""

import pytest
from msgspec.structs import replace

from engine.game.events import Claimed
from engine.table.commands import End, Leave, SetOptions, Start
from tests.engine.table.room import DAY, TABLE, Room, locked_with, unlock


def test_a_move_is_stored_before_anyone_is_shown_it(room, monkeypatch):
    room.start("ana ben").ben.inbox.drain()
    shown_when_saved = []
    monkeypatch.setattr(room.journal, "save", lambda *_: shown_when_saved.append(room.ben.inbox.drain()))
    room.play("ana rolls")
    assert shown_when_saved == [[]] and room.ben.inbox.drain()


def test_players_return_to_the_same_game_and_the_same_dice(room):
    room.start("ana ben", guests="ana").play("ana rolls 43, claims 54")
    before, stored = room.ana.handle.view, room.table.stored()
    room.restart(downtime=7 * DAY)
    assert room.table.stored() == stored and room.view.paused
    after = room.guest("ana").join(TABLE, code=before.code).view
    assert (after.game, after.code, after.step) == (before.game, before.code, before.step)
    assert Claimed("ana", "54") in after.log
    room.enter("ben").join(TABLE)
    assert room.play("ben lifts").seat_of("ana").lives == 5


def test_the_password_and_the_running_score_come_back(room):
    room.start("ana ben").lose("ana", "ben").ana.handle.do(End())
    room.ana.handle.do(SetOptions(settings={"password": locked_with("secret")}))
    room.restart()
    view = room.enter("cem").join(TABLE, password=unlock(room.cem, "secret")).view
    assert view.locked and [seat.wins for seat in view.seats] == [0, 1, 0]


def test_the_turn_clock_waits_for_a_player_who_is_not_yet_back(room):
    room.start("ana ben", turn_seconds=10).restart()
    room.enter("ben").join(TABLE)
    room.wait(50)
    view = room.enter("ana").join(TABLE).view
    assert (view.step, view.deadline) == (1, room.clock.now() + 10)


def test_the_stand_in_and_the_heir_wait_a_minute_from_the_first_return(room):
    room.start("ana ben").restart()
    room.wait(3600)
    room.enter("ben").join(TABLE)
    room.wait(59)
    assert (room.view.step, room.view.owner) == (1, "ana")
    room.wait(1)
    assert (room.view.step, room.view.owner) == (2, "ben")


def test_someone_who_had_left_is_still_stood_in_for(room):
    room.start("ana ben").ana.handle.do(Leave())
    room.restart()
    room.enter("ben").join(TABLE)
    room.wait(5)
    assert room.turn == "ben"


def test_a_restored_table_that_nobody_returns_to_expires(room):
    room.start("ana ben").restart()
    room.wait(DAY)
    assert room.lobby.tables == room.journal.tables == {}


@pytest.mark.parametrize("kept", [slice(1), slice(1, None)])
def test_a_game_whose_seats_are_missing_is_not_restored(room, kept):
    stored, fresh = room.start("ana ben cem").table.stored(), Room()
    fresh.journal.save(replace(stored, seats=stored.seats[kept]), [], [])
    assert (fresh.table, fresh.clock.timers, fresh.journal.count_set_aside()) == (None, [], 1)


def test_while_the_journal_fails_the_table_is_warned_plays_on_and_catches_up(room):
    room.start("ana ben", rules={"lives": 1}).journal.working = False
    room.play("ana rolls 31, claims 54; ben lifts").wait(30)
    assert room.view.unsaved
    room.journal.working = True
    room.wait(5)
    assert not room.ben.inbox.drain()[-1].view.unsaved
    assert room.journal.tables[TABLE] == room.table.stored()
    room.ana.handle.do(Start())
    assert len(room.journal.finished) == 1
