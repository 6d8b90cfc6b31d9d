"""All that there is to know about one table, hidden rolls included, and the form in which it is stored."""

from collections import deque
from collections.abc import Iterable

from msgspec.structs import replace

from engine.bots import Memory
from engine.game.rules import Rules
from engine.game.state import Entry
from engine.table import pace
from engine.table.client_info import digest
from engine.table.events import Chat, TableEvent
from engine.table.group import Group
from engine.table.match import Match
from engine.table.people import People, Person
from engine.table.protocols import Surroundings
from engine.table.seating import Seat, Seating, Viewer
from engine.table.settings import TableSettings
from engine.table.stored import FinishedGame, StoredSeat, StoredTable
from engine.table.views import Phase

LOG_KEPT = 100
CHAT_KEPT = 200

_STORED_AS_THEY_ARE = (
    *("name", "opened_by", "opened_from", "visited_at", "rules", "settings", "password_hash"),
    *("solo", "shared", "borrowed", "step", "games"),
)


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
        self.seating = Seating()
        self.match: Match | None = None
        # Not stored:
        self.pace = pace.Pace(self.now)
        self.log: deque[TableEvent] = deque(maxlen=LOG_KEPT)
        self.chat: deque[Chat] = deque(maxlen=CHAT_KEPT)
        self.bot_memory = Memory()
        self.founder_returned = False  # and has not had the owner's role back yet
        self.keep_refused = False
        self.retry_save_at: float | None = None
        # What the change in hand leaves for `Table` to do:
        self.news: list[TableEvent] = []
        self.finished: list[FinishedGame] = []
        self.closing = False

    def tell(self, *events: TableEvent) -> None:
        self.news += events

    @property
    def now(self) -> float:
        return self.around.clock.now()

    def is_due(self, time: float | None) -> bool:
        return pace.is_due(time, self.now)

    # The game

    @property
    def phase(self) -> Phase:
        if self.match is None:
            return "waiting"
        return "playing" if self.match.game.turn else "over"

    @property
    def running(self) -> bool:
        return self.match is not None and self.match.game.turn is not None

    @property
    def in_lesson(self) -> bool:
        return self.match is not None and self.match.notes.lesson

    @property
    def on_turn(self) -> Seat | None:
        turn = self.match.game.turn if self.match else None
        for seat in self.seating.seats:
            if seat.id == turn:
                return seat
        return None

    @property
    def waited_for(self) -> Seat | None:
        """The seat on turn, unless the game is paused."""
        return self.on_turn if self.pace.empty_since is None else None

    @property
    def turn_idle(self) -> bool:
        seat = self.waited_for
        return seat is not None and self.is_due(self.pace.turn_idle_at(seat))

    @property
    def owner_idle_at(self) -> float | None:
        return pace.owner_idle_at(self.seating, waiting_for_friends=self.match is None)

    @property
    def owner_quiet(self) -> bool:
        return self.is_due(pace.owner_quiet_at(self.seating))

    @property
    def has_room_in_game(self) -> bool:
        return len(self.seating.seats) + sum(each.dealt_in for each in self.people) < self.settings.seats

    # People

    def seat_of(self, person: Person | None) -> Seat | None:
        seats = self.seating.seats
        return next((each for each in seats if person and self.people.are_one(each.person, person)), None)

    def viewer_of(self, person: Person) -> Viewer | None:
        return next((each for each in self.seating.viewers if self.people.are_one(each.person, person)), None)

    @property
    def at_table(self) -> list[Person]:
        return [each.person for each in self.seating.seats] + [
            each.person for each in self.seating.spectators
        ]

    @property
    def in_standings(self) -> list[Person]:
        """One person for each row. Somebody who was forgotten has none, even while a stand-in plays on."""
        people, bots = self.people, self.group.setup.bots if self.group.setup else {}
        persons = [
            *(each for each in people if each.id in bots or each.missed_place is not None),
            *(each for each in people if not each.bot and (each.member or each.total.games)),
            *(seat.person for seat in self.seating.seats),
        ]
        ids = {people.earliest(each).id for each in persons if not each.forgotten}
        return [each for each in people if each.id in ids]

    @property
    def founder(self) -> Person | None:
        return self.people.by_id.get(self.group.founder or "")

    def is_founder(self, person: Person) -> bool:
        return self.group.kept and self.founder is not None and self.people.are_one(person, self.founder)

    def account_of(self, person: Person | None) -> str:
        """What a kept table counts against if this person is its founder."""
        players = [each.keyed_player for each in self.people.bound_with(person)] if person else []
        accounts = (digest(self.people.profiles[player].account) for player in players if player)
        return next(accounts, self.opened_by)

    def give_name(self, person: Person) -> None:
        """Numbers the person's name if it is in use. Whoever is only remembered by it makes way."""
        people, seated = self.people, self.match.notes.seated if self.match and self.running else ()
        others = [each for each in people if not people.are_one(each, person)]
        holders = [*self.at_table, *(self.in_standings if self.settings.keep else ())]
        holders += [people.by_id[id_] for id_ in seated]
        people.renumber(person, [each for each in holders if not people.are_one(each, person)])
        if other := people.named(people.name(person), others):
            people.renumber(other, [each for each in people if not people.are_one(each, other)])

    # Storing

    def stored(self) -> StoredTable:
        seating, match = self.seating, self.match
        return StoredTable(
            **{field: getattr(self, field) for field in _STORED_AS_THEY_ARE},
            kept_by=self.account_of(self.founder) if self.group.kept else None,
            people=tuple(map(replace, self.people)),
            group=replace(self.group),
            seats=tuple(
                StoredSeat(each.id, each.person.id, each.left, each.seen_up_to) for each in seating.seats
            ),
            owner=seating.owner.id if seating.owner else None,
            game=match.game if match else None,
            notes=match.notes if match else None,
        )

    def load(self, stored: StoredTable, history: Iterable[Entry], *, started_at: float) -> None:
        """`started_at` is the server's start. Raises an error if the game could not go on."""
        for field in _STORED_AS_THEY_ARE:
            setattr(self, field, getattr(stored, field))
        self.people, self.group, seating = People(stored.people), replace(stored.group), self.seating
        if stored.game and stored.notes:
            self.match = Match(stored.game, stored.notes, history)
            self.log.extend(entry.event for entry in self.match.history)
        seating.seats = [
            Seat(
                id=each.id,
                person=self.people.by_id[each.person],
                left=each.left,
                seen_up_to=each.seen_up_to,
                away_since=stored.visited_at,
                stand_in=each.left and self.running,
                awaited=stored.visited_at <= started_at,
            )
            for each in stored.seats
        ]
        seating.owner = next((seat for seat in seating.seats if seat.id == stored.owner), None)
        for seat in seating.seats if self.shared else ():
            seat.host = None if seat.person.bot or seat is seating.owner else seating.owner
        # The time for which the server was down counts against nobody.
        self.pace.empty_since = max(stored.visited_at, started_at)
        players = [each.name for each in stored.game.players] if stored.game else []
        if self.running and not (self.on_turn and players == [seat.id for seat in seating.seats]):
            raise ValueError("the seats are not those of the game")
