"""A home of f659b4d opens with all that was in it, and its games go on. write_home.py tells their story.

These tests see only what players and hosts see, so they hold for any way of storing it.
"""

import re

import pytest

from tests.released.home import CODES, DAY, INVITATIONS, PASSWORD, STOPPED_AT, WEEK, load
from tests.released.visitors import VisitedServer, cookie_of, key_of
from tests.support.clock import FakeClock
from tests.support.waiting import eventually

import asyncssh  # isort: skip

COUNTS = ("games", "wins", "losses", "lies", "truths", "good_lifts", "bad_lifts")
KITCHEN = {
    "ana": (4, 3, 1, 1, 2, 0, 0),
    "ben": (2, 1, 1, 0, 0, 0, 1),
    "gus": (3, 2, 1, 1, 0, 0, 0),
    "cem": (3, 3, 0, 0, 0, 2, 0),
    "eve": (2, 1, 1, 0, 0, 0, 1),
    "Ada": (2, 2, 0, 0, 0, 0, 0),
}


@pytest.fixture
def settings():
    return {}


@pytest.fixture
async def server(home, tmp_path, settings):
    load(home)
    server = VisitedServer(home, tmp_path, clock=FakeClock(STOPPED_AT + 30.0), **settings)
    await server.host.start()
    yield server
    await server.close()


async def answer(client, op):
    client.send(op)
    (message,) = [each for each in await client.sync() if each["type"] in (op, "error")]
    assert message["type"] == op, message
    return message


def scores(rows):
    return {row["name"]: tuple(row[count] for count in COUNTS) for row in rows if row["games"]}


async def standings(client):
    return scores((await answer(client, "standings"))["rows"])


def seats(state, field="lives"):
    return {seat["name"]: seat[field] for seat in state["seats"]}


def rolls(recap):
    return [(event["by"], event.get("dice")) for event in recap["events"] if event["kind"] == "rolled"]


def numbers(text):
    return tuple(map(int, re.findall(r"\d+", text)))


async def record(reader):
    """Games, wins, good lifts and bad lifts; then bluffs, claims and bluffs caught."""
    return numbers(await reader.say("records"))[:7]


async def play_to_the_end(server, *players):
    """They open with their lowest claim, and lift every claim. The clock runs for bots and stand-ins."""
    for _ in range(500):
        for player in players:
            await player.sync()
            state = player.state
            if state["phase"] == "over":
                return state
            if state["moves"]:
                move = next(move for move in ("claim", "lift", "roll") if move in state["moves"])
                await player.move(move, state["claims"][0] if move == "claim" else None)
                break
        else:
            server.clock.advance(61)
    pytest.fail(f"The game does not end: {state}")


# Running games


async def test_a_hidden_roll_is_its_rollers_alone_and_the_game_goes_on(server):
    ben, hal = await server.sit("ben", "attic"), await server.sit("hal", "attic", code=CODES["hal"])
    ana = await server.sit("ana", "attic", "ana-desk")
    for client, name, dice in ((ana, "ana", [6, 2]), (ben, "ben", None), (hal, "hal", None)):
        await client.sync()
        state = client.state
        assert (state["you"], state["dice"], state["turn"], state["step"]) == (name, dice, "ana", 9)
        assert (state["owner"], state["kept"]) == ("ana", False)
        assert state["chain"] == [{"by": "ben", "value": "54"}, {"by": "hal", "value": "61"}]
        assert list(seats(state).items()) == [("ana", 2), ("ben", 3), ("hal", 3)]
    assert seats(state, "record")["ben"] == {"lies": 0, "truths": 0, "good_lifts": 1, "bad_lifts": 0}

    await ana.ask("move", move="claim", value="63", step=9)
    (lifted,) = [event for event in (await ben.move("lift"))["events"] if event["kind"] == "lifted"]
    assert (lifted["claimant"], lifted["dice"], lifted["truthful"]) == ("ana", [6, 2], False)
    await play_to_the_end(server, ana, ben, hal)

    assert rolls(await answer(ben, "recap"))[1:3] == [("ben", [4, 1]), ("hal", None)]
    assert rolls(await answer(hal, "recap"))[1:3] == [("ben", None), ("hal", [4, 3])]
    assert (await record(await server.plain("ben", "ben")))[0] == 5


