"""Seeded crowds that do anything at any time, with the invariants checked after every request."""

from collections import Counter
from random import Random

import pytest

from engine.game.events import Claimed, Conceded, Lifted, Passed, Peeked, Rerolled, Rolled
from engine.game.rules import PRESETS
from engine.refusal import Refused
from engine.table.events import HandedOver, Happened
from engine.table.inbox import TableUpdate
from engine.table.pace import PATIENCE
from engine.text import fold
from tests.engine.game.playing import ALL_MOVES, random_move
from tests.engine.table.room import DAY, TABLE, Room

NAMES = ("ana", "ANA", "ana2", "ben", "cem", "Ada")
TABLES = (TABLE, TABLE, TABLE, "attic")
MOVE_EVENTS = Rolled | Peeked | Rerolled | Claimed | Passed | Lifted | Conceded


class Evening:
    def __init__(self, seed):
        self.rng = Random(seed)
        self.room = Room(seed, spectators_per_table=4, max_tables=3, max_bots=8)
        self.clients = []
        self.codes = ["wrong"]
        self.granted = Counter()
        self.last_views = {}  # the last view that each visitor was sent
        self.originals = {}  # by restored chair: the one that it was before any restart
        self.rollers = {}  # by game and history number: who owned the chair when the roll was made

    # Requests

    def lobby_requests(self, client):
        pick, table = self.rng.choice, self.rng.choice(TABLES)
        password = pick([None, "secret", "secret"])
        return [
            (12, client.join, {"name": table, "password": password, "rules": {"lives": 2}}),
            (3, client.join, {"name": table, "code": pick(self.codes[-3:])}),
            (2, client.watch, {"name": table, "password": password}),
            (3, client.rename, {"name": pick(NAMES)}),
            (0.2, client.quick_game, {}),
            (2, client.close, {}),
        ]

    def table_requests(self, seat):
        rng, view = self.rng, seat.view
        seated = [each.name for each in view.seats]
        absent = [each.name for each in view.seats if each.away] or seated
        watching = [each.name for each in view.spectators] or seated
        rules = {"preset": rng.choice(list(PRESETS)), "lives": rng.randint(1, 3), "glasses": 1}
        settings = {
            "seats": rng.choice([1, 2, 3, 4, 12]),
            "turn_seconds": rng.choice([0, 0, 10, 90]),
            "listed": rng.random() < 0.5,
            "show_rolls_after": rng.random() < 0.2,
            "password": "secret" if rng.random() < 0.1 else None,
        }
        move = random_move(view.game.choices, rng) if view.my_turn else rng.choice(ALL_MOVES)
        owning = 4 if view.i_own else 0.2
        return [
            (120 if view.my_turn else 1, seat.act, {"move": move}),
            *((2, request, {}) for request in (seat.leave, seat.drop, seat.touch, seat.take_over)),
            (2, seat.say, {"text": "hi"}),
            (3, seat.call_stand_in, {}),
            (3, seat.recap, {}),
            (owning * 5, seat.start, {}),
            (owning / 3, seat.end, {}),
            (owning, seat.add_bot, {}),
            (owning * 2, seat.set_options, {"rules": rules, "settings": settings}),
            (owning, seat.reorder, {"names": rng.sample(seated, len(seated))}),
            (owning / 2, seat.kick, {"name": rng.choice([*seated, *watching, "x"])}),
            (
                owning * 3,
                seat.hand_over,
                {"name": rng.choice(absent or "x"), "to": rng.choice(watching or "x")},
            ),
        ]

    def request(self):
        client = self.rng.choice(self.clients)
        offered = self.lobby_requests(client)
        if client.handle:
            offered = [(weight / 4, *rest) for weight, *rest in offered] + self.table_requests(client.handle)
        ((_, request, arguments),) = self.rng.choices(offered, [weight for weight, *_ in offered])
        before = self.everything()
        try:
            request(**arguments)
        except Refused:
            assert self.everything() == before
            assert not any(each.inbox.drain() for each in self.clients)
        else:
            self.granted[request.__name__] += 1

    def everything(self):
        tables = [(table.stored(), table.public) for table in self.room.lobby.tables.values()]
        return tables, [(each.info, each.handle) for each in self.clients], list(self.room.clock.timers)

    def go_on(self):
        rng, room = self.rng, self.room
        self.clients = [each for each in self.clients if each in room.lobby.clients]
        chance = rng.random()
        if len(self.clients) < 6:
            self.clients.append(room.enter(rng.choice(NAMES), key=rng.choice([None, None, "k1", "k2"])))
        elif chance < 0.004:
            self.restart()
        elif chance < 0.15:
            seconds = rng.choice([0, 1, 3, 10, 30, 61, 61, 400])
            assert room.wait(seconds) <= 20 + 6 * seconds, "a timer spins"
        else:
            self.request()
        self.check()

    # Invariants

    def check(self):
        tables = self.room.lobby.tables.values()
        assert {table.name: table.stored() for table in tables} == {
            name: stored for name, (stored, _) in self.room.journal.tables.items()
        }
        assert len(self.room.clock.timers) <= len(tables) + 1
        for table in tables:
            check_seating(table)
            check_not_stalled(table, self.room.clock)
            self.note_rollers(table)
        for client in self.clients:
            updates = [each for each in client.inbox.drain() if isinstance(each, TableUpdate)]
            self.check_steps(client, updates)
            if client.handle:
                assert not updates or updates[-1].view == client.handle.view
                self.check_secrecy(client)

    def check_steps(self, client, updates):
        last = self.last_views.get(client)
        for update in updates:
            view, events = update.view, update.events
            moves = sum(isinstance(event, MOVE_EVENTS) for event in events)
            starts = sum(isinstance(event, Happened) and event.what == "started" for event in events)
            if last and last.name == view.name:
                assert view.step == last.step + moves + starts
            last = view
            self.granted.update(event.what for event in events if isinstance(event, Happened))
            self.granted.update("handed_over" for event in events if isinstance(event, HandedOver))
        self.last_views[client] = last if client.handle else None

    def note_rollers(self, table):
        for entry in reversed(table.match.history if table.match else ()):
            if (table.match.id, entry.number) in self.rollers:
                break
            seat = entry.roll and table.seating.seat_named(entry.event.by)
            self.rollers[table.match.id, entry.number] = seat and self.tenant(seat)

    def tenant(self, seat):
        """Who a chair belongs to, whatever their name. A hand-over always changes the code."""
        return self.originals.get(seat, seat), seat.code_hash

    def restart(self):
        before = self.room.lobby.tables
        self.room.restart(downtime=self.rng.choice([0, DAY]))
        self.clients = []
        for name, old in before.items():
            new = self.room.lobby.tables[name]
            assert new.stored() == old.stored()
            for seat, original in zip(new.seating.seats, old.seating.seats, strict=True):
                self.originals[seat] = self.originals.get(original, original)

    def check_secrecy(self, client):
        view = client.handle.view
        table = self.room.lobby.find(view.name)
        seat = table.seating.seat_named(view.you) if view.you else None
        if view.code and view.code not in self.codes:
            self.codes.append(view.code)
        if seat:
            assert seat.viewer.info == client.info
            assert seat.code_hash or seat.holder == client.info.id
        if table.match is None:
            return
        history, shown = table.match.history, []
        if view.game.dice:
            shown = [next(entry for entry in reversed(history) if entry.roll)]
            assert shown[0].roll.dice == view.game.dice
        elif view.phase == "over" and not table.match.show_rolls and self.rng.random() < 0.2:
            lines = client.handle.recap().lines
            shown = [entry for entry, line in zip(history, lines, strict=True) if line.dice]
        for entry in shown:
            assert seat and self.rollers[table.match.id, entry.number] == self.tenant(seat)


