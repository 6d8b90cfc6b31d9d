import random

import pytest

from engine.game.rules import PRESETS
from engine.refusal import Code, Refused
from engine.table import match, pace
from engine.table.commands import AddBot, Play, Say, Start
from server.storage import tables
from server.storage.archive import Archive
from tests.server.storage.world import act


def kept(table):
    return table.stored(), list(table.match.history) if table.match else []


@pytest.mark.parametrize("preset", PRESETS)
async def test_a_game_comes_back_unchanged_after_every_move(world, preset):
    rng = random.Random(preset)
    world.game("ana", "ben", "cem", preset=preset, lives=2, glasses=1)
    while (table := world.lobby.find("kitchen")).public.phase == "playing":
        seat = world.enter(table.public.game.turn).join("kitchen")
        choices = seat.view.game.choices
        kind = rng.choice(choices.moves)
        seat.do(Play(kind, rng.choice({"claim": choices.claims, "pass": choices.passes}.get(kind, [None]))))
        before = kept(table)
        await world.restart()
        assert kept(world.lobby.find("kitchen")) == before
    assert world.enter("ana").records().standing.games == 1


async def test_a_guest_returns_by_code_to_the_same_dice(world):
    guest, _ = world.game(world.enter("gus", key=None), "ana")
    world.dice.load("62")
    act(guest, "roll")
    code = guest.view.code
    await world.restart()
    assert world.enter("gus", key=None).join("kitchen").view.you is None
    assert world.enter("gus", key=None).join("kitchen", code=code).view.game.dice == (6, 2)


async def test_codes_passwords_and_chat_never_reach_the_disk(world):
    seat = await world.open_locked(world.enter("gus", key=None), "kitchen", "open sesame")
    seat.do(Say("a private word"))
    seat.do(AddBot())
    on_disk = b"".join(path.read_bytes() for path in world.home.iterdir())
    assert b"kitchen" in on_disk
    assert not [text for text in (seat.view.code, "open sesame", "private word") if text.encode() in on_disk]
    await world.restart()
    with pytest.raises(Refused) as refusal:
        await world.join_locked(world.enter("ben"), "kitchen", "guess")
    assert refusal.value.code == Code.WRONG_PASSWORD
    assert (await world.join_locked(world.enter("ben"), "kitchen", "open sesame")).view.you == "ben"


async def test_clocks_and_stand_ins_wait_for_the_players(world):
    world.game("ana", "ben", bots=1, settings={"turn_seconds": 5})
    await world.restart()
    world.clock.advance(3600)
    assert world.lobby.find("kitchen").step == 1


async def test_a_move_is_one_transaction_that_adds_only_its_own_history(world):
    ana, ben = world.game("ana", "ben")
    act(ana, "roll", "claim 31")
    statements = []
    with world.store.database.reading() as connection:
        connection.set_trace_callback(statements.append)
    act(ben, "roll")
    kinds = [each.split()[0] for each in statements if not each.startswith("SELECT")]
    assert kinds == ["BEGIN", "UPDATE", "INSERT", "COMMIT"]


async def test_a_new_game_replaces_the_last_ones_history(world):
    world.duel("ana", "ben", leave=False)
    world.enter("ana").join("kitchen").do(Start())
    assert world.sql("SELECT number FROM history") == [(1,)]


async def test_the_stored_history_is_as_bounded_as_the_tables(world, monkeypatch):
    monkeypatch.setattr(match, "HISTORY_KEPT", 4)
    ana, ben = world.game("ana", "ben")
    for seat, value in (ana, "31"), (ben, "32"), (ana, "41"):
        act(seat, "roll", f"claim {value}")
    assert world.sql("SELECT number FROM history") == [(4,), (5,), (6,), (7,)]


async def test_a_closed_table_leaves_nothing(world):
    world.game("ana", "ben")
    world.lobby.find("kitchen").close("closed")
    assert world.count("tables") == world.count("history") == 0


async def test_a_locked_database_warns_once_and_is_caught_up_with(world, caplog):
    caplog.set_level("INFO", "mia.storage")
    ana, ben = world.game("ana", "ben", lives=1)
    with world.locked():
        act(ana, "roll", "claim 31")
        act(ben, "lift")
        world.clock.advance(3 * pace.SAVE_RETRY_SECONDS)
        assert ana.view.phase == "over"
        assert ana.view.unsaved
    world.clock.advance(pace.SAVE_RETRY_SECONDS)
    assert not ana.view.unsaved
    warning, recovery = [record.message for record in caplog.records if record.name == "mia.storage"]
    assert "Close the other program" in warning
    assert recovery == "storage works again"
    before = kept(world.lobby.find("kitchen"))
    await world.restart()
    assert kept(world.lobby.find("kitchen")) == before
    assert world.enter("ana").records().standing.games == 1


