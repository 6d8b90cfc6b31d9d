"""Whoever finds a kept table empty plays on a copy of it, and changes nothing that lasts."""

import pytest

from engine.refusal import Code
from engine.table.changes import settling
from engine.table.commands import (
    AddBot,
    AnswerRequest,
    AskOwner,
    DealIn,
    End,
    HandOver,
    Kick,
    Leave,
    Say,
    SetLevel,
    SetOptions,
    Start,
)
from tests.engine.game.playing import refused
from tests.engine.table.room import TABLE, WEEK, Room, locked_with, scores, unlock

FIRST_GAME = {"ana": (1, 0, 1), "ben": (1, 1, 0)}


@pytest.fixture
def usual(room):
    view = room.found(seats=4).view
    room.everyone_goes().restart(downtime=WEEK)
    return view.rules, view.settings


def options(room):
    return room.view.rules, room.view.settings


def meddle(room, name="eve", enter="enter"):
    handle = getattr(room, enter)(name).join(TABLE)
    handle.do(SetOptions({"lives": 2}, {"seats": 3, "listed": True, "show_rolls_after": True, "first": name}))
    handle.do(AddBot())
    return handle


def play_alone(room, name="eve"):
    handle = meddle(room, name)
    handle.do(Start())
    room.play(f"{name} rolls 31, claims 21").wait(30)
    if handle.view.phase == "playing":
        handle.do(End())
    return handle


class TestTheGroupHasItsTableAtOnce:
    @pytest.mark.parametrize("restart", [False, True])
    @pytest.mark.parametrize("member", ["ana", "ben"])
    def test_after_a_strangers_game(self, room, usual, member, restart):
        play_alone(room).do(Leave())
        if restart:
            room.restart()
        room.enter(member).join(TABLE)
        assert (options(room), room.names, scores(getattr(room, member))) == (usual, member, FIRST_GAME)
        assert not room.happened(member, "options")

    @pytest.mark.parametrize("restart", [False, True])
    def test_when_a_stranger_has_abandoned_a_running_game(self, room, usual, restart):
        meddle(room, enter="guest").do(Start())
        room.eve.close()
        if restart:
            room.restart()
        ben, _ = room.enter("ben").join(TABLE), room.enter("ana").join(TABLE)
        assert (ben.view.phase, options(room), room.view.owner) == ("waiting", usual, "ana")
        room.ana.handle.do(Start())
        assert room.names == "ben ana"

    def test_when_strangers_have_taken_every_seat_and_place_to_watch(self):
        room = Room(spectators_per_table=1).found(seats=2).everyone_goes()
        room.restart(downtime=WEEK)
        for name in ("eve", "eva", "evi"):
            room.enter(name).join(TABLE)
        assert room.enter("ben").join(TABLE).view.i_own
        assert room.names == "eve ben"

    def test_a_stranger_who_is_there_keeps_a_seat_but_not_the_bots(self, room, usual):
        meddle(room).do(AddBot())
        room.enter("ben").join(TABLE)
        assert (options(room), room.names, room.view.owner) == (usual, "eve ben", "ben")

    def test_a_game_that_somebody_is_in_goes_on_until_a_member_ends_it(self, room, usual):
        meddle(room).do(Start())
        zoe, ben = room.enter("zoe").join(TABLE), room.enter("ben").join(TABLE)
        assert (ben.view.you, room.view.rules.lives, "end" in ben.view.actions) == (None, 2, True)
        with refused(Code.NOT_OWNER):
            zoe.do(End())
        ben.do(End())
        assert (options(room), ben.view.i_own) == (usual, True)

    def test_the_next_stranger_finds_the_groups_rules_too(self, room, usual):
        meddle(room).do(Leave())
        room.enter("zoe").join(TABLE)
        assert (options(room), room.names) == (usual, "zoe")

    def test_what_a_member_changes_stays(self, room, usual):
        room.enter("ben").join(TABLE).do(SetOptions({"lives": 5}))
        room.everyone_goes().restart(downtime=WEEK)
        assert room.enter("ana").join(TABLE).view.rules.lives == 5

    def test_a_members_empty_seat_does_not_let_a_stranger_write(self, room):
        rules = room.found().everyone_goes().view.rules
        room.wait(61)
        room.enter("eve").join(TABLE).do(SetOptions({"lives": 5}))
        assert room.enter("ana").join(TABLE).view.rules == rules


