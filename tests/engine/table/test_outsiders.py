"""What someone who finds a kept table empty can and cannot do to its group."""

import pytest

from engine.refusal import Code
from engine.table import group
from tests.engine.game.playing import refused
from tests.engine.table.room import TABLE, WEEK, locked_with, scores, unlock


@pytest.fixture
def usual(room):
    view = room.found(seats=4).view
    room.everyone_goes().restart(downtime=WEEK)
    return view.rules, view.settings


def options(room):
    return room.view.rules, room.view.settings


def meddle(room, name="eve"):
    handle = room.enter(name).join(TABLE)
    handle.set_options({"lives": 2}, {"seats": 3, "listed": True, "show_rolls_after": True, "first": name})
    handle.add_bot()
    return handle


def play_alone(room, name="eve"):
    handle = meddle(room, name)
    handle.start()
    room.play(f"{name} rolls 31, claims 21").wait(30)
    if handle.view.phase == "playing":
        handle.end()
    return handle


class TestTheUsualOptions:
    @pytest.mark.parametrize("restart", [False, True])
    @pytest.mark.parametrize("member", ["ana", "ben"])
    def test_they_are_back_when_one_of_the_group_comes(self, room, usual, member, restart):
        play_alone(room).leave()
        if restart:
            room.restart()
        room.enter(member).join(TABLE)
        assert (options(room), room.names) == (usual, member)

    def test_a_table_that_an_outsider_has_filled_has_room_again(self, room, usual):
        meddle(room).add_bot()
        assert room.enter("ben").join(TABLE).view.you == "ben"
        assert (options(room), room.names) == (usual, "eve ben")

    def test_they_are_back_for_the_next_evening_whoever_comes(self, room, usual):
        meddle(room).leave()
        room.wait(WEEK)
        room.enter("zoe").join(TABLE)
        assert options(room) == usual

    def test_a_running_game_is_finished_first_and_its_ending_stays(self, room, usual):
        eve = meddle(room)
        eve.start()
        ana = room.enter("ana").join(TABLE)
        assert room.view.rules.lives == 2
        eve.end()
        assert ana.view.finale
        ana.set_options({"blind": False}, {})
        ana.start()
        assert options(room) == (usual[0].changed({"blind": False}), usual[1])
        assert not room.table.match.show_rolls

    def test_what_one_of_the_group_changes_stays(self, room, usual):
        room.enter("ben").join(TABLE).set_options({"lives": 5}, {})
        room.everyone_goes().restart(downtime=WEEK)
        assert room.enter("ana").join(TABLE).view.rules.lives == 5

    @pytest.mark.parametrize("played", [False, True])
    def test_a_newcomers_change_stays_only_if_the_group_has_played_by_it(self, room, usual, played):
        eve, _ = room.enter("eve").join(TABLE), room.enter("ben").join(TABLE)
        eve.set_options({"penalty": 2}, {"first": "eve"})
        eve.start()
        room.lose("eve", "ben") if played else eve.end()
        room.everyone_goes().restart(downtime=WEEK)
        assert room.enter("ana").join(TABLE).view.rules.penalty == (2 if played else 1)


def test_an_outsider_cannot_vouch_for_a_founder_who_came_after_them(room, usual):
    play_alone(room).leave()
    room.wait(60)
    room.enter("ana").join(TABLE).leave()
    room.enter("eve").join(TABLE)
    with refused(Code.NOT_ALLOWED, "Nobody who knows you"):
        room.guest("ana").join(TABLE).ask_owner()


def test_a_newcomer_in_the_same_game_can(room, usual):
    room.enter("ana").join(TABLE), room.enter("eve").join(TABLE)
    room.ana.handle.start()
    room.ana.close()
    room.guest("ana").join(TABLE).ask_owner()
    room.eve.handle.answer("ana2", True)
    assert room.ana.handle.view.you == "ana"


def test_outsiders_push_nobody_out_and_do_not_inherit_the_table(room, usual, monkeypatch):
    monkeypatch.setattr(group, "MEMBERS_KEPT", 4)
    for name in ["eve", "eva", "evi"] * 2:
        handle = play_alone(room, name)
        handle.kick(room.names.split()[-1])
        handle.leave()
    room.enter("ana").forget_me()
    room.enter("ben").join(TABLE)
    assert (room.view.founder, scores(room.ben)["ben"]) == ("ben", (1, 1, 0))


def test_a_password_keeps_out_an_outsider_who_has_played_here(room, usual):
    play_alone(room).leave()
    room.enter("ana").join(TABLE).set_options({}, {"password": locked_with("secret")})
    with refused(Code.PASSWORD_NEEDED):
        room.eve.join(TABLE)
    assert room.enter("ben").join(TABLE).view.you == "ben"


def test_without_keep_the_password_is_asked_of_everyone_who_has_given_up_their_seat(room):
    room.start("ana ben", password="secret").ana.handle.end()
    room.ben.handle.leave()
    for request in (room.ben.join, room.ben.watch):
        with refused(Code.PASSWORD_NEEDED):
            request(TABLE)
    assert room.ben.join(TABLE, password=unlock(room.ben, "secret")).view.you == "ben"
