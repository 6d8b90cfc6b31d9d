"""What "forget me" does to tables that are still open."""

import os
import time

import pytest

from engine.table.commands import AddBot, AskRecap, End, Leave
from tests.server.storage.world import act, key_of
from tests.support.waiting import eventually


def both_roll(world):
    client = world.enter("ana")
    ana, ben = world.game(client, "ben", settings={"show_rolls_after": True})
    world.dice.load("31", "42")
    act(ana, "roll", "claim 61")
    act(ben, "roll", "claim 62")
    return client, ana, ben


def rollers(world):
    table = world.lobby.find("kitchen")
    rows = world.sql("SELECT json_extract(entry, '$.roll.by') FROM history ORDER BY number")
    return [table.people.names()[seat] for (seat,) in rows if seat]


def has_key(world, name):
    holders = "SELECT 1 FROM holders LEFT JOIN players ON player = uid WHERE key = ? OR key IS NULL"
    return bool(world.sql(holders, key_of(name)))


@pytest.mark.parametrize("going", ["leave", "drop"])
async def test_a_table_whose_game_is_over_loses_my_key_seat_and_rolls(world, going):
    client, ana, ben = both_roll(world)
    ana.do(End())
    ana.do(Leave()) if going == "leave" else ana.drop()
    client.forget_me()
    assert (has_key(world, "ana"), has_key(world, "ben"), rollers(world)) == (False, True, ["ben"])
    assert [seat.name for seat in ben.view.seats] == ["ben"]
    assert [line.dice for line in ben.do(AskRecap()).lines if line.dice] == [(4, 2)]


async def test_a_game_that_i_left_goes_on_and_starts_no_new_record(world):
    client, ana, _ = both_roll(world)
    ana.do(Leave())
    client.forget_me()
    assert (has_key(world, "ana"), rollers(world)) == (False, ["ben"])
    await world.restart()
    world.enter("ben").join("kitchen").do(End())
    assert world.sql("SELECT name FROM players") == [("ben",)]


async def test_the_stand_in_finishes_my_game_as_someone(world):
    client, ana, _ = both_roll(world)
    ana.drop()
    client.forget_me()
    assert rollers(world) == ["ben"]
    await world.restart()
    view = world.enter("ana").join("kitchen").view
    assert (view.you, view.seats[0].name, view.seats[0].stand_in) == (None, "someone", True)


async def test_a_namesake_with_another_key_loses_nothing(world):
    both_roll(world)[1].do(End())
    world.enter("ana", key="other").forget_me()
    assert (has_key(world, "ana"), rollers(world)) == (True, ["ana", "ben"])


@pytest.mark.parametrize("restart", [False, True])
async def test_two_who_have_left_a_finished_game_are_both_forgotten(world, restart):
    seats = world.game("ana", "ben", "cem", settings={"show_rolls_after": True})
    world.dice.load("31", "42", "43")
    for seat, value in zip(seats, ("61", "62", "63"), strict=True):
        act(seat, "roll", f"claim {value}")
    seats[0].do(End())
    seats[0].do(Leave()), seats[1].do(Leave())
    seats[2].do(AddBot())  # which clears away their seats
    if restart:
        await world.restart()
    for name in "ana", "ben":
        world.enter(name).forget_me()
    assert rollers(world) == ["cem"]
    recap = world.enter("cem").join("kitchen").do(AskRecap())
    assert [line.dice for line in recap.lines if line.dice] == [(4, 3)]


async def test_the_copy_of_an_earlier_format_goes_with_age_or_when_somebody_is_forgotten(world):
    old, recent = world.home / "mia.db.format-1", world.home / "mia.db.format-2"
    old.touch()
    recent.touch()
    os.utime(old, (time.time() - 15 * 24 * 3600,) * 2)
    world.store.start()
    await eventually(lambda: not old.exists())
    assert recent.exists()
    world.enter("ana").forget_me()
    await world.restart()
    assert not recent.exists()
