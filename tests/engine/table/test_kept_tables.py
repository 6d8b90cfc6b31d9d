"""A table is the home of its group."""

import pytest

from engine.refusal import Code
from engine.table.changes import settling
from engine.table.commands import (
    AddBot,
    AskEvenings,
    AskRecap,
    AskStandings,
    DealIn,
    DeleteTable,
    End,
    Kick,
    Leave,
    PassTable,
    RemoveMember,
    ResetStandings,
    SetOptions,
    Start,
    TakeOver,
)
from engine.table.events import Noted
from tests.engine.game.playing import refused
from tests.engine.table.room import DAY, TABLE, WEEK, Room, departures_of, locked_with, rolls_in, scores

FIRST_GAME = {"ana": (1, 0, 1), "ben": (1, 1, 0)}


def a_week_later(room):
    room.everyone_goes().restart(downtime=WEEK)
    return room


class TestKeeping:
    def test_a_table_is_kept_once_two_people_have_finished_a_game(self, room):
        handle = room.enter("ana").join(TABLE)
        handle.do(AddBot())
        handle.do(Start())
        handle.do(End())
        room.enter("ben").join(TABLE)
        handle.do(Start())
        assert not room.view.kept
        handle.do(End())
        assert (room.view.kept, room.view.founder, room.view.log[-1]) == (True, "ana", Noted("ana", "kept"))

    def test_its_owner_can_say_no_and_think_again(self, room):
        room.start("ana ben", keep=False).ana.handle.do(End())
        assert not room.view.kept
        room.ana.handle.do(SetOptions(settings={"keep": True}))
        assert room.view.kept
        room.ana.handle.do(SetOptions(settings={"keep": False}))
        room.everyone_goes().wait(DAY)
        assert room.table is None

    def test_it_lives_on_disk_alone_until_someone_comes(self, room):
        room.found(password="secret", seats=5).everyone_goes().wait(WEEK)
        assert (room.lobby.tables, room.clock.timers) == ({}, [])
        with refused(Code.PASSWORD_NEEDED):
            room.enter("eve").join(TABLE)
        room.wait(5)
        assert room.lobby.tables == {}
        view = room.enter("ben").join(TABLE).view
        assert (view.phase, view.rules.lives, view.settings.seats, room.names) == ("waiting", 1, 5, "ben")

    def test_it_goes_when_nobody_has_come_for_keep_tables_days(self):
        room = Room(keep_tables_days=10).found()
        for _ in range(2):
            a_week_later(room).enter("ben").join(TABLE)
        room.everyone_goes().wait(10 * DAY - 1)
        assert TABLE in room.journal.tables
        room.wait(3601)
        assert room.journal.tables == {}

    def test_a_game_left_unfinished_is_dropped_after_a_day_but_the_table_is_not(self, room):
        room.found().ana.handle.do(Start())
        room.everyone_goes().wait(DAY + 1)
        assert room.enter("ana").join(TABLE).view.phase == "waiting"
        assert scores(room.ana) == FIRST_GAME

    @pytest.mark.parametrize("running", [False, True])
    def test_no_game_stays_on_disk_for_long_though_nobody_comes(self, room, running):
        room.found()
        if running:
            room.ana.handle.do(Start())
            room.play("ana rolls 43")
        room.restart(downtime=WEEK)
        room.wait(DAY - 1)
        assert room.journal.load(TABLE)[1]
        room.wait(3602)
        table, history = room.journal.load(TABLE)
        assert (table.game, history, room.lobby.tables) == (None, [], {})
        room.enter("ana").join(TABLE)
        assert scores(room.ana) == FIRST_GAME

    def test_the_lobby_lists_my_tables_and_who_is_there(self, room):
        a_week_later(room.found())
        assert [(each.name, each.kept, each.present) for each in room.enter("ana").listings()] == [
            (TABLE, True, ())
        ]
        room.enter("ben").join(TABLE)
        assert [each.present for each in room.ana.listings()] == [("ben",)]
        assert room.enter("eve").listings() == []

    @pytest.mark.parametrize(
        "limit", ["max_kept_tables", "kept_tables_per_player", "kept_tables_per_address"]
    )
    def test_past_a_bound_there_is_a_refusal_and_no_kept_table_is_dropped(self, limit):
        room = Room(**{limit: 1}, max_tables=1).found()
        with refused(Code.LIMIT_REACHED, "keep"):
            room.ana.join("attic", settings={"keep": True})
        handle, _ = room.ana.join("attic"), room.ben.join("attic")
        handle.do(Start())
        handle.do(End())
        assert (handle.view.keep_refused, handle.view.log[-1]) == (True, Noted("ana", "not_kept"))
        with refused(Code.LIMIT_REACHED, "keep"):
            handle.do(SetOptions(settings={"keep": True}))
        assert {name: table.group.kept for name, table in room.journal.tables.items()} == {
            TABLE: True,
            "attic": False,
        }