async def test_what_the_first_start_has_written_opens_at_the_second(server, start_server):
    await (await server.sit("ana", "attic")).move("claim", "63")
    await server.sit("ben", "kitchen")
    await server.close()

    again = await start_server(clock=FakeClock(STOPPED_AT + 60.0))
    ben = await again.api("ben", key=key_of("ben"))
    await ben.ask("join", table="attic")
    assert seats(await ben.move("lift")) == {"ana": 1, "ben": 3, "hal": 3}
    await ben.ask("join", table="kitchen")
    assert await standings(ben) == KITCHEN


async def test_a_name_alone_does_not_open_a_stored_seat(server):
    stranger = await server.sit("ana", "attic", "stranger")
    assert (stranger.state["you"], stranger.state["dice"]) == (None, None)


async def test_a_game_goes_on_after_a_rename_a_departure_a_hand_over_and_a_deal_in(server):
    rob, jan = await server.sit("rob", "garden"), await server.sit("jan", "garden")
    ivy = await server.sit("ivy", "garden", code=CODES["ivy"])
    fritz = await server.sit("fritz", "garden", "finn")
    third = fritz.state["you"]  # a seat may keep its old name until the game is over
    assert third in ("finn", "fritz")
    assert list(seats(fritz.state).items()) == [("rob", 3), ("ivy", 2), (third, 3), ("ida", 2), ("jan", 2)]
    assert (ivy.state["you"], jan.state["turn"], jan.state["moves"][0]) == ("ivy", "jan", "roll")
    assert seats(fritz.state, "stand_in")["ida"]
    hal = await server.bot("hal")
    assert (await hal.refused("join", table="garden", code=CODES["hal"]))["code"] == "wrong_code"

    state = await play_to_the_end(server, rob, jan, ivy, fritz)

    assert state["kept"]
    charts = {row["name"]: row["lives"][:3] for row in state["finale"]["rows"]}
    assert (charts["ivy"], charts["ida"], charts["jan"][0]) == ([3, 2, 2], [3, 3, 2], None)
    assert {name: score[0] for name, score in (await standings(rob)).items()} == dict.fromkeys(
        ["rob", "ivy", "fritz", "ida", "jan"], 1
    )
    assert (await record(await server.plain("fritz", "finn")))[0] == 1


async def test_a_stand_in_plays_on_for_an_absent_player(server):
    kim = await server.sit("kim", "shed")
    assert (kim.state["claim"], kim.state["dice"]) == ({"by": "jo", "value": "53"}, None)
    assert (kim.state["owner"], seats(kim.state, "away")) == ("kim", {"jo": True, "kim": False})
    assert seats(await kim.move("lift")) == {"jo": 2, "kim": 1}
    await play_to_the_end(server, kim)
    assert (await record(await server.plain("jo", "jo")))[0] == 1


async def test_a_quick_game_goes_on(server):
    (table,) = [row["name"] for row in await server.admin("tables") if row["owner"] == "wes"]
    assert table in await (await server.plain("wes", "wes")).say("tables")
    wes = await server.sit("wes", table)
    assert seats(wes.state, "level") == {"wes": None, "Ada": "easy", "Bo": "easy"}
    assert wes.state["turn"] == "wes"
    await play_to_the_end(server, wes)


async def test_a_finale_is_still_on_its_table(server):
    ned, ola = await server.sit("ned", "parlour"), await server.sit("ola", "parlour")
    state = ola.state
    assert (state["phase"], state["winners"], state["losers"]) == ("over", ["ned", "ola"], ["pat"])
    assert {row["name"]: row["lives"] for row in state["finale"]["rows"]} == {
        "ned": [1, 1],
        "ola": [1, 1],
        "pat": [1, 0],
    }
    assert [(each["by"], each["value"], each["dice"]) for each in state["finale"]["bluffs"]] == [
        ("ned", "52", [3, 1])
    ]
    assert (state["bluff"]["value"], state["bluff"]["dice"]) == ("62", [4, 1])
    assert [(each["name"], each["right"], each["wrong"]) for each in state["callers"]] == [("eye", 1, 0)]
    assert rolls(await answer(ned, "recap"))[:2] == [("ned", [3, 1]), ("ola", None)]
    assert (await ned.ask("start"))["phase"] == "playing"
    assert (await record(await server.plain("ned", "ned")))[:2] == (1, 1)  # and not counted again


# Kept tables