def check_seating(table):
    view, seating = table.public, table.seating
    names = [fold(each.name) for each in (*view.seats, *view.spectators)]
    assert len(set(names)) == len(names)
    holders = [seat.holder for seat in seating.seats if seat.holder]
    assert len(set(holders)) == len(holders)
    assert len(view.seats) <= view.settings.seats
    assert all(member.seat in seating.seats for member in seating.viewers if member.seat)
    if seating.anyone_playing:
        owner = seating.owner
        assert owner in seating.seats and not owner.bot and not owner.left
        assert owner.viewer or table.now <= owner.away_since + PATIENCE
    if view.phase == "playing":
        assert [seat.name for seat in view.seats] == [player.name for player in table.match.game.players]
    if view.phase == "waiting" and seating.waiting:
        assert len(view.seats) == view.settings.seats


def check_not_stalled(table, clock):
    """Either the table will act by itself, or somebody who is there can make it."""
    due = [timer.due - table.now for timer in clock.timers if timer.callback.__self__ is table]
    if not table.seating.anyone_playing:
        assert due and due[0] <= DAY
    elif table.phase == "playing":
        assert (due and due[0] <= PATIENCE) or (table.public.turn_idle and (table.on_turn.viewer or due))


@pytest.mark.parametrize("batch", range(4))
def test_whatever_a_crowd_does_the_tables_stay_sound(batch):
    granted = Counter()
    for seed in range(batch * 6, (batch + 1) * 6):
        evening = Evening(seed)
        for _ in range(700):
            evening.go_on()
        granted += evening.granted
    rare = "handed_over kick take_over call_stand_in rename timed_out stand_in won ended"
    assert [what for what in rare.split() if not granted[what]] == []
