"""Bad neighbours with as many sessions as one address may have. Each session stays within its own limits."""

import asyncio
import json
from contextlib import suppress

import asyncssh

from engine.table.match import HISTORY_KEPT
from tests.bench.players import ESCAPE, REDRAW, WHOLE_FRAME
from tests.support.servers import LOOPBACK

SESSIONS = 48
LARGEST = (300, 100)
ENDLESS = {"stakes": "sips", "glasses": 0}
REQUESTS_PER_SECOND = 200
TABLE = "crowd"


async def _screens(offender, count, table, **options):
    return [await offender.screen(f"m{number}", table(number), **options) for number in range(count)]


async def _endless_game(offender, **options):
    """Two API players. The first owns the table, and opens."""
    players = [await offender.api(name, **options) for name in ("mallory", "marvin")]
    for player in players:
        await player.ask("join", table=TABLE, rules=ENDLESS, settings={"first": "mallory"})
    await players[0].ask("start")
    return players


async def _play_while(players, goes_on):
    """As fast as the server lets them. Returns the number of moves."""
    by_name = dict(zip(("mallory", "marvin"), players, strict=True))
    state = players[0].state
    while goes_on(state["step"]):
        player, step = by_name[state["turn"]], state["step"]
        if player.state["step"] < step:
            await player.until(type="state", step=step)
        if claims := player.state["claims"]:
            player.send("move", move="claim", value=claims[0])
        else:
            player.send("move", move="lift" if state["claim"] and state["claim"]["value"] == "43" else "roll")
        state = await player.until(type="state", step=step + 1)
        player.messages.clear()
    return state["step"]


async def crowd_reads_recaps(offender):
    """Each screen opens and closes the recap of a game of 5,000 events, five times a second."""
    players = await _endless_game(offender, local_addr=(LOOPBACK, 0))  # trusted, to get there quickly
    await _play_while(players, lambda step: step < HISTORY_KEPT)
    await players[0].ask("end")
    screens = await _screens(offender, SESSIONS, lambda _: TABLE)
    await _hold_keys(offender, screens, 10, ("v", ESCAPE), lambda screen: len(screen.output))


async def crowd_redraws(offender):
    screens = await _screens(offender, SESSIONS, lambda number: f"{TABLE}{number // 6}", size=LARGEST)
    await _hold_keys(offender, screens, 30, (REDRAW,), lambda screen: screen.received.count(WHOLE_FRAME))


async def _hold_keys(offender, screens, per_second, keys, frames_of):
    def press(screen):
        return offender.repeat(screen.channel, per_second, lambda n: screen.type(keys[n % len(keys)]))

    offender.begin()
    before = sum(map(frames_of, screens))
    presses = sum(await asyncio.gather(*map(press, screens)))
    offender.compare(sum(map(frames_of, screens)) - before, presses, "keys drawn")


async def crowd_sets_passwords(offender):
    """Three times a second each, which is their limit on changes to a table."""
    owners = [await offender.api(f"m{number}") for number in range(SESSIONS)]
    for number, owner in enumerate(owners):
        await owner.ask("join", table=f"{TABLE}{number}")
    answers = []

    async def read(owner):
        async for line in owner.process.stdout:
            answers.append(json.loads(line)["type"])

    def ask(owner):
        channel = owner.process.channel
        return offender.repeat(channel, 3, lambda n: owner.send("options", settings={"password": f"p{n}"}))

    offender.begin()
    readers = [asyncio.create_task(read(owner)) for owner in owners]
    asked = sum(await asyncio.gather(*map(ask, owners)))
    for reader in readers:
        reader.cancel()
    offender.compare(answers.count("state"), asked, "passwords set")


async def crowd_watches_fast_play(offender):
    players = await _endless_game(offender)
    screens = await _screens(offender, SESSIONS - len(players), lambda _: TABLE, size=LARGEST)
    offender.begin()
    before = sum(len(screen.output) for screen in screens)
    moves = await _play_while(players, lambda _: offender.has_time)
    frames = sum(len(screen.output) for screen in screens) - before
    offender.compare(moves, round(offender.seconds * REQUESTS_PER_SECOND), "moves made")
    offender.compare(frames, moves * len(screens), "frames drawn")


async def crowd_arrives(offender):
    """All connect in the same instant, drop at the first frame, and come again."""
    screens = 0

    async def come_and_go(number):
        nonlocal screens
        while offender.has_time:
            with suppress(OSError, asyncssh.Error):
                (await offender.screen(f"m{number}", f"{TABLE}{number // 6}")).connection.abort()
                screens += 1

    offender.begin()
    with suppress(TimeoutError):
        async with asyncio.timeout(offender.seconds):
            await asyncio.gather(*map(come_and_go, range(SESSIONS)))
    offender.notes.append(f"{screens} screens opened")


CROWDS = {
    offence.__name__: offence
    for offence in (
        crowd_reads_recaps,
        crowd_redraws,
        crowd_sets_passwords,
        crowd_watches_fast_play,
        crowd_arrives,
    )
}