async def test_a_kept_table_has_its_founder_rules_bot_standings_and_evenings(server):
    ana = await server.sit("ana", "kitchen")
    state = ana.state
    assert (state["kept"], state["founder"], state["owner"], state["you"]) == (True, "ana", "ana", "ana")
    assert state["rules"].items() >= {"preset": "maexchen", "lives": 1, "ending": "first_out"}.items()
    assert state["settings"].items() >= {"seats": 8, "first": "ana", "bot_seconds": 2, "keep": True}.items()
    assert seats(state, "level")["Ada"] == "hard"
    rows = (await answer(ana, "standings"))["rows"]
    assert scores(rows) == KITCHEN
    assert {row["name"]: row["tonight"]["wins"] for row in rows if row["tonight"]["games"]} == {
        "ana": 1,
        "eve": 0,
        "Ada": 1,
    }

    server.clock.advance(DAY)
    evenings = (await answer(ana, "evenings"))["evenings"]
    assert [(STOPPED_AT - each["began_at"], each["games"]) for each in evenings] == [
        (0, 1),
        (WEEK, 1),
        (3 * WEEK, 2),
    ]
    assert scores(evenings[2]["rows"]) == {
        "ana": (2, 2, 0, 0, 1, 0, 0),
        "ben": (2, 1, 1, 0, 0, 0, 1),
        "gus": (2, 1, 1, 1, 0, 0, 0),
        "cem": (2, 2, 0, 0, 0, 1, 0),
    }


async def test_members_come_back_by_key_browser_and_code_and_their_next_game_adds_up(server):
    server.clock.advance(WEEK)
    ben = await server.sit("ben", "kitchen")
    gus = await server.sit("gus", "kitchen", code=CODES["gus"])
    eve = await server.sit("eve", "kitchen", "eve-new")
    await server.browse("cem", table="kitchen")
    ana = await server.sit("ana", "kitchen")
    assert [each.state["you"] for each in (ben, gus, eve, ana)] == ["ben", "gus", "eve", "ana"]
    await ana.ask("reorder", names=["ana", "gus", "ben", "cem", "eve", "Ada"])
    await ana.ask("start")
    server.dice.load("54")
    await play_to_the_end(server, ana, gus)
    now = await standings(ana)
    assert {name: score[0] - KITCHEN[name][0] for name, score in now.items()} == dict.fromkeys(KITCHEN, 1)
    assert now["gus"] == (4, 2, 2, 1, 0, 0, 1)


async def test_the_key_that_a_member_had_lost_is_still_theirs(server):
    assert (await server.sit("eve", "kitchen", "eve")).state["you"] == "eve"


async def test_a_table_keeps_its_password_and_a_forgotten_member_needs_it(server):
    zoe = await server.bot("zoe", "zoe")
    assert (await zoe.refused("join", table="kitchen"))["code"] == "password_needed"
    assert (await zoe.refused("join", table="kitchen", password="guess"))["code"] == "wrong_password"
    assert (await zoe.ask("join", table="kitchen", password=PASSWORD))["you"] == "zoe"
    reader = await server.plain("zoe", "zoe")
    assert await record(reader) == (0,) * 7
    assert "coach = on" in await reader.say("prefer")


async def test_a_table_left_by_outsiders_is_its_groups_again_with_everybodys_standings(server):
    ben = await server.sit("ben", "porch")
    state = ben.state
    assert (state["founder"], state["owner"]) == ("ben", "ben")
    assert (state["rules"]["preset"], state["rules"]["lives"]) == ("mia", 1)
    assert (state["settings"]["first"], state["settings"]["turn_seconds"]) == ("dora", 0)
    assert [level for level in seats(state, "level").values() if level] == ["easy"]
    assert await standings(ben) == {
        "dora": (1, 1, 0, 0, 1, 0, 0),
        "ben": (1, 0, 1, 0, 0, 0, 1),
        "Ada": (2, 2, 0, 0, 0, 0, 0),
        "oli": (1, 1, 0, 0, 1, 0, 0),
        "pia": (1, 0, 1, 0, 0, 0, 1),
    }
    assert (await server.sit("pia", "porch", code=CODES["pia"])).state["you"] == "pia"
    assert (await server.sit("oli", "porch")).state["you"] == "oli"


