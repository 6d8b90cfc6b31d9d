"""A lobby with a fake clock, scripted dice and a journal in memory."""

from itertools import count
from random import Random

import msgspec

from engine.game.state import Entry
from engine.lobby.limits import Limits
from engine.lobby.lobby import Lobby
from engine.lobby.records import Bluffing, Records, Standing
from engine.table.client_info import ClientInfo, Preferences
from engine.table.events import Happened
from engine.table.inbox import Departed, TableUpdate
from engine.table.stored import StoredTable
from tests.engine.game.playing import script_moves
from tests.support.clock import FakeClock
from tests.support.dice import ScriptedDice

TABLE = "kitchen"
DAY = 24 * 3600


class MemoryJournal:
    def __init__(self):
        self.tables = {}
        self.finished = []
        self.working = True

    def save(self, table, history, finished):
        if self.working:
            self.tables[table.name] = table, tuple(history)
            self.finished += finished
        return self.working

    def delete(self, table_name):
        self.tables.pop(table_name, None)

    def as_json(self):
        return msgspec.json.encode(list(self.tables.values()))


class MemoryProfiles:
    def __init__(self, journal):
        self._journal = journal
        self._preferences = {}

    def arrive(self, person):
        return self._preferences.get(person.id, Preferences())

    def save_preferences(self, person, preferences):
        self._preferences[person.id] = preferences

    def rename(self, person, renamed):
        self._preferences[renamed.id] = self._preferences.pop(person.id, Preferences())

    def records(self, person):
        return Records(standing=Standing(name=person.name), bluffing=Bluffing(), past_games=())

    def past_game(self, person, game_id):
        games = (game for game in self._journal.finished if game.id == game_id)
        found = (
            (game, each.name) for game in games for each in game.participants if each.player == person.id
        )
        return next(found, None)

    def forget(self, person):
        self._preferences.pop(person.id, None)


class Room:
    """`room.ana` is ana's latest visitor, and `room.ana.seat` her handle on her table."""

    def __init__(self, seed=0, **limits):
        self.dice = ScriptedDice(seed=seed)
        self.journal = MemoryJournal()
        self.profiles = MemoryProfiles(self.journal)
        self.clock = FakeClock()
        self._limits = Limits(**limits)
        self._rng = Random(seed)
        self._connections = count()
        self.lobby = self._new_lobby()

    def _new_lobby(self):
        return Lobby(self.clock, self.journal, self.profiles, self._limits, roll=self.dice, rng=self._rng)

    def enter(self, name, *, key="own", origin="home", trusted=False):
        key = f"key-of-{name}" if key == "own" else key
        connection = str(next(self._connections))
        person = ClientInfo(name=name, key=key, connection=connection, origin=origin, trusted=trusted)
        client = self.lobby.enter(person)
        setattr(self, name, client)
        return client

    def guest(self, name, **details):
        return self.enter(name, key=None, **details)

    def seat(self, names, *, guests="", rules=None, **settings):
        """Opens the table. The first name owns it, and will open the game."""
        settings = {"first": names.split()[0], **settings}
        for name in names.split():
            client = self.guest(name) if name in guests.split() else self.enter(name)
            client.join(TABLE, rules=rules, settings=settings)
        return self

    def start(self, names, **details):
        self.seat(names, **details)
        getattr(self, names.split()[0]).handle.start()
        return self

    def play(self, script):
        for name, move, rolled in script_moves(script):
            self.dice.load(*filter(None, [rolled]))
            getattr(self, name).handle.act(move)
        return self

    def restart(self, *, downtime=0):
        """As after `kill -9`: only what is in the journal's JSON comes back."""
        self.clock = FakeClock(self.clock.now() + downtime)
        self.lobby = self._new_lobby()
        stored = msgspec.json.decode(self.journal.as_json(), type=list[tuple[StoredTable, list[Entry]]])
        for table, history in stored:
            self.lobby.restore(table, history)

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
        return self.table.match.game.turn

    @property
    def names(self):
        return " ".join(seat.name for seat in self.view.seats)

    def seat_of(self, name):
        return next(seat for seat in self.view.seats if seat.name == name)

    def happened(self, name, what):
        return Happened(name, what) in self.view.log


def events_for(client):
    updates = (each for each in client.inbox.drain() if isinstance(each, TableUpdate))
    return [event for update in updates for event in update.events]


def departures_of(client):
    return [each.reason for each in client.inbox.drain() if isinstance(each, Departed)]
