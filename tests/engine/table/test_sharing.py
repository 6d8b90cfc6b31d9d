"""One device for the whole table."""

import pytest

from engine.refusal import Code
from engine.table import commands as c
from tests.engine.game.playing import refused
from tests.engine.table.room import Room, rolls_in


def shared(room, *, guest=False, **rules):
    host = room.guest("zoe") if guest else room.enter("zoe")
    device = host.shared_table("ana, ben, cem", rules)
    device.do(c.SetOptions({}, {"first": "ana"}))
    device.do(c.Start())
    return device


def turn(room, device, rolls, claims=None):
    room.dice.load(rolls)
    device.do(c.Uncover())
    device.do(c.Play("roll"))
    if claims:
        device.do(c.Play("claim", claims))


def test_nothing_shows_or_moves_until_the_player_on_turn_asks(room):
    device = shared(room)
    turn(room, device, "43")
    assert (device.view.game.you, device.view.game.dice, device.view.covered_for) == ("ana", (4, 3), None)
    device.do(c.Play("claim", "54"))
    view = device.view
    assert (view.game.you, view.game.dice, view.my_turn, view.covered_for) == (None, None, False, "ben")
    with refused(Code.NOT_YOUR_TURN, "Pass the device to ben"):
        device.do(c.Play("lift"))
    with refused(Code.NOT_YOUR_TURN):
        device.do(c.AskCoach())
    room.wait(3600)
    assert device.view.game.turn == "ben"
    assert not {"call", "call_stand_in", "take_over"} & device.view.actions


def test_after_a_turn_the_device_gets_nothing_that_depends_on_its_dice(monkeypatch):
    monkeypatch.setattr("engine.lobby.client.new_table_name", lambda: "pub")

    def received(hidden):
        room = Room()
        device, seen = shared(room, lives=1), []
        for claim in ("41", "42", "43", "51"):
            turn(room, device, hidden)
            room.zoe.inbox.drain()
            device.do(c.Play("claim", claim))
            seen += room.zoe.inbox.drain(), device.do(c.AskStory())
        turn(room, device, "31", "52")
        device.do(c.Uncover())
        device.do(c.Play("lift"))
        for private in (c.ShowBluff(), c.AskReview()):
            with refused(Code.NOT_ALLOWED):
                device.do(private)
        assert rolls_in(device.do(c.AskRecap())) == []
        return seen, room.zoe.inbox.drain(), device.do(c.AskRecap()), room.zoe.records()

    assert received("32") == received("66")


@pytest.mark.parametrize("guest", [False, True])
@pytest.mark.parametrize("mishap", ["locked screen", "new connection", "restart"])
def test_a_game_waits_for_its_device_and_comes_back_covered(room, mishap, guest):
    device = shared(room, guest=guest)
    turn(room, device, "31", "31")
    turn(room, device, "43")
    table, code = device.view.name, device.view.code
    if mishap == "locked screen":
        room.zoe.set_away(True)
        room.wait(80)
        room.zoe.set_away(False)
    else:
        room.restart() if mishap == "restart" else room.zoe.close()
        room.wait(3600)
        device = (room.guest if guest else room.enter)("zoe").join(table, code=code)
    room.wait(600)
    assert (device.view.covered_for, device.view.game.dice) == ("ben", None)
    assert [(seat.name, seat.away) for seat in device.view.seats] == [
        (n, False) for n in ("ana", "ben", "cem")
    ]
    device.do(c.Uncover())
    assert device.view.game.dice == (4, 3)


def test_it_counts_at_the_table_and_for_no_records(room):
    device = shared(room, lives=1)
    for _game in range(2):
        turn(room, device, "31", "54")
        device.do(c.Uncover())
        device.do(c.Play("lift"))
        device.do(c.Start())
    rows = device.do(c.AskStandings()).rows
    assert {row.name: row.total.wins for row in rows} == {"ana": 0, "ben": 2, "cem": 2}
    assert (room.zoe.records().standing.games, room.zoe.records().past_games) == (0, ())
    assert (list(room.zoe.leaderboard()), device.view.kept) == ([], False)
    device.do(c.Leave())
    assert not room.journal.tables


def test_nobody_else_can_come(room):
    table = shared(room).view.name
    for way in (room.enter("ben").join, room.guest("ana").watch):
        with refused(Code.NOT_ALLOWED, "one device"):
            way(table)


def test_a_friend_can_go_home_and_a_bot_needs_no_cover(room):
    device = shared(room)
    device.do(c.Kick("ben"))
    device.do(c.End())
    device.do(c.AddBot())
    device.do(c.Reorder(["ana", "Ada", "cem"]))
    device.do(c.Start())
    turn(room, device, "31", "31")
    assert (device.view.game.turn, device.view.covered_for, device.view.game.dice) == ("Ada", None, None)
    room.wait(60)
    assert device.view.covered_for == "cem"


@pytest.mark.parametrize(
    ("typed", "names"), [("ana ben", ["ana", "ben"]), (" Oma Gerda,léa, ", ["Oma_Gerda", "léa"])]
)
def test_names_are_read_as_people_type_them(room, typed, names):
    assert [seat.name for seat in room.enter("zoe").shared_table(typed).view.seats] == names


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("", Code.BAD_REQUEST),
        ("ana,", Code.BAD_REQUEST),
        (",".join("abcdefghijklm"), Code.BAD_REQUEST),
        ("ana, ANA", Code.NAME_TAKEN),
        ("ana, !!!", Code.BAD_NAME),
    ],
)
def test_bad_names_open_no_table(room, typed, code):
    with refused(code):
        room.enter("zoe").shared_table(typed)
    assert not room.journal.tables
