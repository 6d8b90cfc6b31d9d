"""Finding tables without loading them."""

from contextlib import nullcontext

import pytest
from msgspec.structs import replace

from engine.table.group import Group, StoredEvening
from engine.table.people import Person
from engine.table.score import Score
from server.storage import tables


@pytest.fixture
def journal(world):
    return world.store.journal


@pytest.fixture
def save(world, journal):
    world.enter("ana").join("model")
    model = replace(journal.peek("model"), seats=(), people=(), opened_by="nobody")
    journal.delete("model")

    def save(name, members=(), **fields):
        group = Group(**{key: fields.pop(key) for key in Group.__struct_fields__ if key in fields})
        journal.save(replace(model, name=name, people=members, group=group, **fields), (), ())

    return save


@pytest.fixture(params=["working", "locked"])
def outage(request, world):
    return world.locked if request.param == "locked" else nullcontext


def members(*numbers):
    return tuple(Person(id=f"#{each}", player=f"p{each}") for each in numbers)


def evening(number, *players):
    scores = {f"#{each}": Score(games=number, wins=each) for each in players}
    return StoredEvening(number=number, began_at=number, ended_at=number + 1, games=number, scores=scores)


async def test_tables_are_found_and_counted_by_player_keeper_origin_and_age(journal, save):
    save("Friday", kept=True, kept_by="key1", opened_from="here", visited_at=1, members=members(3))
    save("gone", kept=True, kept_by="key1", members=members(1))
    save("quick", opened_by="key2", visited_at=20, members=members(1))
    save("Friday", kept=True, kept_by="key1", opened_from="here", visited_at=30, members=members(1, 2))
    save("monday", kept=True, kept_by="key2", opened_from="here", visited_at=10)
    journal.delete("GONE")
    assert (journal.names_of("p1"), journal.names_of("p3")) == (["Friday", "quick"], [])
    assert (journal.idle(True, 30, 5), journal.idle(True, 99, 1)) == (["monday"], ["monday"])
    assert (journal.count(True), journal.count(False), journal.count(False, by="key2")) == (2, 1, 1)
    assert (journal.count(True, by="key1"), journal.count(True, origin="here")) == (1, 2)
    assert (journal.peek("FRIDAY").visited_at, journal.load("gone")) == (30, None)


async def test_past_evenings_outlast_an_outage(world, journal, save, outage):
    save("friday", members=members(1, 2), evening=evening(1, 1, 2))
    with outage():
        for number in 2, 3:
            save("friday", members=members(1, 2), evening=evening(number, 1))
            save("friday", members=members(1, 2), evening=evening(number, 1, 2))
    await world.restart()
    assert world.store.journal.evenings("friday", 9) == [evening(number, 1, 2) for number in (3, 2, 1)]


async def test_a_removed_member_leaves_every_past_evening(world, journal, save):
    for number in 1, 2:
        save("friday", members=members(1, 2), evening=evening(number, 1, 2))
    save("friday", members=members(2), evening=evening(2, 1, 2))
    assert journal.evenings("friday", 9) == [evening(2, 2), evening(1, 2)]
    assert world.sql("SELECT player FROM holders") == [("p2",)]


async def test_evenings_go_with_a_reset_with_age_and_with_their_table(world, journal, save, monkeypatch):
    monkeypatch.setattr(tables, "EVENINGS_KEPT", 2)
    for number in 1, 2, 3:
        save("friday", members=members(1), evening=evening(number, 1))
    assert [each.number for each in journal.evenings("friday", 9)] == [3, 2]
    save("friday", members=members(1), first_evening=3)
    assert [each.number for each in journal.evenings("friday", 9)] == [3]
    journal.delete("friday")
    assert [world.count(each) for each in ("evenings", "scores", "people", "holders")] == [0] * 4


async def test_a_new_table_inherits_no_evening_from_an_old_one_of_its_name(world, journal, save, outage):
    save("friday", members=members(1), evening=evening(1, 1))
    with outage():
        journal.delete("friday")
        save("friday", members=members(1))
        assert journal.evenings("friday", 9) == []
    await world.restart()
    assert world.count("evenings") == 0
