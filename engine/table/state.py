"""All that there is to know about one table, hidden rolls included: its seats, its viewers and its game."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import inf
from random import Random
from typing import Protocol

from msgspec.structs import replace

from engine.advice.review import Notes
from engine.advice.tells import GAMES_COUNTED
from engine.bots import Level, Memory
from engine.game.dice import Dice
from engine.game.rules import Rules
from engine.game.state import Entry
from engine.table.client_info import ClientInfo, digest
from engine.table.events import Call, Chat, Events, TableEvent
from engine.table.group import Group
from engine.table.inbox import Inbox
from engine.table.limits import Quotas
from engine.table.match import Match
from engine.table.people import People, Person
from engine.table.protocols import Clock, Journal, Players
from engine.table.score import Score
from engine.table.settings import TableSettings
from engine.table.stored import FinishedGame, StoredSeat, StoredTable
from engine.table.views import Missed, TableView

NEVER = inf
_TIMER_SLACK = 0.002  # event loops round their timers

_STORED_AS_THEY_ARE = (
    *("name", "opened_by", "opened_from", "visited_at", "rules", "settings", "password_hash"),
    *("solo", "shared", "borrowed", "step", "games"),
)


class Surroundings(Protocol):
    """The lobby, as a table knows it."""

    clock: Clock
    journal: Journal
    quotas: Quotas
    rng: Random
    started_at: float  # the server

    @property
    def profiles(self) -> Players: ...

    def roll(self) -> Dice: ...

    def on_shown(self, name: str) -> None: ...

    def on_gone(self, name: str, still_stored: bool) -> None: ...


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Viewer:
    """A client at the table, seated or watching."""

    info: ClientInfo
    inbox: Inbox
    on_departure: Callable[[], None]
    person: Person = field(init=False)  # set on arrival
    code: str | None = None  # that they came with or were given. The table keeps only its hash
    seat: "Seat | None" = None
    waiting: bool = False  # for a seat
    away: bool = False  # their link is down, and their screen waits for it
    active_at: float = 0
    call: Call | None = None
    missed: Missed | None = None
    # By game id, the latest first. A guest's tells come from these, since nothing is stored about them.
    played: deque[tuple[str, Notes]] = field(default_factory=lambda: deque(maxlen=GAMES_COUNTED))
    held_by: str | None = None  # the seat that last asked for a shared device
    view: TableView | None = None  # the last that they were sent

    @property
    def plays(self) -> bool:
        """They sit, or want to."""
        return self.seat is not None or self.waiting


@dataclass(eq=False, repr=False, slots=True)
class Seat:
    """A seat outlives its player's connections."""

    id: str  # in the game
    person: Person  # who sat in it last
    left: bool = False  # on purpose
    seen_up_to: int | None = None  # the last entry of the history before they went, or the stand-in came
    # Not stored:
    viewer: Viewer | None = None
    away_since: float = 0
    stand_in: bool = False
    awaited: bool = False  # has not been back since a restart
    host: "Seat | None" = None  # the seat whose device this one shares

    @property
    def present(self) -> bool:
        viewer = (self.host or self).viewer
        return viewer is not None and not viewer.away

    @property
    def away(self) -> bool:
        return not (self.person.bot or self.present)


