import pytest

from engine.game.events import Opened
from engine.refusal import Code
from engine.table.commands import (
    AddBot,
    End,
    HandOver,
    Kick,
    Leave,
    Reorder,
    Say,
    SetOptions,
    Start,
    TakeOver,
)
from engine.table.events import HandedOver, Kicked, Noted
from tests.engine.game.playing import refused
from tests.engine.table.room import TABLE, departures_of, locked_with

BETWEEN_GAMES = [Start(), SetOptions(), AddBot(), Reorder(["ben", "ana"])]
AT_ANY_TIME = [End(), Kick("ana"), HandOver("ana", "ben")]


@pytest.mark.parametrize("command", BETWEEN_GAMES + AT_ANY_TIME, ids=lambda command: command.op())
def test_only_the_owner_may(room, command):
    with refused(Code.NOT_OWNER, "ana"):
        room.seat("ana ben").ben.handle.do(command)


@pytest.mark.parametrize("command", BETWEEN_GAMES, ids=lambda command: command.op())
def test_during_a_game_not_even_the_owner_may(room, command):
    with refused(Code.GAME_RUNNING):
        room.start("ana ben").ana.handle.do(command)


class TestSettingUp:
    def test_options_are_changed_all_together_or_not_at_all(self, room):
        seat = room.seat("ana ben cem").ana.handle
        with refused(Code.BAD_OPTION, "seats: 3-12"):
            seat.do(SetOptions({"lives": 2}, {"seats": 2, "password": locked_with("x")}))
        assert (room.table.rules.lives, room.table.password_hash) == (6, None)
        seat.do(SetOptions({"lives": 2}, {"seats": 3}))
        assert [each.lives for each in room.ben.handle.view.seats] == [2, 2, 2]

    def test_the_owner_orders_the_seats_by_naming_each_once(self, room):
        seat = room.seat("ana ben cem").ana.handle
        with refused(Code.BAD_REQUEST):
            seat.do(Reorder(["ana", "ben", "ben"]))
        seat.do(Reorder(["CEM", "ana", "ben"]))
        assert (room.names, room.view.owner) == ("cem ana ben", "ana")

    def test_bots_fill_the_table_under_names_of_their_own(self, room):
        seat = room.seat("ada").ada.handle
        for _ in range(11):
            seat.do(AddBot("easy"))
        assert len(set(room.names.lower().split())) == 12
        with refused(Code.TABLE_FULL):
            seat.do(AddBot())

    def test_an_unknown_level_is_refused_with_the_known_ones(self, room):
        with refused(Code.BAD_OPTION, "easy, normal, hard"):
            room.seat("ana").ana.handle.do(AddBot("god"))

    def test_a_game_ended_early_is_ranked_as_it_stands(self, room):
        room.start("ana ben cem").play("ana rolls 31, claims 54; ben lifts").ana.handle.do(End())
        game = room.view.finale
        assert (game.ended_early, game.winners, game.losers) == (True, ("ben", "cem"), ())
        with refused(Code.NOT_PLAYING):
            room.ana.handle.do(End())


class TestSuccession:
    def test_when_the_owner_leaves_the_next_connected_player_owns_the_table(self, room):
        room.start("ana ben cem").ben.close()
        room.ana.handle.do(Leave())
        assert room.view.owner == "cem" and room.happened("cem", "owner")

    def test_an_owner_who_is_away_is_replaced_after_a_minute_for_good(self, room):
        room.seat("ana ben").ana.close()
        room.wait(59)
        assert room.view.owner == "ana"
        room.wait(1)
        assert room.enter("ana").join(TABLE).view.owner == "ben"

    def test_that_minute_also_runs_while_nobody_is_there(self, room):
        room.seat("ana").ana.close()
        room.wait(60)
        assert room.enter("ben").join(TABLE).view.i_own

    def test_bots_and_spectators_never_own_a_table(self, room):
        room.seat("ana").ana.handle.do(AddBot())
        room.enter("ben").watch(TABLE)
        room.ana.handle.do(Leave())
        assert room.view.owner is None
        assert room.ben.join(TABLE).view.i_own

    def test_an_idle_owners_role_can_be_taken_over(self, room):
        room.start("ana ben").ana.handle.do(End())
        room.wait(59)
        with refused(Code.NOT_ALLOWED):
            room.ben.handle.do(TakeOver())
        room.wait(1)
        assert "take_over" in room.ben.inbox.drain()[-1].view.actions
        room.ben.handle.do(TakeOver())
        assert (room.view.owner, "take_over" in room.ana.handle.view.actions) == ("ben", False)

    @pytest.mark.parametrize("command", [None, Say("hi"), AddBot()])
    def test_any_sign_of_life_ends_being_idle(self, room, command):
        room.seat("ana ben").wait(600)
        assert "take_over" in room.ben.handle.view.actions
        room.ana.handle.do(command) if command else room.ana.handle.touch()
        assert "take_over" not in room.ben.handle.view.actions

    def test_nobody_is_offered_the_role_while_the_owner_waits_for_friends(self, room):
        room.seat("ana ben").wait(500)
        room.enter("cem").join(TABLE)
        room.wait(599)
        assert "take_over" not in room.ben.handle.view.actions
        room.wait(1)
        assert "take_over" in room.ben.inbox.drain()[-1].view.actions

    def test_an_heir_gets_a_full_minute(self, room):
        room.seat("ana ben cem").wait(100)
        room.ana.handle.do(Leave())
        assert not room.view.owner_quiet


