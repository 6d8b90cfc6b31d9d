"""Runs f659b4d through three weeks of play, and dumps its database. See record.py for the checkout:

    python -m tests.released.write_home

Everything goes through the server's ports. Only the clock, the dice and the codes are scripted.
"""

import asyncio
import re
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from tests.released.home import CODES, DAY, DUMP, INVITATIONS, PASSWORD, STOPPED_AT, WEEK
from tests.released.record import require_checkout_of
from tests.released.visitors import VisitedServer, key_of
from tests.support.clock import FakeClock

ONE_ROUND = {"lives": 1}


def next_code(name):
    return patch("engine.table.credentials.new_code", return_value=CODES[name])


async def turn(server, player, roll, claim):
    server.dice.load(roll)
    await player.move("roll")
    await player.move("claim", claim)


async def duel(server, owner, lifter, roll, claim="54"):
    """A game of one round. The owner loses it with a roll below the claim, and otherwise the lifter does."""
    await owner.ask("start")
    await turn(server, owner, roll, claim)
    await lifter.move("lift")
    assert (await owner.ask("standings"))["phase"] == "over"


async def found(server, name, table, rules=ONE_ROUND, key=None, **settings):
    return await server.sit(name, table, key, rules=rules, settings={"keep": True, "first": name, **settings})


async def guest(server, name, table, login=None, **fields):
    client = await server.bot(login or name)
    with next_code(name):
        await client.ask("join", table=table, **fields)
    return client


async def link_code(player):
    return re.search(r"link (\w{10})", await player.say("link"))[1]


async def invite(server):
    for name, flags in {
        "choir": "--table kitchen --uses 10 --days 365",
        "bob": "--uses 2 --days 365",
        "revoked": "--uses 5 --days 365",
        "expired": "--uses 5 --days 1",
    }.items():
        with patch("server.storage.invitations.new_code", return_value=INVITATIONS[name][:10]):
            await server.admin("invite", *flags.split(), "--note", name)


async def first_evening_in_the_kitchen(server):
    """ana founds it, with ben, the guest gus, cem in a browser, and zoe. ben loses once, and gus once."""
    choir = INVITATIONS["choir"]
    await server.bot(f"ana+kitchen+{choir}", "ana")
    rules = {"preset": "maexchen", "lives": 1, "ending": "first_out"}
    ana = await found(server, "ana", "kitchen", rules, password=PASSWORD, seats=8, bot_seconds=2)
    ben = await server.sit("ben", "kitchen", password=PASSWORD)
    gus = await guest(server, "gus", "kitchen", f"gus+kitchen+{choir}", password=PASSWORD)
    cem = await server.browse("cem", name="cem", invite=choir)
    await cem.say("join kitchen", PASSWORD)
    await server.sit("zoe", "kitchen", password=PASSWORD)
    await duel(server, ana, ben, "54")
    await ana.ask("start")
    await turn(server, ana, "31", "43")
    await turn(server, ben, "52", "52")
    await turn(server, gus, "41", "61")
    await cem.move("lift")


async def second_evening_in_the_kitchen(server):
    """eve and a bot are new, and ben and zoe stay at home. ana loses to cem."""
    ana = await server.sit("ana", "kitchen")
    cem = await server.browse("cem", table="kitchen")
    await server.sit("gus", "kitchen", code=CODES["gus"])
    await server.sit("eve", "kitchen", password=PASSWORD)
    state = await ana.ask("add_bot", level="hard")
    others = [seat["name"] for seat in state["seats"] if seat["name"] not in ("ana", "cem")]
    await ana.ask("reorder", names=["ana", "cem", *others])
    await duel(server, ana, cem, "32", "65")


async def last_evening_in_the_kitchen(server):
    """eve has lost her key, and ana lets her in with a new one. eve loses, and the server stops there."""
    ana = await server.sit("ana", "kitchen")
    eve = await server.sit("eve", "kitchen", "eve-new", password=PASSWORD)
    await eve.ask("ask_owner")
    state = await ana.ask("answer", name=eve.state["you"], yes=True)
    others = [seat["name"] for seat in state["seats"] if seat["name"] not in ("ana", "eve")]
    await ana.ask("reorder", names=["ana", "eve", *others])
    await duel(server, ana, eve, "66", "66")


