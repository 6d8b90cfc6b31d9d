"""Seeded clients that do anything at any time, with the invariants checked after every request."""

from collections import Counter
from random import Random

from msgspec.structs import replace

from engine.game.events import Claimed, Conceded, Lifted, Passed, Peeked, Rerolled, Rolled
from engine.game.rules import PRESETS
from engine.refusal import Refused
from engine.table import commands
from engine.table.commands import AskRecap, AskStandings
from engine.table.events import Called, Happened, Noted
from engine.table.inbox import TableUpdate
from engine.table.pace import PATIENCE
from engine.text import fold
from tests.engine.game.playing import ALL_MOVES, random_move
from tests.engine.table.room import DAY, TABLE, Room, locked_with

NAMES = ("ana", "ANA", "ana2", "ben", "cem", "Ada")
TABLES = (TABLE, TABLE, TABLE, "attic")
SECRET = locked_with("secret")
MOVE_EVENTS = Rolled | Peeked | Rerolled | Claimed | Passed | Lifted | Conceded


class Evening:
    def __init__(self, seed):
        self.rng = Random(seed)
        self.room = Room(
            seed, spectators_per_table=4, max_tables=3, table_changes_per_minute=10**6, max_bots=8
        )
        self.clients = []
        self.codes = ["wrong"]
        self.granted = Counter()
        self.last_views = {}  # the last view that each client was sent
        self.not_offered = set()  # the requests that the last view did not list
        self.rollers = {}  # by game and seat: the first connection that sat there
        self.known_as = {}  # by connection: every id and code that it has had

    # Requests

    def lobby_requests(self, client):
        pick, table = self.rng.choice, self.rng.choice(TABLES)
        password = pick([None, SECRET, SECRET])
        return [
            (12, client.join, {"name": table, "password": password, "rules": {"lives": 2}}),
            (4, client.join, {"name": table, "code": pick(self.codes[-4:])}),
            (2, client.watch, {"name": table, "password": password}),
            (3, client.rename, {"name": pick(NAMES)}),
            (0.2, client.quick_game, {}),
            (0.5, client.forget_me, {}),
            (3, client.close, {}),
            (2, client.set_away, {"away": pick([True, False, False, False])}),
        ]

    def table_requests(self, handle):
        rng, view = self.rng, handle.view
        seated = [each.name for each in view.seats]
        absent = [each.name for each in view.seats if each.away] or seated
        watching = [each.name for each in view.spectators] or seated
        members = [row.name for row in handle.do(AskStandings()).rows]
        rules = {"preset": rng.choice(list(PRESETS)), "lives": rng.randint(1, 3), "glasses": 1}
        settings = {
            "seats": rng.choice([1, 2, 3, 4, 12, 12]),
            "turn_seconds": rng.choice([0, 10, 10, 90]),
            "listed": rng.random() < 0.5,
            "show_rolls_after": rng.random() < 0.2,
        } | rng.choice([{}, {}, {}, {"keep": rng.random() < 0.5}, {"password": rng.choice([SECRET, None])}])
        move = random_move(view.game.choices, rng) if view.my_turn else rng.choice(ALL_MOVES)
        asker = view.requests[0].by if view.requests else "x"

        def anyone(names):
            return rng.choice(names or "x")

        weights = [
            (2, commands.Say("hi")),
            (1, commands.React("laugh")),
            (10, commands.CallClaim(rng.choice(["lie", "true"]))),
            (3, commands.AskRecap()),
            (10, commands.ShowBluff()),
            (6, commands.CallStandIn()),
            (3, commands.TakeOver()),
            (20, commands.Start()),
            (1.5, commands.End()),
            (3, commands.AddBot()),
            (6, commands.SetOptions(rng.choice([rules, {}]), settings)),
            (3, commands.Reorder(rng.sample(seated, len(seated)))),
            (2, commands.Kick(anyone([*seated, *watching, "x"]))),
            (20, commands.HandOver(anyone(absent), anyone(watching))),
            (10, commands.DealIn(anyone(watching))),
            (60, commands.AskOwner()),
            (100, commands.AnswerRequest(asker, rng.random() < 0.8)),
            (2, commands.PassTable(anyone(members))),
            (2, commands.RemoveMember(anyone(members))),
            (1, commands.ResetStandings()),
            (0.2, commands.DeleteTable()),
            (40, commands.ConfirmNewcomer(rng.random() < 0.5)),
            (1, commands.Mute(anyone(seated), rng.random() < 0.5)),
            (10, commands.TakeSeat()),
        ]
        self.not_offered = {command.op() for _, command in weights} - view.actions
        self.not_offered -= {"take_over"} if view.owner_quiet else set()
        return [
            (120 if view.my_turn else 1, handle.do, {"command": commands.Play.of(move)}),
            (2, handle.do, {"command": commands.Leave()}),
            *((2, request, {}) for request in (handle.drop, handle.touch)),
            *(
                (weight if each.op() in view.actions else 0.2, handle.do, {"command": each})
                for weight, each in weights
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
            after = self.everything()
            assert {name: after[name] for name in before} == before
            assert not any(each.inbox.drain() for each in self.clients)
        else:
            granted = arguments["command"].op() if "command" in arguments else request.__name__
            assert granted not in self.not_offered
            self.granted[granted] += 1

    def everything(self):
        """A refused request may load a table, and no more."""
        tables = {name: (table.stored(), table.public) for name, table in self.room.lobby.tables.items()}
        return {**tables, None: [(each.info, each.handle) for each in self.clients]}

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
        assert all(table.stored() == self.room.journal.peek(table.name) for table in tables)
        assert len(self.room.clock.timers) <= len(tables) + 2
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
            self.granted.update(event.what for event in events if isinstance(event, Happened | Noted))
            self.granted.update("called" for event in events if isinstance(event, Called))
        self.last_views[client] = last if client.handle else None

    def note_rollers(self, table):
        for viewer in table.viewers:
            self.known_as.setdefault(viewer.info.connection, set()).update(
                {viewer.info.id, viewer.code} - {None}
            )
        for seat in table.seats:
            if seat.viewer and table.match:
                self.rollers.setdefault((table.match.notes.id, seat.id), seat.viewer.info.connection)

    def credentials_from(self, connection):
        """Those of that connection, and of whoever has since shown one of them."""
        found = set(self.known_as[connection])
        while more := set().union(*(each for each in self.known_as.values() if each & found)) - found:
            found |= more
        return found

    def restart(self):
        before = self.room.lobby.tables
        self.room.restart(downtime=self.rng.choice([0, DAY]))
        self.clients = []
        for name, old in before.items():
            if not old.group.kept:  # only those who had no seat may be gone
                now, was = self.room.lobby.find(name).stored(), old.stored()
                assert replace(now, people=was.people) == was
                assert all(each in was.people for each in now.people)
                assert all(seat.person in now.people for seat in old.seats)

    def check_secrecy(self, client):
        view = client.handle.view
        table = self.room.lobby.find(view.name)
        seat = next((each for each in table.seats if each.viewer and each.viewer.info == client.info), None)
        if view.code and view.code not in self.codes:
            self.codes.append(view.code)
        assert bool(seat) == bool(view.you)
        if table.match is None:
            return
        history, shown = table.match.history, []
        if view.game.dice:
            assert table.match.game.cup.dice == view.game.dice
            shown = [next(entry for entry in reversed(history) if isinstance(entry.event, Rolled | Rerolled))]
        elif view.phase == "over" and not table.match.notes.show_rolls and self.rng.random() < 0.2:
            lines = client.handle.do(AskRecap()).lines
            shown = [entry for entry, line in zip(history, lines, strict=True) if line.dice]
        for entry in shown:
            assert seat and client.info.id in self.credentials_from(
                self.rollers[table.match.notes.id, entry.event.by]
            )


def check_seating(table):
    view = table.public
    names = [fold(each.name) for each in (*view.seats, *view.spectators)]
    assert len(set(names)) == len(names)
    assert len(view.seats) <= view.settings.seats
    assert all(viewer.seat in table.seats for viewer in table.viewers if viewer.seat)
    assert len({seat.colour for seat in view.seats}) == len(view.seats)
    for persons in ([seat.person for seat in table.seats], [viewer.person for viewer in table.viewers]):
        assert len({table.people.earliest(each).id for each in persons}) == len(persons)
    rows = [fold(table.people.name(each)) for each in table.in_standings]
    assert len(set(rows)) == len(rows)
    assert not view.kept or table.people.is_member(table.founder)
    assert not any(table.seat_of(viewer.person) for viewer in table.spectators)
    if table.anyone_playing:
        owner = table.owner
        assert owner in table.seats and not owner.person.bot and not owner.left
        assert owner.present or table.now <= owner.away_since + PATIENCE
    if view.phase == "playing":
        assert [seat.name for seat in view.seats] == [player.name for player in view.game.players]
    if view.phase == "waiting" and table.waiting:
        assert len(view.seats) == view.settings.seats


def check_not_stalled(table, clock):
    """Either the table will act by itself, or somebody who is there can make it."""
    due = [timer.due - table.now for timer in clock.timers if timer.callback.__self__ is table]
    if not table.anyone_playing:
        assert due and due[0] <= DAY
    elif table.running:
        assert (due and due[0] <= PATIENCE) or (table.public.turn_idle and (table.on_turn.present or due))


def test_whatever_the_clients_do_the_tables_stay_sound():
    granted = Counter()
    for seed in range(10):
        evening = Evening(seed)
        for _ in range(700):
            evening.go_on()
        granted += evening.granted
    rare = "hand_over kick take_over rename timed_out stand_in won kept let_in dealt_in called forget_me"
    assert [what for what in rare.split() if not granted[what]] == []
