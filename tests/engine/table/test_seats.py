from functools import partial

from engine.game.events import Claimed, Opened, Rolled, RollOff
from engine.refusal import Code
from engine.table.commands import End, Kick, Leave, Play, Say, SetOptions, Start
from engine.table.events import Chat, Happened
from engine.table.views import Spectator
from tests.engine.game.playing import refused
from tests.engine.table.room import TABLE, departures_of, events_for


class TestSittingDown:
    def test_a_missing_table_is_opened_unlisted_for_mia_and_owned_by_its_opener(self, room):
        view = room.enter("ana").join(TABLE).view
        assert (view.phase, view.rules.preset, view.settings.listed) == ("waiting", "mia", False)
        assert view.i_own and view.step == 0

    def test_rules_and_settings_count_only_for_whoever_opens_the_table(self, room):
        room.seat("ana", rules={"preset": "maya"})
        view = room.enter("ben").join("KITCHEN", rules={"lives": 1}, settings={"seats": 2}).view
        assert (view.name, view.rules.lives, view.settings.seats, room.names) == (TABLE, 6, 12, "ana ben")

    def test_a_refused_opening_leaves_no_table_and_keeps_my_seat(self, room):
        room.seat("ana")
        with refused(Code.BAD_OPTION):
            room.ana.join("attic", rules={"lives": 0})
        with refused(Code.BAD_NAME):
            room.ana.join("a;b")
        with refused(Code.NO_SUCH_TABLE):
            room.ana.join("attic", create=False)
        assert (list(room.lobby.tables), room.ana.handle.view.you) == ([TABLE], "ana")

    def test_a_name_alone_never_gives_a_seat(self, room):
        room.seat("ana").ana.close()
        assert room.enter("ANA", key="another").join(TABLE).view.you == "ANA2"
        assert room.guest("ana").join(TABLE).view.you == "ana3"

    def test_one_key_with_two_names_is_two_players(self, room):
        for name in ("ana", "ben"):
            room.enter(name, key="laptop").join(TABLE)
        assert room.names == "ana ben"

    def test_connecting_again_takes_over_the_seat_and_the_roll_and_tells_the_old_terminal(self, room):
        old = room.start("ana ben").play("ana rolls 43").ana
        assert room.enter("Ana", key=old.info.key).join(TABLE).view.game.dice == (4, 3)
        assert (departures_of(old), old.handle) == (["replaced"], None)
        old.close()
        assert not room.seat_of("ana").away

    def test_joining_where_i_sit_only_repeats_the_state_to_me(self, room):
        room.seat("ana ben")
        room.ana.inbox.drain(), room.ben.inbox.drain()
        room.ben.join(TABLE)
        assert (len(room.ben.inbox.drain()), room.ana.inbox.drain()) == (1, [])

    def test_going_to_another_table_frees_my_seat_unless_a_game_is_running(self, room):
        room.seat("ana ben cem").cem.join("attic")
        room.ana.handle.do(Start())
        room.ben.join("attic")
        assert room.names == "ana ben"
        assert room.seat_of("ben").away and not room.seat_of("ben").stand_in

    def test_a_closed_connection_cannot_sit_down(self, room):
        room.enter("ana").close()
        with refused(Code.NOT_AT_TABLE):
            room.ana.join(TABLE)


class TestWatching:
    def test_whoever_arrives_during_a_game_watches_and_plays_in_the_next(self, room):
        room.start("ana ben").enter("cem").join(TABLE)
        room.enter("dora").watch(TABLE)
        assert room.view.spectators == (Spectator("cem", True), Spectator("dora", False))
        with refused(Code.NOT_SEATED):
            room.cem.handle.do(Play("roll"))
        room.ana.handle.do(End())
        room.ana.handle.do(Start())
        assert room.names == "ana ben cem" and room.happened("cem", "joined")

    def test_at_a_full_table_seats_go_in_order_of_arrival(self, room):
        room.seat("ana ben cem dora", seats=2).ben.handle.do(Leave())
        assert (room.names, room.dora.handle.view.you) == ("ana cem", None)

    def test_a_spectator_can_ask_for_a_seat_or_stop_waiting_without_leaving(self, room):
        room.start("ana ben").enter("cem").watch(TABLE)
        room.cem.join(TABLE)
        assert room.view.spectators[0].waiting
        room.cem.watch(TABLE)
        assert not room.view.spectators[0].waiting and not departures_of(room.cem)

    def test_a_seated_player_must_leave_before_watching(self, room):
        with refused(Code.NOT_ALLOWED):
            room.seat("ana").ana.watch(TABLE)

    def test_a_player_who_watches_from_a_second_terminal_can_move_to_their_seat(self, room):
        room.start("ana ben").enter("ben").watch(TABLE)
        assert room.ben.join(TABLE).view.you == "ben"
        assert (room.view.spectators, departures_of(room.ben)) == ((), [])

    def test_waiting_from_two_terminals_gets_one_seat(self, room):
        first = room.seat("ana ben cem", seats=2).cem
        room.enter("cem").join(TABLE)
        assert (departures_of(first), room.view.spectators) == (["replaced"], (Spectator("cem", True),))


