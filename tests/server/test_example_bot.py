"""docs/examples/bot.py through real OpenSSH."""

import asyncio
import sys

from tests.support.servers import ROOT, new_key


def example(server, *arguments, key=None):
    ssh_arguments = server.command_line("openssh", "robo", key=key)[1:]
    return server.pipe([sys.executable, ROOT / "docs/examples/bot.py", *arguments, *ssh_arguments])


async def test_it_adds_an_opponent_and_plays_again(server):
    key = new_key()
    first = await server.api("robo", key=key)
    await first.ask("join", table="kitchen", rules={"lives": 2}, settings={"bot_seconds": 0})
    done = await example(server, "--opponent", "shark", "--games", "3", "kitchen", key=key)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Winners: ") == 3
    state = await (await server.api("ana")).ask("watch", table="kitchen")
    assert [seat["level"] for seat in state["seats"]] == [None, "shark"]


async def test_a_guest_gets_its_seat_back_after_a_restart(start_server):
    server, key = await start_server(), new_key()
    ana = await server.api("ana", key=key)
    await ana.ask("join", table="kitchen", settings={"first": "robo"})
    playing = asyncio.create_task(example(server, "kitchen"))
    await ana.until(lambda state: len(state["seats"]) == 2)
    await ana.ask("start")
    await ana.until(lambda state: state["turn"] == "ana")
    port = server.port
    await server.host.stop()

    ana = await (await start_server(port=port)).api("ana", key=key)
    state = await ana.ask("join", table="kitchen")
    if any(seat["away"] for seat in state["seats"]):
        await ana.until(lambda state: not any(seat["away"] for seat in state["seats"]))
    await ana.ask("end")
    done = await playing
    assert (done.returncode, done.stdout) == (0, "Winners: ana, robo\n")
    assert "Trying again" in done.stderr


async def test_a_refusal_ends_it_with_the_servers_reason(server):
    done = await example(server, "--opponent", "expert", "kitchen")
    assert done.returncode == 1 and "easy, normal, hard, shark" in done.stderr