class TestFounder:
    def test_the_role_comes_back_on_return_but_only_between_games(self, room):
        a_week_later(room.found("ana ben cem"))
        for name in ("ben", "cem"):
            room.enter(name).join(TABLE)
        room.ben.handle.do(Start())
        assert room.enter("ana").join(TABLE).view.owner == "ben"
        room.ben.handle.do(End())
        assert room.ana.handle.view.i_own

    def test_an_idle_founder_can_still_be_relieved(self, room):
        room.found().wait(60)
        room.ben.handle.do(TakeOver())
        assert (room.view.owner, room.view.founder) == ("ben", "ana")

    @pytest.mark.parametrize(
        "command",
        [
            PassTable("ben"),
            RemoveMember("ben"),
            ResetStandings(),
            DeleteTable(),
            SetOptions(settings={"keep": False}),
            SetOptions(settings={"password": locked_with("mine")}),
        ],
    )
    def test_whoever_finds_the_table_empty_cannot_take_it(self, room, command):
        handle = a_week_later(room.found()).enter("eve").join(TABLE)
        with refused(Code.NOT_OWNER, "founder, ana"):
            handle.do(command)

    def test_passing_the_table_on(self, room):
        room.found().ana.handle.do(PassTable("BEN"))
        assert (room.view.founder, room.view.owner) == ("ben", "ben")
        assert a_week_later(room).view.founder == "ben"

    def test_a_table_that_was_passed_on_no_longer_counts_against_me(self):
        room = Room(kept_tables_per_player=1).found()
        room.ana.handle.do(PassTable("ben"))
        room.ana.join("attic", settings={"keep": True})
        with refused(Code.LIMIT_REACHED, "Delete one"):
            room.ben.join("cellar", settings={"keep": True})

    def test_a_removed_member_loses_their_code_and_their_rows(self, room):
        code = room.found(guests="ben").ben.handle.view.code
        room.ana.handle.do(RemoveMember("ben"))
        assert (departures_of(room.ben), list(scores(room.ana))) == (["kicked"], ["ana"])
        assert [row.name for row in room.ana.handle.do(AskEvenings()).evenings[0].rows] == ["ana"]
        with refused(Code.WRONG_CODE):
            room.ben.join(TABLE, code=code)

    def test_a_kicked_member_stays_one_but_their_code_waits_five_minutes(self, room):
        code = room.found(guests="ben").ben.handle.view.code
        room.ana.handle.do(Kick("ben"))
        with refused(Code.KICKED):
            room.guest("ben").join(TABLE, code=code)
        room.wait(300)
        room.ben.join(TABLE, code=code)
        assert scores(room.ben) == FIRST_GAME

    def test_resetting_the_standings_keeps_the_members(self, room):
        room.found().ben.handle.do(Leave())
        room.ana.handle.do(ResetStandings())
        handle = a_week_later(room).enter("ana").join(TABLE)
        assert (scores(room.ana), handle.do(AskEvenings()).evenings) == (
            {"ana": (0, 0, 0), "ben": (0, 0, 0)},
            (),
        )

    def test_deleting_it(self, room):
        room.found().ana.handle.do(DeleteTable())
        assert (departures_of(room.ben), room.journal.tables) == (["closed"], {})