class TestKicking:
    def test_the_owner_removes_players_bots_and_spectators(self, room):
        seat = room.seat("ana ben").ana.handle
        seat.do(AddBot())
        room.enter("cem").watch(TABLE)
        for name in ("BEN", "Ada", "cem"):
            seat.do(Kick(name))
        assert (room.names, room.view.spectators) == ("ana", ())
        assert departures_of(room.ben) == departures_of(room.cem) == ["kicked"]

    def test_the_owner_cannot_kick_themselves_or_a_stranger(self, room):
        with refused(Code.NOT_ALLOWED):
            room.seat("ana").ana.handle.do(Kick("Ana"))
        with refused(Code.NO_SUCH_PLAYER):
            room.ana.handle.do(Kick("ben"))

    def test_a_kicked_player_stays_out_for_five_minutes_on_every_terminal(self, room):
        watching = room.seat("ana ben").enter("ben")
        watching.watch(TABLE)
        room.ana.handle.do(Kick("ben"))
        for request in (watching.join, room.enter("ben").join, room.ben.watch):
            with refused(Code.KICKED):
                request(TABLE)
        room.wait(300)
        assert room.ben.join(TABLE).view.you == "ben"

    def test_kicking_the_claimant_voids_the_round(self, room):
        room.start("ana ben cem", first="ben").play("ben rolls, claims 54").ana.handle.do(Kick("ben"))
        assert room.view.log[-3:] == (Kicked("ana", "ben"), Noted("ana", "round_void"), Opened("cem", 2))

    def test_kicking_a_bystander_leaves_the_round_alone(self, room):
        room.start("ana ben cem").play("ana rolls, claims 54").ana.handle.do(Kick("cem"))
        assert room.view.log[-1] == Kicked("ana", "cem")

    def test_kicking_the_last_opponent_ends_the_game_early(self, room):
        room.start("ana ben").ana.handle.do(Kick("ben"))
        assert room.view.phase == "over" and room.journal.finished[0].ended_early


class TestHandingOver:
    def test_a_newcomer_takes_an_away_guests_place_and_the_old_code_is_revoked(self, room):
        room.start("ana ben", guests="ben").play("ana rolls 54, claims 54; ben lifts")
        code = room.ben.handle.view.code
        room.ben.close()
        room.guest("cem").join(TABLE)
        room.ana.handle.do(HandOver("ben", "cem"))
        assert room.view.log[-1] == HandedOver("ana", "ben", "cem")
        assert (room.names, room.seat_of("cem").lives) == ("ana cem", 5)
        assert room.cem.handle.view.code not in (None, code)
        with refused(Code.WRONG_CODE):
            room.guest("ben").join(TABLE, code=code)

    def test_only_an_away_guests_seat_goes_and_only_to_someone_who_waits(self, room):
        room.start("ana ben cem dora", guests="cem dora").enter("eva").join(TABLE)
        room.enter("finn").watch(TABLE)
        room.ben.close()
        room.dora.close()
        for name in ("ben", "cem", "nobody"):
            with refused(Code.NOT_ALLOWED):
                room.ana.handle.do(HandOver(name, "eva"))
        with refused(Code.NO_SUCH_PLAYER):
            room.ana.handle.do(HandOver("dora", "finn"))