class TestPlaying:
    def test_everyone_gets_the_same_events(self, room):
        room.seat("ana ben").enter("cem").watch(TABLE)
        room.ana.handle.do(Start())
        room.play("ana rolls 43, claims 54")
        expected = [Happened("ana", "started"), Opened("ana", 1), Rolled("ana", False), Claimed("ana", "54")]
        assert [events_for(each)[-4:] for each in (room.ana, room.ben, room.cem)] == [expected] * 3

    def test_the_step_rises_with_each_start_and_move_and_with_nothing_else(self, room):
        room.start("ana ben cem").play("ana rolls, claims 54")
        room.ben.handle.do(Say("hm"))
        room.ana.handle.do(Kick("cem"))
        room.ana.handle.do(End())
        assert room.view.step == 3
        room.ana.handle.do(Start())
        assert room.view.step == 4

    def test_a_move_chosen_on_an_old_state_is_refused(self, room):
        room.start("ana ben").ana.handle.do(Play("roll", step=1))
        with refused(Code.STALE_STEP):
            room.ana.handle.do(Play("claim", "54", step=1))

    def test_there_is_no_move_before_the_start(self, room):
        with refused(Code.NOT_PLAYING):
            room.seat("ana ben").play("ana rolls")

    def test_the_first_player_may_be_named_in_any_case_before_they_come(self, room):
        assert room.start("ana ben", first="BEN").turn == "ben"

    def test_a_roll_off_decides_if_the_first_player_is_absent(self, room):
        room.dice.load("31", "21")
        assert room.start("ana ben", first="cem").turn == "ben"
        assert RollOff("ben", (2, 1)) in room.view.log

    def test_the_running_score_counts_wins_and_losses_across_games(self, room):
        room.seat("ana ben cem", rules={"lives": 1})
        for rolled in ("31", "31", "66"):
            room.ana.handle.do(Start())
            room.play(f"ana rolls {rolled}, claims 54; ben lifts")
        assert [(seat.wins, seat.losses) for seat in room.view.seats] == [(1, 2), (2, 1), (3, 0)]

    def test_chat_is_cleaned_reaches_everyone_and_is_there_for_latecomers(self, room):
        room.seat("ana").enter("ben").watch(TABLE).do(Say("hi\x1b\nall"))
        assert events_for(room.ana)[-1] == Chat("ben", "hi all")
        assert room.enter("cem").join(TABLE).view.chat == (Chat("ben", "hi all"),)


class TestLeaving:
    def test_leaving_between_games_frees_the_seat_and_a_dropped_link_keeps_it(self, room):
        room.seat("ana ben cem").ben.handle.do(Leave())
        room.cem.close()
        assert room.names == "ana cem" and room.seat_of("cem").away

    def test_seats_that_are_away_are_freed_at_the_start(self, room):
        room.seat("ana ben cem dora", seats=3).ben.close()
        room.ana.handle.do(Start())
        assert room.names == "ana cem dora"

    def test_a_refused_start_frees_nobodys_seat(self, room):
        room.seat("ana ben").ben.close()
        with refused(Code.TOO_FEW_PLAYERS):
            room.ana.handle.do(Start())
        assert room.names == "ana ben"

    def test_someone_who_left_a_game_can_return_to_it(self, room):
        room.start("ana ben").ben.handle.do(Leave())
        assert room.seat_of("ben").left and room.seat_of("ben").stand_in
        room.ben.join(TABLE)
        assert not room.seat_of("ben").left and not room.seat_of("ben").stand_in

    def test_a_leaver_does_not_return_to_a_table_that_has_shrunk_too_far(self, room):
        room.start("ana ben cem").cem.handle.do(Leave())
        room.ana.handle.do(End())
        room.ana.handle.do(SetOptions(settings={"seats": 2}))
        assert (room.cem.join(TABLE).view.you, room.names) == (None, "ana ben")

    def test_a_handle_is_dead_once_its_viewer_has_gone(self, room):
        seat = room.seat("ana ben").ben.handle
        seat.do(Leave())
        for request in (partial(seat.do, Leave()), seat.drop, partial(seat.do, Start()), room.ben.at_table):
            with refused(Code.NOT_AT_TABLE):
                request()
