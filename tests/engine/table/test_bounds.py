"""What a table remembers about people who have gone cannot grow without end."""

from engine.refusal import Code
from engine.table.changes import settling
from engine.table.commands import HandOver, Kick, NewCode, owning
from tests.engine.game.playing import refused
from tests.engine.table.room import TABLE, Room, scores


def test_only_so_many_seats_change_hands_in_one_game(room, monkeypatch):
    monkeypatch.setattr(owning, "SEATED_IN_ONE_GAME", 3)
    room.start("ana ben", guests="ben").ben.close()
    room.guest("cem").join(TABLE)
    room.ana.handle.do(HandOver("ben", "cem"))
    room.cem.close()
    room.guest("dora").join(TABLE)
    with refused(Code.LIMIT_REACHED):
        room.ana.handle.do(HandOver("cem", "dora"))


def test_only_the_latest_to_be_kicked_are_kept_out(room, monkeypatch):
    monkeypatch.setattr(settling, "BARRED_KEPT", 2)
    room.seat("ana ben cem dora")
    for name in ("ben", "cem", "dora"):
        room.ana.handle.do(Kick(name))
    room.ben.join(TABLE)
    with refused(Code.KICKED):
        room.cem.join(TABLE)


def test_a_member_who_loses_a_browser_every_week_stays_one_row_of_bounded_size(room):
    code = room.found().ben.handle.do(NewCode())
    for number in range(2 * settling.BOUND_KEPT):
        room.enter("ben", key=f"browser:{number}").join(TABLE, code=code)
    assert (len(room.table.saved.people), scores(room.ben)["ben"]) == (1 + settling.BOUND_KEPT, (1, 1, 0))


def test_asking_for_stored_tables_does_not_fill_the_memory():
    room = Room(max_tables=1).found().everyone_goes()
    room.enter("ana").join("attic").drop()
    room.lobby.find(TABLE)
    assert list(room.lobby.tables) == [TABLE]
