"""Passwords, rejoin codes, and the limits on what one person can do."""

import asyncio
import hashlib
import logging
from threading import get_ident

import pytest

from engine.refusal import Code
from engine.table.commands import AddBot, End, Leave, Say, SetOptions, Start
from engine.table.limits import RATE_KEYS_KEPT, Rate
from tests.engine.game.playing import refused
from tests.engine.table.room import TABLE, Room, locked_with, unlock
from tests.support.waiting import patiently


class TestPasswords:
    @pytest.mark.parametrize("way", ["join", "watch"])
    def test_a_locked_table_takes_its_password_in_any_unicode_form(self, room, way):
        enter = getattr(room.seat("ana", password="crème").enter("ben"), way)
        with refused(Code.PASSWORD_NEEDED):
            enter(TABLE)
        for wrong in ("Crème", "\ud800", "x" * 9999):
            with refused(Code.WRONG_PASSWORD):
                unlock(room.ben, wrong)
        assert enter(TABLE, password=unlock(room.ben, "cre\u0300me")).view.locked

    def test_a_seated_player_is_not_asked_again(self, room):
        room.seat("ana ben", guests="ben").ana.handle.do(
            SetOptions(settings={"password": locked_with("secret")})
        )
        code = room.ben.handle.view.code
        assert room.enter("ana").join(TABLE).view.you == "ana"
        assert room.guest("ben").join(TABLE, code=code).view.you == "ben"

    def test_the_password_stays_until_it_is_cleared(self, room):
        seat = room.seat("ana", password="secret").ana.handle
        seat.do(SetOptions(settings={"seats": 4}))
        assert room.view.locked
        seat.do(SetOptions(settings={"password": None}))
        assert not room.view.locked

    def test_passwords_and_codes_are_neither_stored_nor_logged(self, room, caplog):
        caplog.set_level(logging.DEBUG)
        view = room.seat("ana", guests="ana", password="sesame").ana.handle.view
        written = room.journal.as_json().decode() + caplog.text + repr(view)
        assert "sesame" not in written and view.code not in written


class TestCodes:
    def test_only_a_seated_guest_has_a_code_and_only_they_see_it(self, room):
        room.seat("ana ben cem", guests="ben cem", seats=2)
        assert [each.handle.view.code for each in (room.ana, room.cem)] == [None, None]
        assert len(room.ben.handle.view.code) * 5 >= 40

    def test_a_code_gives_back_the_seat_its_name_and_its_roll_however_it_is_typed(self, room):
        code = room.start("ana ben", guests="ana").play("ana rolls 43").ana.handle.view.code
        room.ana.close()
        typed = f"{code[:5]}-{code[5:]}".lower().replace("0", "o").replace("1", "l")
        view = room.guest("anna").join(TABLE, code=typed).view
        assert (view.you, view.code, view.game.dice) == ("ana", code, (4, 3))

    def test_a_wrong_code_neither_seats_anyone_nor_opens_a_table(self, room):
        with refused(Code.WRONG_CODE):
            room.seat("ana", guests="ana").guest("ben").join(TABLE, code="0123456789")
        with refused(Code.NO_SUCH_TABLE):
            room.ben.join("attic", code="0123456789")
        assert (room.names, list(room.lobby.tables)) == ("ana", [TABLE])

    def test_a_full_server_can_ask_who_holds_a_seat(self, room):
        code = room.seat("ana ben", guests="ben").ben.handle.view.code
        stranger, holds_seat = room.guest("ben").info, room.lobby.holds_seat
        assert holds_seat(room.ana.info) and holds_seat(stranger, TABLE, code)
        assert not holds_seat(stranger)
        assert not any(holds_seat(stranger, TABLE, "wrong") for _ in range(5))
        assert holds_seat(stranger, TABLE, code)


class TestGuessing:
    def test_a_neighbours_wrong_codes_never_hold_up_a_right_one(self, room):
        code = room.seat("ana", guests="ana").ana.handle.view.code
        for expected in [Code.WRONG_CODE] * 5 + [Code.TOO_FAST]:
            with refused(expected):
                room.guest("eve").join(TABLE, code="guess")
        assert room.guest("ana").join(TABLE, code=code).view.you == "ana"

    async def test_password_guesses_wait_their_turn_and_a_right_one_gets_in(self, room):
        room.seat("ana", password="secret")
        for _ in range(5):
            with refused(Code.WRONG_PASSWORD):
                await room.guest("eve", origin="afar").try_password(TABLE, "guess")
        guess, right = (
            asyncio.create_task(room.guest(name, origin="afar").try_password(TABLE, text))
            for name, text in [("eve", "guess"), ("cem", "secret")]
        )
        assert await room.enter("ben").try_password(TABLE, "secret"), "another address does not wait"
        room.wait(5)
        assert not (await asyncio.wait([guess, right], timeout=0.05))[0]
        room.wait(1)
        with refused(Code.WRONG_PASSWORD):
            await guess
        assert not (await asyncio.wait([right], timeout=0.05))[0]
        room.wait(6)
        assert room.cem.join(TABLE, password=await right).view.you == "cem"

    async def test_twelve_friends_with_the_right_password_do_not_wait(self, room):
        room.seat("ana", password="secret")
        tries = [room.guest(f"friend{number}").try_password(TABLE, "secret") for number in range(12)]
        assert all(await patiently(asyncio.gather(*tries)))

    async def test_hashing_is_off_the_loop_and_charged(self, room, monkeypatch):
        threads, charged, scrypt = set(), [], hashlib.scrypt
        monkeypatch.setattr(hashlib, "scrypt", lambda *a, **k: threads.add(get_ident()) or scrypt(*a, **k))
        room.enter("ana").on_work = room.enter("ben").on_work = charged.append
        room.ana.join(TABLE, settings={"password": await room.ana.new_password("secret")})
        room.ben.join(TABLE, password=await room.ben.try_password(TABLE, "secret"))
        assert threads and get_ident() not in threads
        assert len(charged) == 2 and min(charged) > 0

    def test_a_password_that_changed_while_mine_was_checked_keeps_me_out(self, room):
        password = unlock(room.seat("ana", password="secret").enter("ben"), "secret")
        room.ana.handle.do(SetOptions(settings={"password": locked_with("other")}))
        with refused(Code.WRONG_PASSWORD):
            room.ben.join(TABLE, password=password)


