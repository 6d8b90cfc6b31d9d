"""One person is one player, through new names, new keys, lost cookies and being forgotten."""

import sys
import zlib

import pytest

from engine.lobby.directory import Directory
from engine.refusal import Code
from engine.table.commands import (
    AddBot,
    AnswerRequest,
    AskEvenings,
    AskOwner,
    AskRecap,
    ConfirmNewcomer,
    DealIn,
    DeleteTable,
    End,
    HideDice,
    Kick,
    Leave,
    Mute,
    NewCode,
    PassTable,
    React,
    Say,
    SetOptions,
    Start,
)
from engine.table.events import Chat
from engine.table.views import Missed
from tests.engine.game.playing import refused
from tests.engine.table.room import (
    DAY,
    TABLE,
    WEEK,
    Room,
    departures_of,
    events_for,
    locked_with,
    scores,
    unlock,
)

PHONE, TABLET = "browser:phone", "browser:tablet"


def next_week(room):
    room.everyone_goes().restart(downtime=WEEK)
    return room


def board(room):
    return {each.name: (each.games, each.wins) for each in room.guest("eye").leaderboard()}


def stored_bytes(room):
    with room.store.database.reading() as connection:
        packed = connection.execute("SELECT record FROM games UNION ALL SELECT rolls FROM plays").fetchall()
        return "".join(connection.iterdump()).encode() + b"".join(zlib.decompress(each) for (each,) in packed)


def let_in(room, name, by, key="new"):
    handle = room.enter(name, key=key).join(TABLE)
    handle.do(AskOwner())
    by.handle.do(AnswerRequest(handle.view.me, True))
    return handle


class TestANewKey:
    @pytest.fixture(autouse=True)
    def played_as_ben2(self, room):
        next_week(room.found()).enter("ana").join(TABLE)
        room.enter("ben", key="new").join(TABLE)
        room.ana.handle.do(Start())
        next_week(room.lose("ana", "ben")).enter("ana").join(TABLE)

    def test_he_can_ask_at_any_time_and_the_rows_merge_everywhere(self, room):
        assert board(room) == {"ana": (2, 0), "ben#2": (1, 1), "ben#3": (1, 1)}
        handle = let_in(room, "ben", room.ana)
        assert (handle.view.you, scores(room.ben)) == ("ben", {"ben": (2, 2, 0), "ana": (2, 0, 2)})
        assert board(room) == {"ana": (2, 0), "ben": (2, 2)}
        assert [each.rows[0].name for each in handle.do(AskEvenings()).evenings] == ["ben", "ben"]
        assert room.ben.records().standing.games == 1, "the earlier key's own records stay closed"

    def test_the_earlier_key_wins_the_place_back_and_can_undo_it_all(self, room):
        let_in(room, "ben", room.ana)
        newcomer, real = room.ben, room.enter("ben").join(TABLE)
        assert (real.view.you, departures_of(newcomer)) == ("ben", ["replaced"])
        with refused(Code.NOT_ALLOWED, "earlier key"):
            newcomer.join(TABLE)
        real.do(ConfirmNewcomer(False))
        assert (scores(room.ben)["ben"], len(board(room))) == ((1, 1, 0), 3)
        assert newcomer.join(TABLE).view.me == "ben2"

    def test_a_yes_ends_the_question(self, room):
        let_in(room, "ben", room.ana)
        room.enter("ben").join(TABLE).do(ConfirmNewcomer(True))
        assert "confirm_newcomer" not in room.ben.handle.view.actions
        assert room.enter("ben", key="new").join(TABLE).view.you == "ben"

    def test_a_no_is_not_for_ever(self, room):
        handle = room.enter("ben", key="new").join(TABLE)
        handle.do(AskOwner())
        room.ana.handle.do(AnswerRequest("ben2", False))
        room.restart(downtime=1)
        assert room.enter("ben", key="new").join(TABLE).view.namesake is None
        room.wait(300)
        assert room.enter("ben", key="new").join(TABLE).view.namesake.name == "ben"

    def test_a_request_outlasts_a_restart(self, room):
        room.enter("ben", key="new").join(TABLE).do(AskOwner())
        room.restart()
        room.enter("ben", key="new").join(TABLE)
        assert [each.by for each in room.enter("ana").join(TABLE).view.requests] == ["ben2"]

    def test_linking_the_two_keys_merges_the_rows_and_removing_one_parts_them(self, room):
        room.enter("ben", key="new").link_device(room.enter("ben").device_code().code, "")
        assert (scores(room.ana)["ben"], board(room)["ben"]) == ((2, 2, 0), (2, 2))
        room.enter("ben").remove_device("new")
        assert (scores(room.ana)["ben"], scores(room.ana)["ben2"]) == ((1, 1, 0), (1, 1, 0))


