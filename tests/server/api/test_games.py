"""Games through the API, over real SSH."""

import asyncio
import json
import sys

import pytest

from engine.game.rules import PRESETS
from tests.support.clock import FakeClock
from tests.support.dice import ScriptedDice
from tests.support.servers import ROOT, new_key


async def sit_down(server, *names, keyed=False, **options):
    players = [await server.api(name, key=new_key() if keyed else None) for name in names]
    for player in players:
        await player.ask("join", table="kitchen", **{"settings": {"first": names[0]}, **options})
    return players


async def test_a_state_has_exactly_the_documented_fields(server):
    ana, ben = await sit_down(server, "ana", "ben", keyed=True)
    await ana.ask("start")
    await ana.move("roll")
    await ana.ask("move", move="claim", value="45", step=2)
    state = await ben.until(step=3)

    assert state.pop("rules").items() >= {"preset": "mia", "lives": 6}.items()
    assert state.pop("settings").items() >= {"seats": 12, "first": "ana", "bot_seconds": 1.5}.items()
    seat = {"lives": 6, "glasses": 0, "out": False, "bot": False, "away": False, "level": None}
    seat |= {"stand_in": False, "record": {"lies": 0, "truths": 0, "good_lifts": 0, "bad_lifts": 0}}
    assert state.pop("seats") == [{"name": "ana", **seat}, {"name": "ben", **seat}]
    assert (state.pop("ranking"), state.pop("direction")) == (list(PRESETS["mia"].ladder), "clockwise")
    assert state == json.loads("""
        {"type": "state", "table": "kitchen", "phase": "playing", "step": 3, "you": "ben", "owner": "ana",
         "spectators": [], "turn": "ben", "claim": {"by": "ana", "value": "54"}, "dice": null,
         "moves": ["roll", "roll_blind", "lift"], "claims": [], "passes": [], "losers": [], "winners": [],
         "code": null, "turn_idle": false, "owner_idle": false, "unsaved": false,
         "actions": ["chat", "coach", "react", "standings"], "chain": [{"by": "ana", "value": "54"}],
         "costs": null,
         "call": null, "callers": [], "finale": null, "bluff": null, "kept": false, "founder": null,
         "namesake": null, "requests": [],
         "events": [{"kind": "claimed", "by": "ana", "value": "54"}]}
    """)


@pytest.mark.parametrize("preset", PRESETS)
async def test_a_whole_game_gives_everyone_every_step(server, preset):
    rules = {"preset": preset, "lives": 2, "glasses": 1}
    players = dict(zip("abc", await sit_down(server, *"abc", rules=rules), strict=True))
    state = await players["a"].ask("start")
    while state["phase"] == "playing":
        player = players[state["turn"]]
        await player.sync()
        mine = player.state
        move = "claim" if mine["claims"] else "lift" if mine["claim"] else "roll"
        state = await player.move(move, mine["claims"][-5] if move == "claim" else None)

    assert state["winners"] and state["losers"]
    assert (state["turn"], state["claim"], state["dice"], state["moves"]) == (None, None, None, [])
    for player in players.values():
        await player.sync()
        steps = [message["step"] for message in player.messages if message.get("step")]
        assert steps == list(range(1, state["step"] + 1))


async def test_unlifted_dice_change_nothing_that_others_receive(start_server, tmp_path_factory):
    async def transcripts(hidden):
        server = await start_server(home=tmp_path_factory.mktemp("home"), dice=ScriptedDice(hidden, "65"))
        ana, ben = await sit_down(server, "ana", "ben", keyed=True)
        watcher = await server.api("cem")
        await watcher.ask("watch", table="kitchen")
        await ana.ask("start")
        await ana.move("roll")
        await ana.refused("move", move="lift")
        await ana.move("claim", "54")
        await ben.move("roll")
        await ben.move("claim", "61")
        await ana.move("lift")
        await ana.ask("end")
        for client in (ana, ben, watcher):
            await client.ask("recap")
        return [json.dumps(client.messages) for client in (ana, ben, watcher)]

    (ana, *others), (ana_again, *others_again) = await transcripts("31"), await transcripts("21")
    assert others == others_again
    assert ana != ana_again