class TestStandings:
    @pytest.mark.parametrize("guests", ["", "ben"])
    def test_leaving_and_changing_my_name_lose_nothing(self, room, guests):
        room.found(guests=guests).ben.handle.do(Leave())
        room.ben.rename("zoe")
        assert room.ben.join(TABLE).view.you == "zoe"
        assert (scores(room.ben)["zoe"], room.seat_of("zoe").wins) == ((1, 1, 0), 1)

    def test_a_name_changed_during_a_game_shows_at_once(self, room):
        room.found().ana.handle.do(Start())
        room.ben.handle.do(Leave())
        room.ben.rename("zoe")
        assert room.ben.join(TABLE).view.you == "zoe"
        assert room.lose("ana", "ben").view.finale.winners == ("zoe",)
        assert scores(room.ben)["zoe"] == (2, 2, 0)

    def test_a_new_name_reaches_a_table_that_is_on_disk(self, room):
        a_week_later(room.found()).enter("ben").rename("zoe")
        assert room.lobby.tables == {}
        room.ben.join(TABLE)
        assert scores(room.ben) == {"zoe": (1, 1, 0), "ana": (1, 0, 1)}

    def test_whoever_is_to_open_each_game_still_does_under_a_new_name(self, room):
        a_week_later(room.found()).enter("ana").rename("zoe")
        assert room.view.settings.first == "zoe"

    def test_a_false_start_counts_for_nobody(self, room):
        room.found().ana.handle.do(Start())
        room.play("ana rolls, claims 54").ana.handle.do(End())
        assert scores(room.ana) == FIRST_GAME

    def test_each_evening_is_counted_apart_and_can_be_looked_up(self, room):
        first = room.found().clock.now()
        handle, _ = a_week_later(room).enter("ana").join(TABLE), room.enter("ben").join(TABLE)
        assert room.seat_of("ben").wins == 0
        for _ in range(2):
            handle.do(Start())
            room.play("ana rolls 66, claims 54; ben lifts")
        best = handle.do(AskStandings()).rows[0]
        assert (best.name, best.mine, best.tonight.wins, best.total.games, best.total.lies) == (
            "ana",
            True,
            2,
            3,
            1,
        )
        assert [
            (each.began_at, each.games, each.rows[0].name) for each in handle.do(AskEvenings()).evenings
        ] == [
            (first + WEEK, 2, "ana"),
            (first, 1, "ben"),
        ]

    def test_a_guests_code_is_good_next_week_and_shown_on_leaving_only_if_it_is(self, room):
        ben, cem = room.found(guests="ben").ben.handle, room.guest("cem").join(TABLE)
        ben.do(Leave())
        cem.do(Leave())
        assert cem.view.code is None
        view = a_week_later(room).guest("someone").join(TABLE, code=ben.view.code).view
        assert (view.you, view.code, scores(room.someone)) == ("ben", ben.view.code, FIRST_GAME)

    def test_a_guest_who_brings_a_key_and_their_code_needs_only_the_key_from_then_on(self, room):
        code = room.found(guests="ben").ben.handle.view.code
        a_week_later(room).enter("ben").join(TABLE, code=code)
        assert a_week_later(room).enter("ben").join(TABLE).view.you == "ben"

    def test_a_guests_code_stands_for_their_latest_invitation(self, room):
        code = room.found(guests="ben").ben.handle.view.code
        a_week_later(room).guest("ben", admission=7).join(TABLE, code=code)
        assert a_week_later(room).lobby.admission_for(TABLE, code) == 7

    def test_past_the_bound_those_who_played_least_make_room(self, room, monkeypatch):
        monkeypatch.setattr(settling, "MEMBERS_KEPT", 3)
        room.found()
        for name in ("ben", "cem", "dora", "eva"):
            handle = room.enter(name).join(TABLE)
            room.ana.handle.do(Start())
            room.lose("ana", room.names.split()[1])
            handle.do(Leave())
        assert set(scores(room.ana)) == {"ana", "ben", "eva"}


class TestForgetMe:
    def test_it_reaches_a_table_on_disk_and_passes_it_on(self, room):
        a_week_later(room.found()).enter("ana").forget_me()
        assert b"ana" not in room.journal.as_json()
        assert room.view.founder == "ben"

    def test_a_guests_rolls_go_too(self, room):
        room.start("ana ben", guests="ana", show_rolls_after=True).play("ana rolls 43").ana.handle.do(End())
        room.ana.forget_me()
        assert rolls_in(room.ben.handle.do(AskRecap())) == []

    def test_so_do_those_made_under_an_earlier_name_in_the_same_game(self, room):
        room.found("ana ben cem", show_rolls_after=True).ana.handle.do(
            SetOptions({"lives": 3}, {"first": "ben"})
        )
        room.ana.handle.do(Start())
        room.play("ben rolls 43").ana.handle.do(Kick("ben"))
        room.wait(300)
        room.ana.handle.do(DealIn(room.ben.join(TABLE).view.me))
        room.lose("cem", "ana").ana.handle.do(End())
        room.ben.forget_me()
        assert rolls_in(room.ana.handle.do(AskRecap())) == [(3, 1)]

    def test_a_guest_can_ask_for_it(self, room):
        code = room.found(guests="ben").ben.handle.view.code
        a_week_later(room).guest("ben").join(TABLE, code=code)
        room.ben.forget_me()
        assert b'"ben"' not in room.journal.as_json()
        with refused(Code.WRONG_CODE):
            room.ben.join(TABLE, code=code)

    def test_a_table_that_all_its_members_have_left_so_is_no_longer_kept(self, room):
        a_week_later(room.found())
        for name in ("ana", "ben"):
            room.enter(name).forget_me()
        room.wait(DAY + 3600)
        assert room.journal.tables == {}

    def test_two_who_left_a_finished_game_both_lose_their_rolls_even_from_an_open_recap(self, room):
        room.start("ana ben cem", show_rolls_after=True).play(
            "ana rolls 43, claims 54; ben rolls 31, claims 61"
        )
        room.ana.handle.do(End())
        assert len(rolls_in(room.cem.handle.do(AskRecap()))) == 2
        for client in (room.ana, room.ben):
            client.handle.do(Leave())
        for client in (room.ana, room.ben):
            client.forget_me()
        assert rolls_in(room.cem.handle.do(AskRecap())) == []
        assert not any(entry.roll for entry in room.journal.load(TABLE)[1])
