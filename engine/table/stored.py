"""What the journal keeps, hidden rolls included. Every person in it is an id.

These types, and those inside them, are a released format: add fields with defaults, and rename nothing
without a migration.
"""

from collections import defaultdict
from functools import cached_property

from msgspec import Struct

from engine.advice.replay import Played
from engine.bots import Level
from engine.game.events import Bluff, Lost
from engine.game.rules import Rules
from engine.game.state import Entry, Game
from engine.table.group import Group
from engine.table.people import People, Person
from engine.table.score import Score, Scores
from engine.table.settings import TableSettings
from engine.table.views import Listing, Phase

UNUSED_TABLE_SECONDS = 5 * 60.0
PAUSED_TABLE_SECONDS = 24 * 3600.0


def phase_of(game: Game | None) -> Phase:
    return "waiting" if game is None else "playing" if game.turn else "over"


class StoredSeat(Struct, frozen=True, omit_defaults=True):
    id: str
    person: str
    left: bool = False
    seen_up_to: int | None = None


class MatchNotes(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a game needs besides its history. All of it is public."""

    id: str  # random, and new with each game
    seated: tuple[str, ...]  # everyone who has had a seat in it
    show_rolls: bool = False  # as chosen before it began
    lesson: bool = False  # its dice and its bot's moves are set, and it counts for nothing
    erasures: int = 0  # how often rolls were erased from its history
    ended_early: bool = False
    dealt_in: dict[str, int] = {}  # latecomers, and their first round
    successors: dict[str, str] = {}  # for seats that changed hands, who has them now
    calls: dict[str, tuple[int, int]] = {}  # right and wrong
    bluffs: tuple[Bluff, ...] = ()  # shown by their own players


class StoredTable(Struct, frozen=True, kw_only=True, dict=True):
    name: str
    opened_by: str  # digests of the account and the address that it counts against
    opened_from: str | None
    kept_by: str | None  # of the founder's account, while it is kept
    visited_at: float  # when a player was last there
    rules: Rules
    settings: TableSettings
    password_hash: str | None
    solo: bool
    borrowed: bool
    step: int
    games: int
    people: tuple[Person, ...]
    group: Group
    seats: tuple[StoredSeat, ...]
    owner: str | None
    game: Game | None
    notes: MatchNotes | None
    shared: bool = False

    @cached_property
    def listing(self) -> Listing:
        phase = phase_of(self.game)
        return Listing(
            name=self.name,
            rules=self.rules,
            phase=phase,
            players=sum(phase == "playing" or not seat.left for seat in self.seats),
            seats=self.settings.seats,
            locked=self.password_hash is not None,
            kept=self.group.kept,
        )

    @cached_property
    def expected(self) -> int:
        """How many players may be on their way back to a running game."""
        bots, running = {each.id for each in self.people if each.bot}, self.game and self.game.turn
        return sum(not (seat.left or seat.id in bots) for seat in self.seats) if running else 0

    def seat_of(self, person: Person) -> StoredSeat | None:
        people = People(self.people)
        ids = [each.id for each in people.bound_with(people.by_id[person.id])]
        return next((seat for seat in self.seats if seat.person in ids), None)

    def expires_at(self, started_at: float) -> float:
        """If no player comes. The time before the server was started counts against nobody."""
        seconds = PAUSED_TABLE_SECONDS if self.games else UNUSED_TABLE_SECONDS
        return max(self.visited_at, started_at) + seconds


class Participant(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    player: str | None = None  # a ClientInfo's id
    name: str = ""  # a guest's or a bot's
    bot: Level | None = None


class FinishedGame(Struct, frozen=True, kw_only=True):
    id: str
    table: str
    ended_at: float
    ended_early: bool
    rules: Rules
    show_rolls: bool
    seats: tuple[str, ...]  # of those who finished it, clockwise
    participants: tuple[Participant, ...]  # everyone whom its history names
    winners: tuple[str, ...]
    losers: tuple[str, ...]
    history: tuple[Entry, ...]

    def played_by(self, seat: str) -> Played:
        levels = {each.id: each.bot for each in self.participants if each.bot}
        return Played.of(self.rules, self.seats, levels, self.history, seat)

    def results(self) -> Scores:
        """A game counts once somebody has paid, however it ended. Before that, it is a false start."""
        scores: Scores = defaultdict(Score)
        if any(isinstance(entry.event, Lost) for entry in self.history):
            for seat in self.seats:
                scores[seat] = Score(games=1, wins=int(seat in self.winners), losses=int(seat in self.losers))
        return scores
