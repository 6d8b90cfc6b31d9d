"""All that there is to know about one table, hidden rolls included."""

from collections import deque

from engine.bots import Level, Memory
from engine.game.rules import Rules
from engine.table import pace
from engine.table.events import Chat, TableEvent
from engine.table.group import Group, Member
from engine.table.match import Match
from engine.table.protocols import Clock
from engine.table.seating import Seat, Seating, Viewer
from engine.table.settings import TableSettings
from engine.table.stored import FinishedGame, UsualOptions
from engine.table.views import Phase

LOG_KEPT = 100
CHAT_KEPT = 200


class TableState:
    def __init__(self, name: str, opened_by: str, clock: Clock) -> None:
        self.clock = clock
        self.name = name
        self.opened_by = opened_by
        self.opened_from: str | None = None  # None for a trusted address
        self.visited_at = self.now
        self.rules = Rules()
        self.settings = TableSettings()
        self.usual: UsualOptions | None = None
        self.password_hash: str | None = None
        self.solo = False  # set up for one person, and closed when they leave
        self.guided = False
        self.seating = Seating()
        self.group = Group()
        self.match: Match | None = None
        self.step = 0
        self.games = 0
        # Not stored:
        self.pace = pace.Pace(self.now)
        self.barred: dict[str, float] = {}  # kicked players' ids and code hashes, and until when
        self.log: deque[TableEvent] = deque(maxlen=LOG_KEPT)
        self.chat: deque[Chat] = deque(maxlen=CHAT_KEPT)
        self.bot_memory = Memory()
        self.finished: FinishedGame | None = None  # until it is handed to the journal
        self.founder_returned = False  # and has not had the owner's role back yet
        self.group_returned = False  # and has not had its usual options back yet
        self.keep_refused = False
        self.retry_save_at: float | None = None

    @property
    def now(self) -> float:
        return self.clock.now()

    @property
    def phase(self) -> Phase:
        if self.match is None:
            return "waiting"
        return "playing" if self.match.game.turn else "over"

    @property
    def running(self) -> bool:
        return self.phase == "playing"

    @property
    def on_turn(self) -> Seat | None:
        turn = self.match.game.turn if self.match else None
        return next((seat for seat in self.seating.seats if turn and seat.played_as == turn), None)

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
    def has_room(self) -> bool:
        """Whoever comes now sits down at once."""
        return not self.running and self.seating.taken + len(self.seating.waiting) < self.settings.seats

    @property
    def has_room_in_game(self) -> bool:
        promised = sum(viewer.dealt_in for viewer in self.seating.viewers)
        return len(self.seating.seats) + promised < self.settings.seats

    def belongs_to(self, player_id: str) -> bool:
        """Whether the player counts this table among their own."""
        member = self.group.member_of(player_id)
        return member is not None and (self.group.kept or self.seating.seat_of(member) is not None)

    def is_due(self, time: float | None) -> bool:
        return pace.is_due(time, self.now)

    def free_name(self, wanted: str, member: Member | None = None) -> str:
        """A table that is to be kept saves its members' names for them."""
        return self.seating.free_name(wanted, self.group.names_besides(member) if self.settings.keep else ())

    def add_member(self, name: str, bot: Level | None = None) -> Member:
        self.bot_memory.forget(name)
        return self.group.add(name, self.now, bot)

    def is_founder(self, viewer: Viewer) -> bool:
        return self.group.kept and viewer.member is not None and viewer.member is self.group.founder

    def namesake_of(self, viewer: Viewer) -> Member | None:
        member = viewer.namesake
        if member is None or member not in self.group.members or self.seating.viewer_of(member):
            return None
        # Someone who sits here on another's code is a member already.
        return member if self.group.member_of(viewer.info.id) in (None, viewer.member) else None

    def answerer_for(self, viewer: Viewer) -> Viewer | None:
        """Who can vouch that `viewer` is their namesake: the owner, or else another player who is there.

        At a kept table that is someone who has met the namesake, so that two strangers who find the
        table empty cannot make each other its members.
        """
        namesake, seating = self.namesake_of(viewer), self.seating
        if namesake is None or (viewer.seat and self.running):
            return None
        for seat in sorted(seating.seats, key=lambda seat: seat is not seating.owner):
            has_met = not self.group.kept or seat.member.has_met(namesake)
            if seat.viewer and seat.viewer is not viewer and has_met:
                return seat.viewer
        return None

    def askers_for(self, answerer: Viewer) -> list[Viewer]:
        return [each for each in self.seating.viewers if each.asked and self.answerer_for(each) is answerer]