async def found_the_porch_and_the_cellar(server):
    """dora beats ben at both, and passes the porch to him. Each has an easy bot."""
    for table in ("porch", "cellar"):
        dora, ben = await found(server, "dora", table), await server.sit("ben", table)
        await dora.ask("add_bot", level="easy")
        await duel(server, dora, ben, "54")
        if table == "porch":
            await dora.ask("pass_table", name="ben")


async def outsiders_on_the_porch(server):
    """oli beats the guest pia, and leaves the table with other rules and a bot of his."""
    oli, pia = await server.sit("oli", "porch"), await guest(server, "pia", "porch")
    state = await oli.ask("options", settings={"first": "oli"})
    others = [seat["name"] for seat in state["seats"] if seat["name"] not in ("oli", "pia")]
    await oli.ask("reorder", names=["oli", "pia", *others])
    await duel(server, oli, pia, "54")
    await oli.ask("options", rules={"preset": "maya"}, settings={"turn_seconds": 45})
    await oli.ask("add_bot", level="shark")


async def outsiders_in_the_cellar(server):
    """oli and quin are in the middle of a game by their own rules. quin faces a lie."""
    oli, quin = await server.sit("oli", "cellar"), await server.sit("quin", "cellar")
    state = await oli.ask("options", rules={"preset": "meyer", "lives": 2}, settings={"first": "oli"})
    others = [seat["name"] for seat in state["seats"] if seat["name"] not in ("oli", "quin")]
    await oli.ask("reorder", names=["oli", "quin", *others])
    await oli.ask("start")
    await turn(server, oli, "42", "63")
    await quin.sync()


async def shared_devices(server):
    """mum beats kid twice on one key, and lea beats max once in one browser."""
    mum = await found(server, "mum", "nursery", key="family")
    kid = await server.sit("kid", "nursery", "family")
    await duel(server, mum, kid, "54")
    await duel(server, mum, kid, "65")
    await (await server.plain("kid", "family")).say("prefer symbols ascii")

    lea, other = await server.browse("tablet", name="lea"), await server.browse("tablet", name="max")
    await lea.say("open sofa", "set lives 1", "set first lea")
    await other.say("join sofa", "prefer coach off")
    await lea.say("start")
    await turn(server, lea, "61", "61")
    await other.move("lift")


async def link_devices(server):
    """ana adds a phone and a key, on which "dot" has played. dora removes her first key. bob links two."""
    dot, uma = await found(server, "dot", "study", key="ana-desk"), await server.sit("uma", "study")
    await duel(server, dot, uma, "54")
    await server.hang_up()
    ana = await server.plain("ana", "ana")
    await server.browse("ana-phone", device=await link_code(ana))
    server.clock.advance(60)
    await (await server.plain("dot", "ana-desk")).say(f"link {await link_code(ana)}", "yes")

    new = await server.plain("dora", "dora-new")
    await new.say(f"link {await link_code(await server.plain('dora', 'dora'))}", "yes")
    await new.say("unlink 1", "yes")

    bob = await server.plain(f"bob++{INVITATIONS['bob']}", "bob")
    phone = await server.browse("bob-phone", name="bob", invite=INVITATIONS["bob"])
    await phone.say(f"link {await link_code(bob)}", "yes")


async def preferences_and_farewells(server):
    """uma becomes Ümit, and zoe is forgotten. The host shuts out rudi, mallory and a network."""
    await (await server.plain("ana", "ana")).say("prefer confirm_lift on", "prefer theme light")
    await (await server.plain("uma", "uma")).say("name Ümit", "prefer language de")
    await (await server.plain("zoe", "zoe")).say("prefer coach off", "forget me")

    await server.bot(f"rudi++{INVITATIONS['choir']}", "rudi")
    await server.bot(f"sam++{INVITATIONS['revoked']}", "sam")
    (rudi,) = [each for each in await server.admin("admitted") if each["name"] == "rudi"]
    await server.admin("revoke", "--person", rudi["person"])
    await server.admin("revoke", "3")
    await server.admin("ban", key_of("mallory").get_fingerprint(), "--note", "rude")
    await server.admin("ban", "203.0.113.0/24")


async def hidden_roll_in_the_attic(server):
    """In round 2, ben has claimed 54, and the guest hal 61. ana has rolled 62, and said nothing yet."""
    ana = await found(server, "ana", "attic", {"lives": 3}, keep=False)
    ben, hal = await server.sit("ben", "attic"), await guest(server, "hal", "attic")
    await ana.ask("start")
    await turn(server, ana, "32", "53")
    await ben.move("lift")
    await turn(server, ben, "41", "54")
    await turn(server, hal, "43", "61")
    server.dice.load("62")
    await ana.move("roll")


