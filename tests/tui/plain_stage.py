"""Plain mode without SSH: a lobby with a fake clock and scripted dice, and players who type and listen."""

import random
from itertools import count

from engine.lobby.lobby import Lobby
from engine.table.client_info import ClientInfo
from server.storage import Store
from tests.support.clock import FakeClock
from tests.support.dice import ScriptedDice
from tui.arrival import Arrival, PublicAddress
from tui.plain.session import PlainSession

ADDRESS = PublicAddress("dice.example", 2222)


class Player:
    def __init__(self, session):
        self.session = session

    def __call__(self, *lines):
        """Types the lines, and returns all that has been said since the last call."""
        for line in lines:
            self.session.enter(line)
        return "\n".join(self.session.output())

    async def slowly(self, *lines):
        """For lines that have a password hashed."""
        for line in lines:
            self.session.enter(line)
            work, self.session.work = self.session.work, None
            if work:
                await work
        return self()

    def drop(self):
        self.session.client.close()


class Stage:
    def __init__(self):
        self.clock, self.dice, store = FakeClock(), ScriptedDice(), Store.in_memory()
        self._lobby = Lobby(self.clock, store.journal, store.profiles, roll=self.dice, rng=random.Random(0))
        self._connections = count()

    def player(self, name, table=None, *, guest=False, key=None, **arrival):
        key = None if guest else f"SHA256:{key or name}"
        info = ClientInfo(name=name, key=key, connection=str(next(self._connections)), trusted=True)
        session = PlainSession(
            self._lobby.enter(info), Arrival(table=table, **{"address": ADDRESS, **arrival})
        )
        session.begin()
        return Player(session)

    def table(self, *names, guests=(), options=()):
        """Players at `kitchen`, with nothing left to hear. The first owns it and opens."""
        players = [self.player(name, "kitchen", guest=name in guests) for name in names]
        players[0](f"set first {names[0]}", *(f"set {option}" for option in options), "start")
        for player in players:
            player()
        return players

    def turn(self, player, rolls, claims):
        self.dice.load(rolls)
        return player("roll", claims)