class TestRates:
    def test_a_chat_flood_is_slowed_for_the_flooder_alone(self, room):
        room.seat("ana ben")
        for _ in range(10):
            room.ana.handle.do(Say("spam"))
        with refused(Code.TOO_FAST):
            room.ana.handle.do(Say("spam"))
        room.ben.handle.do(Say("hush"))
        room.wait(2)
        room.ana.handle.do(Say("sorry"))
        assert len(room.view.chat) == 12

    def test_a_trusted_address_has_no_rate(self, room):
        seat = room.enter("ana", trusted=True).join(TABLE)
        for _ in range(100):
            seat.do(Say("spam"))
            seat.do(SetOptions({}))
        assert len(room.view.chat) == 100

    def test_changes_are_slowed_but_moves_and_leaving_are_not(self):
        room = Room(table_changes_per_minute=6).start("ana ben")
        with refused(Code.TOO_FAST):
            room.ana.handle.do(End())
        room.play("ana rolls, claims 54").ana.handle.do(Leave())
        assert room.seat_of("ana").left

    def test_a_new_name_brings_no_new_allowance_of_names(self):
        client = Room(table_changes_per_minute=6).enter("ana")
        client.rename("ben")
        client.rename("cem")
        with refused(Code.TOO_FAST):
            client.rename("dora")

    def test_a_rate_remembers_a_bounded_number_of_keys(self):
        rate = Rate(per_minute=1, burst=1)
        assert all(rate.allows(str(key), now=0) for key in range(RATE_KEYS_KEPT + 1))
        assert not rate.allows("1", now=0) and rate.allows("0", now=0)


class TestCounts:
    @pytest.mark.parametrize("limit", ["max_tables", "tables_per_player", "tables_per_address"])
    def test_at_a_table_limit_the_longest_deserted_table_goes_or_else_the_request(self, limit):
        room = Room(**{limit: 2})
        for name in ("a", "b"):
            room.enter(name, key="laptop").join(name)
        with refused(Code.LIMIT_REACHED):
            room.enter("c", key="laptop").join("c")
        room.b.close()
        room.wait(1)
        room.a.close()
        room.c.join("c")
        assert list(room.lobby.tables) == ["a", "c"]

    def test_a_paused_game_among_people_is_never_closed_to_make_room(self):
        room = Room(max_tables=1).start("ana ben")
        room.ana.close()
        room.ben.close()
        with refused(Code.LIMIT_REACHED):
            room.enter("cem", trusted=True).join("attic")

    def test_abandoned_quick_games_lock_nobody_out(self):
        room = Room(tables_per_address=2)
        for _ in range(5):
            room.guest("ana").quick_game()
            room.ana.close()
        assert len(room.lobby.tables) == 2

    @pytest.mark.parametrize("abandons_games", [False, True])
    def test_a_neighbours_tables_do_not_close_my_quick_game(self, abandons_games):
        room = Room(tables_per_address=4)
        mine = room.guest("ana").quick_game().view.name
        room.ana.close()
        for number in range(10):
            room.wait(1)
            room.guest("eve").quick_game() if abandons_games else room.guest("eve").join(f"t{number}")
            room.eve.close()
        assert room.lobby.find(mine).running and len(room.lobby.tables) <= 5

    def test_abandoned_games_keep_nobody_from_bots_even_after_a_restart(self):
        room = Room(max_bots=22)
        for number in range(4):
            room.guest("eve", origin=str(number)).quick_game(bots=11)
            room.eve.close()
        room.wait(300)
        assert room.lobby.tables == {}
        room.restart()
        assert len(room.guest("ana").quick_game(bots=11).view.seats) == 12

    def test_on_a_full_server_the_address_with_the_most_paused_games_gives_way(self):
        room = Room(max_tables=4)
        for table, origin in zip("abcd", ["friends", "afar", "afar", "afar"], strict=True):
            handles = [room.guest(name, origin=origin).join(table) for name in ("x", "y")]
            handles[0].do(Start())
            room.everyone_goes()
        room.restart()
        room.enter("ana").join(TABLE)
        assert "a" in room.journal.tables and len(room.journal.tables) == 4

    def test_no_table_is_closed_for_a_request_that_another_limit_refuses(self):
        room = Room(tables_per_player=1, tables_per_address=1).seat("ana")
        room.enter("ben", origin="afar").join("attic").do(Leave())
        with refused(Code.LIMIT_REACHED):
            room.enter("ben").join("cellar")
        assert room.lobby.find("attic")

    @pytest.mark.parametrize("limit", ["max_bots", "bots_per_player"])
    def test_bots_are_counted_across_tables(self, limit):
        room = Room(**{limit: 2})
        room.enter("ana", key="laptop").quick_game(bots=2)
        with refused(Code.LIMIT_REACHED):
            room.enter("ben", key="laptop").join(TABLE).do(AddBot())

    def test_spectators_are_limited_but_a_player_can_always_return(self):
        room = Room(spectators_per_table=1).start("ana ben")
        room.enter("cem").watch(TABLE)
        with refused(Code.TABLE_FULL):
            room.enter("dora").join(TABLE)
        assert room.enter("ben").join(TABLE).view.you == "ben"
