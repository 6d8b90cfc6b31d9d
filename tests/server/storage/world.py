"""A lobby on a real database, with dice and a clock that the test controls."""

import random
import sqlite3
import uuid
from contextlib import closing, contextmanager

from msgspec.structs import replace

from engine.lobby.lobby import Lobby
from engine.table.client_info import ClientInfo
from engine.table.commands import AddBot, Play, Start
from server.storage import Store
from tests.support.clock import FakeClock
from tests.support.dice import ScriptedDice


def key_of(owner):
    return f"SHA256:{owner:0<43}"


def client_info(name, key=True):
    """With a key of their own, with the key of the owner named, or with None as a guest."""
    fingerprint = key and key_of(name.lower() if key is True else key)
    return ClientInfo(name=name, key=fingerprint, connection=uuid.uuid4().hex, trusted=True)


def act(seat, *moves):
    for move in moves:
        seat.do(Play(*move.split()))


class World:
    def __init__(self, home, keep_games_days=30, clock=None):
        self.home = home
        self.path = home / "mia.db"
        self.keep_games_days = keep_games_days
        self.dice = ScriptedDice()
        self.clock = clock or FakeClock()
        self.open()

    def open(self):
        self.store = Store.open(self.home, keep_games_days=self.keep_games_days, now=lambda: self.clock.now())
        self.clock = FakeClock(self.clock.now())
        self.lobby = Lobby(
            self.clock, self.store.journal, self.store.profiles, roll=self.dice, rng=random.Random(1)
        )
        self.store.restore_into(self.lobby)

    async def restart(self, *statements):
        """Tells no table, as in a crash. The SQL statements run while the server is down."""
        await self.store.close()
        for statement in statements:
            self.sql(statement)
        self.open()

    def enter(self, name, key=True):
        return self.lobby.enter(client_info(name, key))

    def on(self, device, name="ana"):
        return self.lobby.enter(replace(client_info(name), key=device))

    def link(self, client, device, label="", name=""):
        self.on(device, name).link_device(client.device_code().code, label)

    def game(self, *clients, table="kitchen", bots=0, settings=None, **rules):
        """A running game, which the first of them opens. Returns their seats."""
        clients = [self.enter(each) if isinstance(each, str) else each for each in clients]
        settings = {"first": clients[0].info.name, **(settings or {})}
        seats = [each.join(table, rules=rules, settings=settings) for each in clients]
        for _ in range(bots):
            seats[0].do(AddBot("easy"))
        seats[0].do(Start())
        return seats

    def duel(self, winner, loser, *, leave=True, **options):
        """A game of one round, which `loser` loses by lifting on `winner`'s true 54. Returns its id."""
        first, second = self.game(winner, loser, lives=1, **options)
        self.dice.load("54")
        act(first, "roll", "claim 54")
        act(second, "lift")
        table = self.lobby.find(first.view.name)
        if leave:
            table.close("closed")
        return table.match.notes.id

    async def open_locked(self, client, table, password, rules=None, **settings):
        return client.join(
            table, rules=rules, settings={"password": await client.new_password(password), **settings}
        )

    async def join_locked(self, client, table, password):
        return client.join(table, password=await client.try_password(table, password))

    def sql(self, statement, *values):
        """Through a connection of its own, so it sees only what is committed."""
        with closing(sqlite3.connect(self.path, isolation_level=None)) as connection:
            return connection.execute(statement, values).fetchall()

    def count(self, table):
        return self.sql(f"SELECT count(*) FROM {table}")[0][0]

    def spoil(self, index):
        ((page,),) = self.sql("SELECT rootpage FROM sqlite_master WHERE name = ?", index)
        with self.path.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(b"\xa5" * 4096)

    def locked(self):
        return locked(self.path)

    @contextmanager
    def full(self):
        """SQLite answers as on a full disk to every write that needs another page."""
        with self.store.database.reading() as connection:
            connection.execute("PRAGMA max_page_count = 1")
        yield
        connection.execute("PRAGMA max_page_count = 1000000")


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield
