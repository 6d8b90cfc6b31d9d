"""What the API has gained since its release, over real SSH."""

import json

from server.api import front_end
from tests.server.api.test_games import sit_down
from tests.support.clock import FakeClock


async def test_calls_reactions_the_finale_and_a_shown_bluff(server):
    ana, ben = await sit_down(server, "ana", "ben", rules={"lives": 1})
    cem = await server.api("cem")
    await cem.ask("watch", table="kitchen")
    await ana.ask("start")
    server.dice.load("31", "32")
    for player, value in [(ana, "54"), (ben, "21")]:
        await player.move("roll")
        state = await player.move("claim", value)
    assert state["costs"]["concede"] == {
        "kind": "lost",
        "by": "ana",
        "amount": 1,
        "emptied": False,
        "out": True,
    }
    assert (await cem.ask("call", call="lie", step=state["step"]))["call"] == "lie"
    assert (await cem.ask("react", reaction="doubt"))["events"] == [
        {"kind": "reacted", "by": "cem", "reaction": "doubt"}
    ]
    state = await ana.move("lift")
    assert {"kind": "called", "by": "cem", "call": "lie", "right": True} in state["events"]
    assert state["finale"]["rows"][1] == {"name": "ben", "place": 2, "lives": [1, 0]}
    await ana.ask("show_bluff")
    await cem.sync()
    assert cem.state["finale"]["bluffs"] == [state["bluff"]] and state["bluff"]["dice"] == [3, 1]


async def test_a_table_is_kept_only_if_that_is_asked_for(server):
    ana, _ = await sit_down(server, "ana", "ben")
    await ana.ask("start")
    state = await ana.ask("end")
    assert (state["kept"], state["settings"]["keep"], state["settings"]["bot_chat"]) == (False, False, False)
    assert (await ana.ask("options", settings={"keep": True}))["founder"] == "ana"


async def test_dealing_in_and_a_bots_level(server):
    ana, ben = await sit_down(server, "ana", "ben")
    await ana.ask("add_bot", level="hard")
    await ana.ask("start")
    await (await server.api("cem")).ask("join", table="kitchen")
    await ana.ask("deal_in", name="cem")
    await ana.move("roll")
    await ana.move("claim", "21")
    seats = (await ben.move("concede"))["seats"]
    assert [(seat["name"], seat["lives"], seat["level"]) for seat in seats[2:]] == [
        ("Ada", 6, "hard"),
        ("cem", 5, None),
    ]


async def test_an_unknown_op_is_named(server):
    error = await (await server.api("ana")).refused("dance")
    assert error["code"] == "bad_request" and "There is no op 'dance'" in error["message"]


async def test_requests_behind_a_password_keep_their_order_to_the_end_of_input(server):
    await sit_down(server, "ana", settings={"password": "secret"})
    requests = [
        {"op": "join", "table": "kitchen", "password": "guess"},
        {"op": "chat", "text": "too early"},
        {"op": "join", "table": "kitchen", "password": "secret"},
        {"op": "chat", "text": "hi"},
    ]
    done = await server.run("ben", "api", input="\n".join(map(json.dumps, requests)))
    _, wrong, early, joined, said = map(json.loads, done.stdout.splitlines())
    assert (wrong["code"], early["code"], joined["you"]) == ("wrong_password", "not_at_table", "ben")
    assert (said["events"][0]["text"], done.exit_status) == ("hi", 0)


async def test_only_so_much_can_wait_behind_a_guess(start_server, monkeypatch):
    monkeypatch.setattr(front_end, "QUEUED_BYTES", 500)
    server = await start_server(clock=FakeClock(), trusted=[], guesses_per_minute=2)
    _, eve = await sit_down(server, "ana", settings={"password": "secret"}), await server.api("eve")
    await eve.refused("join", table="kitchen", password="guess")
    for _ in range(10):
        eve.send("join", table="kitchen", password="guess")
    assert (await eve.until(type="bye"))["code"] == "too_fast"