class TableState:
    def __init__(self, name: str, around: Surroundings) -> None:
        self.around = around
        self.name = name
        self.opened_by = ""
        self.opened_from: str | None = None
        self.visited_at = self.now
        self.rules = Rules()
        self.settings = TableSettings()  # `first` becomes an id once the table knows that person
        self.password_hash: str | None = None
        self.solo = False  # set up for one person, and closed when they leave
        self.shared = False  # everyone plays at the owner's device, and nobody else can come
        self.borrowed = False  # a kept table in the hands of strangers, where nothing counts or lasts
        self.step = 0
        self.games = 0
        self.people = People()
        self.group = Group()
        self.seats: list[Seat] = []  # clockwise
        self.owner: Seat | None = None
        self.match: Match | None = None
        # Not stored:
        self.viewers: list[Viewer] = []  # in order of arrival
        self.log: Events = ()
        self.chat: tuple[Chat, ...] = ()
        self.bot_memory = Memory()
        self.founder_returned = False  # and has not had the owner's role back yet
        self.keep_refused = False
        self.retry_save_at = NEVER
        # What `pace` reckons from:
        self.paused = True  # no player is connected
        self.last_sat_at = self.turn_began_at = self.moved_at = 0.0
        self.think = 0.0  # how long a bot takes over the next move, in units of `bot_seconds`
        self.timed_out = False  # the clock ran out on this turn
        # What the change in hand leaves for `Table` to do:
        self.news: Events = ()
        self.finished: list[FinishedGame] = []
        self.closing = False

    def tell(self, *events: TableEvent) -> None:
        self.news += events

    @property
    def now(self) -> float:
        return self.around.clock.now()

    def is_due(self, time: float) -> bool:
        return time <= self.now + _TIMER_SLACK

    def is_within(self, seconds: float, of: float | None) -> bool:
        return of is not None and not self.is_due(of + seconds)

    # The game

    @property
    def running(self) -> bool:
        return self.match is not None and self.match.game.turn is not None

    @property
    def over(self) -> bool:
        return self.match is not None and self.match.game.turn is None

    @property
    def in_lesson(self) -> bool:
        return self.match is not None and self.match.notes.lesson

    @property
    def in_match(self) -> tuple[str, ...]:
        """The id of everyone who has had a seat in the current or last game."""
        return self.match.notes.seated if self.match else ()

    @property
    def on_turn(self) -> Seat | None:
        turn = self.match.game.turn if self.match else None
        for seat in self.seats:
            if seat.id == turn:
                return seat
        return None

    # Seats

    @property
    def bots(self) -> dict[str, Level]:
        return {seat.id: seat.person.bot for seat in self.seats if seat.person.bot}

    @property
    def free_seats(self) -> int:
        """Between games, when those who have left need theirs no more."""
        return self.settings.seats - sum(not seat.left for seat in self.seats)

    @property
    def has_room_in_game(self) -> bool:
        return len(self.seats) + sum(each.dealt_in for each in self.people) < self.settings.seats

    @property
    def held_seats(self) -> list[Seat]:
        """Those of players who are away, and did not leave on purpose."""
        return [seat for seat in self.seats if seat.away and not seat.left]

    @property
    def anyone_playing(self) -> bool:
        return any(seat.present for seat in self.seats)

    @property
    def heir(self) -> Seat | None:
        """The next connected player after the owner."""
        place = self.seats.index(self.owner) if self.owner else len(self.seats)
        others = self.seats[place + 1 :] + self.seats[:place]
        return next((each for each in others if each.viewer and each.present), None)

    def seat_of(self, person: Person | None) -> Seat | None:
        return next((each for each in self.seats if self.people.are_one(each.person, person)), None)

    # People

    @property
    def spectators(self) -> list[Viewer]:
        return [viewer for viewer in self.viewers if viewer.seat is None]

    @property
    def waiting(self) -> list[Viewer]:
        return [viewer for viewer in self.viewers if viewer.waiting and not viewer.away]

    def viewer_of(self, person: Person) -> Viewer | None:
        return next((each for each in self.viewers if self.people.are_one(each.person, person)), None)

    def viewer_named(self, name: str, among: Iterable[Viewer]) -> Viewer | None:
        return next((each for each in among if self.people.named(name, [each.person])), None)

    @property
    def at_table(self) -> list[Person]:
        return [each.person for each in self.seats] + [each.person for each in self.spectators]

    @property
    def in_standings(self) -> list[Person]:
        """One person for each row. Somebody who was forgotten has none, even while a stand-in plays on."""
        people, bots = self.people, self.group.setup.bots if self.group.setup else {}
        persons = [
            *(each for each in people if each.id in bots or each.missed_place is not None),
            *(each for each in people if not each.bot and (each.member or each.total.games)),
            *(seat.person for seat in self.seats),
        ]
        ids = {people.earliest(each).id for each in persons if not each.forgotten}
        return [each for each in people if each.id in ids]

    def tonight(self, person: Person) -> Score:
        evening = self.group.tonight(self.now)
        return (evening and evening.score_of(self.people.bound_with(person))) or Score()

    def in_group(self, person: Person) -> bool:
        """Whether they are a member, and the table is kept."""
        return self.group.kept and self.people.is_member(person)

    @property
    def founder(self) -> Person | None:
        return self.people.by_id.get(self.group.founder or "")

    def is_founder(self, person: Person) -> bool:
        return self.group.kept and self.people.are_one(person, self.founder)

    def account_of(self, person: Person | None) -> str:
        """What a kept table counts against if this person is its founder."""
        player = person and self.people.keyed_player(person)
        return digest(self.people.profiles[player].account) if player else self.opened_by

    def give_name(self, person: Person) -> None:
        """Numbers the person's name if it is in use. Whoever is only remembered by it makes way."""
        people = self.people
        holders = [*self.at_table, *(self.in_standings if self.settings.keep else ())]
        holders += [people.by_id[id_] for id_ in self.in_match if self.running]
        people.renumber(person, holders)
        if other := people.named(people.name(person), people.but(person, people)):
            people.renumber(other, people)

    # Storing

    def stored(self) -> StoredTable:
        return StoredTable(
            **{name: getattr(self, name) for name in _STORED_AS_THEY_ARE},
            kept_by=self.account_of(self.founder) if self.group.kept else None,
            people=tuple(map(replace, self.people)),
            group=replace(self.group),
            seats=tuple(
                StoredSeat(each.id, each.person.id, each.left, each.seen_up_to) for each in self.seats
            ),
            owner=self.owner.id if self.owner else None,
            game=self.match.game if self.match else None,
            notes=self.match.notes if self.match else None,
        )

    def load(self, stored: StoredTable, history: Iterable[Entry]) -> None:
        """Raises an error if the game could not go on."""
        for name in _STORED_AS_THEY_ARE:
            setattr(self, name, getattr(stored, name))
        self.people, self.group = People(stored.people), replace(stored.group)
        if stored.game and stored.notes:
            self.match = Match(stored.game, stored.notes, history)
            self.log = tuple(entry.event for entry in self.match.history)
        for each in stored.seats:
            self.seats.append(Seat(each.id, self.people.by_id[each.person], each.left, each.seen_up_to))
        self.owner = next((seat for seat in self.seats if seat.id == stored.owner), None)
        for seat in self.seats:
            seat.away_since, seat.awaited = self.visited_at, self.visited_at <= self.around.started_at
            seat.stand_in = seat.left and self.running
            if self.shared and not (seat.person.bot or seat is self.owner):
                seat.host = self.owner
        players = [each.name for each in stored.game.players] if stored.game else []
        if self.running and not (self.on_turn and players == [seat.id for seat in self.seats]):
            raise ValueError("the seats are not those of the game")
