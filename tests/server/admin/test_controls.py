import asyncssh
import pytest

from tests.server.storage.world import locked
from tests.support.clock import FakeClock
from tests.support.servers import new_key

STATUS = ("status", "--seconds", "0.01")


@pytest.fixture
async def server(start_server):
    return await start_server(clock=FakeClock())


@pytest.fixture
def key():
    return new_key()


@pytest.fixture
async def game(server, key):
    """ana, who has a key and is on turn; the guest ben; and a bot."""
    ana, ben = await server.api("ana", key=key), await server.api("ben")
    await ana.ask("join", table="kitchen", settings={"first": "ana", "password": "sesame"})
    await ben.ask("join", table="kitchen", password="sesame")
    await ana.ask("add_bot")
    await ana.ask("start")
    return ana, ben


async def seats(client):
    await client.sync()
    return [seat["name"] for seat in client.state["seats"]]


async def test_status_counts_and_measures(server, game, admin):
    status = await admin.json(*STATUS)
    counts = {"port": server.port, "players": 2, "tables": 1, "games_running": 1, "bots": 1, "storage": "ok"}
    assert counts.items() <= status.items()
    assert status["memory_mb"] > 1
    assert {"loop_lag_ms", "loop_lag_max_ms"} <= status.keys()
    assert ["games", "running", "1"] in [line.split() for line in (await admin(*STATUS)).splitlines()]


async def test_status_says_who_may_enter_just_now(server, key, admin):
    assert (await admin.json(*STATUS))["who_may_enter"] == "anybody"
    (server.home / "keys" / "authorized_keys").write_bytes(key.export_public_key())
    assert (await admin.json(*STATUS))["who_may_enter"].startswith(
        "the keys in keys/authorized_keys (1), or those whom you invite"
    )


async def test_status_tells_of_an_outage_and_a_ban_says_that_it_was_not_stored(server, game, admin):
    with locked(server.home / "mia.db"):
        await game[0].move("roll")
        status = await admin.json(*STATUS)
        assert "could not be stored" in await admin("ban", "203.0.113.7")
    assert "locked" in status["storage"]
    assert status["unsaved_tables"] == 1


async def test_tables_and_players_are_listed(server, game, key, admin):
    await server.api("東京")
    await server.connect("not-yet-a-player")
    (table,) = await admin.json("tables")
    assert {"name": "kitchen", "phase": "playing", "locked": True, "owner": "ana"}.items() <= table.items()
    assert table["seats"] == ["ana", "ben", "Ada(bot)"]
    assert (await admin("players")).splitlines() == [
        "NAME  TABLE    SEATED  MODE  ADDRESS    KEY",
        "東京  -        no      api   127.0.0.1  -",
        f"ana   kitchen  yes     api   127.0.0.1  {key.get_fingerprint()}",
        "ben   kitchen  yes     api   127.0.0.1  -",
    ]


async def test_no_listing_depends_on_a_hidden_roll_or_shows_a_secret(server, game, admin):
    ana, ben = game
    await ben.ask("chat", text="between us")
    listings = []
    for dice in "21", "43":
        server.dice.load(dice)
        await ana.move("roll")
        listings.append([await admin(*words) for words in (["tables"], ["tables", "--json"], ["players"])])
        everything = "".join([*listings[-1], await admin(*STATUS)])
        assert not [word for word in (ben.state["code"], "sesame", "scrypt", "between") if word in everything]
        await ana.ask("end")
        await ana.ask("start")
    assert listings[0] == listings[1]


async def test_an_announcement_reaches_tables_and_lobby_cleaned(server, game, admin):
    cem = await server.api("cem")
    assert await admin("announce", "back", "in\x1b five") == "Told 3 connections.\n"
    for client in *game, cem:
        assert (await client.until(type="announcement"))["text"] == "back in five"


async def test_a_kick_frees_the_seat_and_disconnects(game, admin):
    ana, ben = game
    assert await admin("kick", "BEN") == "Disconnected 1 connection.\n"
    assert (await ben.until(type="bye"))["code"] == "kicked"
    assert await seats(ana) == ["ana", "Ada"]
    assert ana.state["phase"] == "playing"


async def test_a_kick_from_a_table_takes_bots_too_and_disconnects_nobody(server, game, admin):
    ana, ben = game
    for name in "ada", "ben":
        await admin("kick", name, "--table", "Kitchen")
    assert await seats(ana) == ["ana"]
    assert (await ben.until(type="left"))["reason"] == "kicked"
    assert (await ben.ask("join", table="attic"))["you"] == "ben"


