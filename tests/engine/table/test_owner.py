import pytest

from engine.game.events import Opened
from engine.refusal import Code
from engine.table.events import HandedOver, Kicked
from tests.engine.game.playing import refused
from tests.engine.table.room import TABLE, departures_of, locked_with

BETWEEN_GAMES = [("start",), ("set_options", {}, {}), ("add_bot",), ("reorder", ["ben", "ana"])]
AT_ANY_TIME = [("end",), ("kick", "ana"), ("hand_over", "ana", "ben")]


@pytest.mark.parametrize("call", BETWEEN_GAMES + AT_ANY_TIME, ids=lambda call: call[0])
def test_only_the_owner_may(room, call):
    with refused(Code.NOT_OWNER, "ana"):
        getattr(room.seat("ana ben").ben.handle, call[0])(*call[1:])


@pytest.mark.parametrize("call", BETWEEN_GAMES, ids=lambda call: call[0])
def test_during_a_game_not_even_the_owner_may(room, call):
    with refused(Code.GAME_RUNNING):
        getattr(room.start("ana ben").ana.handle, call[0])(*call[1:])


class TestSettingUp:
    def test_options_are_changed_all_together_or_not_at_all(self, room):
        seat = room.seat("ana ben cem").ana.handle
        with refused(Code.BAD_OPTION, "seats: 3-12"):
            seat.set_options({"lives": 2}, {"seats": 2, "password": locked_with("x")})
        assert (room.table.rules.lives, room.table.password_hash) == (6, None)
        seat.set_options({"lives": 2}, {"seats": 3})
        assert [each.lives for each in room.ben.handle.view.seats] == [2, 2, 2]

    def test_the_owner_orders_the_seats_by_naming_each_once(self, room):
        seat = room.seat("ana ben cem").ana.handle
        with refused(Code.BAD_REQUEST):
            seat.reorder(["ana", "ben", "ben"])
        seat.reorder(["CEM", "ana", "ben"])
        assert (room.names, room.view.owner) == ("cem ana ben", "ana")

    def test_bots_fill_the_table_under_names_of_their_own(self, room):
        seat = room.seat("ada").ada.handle
        for _ in range(11):
            seat.add_bot("easy")
        assert len(set(room.names.lower().split())) == 12
        with refused(Code.TABLE_FULL):
            seat.add_bot()

    def test_an_unknown_level_is_refused_with_the_known_ones(self, room):
        with refused(Code.BAD_OPTION, "easy, normal, hard"):
            room.seat("ana").ana.handle.add_bot("god")

    def test_a_game_ended_early_is_ranked_as_it_stands(self, room):
        room.start("ana ben cem").play("ana rolls 31, claims 54; ben lifts").ana.handle.end()
        game = room.view.finale
        assert (game.ended_early, game.winners, game.losers) == (True, ("ben", "cem"), ())
        with refused(Code.NOT_PLAYING):
            room.ana.handle.end()


class TestSuccession:
    def test_when_the_owner_leaves_the_next_connected_player_owns_the_table(self, room):
        room.start("ana ben cem").ben.close()
        room.ana.handle.leave()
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
        room.seat("ana").ana.handle.add_bot()
        room.enter("ben").watch(TABLE)
        room.ana.handle.leave()
        assert room.view.owner is None
        assert room.ben.join(TABLE).view.i_own

    def test_an_idle_owners_role_can_be_taken_over(self, room):
        room.start("ana ben").ana.handle.end()
        room.wait(59)
        with refused(Code.NOT_ALLOWED):
            room.ben.handle.take_over()
        room.wait(1)
        assert room.view.owner_idle and "take_over" in room.ben.inbox.drain()[-1].view.actions
        room.ben.handle.take_over()
        assert (room.view.owner, room.view.owner_idle) == ("ben", False)

    @pytest.mark.parametrize("call", [("touch",), ("say", "hi"), ("add_bot",)], ids=lambda call: call[0])
    def test_any_sign_of_life_ends_being_idle(self, room, call):
        room.seat("ana ben").wait(600)
        assert room.view.owner_idle
        getattr(room.ana.handle, call[0])(*call[1:])
        assert not room.view.owner_idle

    def test_nobody_is_offered_the_role_while_the_owner_waits_for_friends(self, room):
        room.seat("ana ben").wait(500)
        room.enter("cem").join(TABLE)
        room.wait(599)
        assert not room.view.owner_idle and "take_over" not in room.ben.handle.view.actions
        room.wait(1)
        assert "take_over" in room.ben.inbox.drain()[-1].view.actions

    def test_an_heir_gets_a_full_minute(self, room):
        room.seat("ana ben cem").wait(100)
        room.ana.handle.leave()
        assert not room.view.owner_quiet


class TestKicking:
    def test_the_owner_removes_players_bots_and_spectators(self, room):
        seat = room.seat("ana ben").ana.handle
        seat.add_bot()
        room.enter("cem").watch(TABLE)
        for name in ("BEN", "Ada", "cem"):
            seat.kick(name)
        assert (room.names, room.view.spectators) == ("ana", ())
        assert departures_of(room.ben) == departures_of(room.cem) == ["kicked"]

    def test_the_owner_cannot_kick_themselves_or_a_stranger(self, room):
        with refused(Code.NOT_ALLOWED):
            room.seat("ana").ana.handle.kick("Ana")
        with refused(Code.NO_SUCH_PLAYER):
            room.ana.handle.kick("ben")

    def test_a_kicked_player_stays_out_for_five_minutes_on_every_terminal(self, room):
        watching = room.seat("ana ben").enter("ben")
        watching.watch(TABLE)
        room.ana.handle.kick("ben")
        for request in (watching.join, room.enter("ben").join, room.ben.watch):
            with refused(Code.KICKED):
                request(TABLE)
        room.wait(300)
        assert room.ben.join(TABLE).view.you == "ben"

    def test_kicking_the_claimant_voids_the_round(self, room):
        room.start("ana ben cem", first="ben").play("ben rolls, claims 54").ana.handle.kick("ben")
        assert room.view.log[-2:] == (Kicked("ana", "ben"), Opened("cem", 2))

    def test_kicking_the_last_opponent_ends_the_game_early(self, room):
        room.start("ana ben").ana.handle.kick("ben")
        assert room.view.phase == "over" and room.journal.finished[0].ended_early


class TestHandingOver:
    def test_a_newcomer_takes_an_away_guests_place_and_the_old_code_is_revoked(self, room):
        room.start("ana ben", guests="ben").play("ana rolls 54, claims 54; ben lifts")
        code = room.ben.handle.view.code
        room.ben.close()
        room.guest("cem").join(TABLE)
        room.ana.handle.hand_over("ben", "cem")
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
                room.ana.handle.hand_over(name, "eva")
        with refused(Code.NO_SUCH_PLAYER):
            room.ana.handle.hand_over("dora", "finn")
