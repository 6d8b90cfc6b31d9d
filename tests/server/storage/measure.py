"""Times the storage with a database at its limits: python -m tests.server.storage.measure"""

import asyncio
import secrets
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from engine.table.commands import End, Start
from server.storage.archive import GAMES_KEPT, GAMES_KEPT_PER_PLAYER
from server.storage.players import PLAYERS_KEPT
from tests.server.storage.world import World, act

SEATS = ("ana", "ben")
times = defaultdict(list)


def timed(label, call, *arguments):
    start = time.perf_counter()
    result = call(*arguments)
    times[label].append((time.perf_counter() - start) * 1000)
    return result


def fill(world):
    """Copies the one game on record, and its players, up to the limits."""
    with world.store.database.writing() as connection:
        record, rolls = connection.execute("SELECT record, rolls FROM games, plays").fetchone()
        for number in range(3, PLAYERS_KEPT + 1):
            connection.execute(
                """INSERT INTO players (uid, key, folded_name, name, ranked_games, ranked_wins)
                VALUES (?, ?, '', '', 9, ?)""",
                (secrets.token_hex(8), secrets.token_urlsafe(37), number % 9),
            )
        for number in range(2, GAMES_KEPT + 1):
            game = number, secrets.token_hex(8), time.time(), record
            connection.execute("INSERT INTO games VALUES (?, ?, 'kitchen', ?, 'mia', 2, ?)", game)
            first = (
                1 if number % (GAMES_KEPT // GAMES_KEPT_PER_PLAYER) == 0 else 2 + number % (PLAYERS_KEPT - 2)
            )
            connection.execute(
                "INSERT INTO plays (player, game, seat, won, lost, rolls) VALUES (?, ?, 'ana', 0, 0, ?)",
                (first, number, rolls),
            )


async def play(seats, rounds):
    for _ in range(rounds):
        opener, lifter = seats if seats[0].view.my_turn else seats[::-1]
        act(opener, "roll", "claim 43")
        act(lifter, "lift")
        await asyncio.sleep(0.02)


async def measure(world):
    seats = world.game(*SEATS, preset="maya", glasses=0)
    await play(seats, 40)
    seats[0].do(End())
    fill(world)
    await world.store.close()
    timed("Starting, before the port opens", world.open)
    print(f"mia.db: {world.store.database.size / 2**20:.0f} MB")
    world.store.start()
    ana, ben = map(world.enter, SEATS)
    seats, save = [ana.join("kitchen"), ben.join("kitchen")], world.store.journal.save
    world.store.journal.save = lambda *what: timed(label, save, *what)
    label = "Starting a game"
    seats[0].do(Start())
    for rounds in 40, 1000:
        label = "A move"
        await play(seats, rounds)
        label = f"Ending a game of {rounds} rounds"
        seats[0].do(End())
        label = f"Starting the game after one of {rounds} rounds"
        seats[0].do(Start())
    for number in range(50):
        timed("A new player's arrival", world.enter, f"p{number}")
        timed("The leaderboard", ana.leaderboard)
        timed("My records", ana.records)
    timed("Forget me", ana.forget_me)
    await world.store.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        asyncio.run(measure(World(Path(home))))
    for label, values in times.items():
        print(f"{label:45} median {statistics.median(values):6.2f} ms   longest {max(values):6.2f} ms")