async def test_a_full_disk_leaves_the_game_running_and_loses_nothing_once_there_is_room(world, caplog):
    seats = dict(zip(("ana", "ben"), world.game("ana", "ben", preset="maya", glasses=0), strict=True))
    with world.full():
        for _ in range(40):
            act(seats[seats["ana"].view.game.turn], "roll", "claim 31")
            act(seats[seats["ana"].view.game.turn], "lift")
        assert seats["ana"].view.unsaved
    world.clock.advance(pace.SAVE_RETRY_SECONDS)
    (warning,) = caplog.messages
    assert "disk is full" in warning
    before = kept(world.lobby.find("kitchen"))
    await world.restart()
    assert kept(world.lobby.find("kitchen")) == before


async def test_a_database_that_keeps_failing_and_recovering_does_not_flood_the_log(world, caplog):
    ana, _ = world.game("ana", "ben")
    for _ in range(5):
        with world.locked():
            world.lobby.find("kitchen").publish()
        world.clock.advance(pace.SAVE_RETRY_SECONDS)
    assert len(caplog.messages) == 1
    assert not ana.view.unsaved


async def test_a_save_is_whole_or_nothing_and_an_odd_failure_logs_no_data(world, monkeypatch, caplog):
    def fail(connection, game):
        raise ValueError("dice (6, 2)")

    monkeypatch.setattr(Archive, "add", staticmethod(fail))
    world.duel("ana", "ben", leave=False)
    assert "ValueError" in caplog.text
    assert "(6, 2)" not in caplog.text
    await world.restart()
    assert world.lobby.find("kitchen").public.log[-1].value == "54"


async def test_a_table_closed_during_an_outage_does_not_come_back(world):
    world.game("ana", "ben")
    with world.locked():
        world.lobby.find("kitchen").close("closed")
        assert world.lobby.find("kitchen") is None
    await world.store.close()
    assert ("kitchen",) not in world.sql("SELECT name FROM tables")


async def test_a_name_reused_during_an_outage_belongs_to_the_new_table(world):
    world.game("ana", "ben")
    with world.locked():
        world.lobby.find("kitchen").close("closed")
        world.enter("cem").join("Kitchen")
    world.clock.advance(pace.SAVE_RETRY_SECONDS)
    await world.restart()
    assert world.sql("SELECT name FROM tables") == [("Kitchen",)]
    assert world.count("history") == 0


SPOILED = {
    "cut short": "UPDATE tables SET state = substr(state, 1, 50)",
    "not text": "UPDATE tables SET state = CAST(x'ff00fe' AS TEXT)",
    "bad dice": "UPDATE tables SET state = json_set(state, '$.game.cup.dice', '6 and 2')",
    "no dice": "UPDATE tables SET state = json_set(state, '$.game.cup', NULL)",
    "no seats": "UPDATE tables SET state = json_set(state, '$.seats', json('[]'))",
    "a stranger's turn": "UPDATE tables SET state = json_set(state, '$.game.turn', 'zoe')",
    "bad history": "UPDATE history SET entry = '{}'",
}


@pytest.mark.parametrize("how", SPOILED)
async def test_a_table_that_cannot_be_restored_is_kept_aside_and_stops_no_other(world, caplog, how):
    ana, _ = world.game("ana", "ben")
    act(ana, "roll")
    world.game("cem", "dora", table="attic")
    await world.restart(f"{SPOILED[how]} WHERE {'table_id' if 'history' in how else 'id'} = 1")
    assert world.lobby.find("attic") and not world.lobby.find("kitchen")
    spoiled = world.sql("SELECT hex(state), set_aside FROM tables WHERE id = 1")
    assert f"table=kitchen reason={spoiled[0][1]}" in caplog.text
    assert "6 and 2" not in caplog.text

    world.duel("ana", "ben", table="kitchen")
    await world.restart()
    assert world.sql("SELECT hex(state), set_aside FROM tables WHERE id = 1") == spoiled
    assert world.count("history WHERE table_id = 1") == 2
    assert (len(caplog.messages), world.store.journal.count_set_aside()) == (1, 1)


async def test_a_table_kept_aside_can_be_put_back(world):
    world.game("ana", "ben")
    await world.restart("UPDATE tables SET state = '!' || state")
    assert world.lobby.find("kitchen") is None
    await world.restart("UPDATE tables SET state = substr(state, 2), set_aside = NULL")
    assert world.lobby.find("kitchen").public.phase == "playing"


async def test_the_tables_kept_aside_are_bounded(world, monkeypatch):
    monkeypatch.setattr(tables, "SET_ASIDE_KEPT", 2)
    for name in "abc":
        world.sql("INSERT INTO tables (name, folded_name, state) VALUES (?, ?, '')", name, name)
        assert world.store.journal.load(name) is None
    assert world.sql("SELECT name FROM tables") == [("b",), ("c",)]