async def test_a_recap_shows_me_my_own_rolls(server):
    ana, _ = await sit_down(server, "ana", "ben")
    await ana.ask("start")
    server.dice.load("43")
    await ana.move("roll_blind")
    assert (await ana.refused("recap"))["code"] == "not_allowed"
    await ana.ask("end")
    await ana.ask("recap")
    assert ana.messages[-1]["type"] == "recap"
    assert {"kind": "rolled", "by": "ana", "blind": True, "dice": [4, 3]} in ana.messages[-1]["events"]


async def test_requests_sent_at_once_are_answered_in_order_and_errors_go_to_their_sender(server):
    ana, ben = await sit_down(server, "ana", "ben")
    await ana.sync()
    await ben.sync()
    for op, fields in [("start", {}), ("start", {}), *[("move", {"move": "roll", "step": 1})] * 2]:
        ana.send(op, **fields)
    answers = [each["step"] if each["type"] == "state" else each["code"] for each in await ana.sync()]
    assert answers == [1, "game_running", 2, "stale_step"]
    assert [each["step"] for each in await ben.sync()] == [1, 2]


async def test_the_owner_arranges_the_table(server):
    ana, ben = await sit_down(server, "ana", "ben")
    bot = (await ana.ask("add_bot", level="hard"))["seats"][-1]
    await ana.ask("reorder", names=[bot["name"], "ben", "ana"])
    await ana.ask("options", rules={"lives": 3}, settings={"password": "sesame"})
    state = await ana.ask("kick", name="ben")

    assert [(seat["bot"], seat["lives"]) for seat in state["seats"]] == [(True, 3), (False, 3)]
    assert "password" not in state["settings"]
    assert await ben.until(type="left") == {"type": "left", "table": "kitchen", "reason": "kicked"}
    cem = await server.api("cem")
    assert (await cem.refused("watch", table="kitchen"))["code"] == "password_needed"
    assert (await cem.ask("watch", table="kitchen", password="sesame"))["you"] is None
    await cem.ask("leave")
    assert cem.messages[-1]["reason"] == "left"


@pytest.fixture
async def ana_idling(start_server):
    server = await start_server(clock=FakeClock())
    ana, ben = await sit_down(server, "ana", "ben")
    await ana.ask("start")
    server.clock.advance(60)
    await ben.until(turn_idle=True, owner_idle=True)
    return server, ana, ben


async def test_an_idler_is_stood_in_for_until_their_next_request(ana_idling):
    _server, ana, ben = ana_idling
    assert (await ben.ask("take_over"))["owner"] == "ben"
    await ben.ask("call_stand_in")
    await ana.ask("chat", text="sorry")
    await ben.until(events=[{"kind": "table", "by": "ana", "what": "back"}])


async def test_a_bot_that_sends_only_refused_requests_cannot_hold_up_the_table(ana_idling):
    server, ana, ben = ana_idling
    await ben.ask("call_stand_in")
    await ana.refused("move", move="lift")
    assert (await ben.ask("chat", text="hello?"))["owner_idle"]
    assert server.host.lobby.find("kitchen").public.seats[0].stand_in


async def test_an_away_guests_seat_is_handed_over(server):
    ana, ben = await sit_down(server, "ana", "ben")
    await ana.ask("start")
    ben.drop()
    await ana.until(lambda state: state["seats"][1]["away"])
    cem = await server.api("cem")
    assert (await cem.ask("join", table="kitchen"))["spectators"] == [{"name": "cem", "waiting": True}]
    await ana.ask("hand_over", name="ben", to="cem")
    await cem.until(you="cem")


async def test_announcements_and_the_end_of_the_server_are_messages(server):
    ana = await server.api("ana")
    server.host.lobby.announce("Back in five")
    await server.host.stop()
    assert await ana.receive() == {"type": "announcement", "text": "Back in five"}
    assert (await ana.receive()).items() >= {"type": "bye", "code": "unavailable"}.items()
    assert await ana.exit_status() == 1


async def test_the_example_bot_plays_a_game_against_itself(server):
    def bot(name):
        ssh_arguments = server.command_line("openssh", name)[1:]
        return server.pipe([sys.executable, ROOT / "docs/examples/bot.py", "kitchen", *ssh_arguments])

    first, second = await asyncio.gather(bot("robo"), bot("rob2"))
    assert (first.returncode, second.returncode) == (0, 0), (first.stderr, second.stderr)
    assert first.stdout == second.stdout and first.stdout.startswith("Winners: rob")