def test_whoever_is_let_in_as_the_founder_waits_a_day_for_her_powers(room):
    next_week(room.found()).enter("ben").join(TABLE)
    handle = let_in(room, "ana", room.ben)
    for command in DeleteTable(), PassTable("ben"), SetOptions(settings={"password": locked_with("mine")}):
        with refused(Code.NOT_OWNER, "after a day"):
            handle.do(command)
    room.wait(DAY)
    handle.do(PassTable("ben"))
    assert room.view.founder == "ben"


class TestPersonalLinks:
    def test_a_whole_group_comes_back_in_new_browsers(self, room):
        room.found()
        codes = {name: getattr(room, name).handle.do(NewCode()) for name in ("ana", "ben")}
        next_week(room)
        for name, code in codes.items():
            assert room.enter(name, key=f"browser:{name}").join(TABLE, code=code).view.you == name
        assert "delete_table" in room.ana.handle.view.actions
        room.ana.handle.do(Start())
        next_week(room.lose("ana", "ben"))
        room.enter("", key="browser:ben").join(TABLE)
        assert scores(getattr(room, "")) == {"ben": (2, 2, 0), "ana": (2, 0, 2)}
        assert board(room) == {"ben": (2, 2), "ana": (2, 0)}

    def test_it_opens_my_roll_even_without_a_key(self, room):
        code = room.found().ana.handle.do(NewCode())
        room.ana.handle.do(Start())
        room.play("ana rolls 43")
        assert room.guest("x").join(TABLE, code=code).view.game.dice == (4, 3)

    def test_a_link_that_got_out_can_be_taken_back(self, room):
        code = room.found().ben.handle.do(NewCode())
        room.enter("eve").join(TABLE, code=code).do(NewCode())
        room.enter("ben").join(TABLE).do(ConfirmNewcomer(False))
        assert room.eve.join(TABLE).view.me == "eve"
        assert not any(each.codes for each in room.table.people)

    def test_a_member_who_follows_a_friends_link_is_not_merged_with_them(self, room):
        code = room.found().ben.handle.do(NewCode())
        next_week(room).enter("ana").join(TABLE, code=code).do(Leave())
        assert (room.ana.join(TABLE).view.you, len(scores(room.ana))) == ("ana", 2)

    def test_a_browser_is_offered_one_after_its_first_game_until_it_has_one(self, room):
        room.enter("ana", key=PHONE).join(TABLE, rules={"lives": 1}, settings={"first": "ana"})
        room.enter("ben").join(TABLE)
        with refused(Code.NOT_ALLOWED):
            room.ana.handle.do(NewCode())
        room.ana.handle.do(Start())
        assert [each.handle.view.needs_link for each in (room.lose("ana", "ben").ana, room.ben)] == [
            True,
            False,
        ]
        room.ana.handle.do(NewCode())
        assert not room.ana.handle.view.needs_link


class TestABrowserIsOnePlayer:
    @pytest.mark.parametrize("called", ["Zoé", "zoe", "", "somebody"])
    def test_whatever_an_old_tab_or_a_link_calls_it(self, room, called):
        first = room.enter("Zoé", key=PHONE)
        first.rename("Zed")
        again = room.enter(called, key=PHONE)
        assert (again.info.name, again.info.id) == ("Zed", first.info.id)

    def test_even_if_two_tabs_ask_for_a_name(self, room):
        one, two = room.enter("", key=PHONE), room.enter("", key=PHONE)
        one.rename("ana")
        two.rename("anna")
        assert (one.info.name, one.info.id) == ("anna", two.info.id)

    @pytest.mark.parametrize("ends_by", ["a link to someone else", "being forgotten"])
    def test_an_open_tab_stops_being_the_player_at_once(self, room, ends_by):
        room.start("ana ben").play("ana rolls 43")
        tab = room.enter("", key=PHONE)
        tab.link_device(room.ana.device_code().code, "")
        if ends_by == "being forgotten":
            room.ana.forget_me()
            with refused(Code.BAD_NAME):
                tab.join(TABLE)
        else:
            room.enter("", key=PHONE).link_device(room.enter("cem").device_code().code, "")
            view = tab.join(TABLE).view
            assert (view.me, view.game.dice, room.ana.handle.view.you) == ("cem", None, "ana")

    def test_a_device_code_ends_with_a_rename(self, room):
        code = room.enter("ana").device_code().code
        room.ana.rename("anna")
        with refused(Code.WRONG_CODE):
            room.enter("", key=PHONE).link_device(code, "")


