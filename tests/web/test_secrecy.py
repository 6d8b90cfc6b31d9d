"""The same moves twice, with different dice under the cup. No other browser receives anything different."""

import json

from msgspec.structs import replace

from tests.support.clock import FakeClock
from tests.support.servers import new_key
from tests.support.waiting import eventually

KEY = new_key()
PAGES = {"ben": {"size": (43, 28), "touch": True}, "cem": {"plain": True}, "dora": {"size": (120, 36)}}


def received(page):
    """Frames are cut by timing, so a screen is compared by its cells, and the rest as it came."""
    messages = [json.loads(frame) for frame in page.frames if isinstance(frame, str) and "pong" not in frame]
    for _, details in messages:
        details.pop("connection", None)  # random
    return page.cells, page.screen.title, messages


async def watched_game(start_web, web, home, hidden):
    """ana makes three rolls that are never lifted. ben and cem play, and dora watches."""
    addresses = {"public_address": "dice.example:22", "public_url": "https://dice.example"}
    server = await start_web(home=home, clock=FakeClock(), **addresses)
    ana = await server.api("ana", key=KEY)
    await ana.ask("join", table="kitchen", rules={"preset": "maexchen"}, settings={"first": "ana"})
    table, pages, seen = server.host.lobby.find("kitchen"), {}, []
    for name, hello in PAGES.items():
        if name == "dora":
            await ana.ask("start")
        pages[name] = await web.enter(server, name=name, table="kitchen", secret=name[0] * 43, **hello)
        await pages[name].until("kitchen")
    for client in server.host.lobby.clients:  # on a clock that stands still, no animation would end
        client.set_preferences(replace(client.preferences, animation=False))

    async def look():
        marker = f"mark {len(seen)}."
        await ana.ask("chat", text=marker)
        for name, page in pages.items():
            await (page.until(marker) if name == "cem" else page.said(marker))
            page.messages.pop("pong", None)
            page.send("ping")  # its answer follows the frame that went with the chat
            await eventually(lambda page=page: "pong" in page.messages)
        seen.append({name: received(page) for name, page in pages.items()})

    async def play(who, *moves, dice=()):
        server.dice.load(*dice)
        for move in moves:
            step = table.step
            if who == "ana":
                await ana.move(*move.split())
            elif who == "ben":
                await pages[who].press(move)
            else:
                pages[who].type(move)
            await eventually(lambda step=step: table.step > step)
            await look()

    await play("ana", "roll", "reroll", "claim 43", dice=hidden[:2])
    await play("ben", "believe", dice=["52"])
    pages["ben"].send("line", {"field": "chat", "text": "hmm"})
    await pages["ben"].said("hmm")
    await pages["ben"].press("54")
    await play("ben", "claim 54 (a bluff)")
    await play("cem", "lift\n")
    await play("ben", "roll", "claim 31", dice=["31"])
    await play("cem", "roll\n", "claim 32\n", dice=["32"])
    await play("ana", "roll", dice=hidden[2:])
    await ana.ask("end")
    for name in ("ben", "dora"):
        await pages[name].until("Game over")
        seen.append(received(pages[name]))
    pages["cem"].type("recap\nsay done\n")
    await pages["cem"].until("> done")
    seen.append(bytes(pages["cem"].output))
    assert {"controls", "chat", "answer", "look", "place"} <= pages["ben"].messages.keys()
    await server.close()
    return seen, json.dumps(ana.messages)


async def test_no_browser_can_tell_two_games_apart(start_web, web, tmp_path_factory):
    first, first_roller = await watched_game(start_web, web, tmp_path_factory.mktemp("a"), ["31", "66", "54"])
    second, second_roller = await watched_game(
        start_web, web, tmp_path_factory.mktemp("b"), ["65", "32", "11"]
    )
    assert first_roller != second_roller
    for step, (one, other) in enumerate(zip(first, second, strict=True)):
        assert one == other, step