async def test_outsiders_finish_their_game_and_the_group_has_its_rules_back(server):
    oli, quin = await server.sit("oli", "cellar"), await server.sit("quin", "cellar")
    assert (quin.state["rules"]["preset"], quin.state["claim"]) == ("meyer", {"by": "oli", "value": "63"})
    assert seats(await quin.move("lift")) == {"oli": 1, "quin": 2, "Ada": 2}
    await play_to_the_end(server, oli, quin)
    await oli.ask("leave")
    await quin.ask("leave")

    dora = await server.sit("dora", "cellar", "dora-new")
    state = dora.state
    assert (state["founder"], state["owner"]) == ("dora", "dora")
    assert (state["rules"]["preset"], state["rules"]["lives"]) == ("mia", 1)
    assert (await standings(dora))["dora"] == (1, 1, 0, 0, 1, 0, 0)


async def test_the_host_sees_every_table_and_players_see_their_own(server):
    rows = {row["name"]: row for row in await server.admin("tables")}
    assert len(rows) == 12
    assert {name for name, row in rows.items() if row["kept"]} == {
        *("kitchen", "porch", "cellar", "nursery", "sofa", "study")
    }
    assert {name for name, row in rows.items() if row["phase"] == "playing" and row["owner"] != "wes"} == {
        *("cellar", "attic", "garden", "shed")
    }
    assert [name for name, row in rows.items() if row["locked"]] == ["kitchen"]
    assert [(name, row["rules"]) for name, row in rows.items() if row["listed"]] == [("lounge", "maya")]
    listed = await (await server.plain("ben", "ben")).say("tables")
    assert {name for name in rows if name in listed} == {"kitchen", "porch", "cellar", "attic", "lounge"}


# Players


async def test_records_recaps_and_preferences_are_on_each_linked_device(server):
    devices = [await server.plain("", "ana"), await server.plain("", "ana-desk")]
    for ana in (*devices, await server.browse("ana-phone")):
        assert await record(ana) == (4, 3, 0, 0, 2, 4, 1)
        assert "confirm_lift = on" in await ana.say("prefer")
        assert re.findall(r"(?m)^(\d)\. ", await ana.say("devices")) == ["1", "2", "3"]

    # In her second game, ana had 31, ben 52 under a claim of 52, and gus was caught with 41.
    story = await ana.say("recap 3")
    assert [value for value in numbers(story) if value > 20] == [31, 43, 52, 41, 61, 41]
    story = await (await server.plain("ben", "ben")).say("recap 3")
    assert [value for value in numbers(story) if value > 20] == [43, 52, 52, 41, 61, 41]
    assert all(name in story for name in ("ana", "ben", "gus", "cem"))


async def test_a_device_that_is_removed_has_its_own_records_again(server):
    await (await server.plain("ana", "ana")).say("unlink 3", "yes")
    assert await record(await server.plain("dot", "ana-desk")) == (1, 1, 0, 0, 0, 1, 0)
    assert (await server.sit("dot", "study", "ana-desk")).state["you"] == "dot"


async def test_a_removed_first_device_is_somebody_else(server):
    assert (await record(await server.plain("dora", "dora-new")))[:2] == (2, 2)
    assert (await record(await server.plain("dora", "dora")))[:2] == (0, 0)
    assert (await server.sit("dora", "porch", "dora")).state["you"] != "dora"


async def test_two_names_on_one_key_are_two_players(server):
    mum, kid = await server.plain("mum", "family"), await server.plain("kid", "family")
    assert (await record(mum), await record(kid)) == ((2, 2, 0, 0, 0, 2, 0), (2, 0, 0, 2, 0, 0, 0))
    assert "symbols = ascii" in await kid.say("prefer")
    assert "symbols = auto" in await mum.say("prefer")
    await server.sit("kid", "nursery", "family")
    state = (await server.sit("mum", "nursery", "family")).state
    assert (state["founder"], state["you"], set(seats(state))) == ("mum", "mum", {"mum", "kid"})


@pytest.mark.parametrize(
    ("name", "figures", "coach"), [("lea", (1, 1, 0, 0), "on"), ("max", (1, 0, 0, 1), "off")]
)
async def test_each_of_two_names_in_one_browser_keeps_what_it_had(server, name, figures, coach):
    reader = await server.browse("tablet", name=name)
    assert (await record(reader))[:4] == figures
    assert f"coach = {coach}" in await reader.say("prefer")
    await reader.say("join sofa")
    assert [(row["name"], row["seated"]) for row in await server.admin("players")] == [(name, True)]
    eye = await server.bot("eye")
    await eye.ask("watch", table="sofa")
    assert (eye.state["founder"], seats(eye.state, "away")[name]) == ("lea", False)


