"""A link dies at each stage of a turn, and the game goes on with the same seats."""

import re

import pytest

from tests.support.clock import FakeClock
from tests.support.servers import new_key

# The keys that lead to the stage, what then shows, what must show after returning, and the keys that go on.
STAGES = {
    "before rolling": ("", "roll to open", "roll to open", "r65\r"),
    "after a blind roll": ("b", "rolled unseen", "r look", "r65\r"),
    "having looked": ("r", "only you see", "Enter claim 43", "65\r"),
    "halfway through a claim": ("r6", "Enter claim 6_", "Enter claim 43", "65\r"),
    "after the second roll": ("rb", "rolls again, unseen", "rolled unseen", "65\r"),
    "after claiming": ("r65\r", "claims 65", "only you see", ""),
}


async def dropped(start_server, stage, *, owner, guest):
    server, key = await start_server(clock=FakeClock()), None if guest else new_key()
    friend = await server.api("ben")
    if not owner:
        await friend.ask("join", table="kitchen")
    ana = await server.terminal("ana+kitchen", key=key)
    text = await ana.until("ana sits down")
    login = "ana+kitchen+" + re.search(r"(?:code: |ana\+kitchen\+)(\w+)", text)[1] if guest else "ana+kitchen"
    await friend.ask("join", table="kitchen")
    table = server.host.lobby.find("kitchen")
    table.rules = table.rules.changed({"reroll": True})
    table.settings = table.settings.changed({"first": "ana"}, trusted=True)
    server.dice.load("43")
    ana.type("s") if owner else await friend.ask("start")
    await ana.until("opens")
    keys, shown = STAGES[stage][:2]
    ana.type(keys)
    await ana.until(shown)
    ana.drop()
    state = await friend.until(lambda state: any(seat["away"] for seat in state.get("seats", ())))
    return server, friend, state["seats"], lambda: server.terminal(login, key=key)


@pytest.mark.parametrize(("owner", "guest"), [(True, False), (False, True)])
@pytest.mark.parametrize("stage", STAGES)
async def test_a_player_who_returns_has_their_seat_and_their_roll(start_server, stage, owner, guest):
    _server, friend, seats, reconnect = await dropped(start_server, stage, owner=owner, guest=guest)
    ana = await reconnect()
    await ana.until(STAGES[stage][2])
    await ana.type_after_a_pause(STAGES[stage][3])
    state = await friend.until(
        lambda state: state["turn"] == "ben" and not any(s["away"] for s in state["seats"])
    )
    assert state["claim"] == {"by": "ana", "value": "65"}
    assert state["seats"] == [{**seat, "away": False} for seat in seats]
    assert state["owner"] == ("ana" if owner else "ben")


@pytest.mark.parametrize("stage", list(STAGES)[:-1])
async def test_after_a_minute_the_stand_in_moves_for_the_owner_who_can_still_return(start_server, stage):
    server, friend, seats, reconnect = await dropped(start_server, stage, owner=True, guest=False)
    server.clock.advance(59)
    assert await friend.sync() == []
    server.clock.advance(6)
    state = await friend.until(turn="ben")
    assert (state["owner"], state["claim"]["by"]) == ("ben", "ana")
    assert [seat["name"] for seat in state["seats"]] == [seat["name"] for seat in seats]
    await (await reconnect()).until("ana (you)")


async def test_after_a_restart_hidden_dice_stay_hidden_and_the_rest_of_a_sentence_is_chat(start_server):
    server, key = await start_server(clock=FakeClock()), new_key()
    ana = await server.terminal("ana+kitchen", key=key)
    await ana.until("ana sits down")
    ben = await server.api("ben")
    await ben.ask("join", table="kitchen")
    server.dice.load("66", "31", "43")
    ana.type("s\rr\th\rtyou are a ")  # Enter and Tab send the letter before them at once
    await ana.until("you are a")
    await server.close()
    server = await start_server(clock=FakeClock())
    ana = await server.terminal("ana+kitchen", key=key)
    ana.type("liar\r")
    text = await ana.until("<ana> liar")
    assert "hidden" in text
    assert b"only you see" not in ana.output
    assert server.host.lobby.find("kitchen").match.game.claim is None