class TestAKick:
    @pytest.mark.parametrize("escape", ["rename", "restart", "wait", "code"])
    def test_it_holds_against_a_new_password(self, room, escape):
        code = room.found("ana gil").gil.handle.do(NewCode())
        room.ana.handle.do(Kick("gil"))
        room.ana.handle.do(SetOptions(settings={"password": locked_with("new")}))
        if escape == "rename":
            room.gil.rename("gilbert")
        elif escape == "restart":
            room.restart()
            room.enter("gil")
        elif escape == "code":
            room.enter("gil", key=PHONE)
        for waited, expected in [(0, Code.KICKED), (300, Code.PASSWORD_NEEDED)][escape == "wait" :]:
            room.wait(waited)
            with refused(expected):
                room.gil.join(TABLE, code=code if escape == "code" else None)

    def test_the_password_lets_a_member_back_for_good(self, room):
        room.found("ana gil", password="secret").ana.handle.do(Kick("gil"))
        room.wait(300)
        room.gil.join(TABLE, password=unlock(room.gil, "secret"))
        assert next_week(room).enter("gil").join(TABLE).view.you == "gil"

    def test_the_founder_can_end_the_membership_with_it_even_in_a_game(self, room):
        room.found("ana ben gil").ana.handle.do(Start())
        room.ana.handle.do(Kick("gil", expel=True))
        assert set(scores(room.ana)) == {"ana", "ben"}

    def test_newcomers_do_not_read_what_a_removed_player_said(self, room):
        room.seat("ana gil").gil.handle.do(Say("rude"))
        room.ana.handle.do(Say("bye"))
        room.ana.handle.do(Kick("gil"))
        assert room.enter("cem").join(TABLE).view.chat == (Chat("ana", "bye"),)


class TestForgetMe:
    @pytest.mark.parametrize("guests", ["", "zoe"])
    def test_her_name_is_nowhere(self, room, guests):
        room.found("zoe ben", guests=guests).zoe.handle.do(Say("hello"))
        room.zoe.handle.do(Leave())
        room.zoe.forget_me()
        view, past = room.ben.handle.view, room.ben.past_recap(room.journal.finished[0].id)
        assert (view.finale.losers, view.founder, past.lines[0].event.by) == (("someone",), "ben", "someone")
        assert "zoe" not in repr(
            (view.log, view.chat, view.finale, view.settings, room.ben.handle.do(AskRecap()).lines)
        )
        assert (list(scores(room.ben)), list(board(room))) == (["ben"], ["ben"])
        assert b"zoe" not in stored_bytes(room).replace(b"key-of-zoe", b"")

    def test_the_stand_in_earns_her_no_row(self, room):
        room.start("zoe ben cem", keep=True).lose("zoe", "ben").zoe.forget_me()
        room.ben.handle.do(End())
        assert {name: score[0] for name, score in scores(room.ben).items()} == {"ben": 1, "cem": 1}

    def test_a_browser_that_reloads_is_not_stored_again(self, room):
        room.enter("zoe", key=PHONE).forget_me()
        assert (room.zoe.info.name, room.enter("", key=PHONE).info.name) == ("", "")
        assert b"zoe" not in stored_bytes(room)

    def test_a_refused_request_does_not_store_her_again(self, room):
        room.enter("zoe", key="laptop").forget_me()
        with refused(Code.NO_SUCH_TABLE):
            room.zoe.watch("attic")
        assert b"zoe" not in stored_bytes(room)


@pytest.mark.parametrize("change", ["rename", "forget_me"])
def test_a_crash_right_after_the_one_transaction_leaves_no_table_behind(monkeypatch, change):
    room, tables = Room(table_changes_per_minute=999), [f"t{number}" for number in range(8)]
    for name in tables:
        (
            room.enter("ana").join(name, rules={"lives": 1}, settings={"first": "ana"}),
            room.enter("ben").join(name),
        )
        room.ana.handle.do(Start())
        room.lose("ana", "ben")
    with monkeypatch.context() as dying, pytest.raises(SystemExit):
        dying.setattr(Directory, "follow", lambda *_, **__: sys.exit())
        room.enter("ana").rename("zoe") if change == "rename" else room.enter("ana").forget_me()
    room.restart()
    for name in tables:
        room.enter("ben").join(name)
        assert set(scores(room.ben)) == ({"ben", "zoe"} if change == "rename" else {"ben"})


def test_a_new_name_does_not_take_another_members(room):
    next_week(room.found()).enter("ana").rename("ben")
    room.ana.join(TABLE)
    assert scores(room.ana) == {"ben": (1, 1, 0), "ben2": (1, 0, 1)}


def test_a_bot_sits_down_after_a_player_with_its_name_has_left(room):
    room.start("ana Ada ben").Ada.handle.do(Leave())
    room.ana.handle.do(End())
    room.ana.handle.do(AddBot())
    assert [seat.bot for seat in room.view.seats] == [None, None, "normal"]


