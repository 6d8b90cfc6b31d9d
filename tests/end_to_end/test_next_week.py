"""An evening among friends, and the same table a week and a restart later."""

from tests.support.clock import FakeClock
from tests.support.servers import new_key

WEEK = 7 * 24 * 3600
RULES = {"preset": "maya", "lives": 1, "glasses": 1}


async def standings(player):
    player.send("standings")
    rows = (await player.until(type="standings", table="friday"))["rows"]
    return {row["name"]: (row["games"], row["wins"], row["losses"], row["tonight"]["games"]) for row in rows}


async def play(server, ana, ben, rolled):
    await ana.ask("start")
    server.dice.load(rolled)
    await ana.move("roll")
    await ana.move("claim", "54")
    assert (await ben.move("lift"))["phase"] == "over"


async def test_a_week_later_the_table_has_the_same_owner_rules_and_standings(start_server):
    keys = {"ana": new_key(), "ben": new_key()}
    server = await start_server(clock=FakeClock())
    players = [await server.api(name, key=keys.get(name)) for name in ("ana", "ben", "chloé", "dora")]
    ana, ben, chloé, dora = players
    settings = {"keep": True, "first": "ana", "password": "secret"}
    for player in players:
        await player.ask("join", table="friday", rules=RULES, settings=settings, password="secret")
    for rolled in ("31", "54", "54"):
        await play(server, ana, ben, rolled)
    rules, code = ana.state["rules"], chloé.state["code"]
    for player in (ana, ben, chloé):
        await player.ask("leave")
    dora.drop()
    await server.close()

    server = await start_server(clock=FakeClock(server.clock.now() + WEEK))
    assert server.host.lobby.tables == {}
    ana, ben, chloé, dora = [
        await server.api(name, key=keys.get(name)) for name in ("ana", "ben", "chloé", "dora")
    ]
    assert (await ben.ask("join", table="friday"))["owner"] == "ben"
    assert (await chloé.ask("join", table="friday", code=code))["you"] == "chloé"
    state = await ana.ask("join", table="friday")
    assert (state["owner"], state["rules"], state["phase"]) == ("ana", rules, "waiting")

    # Dora closed her window last week, and never noted her code.
    assert (await dora.refused("join", table="friday"))["code"] == "password_needed"
    state = await dora.ask("join", table="friday", password="secret")
    assert (state["you"], state["namesake"]["name"]) == ("dora2", "dora")
    await dora.ask("ask_owner")
    await ana.ask("answer", name="dora2", yes=True)
    assert await standings(dora) == {
        "ana": (3, 2, 1, 0),
        "ben": (3, 1, 2, 0),
        "chloé": (3, 3, 0, 0),
        "dora": (3, 3, 0, 0),
    }

    await ana.ask("reorder", names=["ana", "ben", "chloé", "dora"])
    await play(server, ana, ben, "31")
    assert (await standings(ben))["ben"] == (4, 2, 2, 1)
    ben.send("evenings")
    assert [each["games"] for each in (await ben.until(type="evenings"))["evenings"]] == [1, 3]