def test_a_stranger_cannot_kick_the_founder_or_vouch_for_her(room, usual):
    eve = meddle(room)
    eve.do(Start())
    room.enter("ana").join(TABLE)
    eve.do(DealIn("ana"))
    room.play("eve rolls 31, claims 21").wait(30)
    assert room.ana.handle.view.you == "ana"
    with refused(Code.NOT_ALLOWED, "Only a member"):
        eve.do(Kick("ana"))
    room.ana.close()
    with refused(Code.NOT_ALLOWED, "Nobody who knows you"):
        room.guest("ana").join(TABLE).do(AskOwner())
    with refused(Code.NOT_ALLOWED):
        eve.do(AnswerRequest("ana2", True))
    eve.do(End())
    room.enter("ana").join(TABLE)
    assert not room.table.people.is_member(room.table.people.of(room.eve.info.id))
    assert scores(room.ana).items() >= FIRST_GAME.items()


def test_forty_strangers_games_push_nobody_out_and_inherit_nothing(room, usual, monkeypatch):
    monkeypatch.setattr(settling, "MEMBERS_KEPT", 2)
    for number in range(40):
        play_alone(room, f"eve{number}x").do(Leave())
    assert len(room.table.saved.people) == 2
    room.enter("ana").forget_me()
    room.enter("ben").join(TABLE)
    assert (room.view.founder, scores(room.ben)) == ("ben", {"ben": (1, 1, 0)})


def test_the_groups_bot_is_back_with_its_level_and_standings(room):
    handle = room.found().ana.handle
    handle.do(AddBot("hard"))
    handle.do(Start())
    room.lose("ana", "ben").everyone_goes().restart(downtime=WEEK)
    eve = room.enter("eve").join(TABLE)
    eve.do(SetLevel("Ada", "easy"))
    eve.do(Kick("Ada"))
    room.restart()
    room.enter("ben").join(TABLE)
    assert (room.seat_of("Ada").bot, scores(room.ben)["Ada"]) == ("hard", (1, 1, 0))


def test_bots_do_not_count_among_the_members(room, monkeypatch):
    monkeypatch.setattr(settling, "MEMBERS_KEPT", 3)
    room.found("ana ben cem")
    for client in room.ben, room.cem:
        client.handle.do(Leave())
    for _ in range(11):
        room.ana.handle.do(AddBot())
    room.ana.handle.do(Start())
    room.ana.handle.do(End())
    assert {"ben", "cem"} <= set(scores(room.ana))


@pytest.mark.parametrize("played", [False, True])
def test_a_newcomer_joins_the_group_by_finishing_a_game_with_a_member(room, usual, played):
    room.enter("ana").join(TABLE), room.enter("eve").join(TABLE)
    room.ana.handle.do(Start())
    room.lose("ana", "eve") if played else room.ana.handle.do(End())
    room.everyone_goes().restart(downtime=WEEK)
    room.enter("ana").join(TABLE)
    assert ("eve" in scores(room.ana)) == played


def test_a_password_keeps_out_a_stranger_who_has_played_here(room, usual):
    play_alone(room).do(Leave())
    room.enter("ana").join(TABLE).do(SetOptions(settings={"password": locked_with("secret")}))
    with refused(Code.PASSWORD_NEEDED):
        room.eve.join(TABLE)
    assert room.enter("ben").join(TABLE).view.you == "ben"


def test_without_keep_the_password_is_asked_of_everyone_who_has_given_up_their_seat(room):
    room.start("ana ben", password="secret").ana.handle.do(End())
    room.ben.handle.do(Leave())
    for request in (room.ben.join, room.ben.watch):
        with refused(Code.PASSWORD_NEEDED):
            request(TABLE)
    assert room.ben.join(TABLE, password=unlock(room.ben, "secret")).view.you == "ben"


def test_a_stranger_cannot_give_a_members_seat_away(room):
    room.found(guests="ben", seats=2).ben.close()
    room.ana.handle.do(Leave())
    room.enter("eve").join(TABLE), room.enter("eva").join(TABLE)
    room.wait(61)
    with refused(Code.NOT_ALLOWED, "Only a member"):
        room.eve.handle.do(HandOver("ben", "eva"))


@pytest.mark.parametrize(("name", "lines"), [("ben", 1), ("eve", 0)])
@pytest.mark.parametrize("way", ["join", "watch"])
def test_only_a_member_finds_the_groups_chat_at_the_empty_table(room, name, lines, way):
    room.found().ana.handle.do(Say("between us"))
    room.everyone_goes()
    assert len(getattr(room.enter(name), way)(TABLE).view.chat) == lines