async def test_a_name_that_two_people_have_kicks_neither(server, game, key, admin):
    namesake = await server.api("ana", key=new_key())
    assert "2 people are called 'ana'" in await admin.refused("kick", "ana")
    await admin("kick", key.get_fingerprint())
    await game[0].until(type="bye")
    assert (await namesake.ask("join", table="attic"))["you"] == "ana"


async def test_a_banned_key_is_out_under_any_name_past_a_restart_until_unbanned(
    start_server, server, game, key, admin
):
    ana, ben = game
    await admin("ban", key.get_fingerprint(), "--note", "rude\nwords")
    assert "banned" in (await ana.until(type="bye"))["message"]
    assert await seats(ben) == ["ben", "Ada"]
    await server.close()
    server = await start_server()
    assert await admin.json("bans") == [
        {"target": key.get_fingerprint(), "name": "ana", "note": "rude words"}
    ]
    assert "banned" in (await server.run("zoe", "api", key=key)).stderr
    await admin("unban", key.get_fingerprint())
    assert (await server.run("zoe", "rules", key=key)).exit_status == 0
    assert await admin("bans") == "None.\n"


async def test_a_banned_address_is_out_until_unbanned(server, game, admin):
    await server.connect("no-session-yet")
    assert await admin("ban", "127.0.0.1") == "Banned 127.0.0.1/32, and disconnected 3 connections.\n"
    for client in game:
        await client.until(type="bye")
    with pytest.raises(asyncssh.DisconnectError, match="banned"):
        await server.connect("ana")
    await admin("unban", "127.0.0.1")
    assert (await server.run("ana", "rules")).exit_status == 0


async def test_a_closed_table_sends_its_players_to_the_lobby_and_stays_closed(
    start_server, server, game, admin
):
    assert await admin("close", "KITCHEN") == "Closed kitchen.\n"
    for client in game:
        assert (await client.until(type="left"))["reason"] == "closed"
    await server.close()
    await start_server()
    assert await admin.json("tables") == []


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["close", "attic"], "no table called 'attic'"),
        (["kick", "zoe"], "Nobody connected"),
        (["kick", ""], "Nobody connected"),
        (["kick", "zoe", "--table", "kitchen"], "Nobody here"),
        (["ban", "zoe"], "is no key"),
        (["unban", "203.0.113.7"], "no ban on 203.0.113.7/32"),
        (["announce", " "], "nothing to say"),
        (["announce", "x" * 500], "200 characters"),
        (["announce", "x" * 20_000], "cannot read that request"),
        (["announce", "\udcff"], "not valid text"),
    ],
)
async def test_a_mistake_gets_one_line_and_changes_nothing(game, admin, words, said):
    await game[0].sync()
    assert said in await admin.refused(*words)
    assert await game[0].sync() == []


async def test_a_backup_of_a_running_server_can_be_served(start_server, game, key, admin, tmp_path):
    before = await game[0].move("roll")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    assert await admin("backup", elsewhere / "mia.db") == f"{elsewhere}/mia.db\n"
    assert "exists already" in await admin.refused("backup", elsewhere / "mia.db")
    for missing in (tmp_path / "missing" / "mia.db", f"{tmp_path}/missing/"):
        assert "missing. Make it first" in await admin.refused("backup", missing)
    ana = await (await start_server(home=elsewhere)).api("ana", key=key)
    assert (await ana.ask("join", table="kitchen"))["dice"] == before["dice"]


async def test_a_backup_goes_to_the_home_by_default_and_needs_no_server(start_server, home, admin):
    assert "There is no" in await admin.refused("backup")
    await (await start_server()).close()
    made = [await admin.json("backup") for _ in range(2)]
    assert made == sorted(map(str, home.glob("mia.db.*")))


async def test_tables_on_disk_are_listed_without_being_loaded_and_can_be_changed(
    start_server, server, game, admin
):
    await server.close()
    server = await start_server()
    (table,) = await admin.json("tables")
    assert {"name": "kitchen", "phase": "playing", "paused": True, "locked": True}.items() <= table.items()
    assert table["seats"] == ["ana(away)", "ben(away)", "Ada(bot)"]
    assert {"tables": 1, "tables_in_memory": 0}.items() <= (await admin.json(*STATUS)).items()
    await admin("kick", "ben", "--table", "kitchen")
    await server.close()
    await start_server()
    assert (await admin.json("tables"))[0]["seats"] == ["ana(away)", "Ada(bot)"]
    await admin("close", "kitchen")
    assert await admin.json("tables") == []