async def comings_and_goings_in_the_garden(server):
    """finn has left and is now fritz, ida has left, ivy has hal's seat, and jan was dealt in."""
    rob = await found(server, "rob", "garden", {"lives": 3}, bot_seconds=60)
    hal = await guest(server, "hal", "garden")
    finn, ida = await server.sit("finn", "garden"), await server.sit("ida", "garden")
    await rob.ask("start")
    await server.sit("jan", "garden")
    await rob.ask("deal_in", name="jan")
    await turn(server, rob, "63", "63")
    await turn(server, hal, "31", "64")
    await finn.move("lift")
    await turn(server, finn, "51", "51")
    await ida.move("lift")
    hal.drop()
    await rob.until(lambda state: any(seat["away"] for seat in state["seats"]), type="state")
    await guest(server, "ivy", "garden")
    with next_code("ivy"):
        await rob.ask("hand_over", name="hal", to="ivy")
    await finn.ask("leave")
    await ida.ask("leave")
    await (await server.plain("finn", "finn")).say("name fritz")


async def stand_in_in_the_shed(server):
    """jo's link has dropped, and the stand-in has opened for her. It is kim's turn."""
    jo = await found(server, "jo", "shed", {"lives": 2}, keep=False)
    kim = await server.sit("kim", "shed")
    await jo.ask("start")
    jo.drop()
    await kim.until(lambda state: state["seats"][0]["away"], type="state")
    server.dice.load("53")
    while (await kim.ask("standings"))["turn"] == "jo":
        server.clock.advance(1)


async def finale_in_the_parlour(server):
    """ned has shown his bluff, and ola has not shown hers. pat lost, and a spectator called it right."""
    ned = await found(server, "ned", "parlour", keep=False)
    ola, pat = await server.sit("ola", "parlour"), await server.sit("pat", "parlour")
    eye = await server.bot("eye", "eye")
    await eye.ask("watch", table="parlour")
    await ned.ask("start")
    await turn(server, ned, "31", "52")
    await turn(server, ola, "41", "62")
    await turn(server, pat, "42", "65")
    await eye.ask("call", call="lie")
    await ned.move("lift")
    await ned.ask("show_bluff")


async def other_tables(server):
    """vic waits at a listed table, and wes is in a quick game against bots."""
    await server.sit("vic", "lounge", rules={"preset": "maya"}, settings={"listed": True})
    server.dice.load("66", "31", "32")  # the roll-off
    await (await server.plain("wes", "wes")).say("quick easy 2")


EARLIER = {
    3 * WEEK: [invite, first_evening_in_the_kitchen],
    2 * WEEK: [found_the_porch_and_the_cellar, shared_devices],
    WEEK: [second_evening_in_the_kitchen],
    2 * DAY: [link_devices, preferences_and_farewells],
    600: [outsiders_on_the_porch, stand_in_in_the_shed],
}
CONNECTED_AT_THE_STOP = [
    outsiders_in_the_cellar,
    hidden_roll_in_the_attic,
    comings_and_goings_in_the_garden,
    finale_in_the_parlour,
    last_evening_in_the_kitchen,
    other_tables,
]


async def play(home, scratch):
    clock = FakeClock(float(STOPPED_AT - max(EARLIER)))
    server = VisitedServer(home, scratch, clock=clock)
    await server.host.start()
    try:
        for ago, scenes in EARLIER.items():
            clock.advance(STOPPED_AT - ago - clock.now())
            for scene in scenes:
                await scene(server)
                await server.hang_up()
        clock.advance(STOPPED_AT - clock.now())
        for scene in CONNECTED_AT_THE_STOP:
            await scene(server)
        await server.host.stop()
    finally:
        await server.close()


def main():
    require_checkout_of("f659b4d")
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as scratch:
        asyncio.run(play(Path(home), Path(scratch)))
        with closing(sqlite3.connect(Path(home) / "mia.db")) as connection:
            pragmas = [
                f"PRAGMA {name} = {connection.execute(f'PRAGMA {name}').fetchone()[0]};"
                for name in ("application_id", "user_version")
            ]
            heading = "-- Written by tests/released/write_home.py on f659b4d. This file never changes."
            DUMP.write_text("\n".join([heading, *pragmas, *connection.iterdump(), ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