async def test_a_renamed_player_has_everything_under_the_new_name(server):
    reader = await server.plain("", "uma")
    assert (await record(reader))[:4] == (1, 0, 0, 1)
    assert "language = de" in await reader.say("prefer")
    client = await server.sit("Ümit", "study", "uma")
    assert (client.state["you"], set(await standings(client))) == ("Ümit", {"dot", "Ümit"})


async def test_the_leaderboard_has_its_players(server):
    board = await (await server.plain("vic", "vic")).say("best")
    rows = [(name, numbers(figures)) for name, figures in re.findall(r"(?m)^\d+\. (\S+)\. (.*)", board)]
    assert rows[:2] == [("cem", (3, 3, 2, 0)), ("ana", (4, 3, 0, 0))]
    assert {name.partition("#")[0] for name, _ in rows} >= {
        *("ben", "dora", "eve", "mum", "kid", "lea", "max", "Ümit", "oli", "ned", "ola", "pat")
    }
    assert "zoe" not in board


# The host's lists

BY_INVITATION = pytest.mark.parametrize("settings", [{"invite_only": True}], ids=["invite_only"])


async def gets_in(server, login, key=None):
    """Somebody whose key is refused does not try again as a guest."""
    options = {"key": key_of(key), "preferred_auth": "publickey"} if key else {}
    try:
        return (await server.run(login, "tables", **options)).exit_status == 0
    except asyncssh.DisconnectError:
        return False


async def browser_gets_in(server, browser):
    page = await server.web.enter(server, secret=cookie_of(browser), plain=True)
    await eventually(lambda: page.output or "bye" in page.messages)
    return "bye" not in page.messages


@BY_INVITATION
async def test_those_who_were_admitted_get_in_and_nobody_else(server):
    for key in ("ana", "ana-desk", "bob", "sam"):
        assert await gets_in(server, "", key), key
    for browser in ("cem", "ana-phone", "bob-phone"):
        assert await browser_gets_in(server, browser), browser
    assert await gets_in(server, f"gus+kitchen+{CODES['gus']}")

    assert not await gets_in(server, "ben", "ben")
    assert not await browser_gets_in(server, "tablet")
    assert not await gets_in(server, f"pia+porch+{CODES['pia']}")
    assert not await gets_in(server, f"rudi++{INVITATIONS['choir']}", "rudi")
    for name, invitation in INVITATIONS.items():
        assert await gets_in(server, f"new++{invitation}", f"new-{name}") == (name == "choir")


@BY_INVITATION
async def test_invitations_and_admissions_keep_their_numbers_and_can_be_revoked(server):
    rows = await server.admin("invitations")
    assert [
        (row["id"], row["note"], row["state"], row["table"], row["used"], row["uses"]) for row in rows
    ] == [
        (1, "choir", "open", "kitchen", 4, 10),
        (2, "bob", "used up", None, 2, 2),
        (3, "revoked", "revoked", None, 1, 5),
        (4, "expired", "expired", None, 0, 5),
    ]
    people = [(row["person"], row["name"], row["invitation"]) for row in await server.admin("admitted")]
    # bob's two admissions may be shown as one.
    assert [each for each in people if each != (5, "bob", 2)] == [
        *((1, "ana", 1), (2, "gus", 1), (3, "cem", 1), (4, "bob", 2), (7, "sam", 3))
    ]
    assert (await server.admin("invite"))["id"] == 5

    await server.admin("revoke", "--person", 2)
    await server.admin("revoke", 2, "--admitted")
    assert not await gets_in(server, f"gus+kitchen+{CODES['gus']}")
    assert not await gets_in(server, "bob", "bob")
    assert not await browser_gets_in(server, "bob-phone")
    assert await gets_in(server, "ana", "ana")


async def test_bans_hold(server):
    assert {row["target"]: row["note"] for row in await server.admin("bans")} == {
        key_of("mallory").get_fingerprint(): "rude",
        "203.0.113.0/24": "",
    }
    assert not await gets_in(server, "mallory", "mallory")
    assert await gets_in(server, "mallory", "another")
