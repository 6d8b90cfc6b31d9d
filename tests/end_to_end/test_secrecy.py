"""The same moves twice, with different dice under the cup. Only the roller may notice."""

import json
import logging
import re

from tests.support.clock import FakeClock
from tests.support.servers import new_key
from tests.support.waiting import eventually
from tui.screens.table.motion import Motion

KEYS = {name: new_key() for name in ("ana", "ben", "cem", "dora", "eve", "finn")}


async def watched_game(start_server, home, caplog, hidden):
    """ana makes four rolls that are never lifted. Returns what each of the others received, step by step."""
    caplog.clear()
    server = await start_server(home=home, clock=FakeClock(), public_address="dice.example:22")
    ana = await server.api("ana", key=KEYS["ana"])
    await ana.ask("join", table="kitchen", rules={"preset": "maexchen"}, settings={"first": "ana"})
    cem, eve = [await server.api(name, key=KEYS[name]) for name in ("cem", "eve")]
    await cem.ask("join", table="kitchen")
    screens = {"ben": await server.terminal("ben+kitchen", key=KEYS["ben"])}
    await screens["ben"].until("ben sits down")
    await ana.ask("start")
    await eve.ask("watch", table="kitchen")
    for name, term in (("dora", "xterm"), ("finn", None)):
        screens[name] = await server.terminal(f"{name}+kitchen", key=KEYS[name], term=term)
        await screens[name].until("watching")
    table, seen = server.host.lobby.find("kitchen"), []

    async def look():
        marker = f"mark {len(seen)}."
        await eve.ask("chat", text=marker)
        for screen in screens.values():
            await screen.until(marker)
        seen.append({name: screen.cells for name, screen in screens.items()})

    async def play(who, *moves, dice=()):
        server.dice.load(*dice)
        for move in moves:
            step = table.step
            if who == "ben":
                screens["ben"].type(move)
            else:
                await who.move(*move.split())
            await eventually(lambda step=step: table.step > step)
            await look()

    await play(ana, "roll", "reroll", "claim 43", dice=hidden[:2])
    await play(cem, "pass 43")
    await play("ben", "r", "54\r", dice=["52"])
    await play(ana, "roll_blind", "peek", "claim 21", dice=hidden[2:3])
    await play(cem, "concede")
    await play(cem, "roll", "claim 61", dice=["41"])
    await play("ben", "l")
    await play(cem, "roll", "claim 31", dice=["31"])
    await play("ben", "r", "32\r", dice=["32"])
    await play(ana, "roll", dice=hidden[3:])
    await ana.ask("end")
    await look()
    for name, keys in (("ben", "v"), ("dora", "v"), ("finn", "recap\n")):
        screens[name].type(keys)
        await screens[name].until("Recap" if keys == "v" else "ana rolls\n")
    seen.append({name: screens[name].cells for name in ("ben", "dora")})
    for client in (cem, eve, ana):
        client.send("recap")
        await client.sync()
    log = [
        re.sub(r"port=\d+|/\S+", "", each.getMessage())
        for each in caplog.records
        if each.name.startswith("mia")
    ]
    others = {"screens": seen, "cem": cem.messages, "eve": eve.messages, "log": log}
    others["plain"] = bytes(screens["finn"].output).partition(b"Round 1")[0]
    await server.close()
    return others, json.dumps(ana.messages)


async def test_nobody_but_the_roller_can_tell_two_games_apart(
    start_server, tmp_path_factory, caplog, monkeypatch
):
    for begins_motion in "follow", "anticipate":  # so that no screen is caught in mid-motion
        monkeypatch.setattr(Motion, begins_motion, lambda *_, **__: None)
    caplog.set_level(logging.DEBUG)
    first, first_roller = await watched_game(
        start_server, tmp_path_factory.mktemp("a"), caplog, ["31", "66", "21", "54"]
    )
    second, second_roller = await watched_game(
        start_server, tmp_path_factory.mktemp("b"), caplog, ["65", "32", "42", "11"]
    )
    assert first_roller != second_roller
    assert first["log"]
    for viewer in first:
        assert first[viewer] == second[viewer], viewer
