"""Screens without SSH: a lobby with a fake clock and scripted dice, and players whose frames can be read."""

import random
from itertools import count

import pyte

from engine.game.moves import Move
from engine.lobby.lobby import Lobby
from engine.table.client_info import ClientInfo
from server.storage import Store
from tests.support.clock import FakeClock
from tests.support.dice import ScriptedDice
from tui.arrival import Arrival, PublicAddress
from tui.draw.diff import difference
from tui.ui import Ui

ADDRESS = PublicAddress("dice.example", 2222)
NAMED_KEYS = {
    "\r": "enter",
    "\x1b": "escape",
    "\b": "backspace",
    "←": "left",
    "→": "right",
    "↓": "down",
    "↑": "up",
}


class Player:
    def __init__(self, ui, size):
        self.ui = ui
        self.size = size

    def type(self, keys):
        for key in keys:
            self.ui.press(NAMED_KEYS.get(key, key))
        return self

    @property
    def canvas(self):
        self.ui.catch_up()
        return self.ui.draw(*self.size)

    @property
    def text(self):
        canvas = self.canvas
        return "\n".join(canvas.spelled(row).rstrip() for row in canvas.chars)

    @property
    def screen(self):
        """The frame as a terminal shows it."""
        screen = pyte.Screen(*self.size)
        pyte.Stream(screen).feed("\x1b[?7l" + difference(None, self.canvas, self.ui.look.pens))
        return screen


class Stage:
    def __init__(self, size=(80, 24), env=(), term="xterm-direct"):
        self.size, self.env, self.term = size, dict(env), term
        self.clock, self.dice, self.store = FakeClock(), ScriptedDice(), Store.in_memory()
        self.lobby = Lobby(
            self.clock, self.store.journal, self.store.profiles, roll=self.dice, rng=random.Random(0)
        )
        self._connections = count()

    def client(self, name, *, guest=False):
        key = None if guest else f"SHA256:{name}"
        return self.lobby.enter(
            ClientInfo(name=name, key=key, connection=str(next(self._connections)), trusted=True)
        )

    def arrival(self, table=None, **details):
        details = {"address": ADDRESS, "term": self.term, "size": self.size, "env": self.env, **details}
        return Arrival(table=table, **details)

    def player(self, name, table=None, *, guest=False, **details):
        ui = Ui(self.client(name, guest=guest), self.arrival(table, **details))
        ui.begin()
        return Player(ui, self.size)

    def table(self, *names, rules=(), settings=(), guests=(), start=True):
        """Players at `kitchen`. The first owns it and opens."""
        players = [self.player(name, "kitchen", guest=name in guests) for name in names]
        players[0].ui.handle.set_options(dict(rules), {"first": names[0], **dict(settings)})
        if start:
            players[0].type("s")
        return players

    def turn(self, player, rolls, claims):
        self.dice.load(rolls)
        player.ui.handle.act(Move("roll"))
        player.ui.handle.act(Move("claim", claims))

    def settle(self, *players):
        """Lets animations finish."""
        for player in players:
            player.ui.catch_up()
        self.clock.advance(0.7)
