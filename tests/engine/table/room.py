"""A lobby with a fake clock, scripted dice and a journal in memory."""

import asyncio
import math
from itertools import count
from random import Random

import msgspec

from engine.lobby.lobby import Lobby
from engine.table.client_info import ClientInfo
from engine.table.commands import AskStandings, Play, Start
from engine.table.credentials import Password, hash_password
from engine.table.events import Happened
from engine.table.inbox import Departed, TableUpdate
from engine.table.limits import Limits
from server.storage.store import Store
from tests.engine.game.playing import script_moves
from tests.support.clock import FakeClock
from tests.support.dice import ScriptedDice

TABLE = "kitchen"
DAY = 24 * 3600
WEEK = 7 * DAY


class Journal:
    """The real one on a database in memory. It notes the finished games, and can pretend to fail."""

    def __init__(self, real):
        self._real = real
        self.finished = []
        self.working = True

    def __getattr__(self, name):
        return getattr(self._real, name)

    def save(self, table, history, finished):
        self.finished += finished
        return self._real.save(table, history, finished) and self.working

    @property
    def tables(self):
        names = [name for kept in (False, True) for name in self.idle(kept, math.inf, 10_000)]
        return {name: self.peek(name) for name in names}

    def as_json(self):
        return msgspec.json.encode([(self.load(name), self.evenings(name, 1000)) for name in self.tables])


class Room:
    """`room.ana` is ana's latest client, and `room.ana.handle` her handle on her table."""

    def __init__(self, seed=0, **limits):
        self.dice = ScriptedDice(seed=seed)
        self.store = Store.in_memory()
        self.journal = Journal(self.store.journal)
        self.profiles = self.store.profiles
        self.clock = FakeClock()
        self._limits = Limits(**limits)
        self._rng = Random(seed)
        self._connections = count()
        self.lobby = self._new_lobby()

    def _new_lobby(self):
        return Lobby(self.clock, self.journal, self.profiles, self._limits, roll=self.dice, rng=self._rng)

    def enter(self, name, *, key="own", origin="home", **details):
        key = f"key-of-{name}" if key == "own" else key
        connection = str(next(self._connections))
        info = ClientInfo(name=name, key=key, connection=connection, origin=origin, **details)
        client = self.lobby.enter(info)
        setattr(self, name, client)
        return client

    def guest(self, name, **details):
        return self.enter(name, key=None, **details)

    def seat(self, names, *, guests="", rules=None, **settings):
        """Opens the table. The first name owns it, and will open the game."""
        settings = {"first": names.split()[0], "keep": False, "bot_chat": False, **settings}
        password = settings["password"] = locked_with(settings.get("password"))
        for name in names.split():
            client = self.guest(name) if name in guests.split() else self.enter(name)
            client.join(TABLE, password=password, rules=rules, settings=settings)
        return self

    def start(self, names, **details):
        self.seat(names, **details)
        getattr(self, names.split()[0]).handle.do(Start())
        return self

    def play(self, script):
        for name, move, rolled in script_moves(script):
            self.dice.load(*filter(None, [rolled]))
            getattr(self, name).handle.do(Play.of(move))
        return self

    def lose(self, loser, lifter):
        """`loser` is on turn, and is caught lying."""
        return self.play(f"{loser} rolls 31, claims 54; {lifter} lifts")

    def found(self, names="ana ben", **details):
        """A kept table, at which the first name is the founder and has lost the only game."""
        self.start(names, keep=True, rules={"lives": 1}, **details)
        return self.lose(*names.split()[:2])

    def everyone_goes(self):
        for client in list(self.lobby.clients):
            client.close()
        return self

    def restart(self, *, downtime=0):
        """As after `kill -9`: only what is in the journal comes back."""
        self.clock = FakeClock(self.clock.now() + downtime)
        self.lobby = self._new_lobby()
        self.lobby.start()

    def wait(self, seconds):
        return self.clock.advance(seconds)

    @property
    def table(self):
        return self.lobby.find(TABLE)

    @property
    def view(self):
        return self.table.public

    @property
    def turn(self):
        return self.view.game.turn

    @property
    def names(self):
        return " ".join(seat.name for seat in self.view.seats)

    def seat_of(self, name):
        return next(seat for seat in self.view.seats if seat.name == name)

    def happened(self, name, what):
        return Happened(name, what) in self.view.log


def scores(client):
    """Games, wins and losses of all time, by name."""
    rows = client.handle.do(AskStandings()).rows
    return {row.name: (row.total.games, row.total.wins, row.total.losses) for row in rows}


def rolls_in(recap):
    return [line.dice for line in recap.lines if line.dice]


def locked_with(text):
    return text and Password(hash_password(text))


def unlock(client, text, table=TABLE):
    return asyncio.run(client.try_password(table, text))


def events_for(client):
    updates = (each for each in client.inbox.drain() if isinstance(each, TableUpdate))
    return [event for update in updates for event in update.events]


def departures_of(client):
    return [each.reason for each in client.inbox.drain() if isinstance(each, Departed)]