class TestWhatWasDecidedOutlastsARestart:
    @pytest.mark.parametrize("guest", [False, True])
    def test_a_deal_in(self, room, guest):
        room.start("ana ben")
        (room.guest if guest else room.enter)("cem").join(TABLE)
        room.ana.handle.do(DealIn("cem"))
        code = room.cem.handle.view.code
        room.restart()
        room.enter("ana").join(TABLE), room.enter("ben").join(TABLE)
        (room.guest if guest else room.enter)("cem").join(TABLE, code=code)
        assert room.lose("ana", "ben").names == "ana ben cem"

    def test_the_finale_whoever_is_back_first_and_however_late(self, room):
        ending = room.found().view.finale
        room.everyone_goes().restart(downtime=60)
        room.enter("cem").join(TABLE).drop()
        room.wait(3600)
        assert room.enter("ben").join(TABLE).view.finale == ending
        assert room.ben.handle.do(AskRecap()).you == "ben"

    def test_hidden_dice(self, room):
        room.start("ana ben").ana.handle.do(HideDice(True))
        room.restart()
        assert [room.enter(name).join(TABLE).view.dice_hidden for name in ("ana", "ben")] == [True, False]


class TestLimitsHoldOnEveryPath:
    def test_a_table_cannot_be_passed_to_someone_who_keeps_too_many(self):
        room = Room(kept_tables_per_player=1).found("ben cem")
        room.everyone_goes().enter("ana").join("attic"), room.enter("ben").join("attic")
        room.ana.handle.do(Start())
        room.ana.handle.do(End())
        with refused(Code.LIMIT_REACHED, "Delete one"):
            room.ana.handle.do(PassTable("ben"))

    def test_bots_that_waited_at_an_empty_table_count_again_at_the_start(self):
        room = Room(max_bots=1).seat("ana")
        room.ana.handle.do(AddBot())
        room.ana.close()
        room.enter("ben").quick_game(bots=1)
        with refused(Code.LIMIT_REACHED):
            room.enter("ana").join(TABLE).do(Start())


def test_muting_holds_when_the_other_comes_again_and_can_be_undone(room):
    room.seat("ana").enter("gil").watch(TABLE)
    room.ana.handle.do(Mute("gil"))
    room.gil.close()
    handle = room.enter("gil").watch(TABLE)
    room.ana.inbox.drain()
    handle.do(Say("rude"))
    handle.do(React("laugh"))
    assert (events_for(room.ana), room.ana.handle.view.chat, room.ana.handle.view.muted) == ([], (), ("gil",))
    room.ana.handle.do(Mute("gil", False))
    assert room.ana.handle.view.chat == (Chat("gil", "rude"),)


def test_whoever_comes_back_learns_what_they_missed_and_their_stand_in_earns_no_award(room):
    room.start("ana ben", first="ben", rules={"opener": "lifter"}).ana.close()
    room.play("ben rolls 21, claims 21").wait(61)
    view = room.enter("ana").join(TABLE).view
    assert view.missed == Missed(rounds=1, paid=6 - view.seats[0].lives, moves=1)
    room.ben.handle.do(End()) if room.ben.handle.view.i_own else room.ana.handle.do(End())
    assert "ana" not in [award.name for award in room.view.finale.awards]


def test_with_no_stand_in_seconds_the_table_waits_and_the_lobby_says_whose_turn_it_is(room):
    room.start("ana ben", stand_in_seconds=0).ana.close()
    room.wait(8 * 3600)
    assert (room.view.step, room.enter("ana").listings()[0].my_turn, room.ben.listings()[0].my_turn) == (
        1,
        True,
        False,
    )


def test_only_the_founder_expels(room):
    room.found("ana ben gil").ana.handle.do(Leave())
    with refused(Code.NOT_OWNER, "founder"):
        room.ben.handle.do(Kick("gil", expel=True))


def test_somebody_let_in_on_trust_cannot_have_the_real_member_forgotten(room):
    next_week(room.found()).enter("ana").join(TABLE)
    let_in(room, "ben", room.ana)
    room.ben.forget_me()
    assert (room.enter("ben").join(TABLE).view.you, scores(room.ben)["ben"]) == ("ben", (1, 1, 0))


def test_a_code_alone_cannot_vouch_for_its_other_users(room):
    code = room.found().ben.handle.do(NewCode())
    room.enter("eve").join(TABLE, code=code)
    with refused(Code.NOT_ALLOWED):
        room.guest("eve").join(TABLE, code=code).do(ConfirmNewcomer(True))


def test_chat_that_looks_like_an_id_stays_as_it_is(room):
    text = room.seat("ana").table.seats[0].id
    room.ana.handle.do(Say(text))
    assert room.view.chat == (Chat("ana", text),)
