"""All that there is to know about one table, hidden rolls included, and the form in which it is stored."""

from collections import deque
from collections.abc import Iterable

from engine.game.rules import Rules
from engine.game.state import Entry
from engine.table.events import Chat, TableEvent
from engine.table.match import Match
from engine.table.pace import Pace
from engine.table.seating import Seat, Seating
from engine.table.settings import TableSettings
from engine.table.stored import StoredTable
from engine.table.views import Phase

LOG_KEPT = 100
CHAT_KEPT = 200


class TableState:
    def __init__(self, name: str, opened_by: str, now: float) -> None:
        self.name = name
        self.opened_by = opened_by
        self.rules = Rules()
        self.settings = TableSettings()
        self.password_hash: str | None = None
        self.solo = False  # set up for one person, and closed when they leave
        self.guided = False
        self.seating = Seating()
        self.match: Match | None = None
        self.step = 0
        self.games = 0
        # Not stored:
        self.opened_from: str | None = None
        self.barred: dict[str, float] = {}  # kicked players, and until when
        self.pace = Pace(now)
        self.log: deque[TableEvent] = deque(maxlen=LOG_KEPT)
        self.chat: deque[Chat] = deque(maxlen=CHAT_KEPT)
        self.retry_save_at: float | None = None

    @property
    def phase(self) -> Phase:
        if self.match is None:
            return "waiting"
        return "playing" if self.match.game.turn else "over"

    @property
    def on_turn(self) -> Seat | None:
        turn = self.match.game.turn if self.match else None
        return next((seat for seat in self.seating.seats if turn and seat.played_as == turn), None)

    @property
    def waited_for(self) -> Seat | None:
        """The chair on turn, unless the game is paused."""
        return self.on_turn if self.pace.empty_since is None else None

    @property
    def expects_players(self) -> bool:
        """Someone may be on their way back to a running game."""
        return self.phase == "playing" and bool(self.seating.kept_seats)

    def stored(self) -> StoredTable:
        seating, match = self.seating, self.match
        return StoredTable(
            name=self.name,
            opened_by=self.opened_by,
            rules=self.rules,
            settings=self.settings,
            password_hash=self.password_hash,
            solo=self.solo,
            guided=self.guided,
            seats=tuple(seat.stored() for seat in seating.seats),
            owner=seating.owner.name if seating.owner else None,
            retired_names=tuple(seating.retired_names),
            step=self.step,
            games=self.games,
            game_id=match.id if match else None,
            game=match.game if match else None,
            show_rolls=match.show_rolls if match else False,
        )

    def load(self, stored: StoredTable, history: Iterable[Entry]) -> None:
        """Raises ValueError if the game could not go on."""
        self.rules, self.settings, self.password_hash = stored.rules, stored.settings, stored.password_hash
        self.solo, self.guided = stored.solo, stored.guided
        self.step, self.games = stored.step, stored.games
        if stored.game:
            self.match = Match(
                stored.game, show_rolls=stored.show_rolls, game_id=stored.game_id, history=history
            )
            self.log.extend(entry.event for entry in self.match.history)
        seating, playing = self.seating, self.phase == "playing"
        seating.seats = [Seat.restored(seat, playing=playing) for seat in stored.seats]
        seating.retired_names = list(stored.retired_names)
        seating.owner = seating.seat_named(stored.owner) if stored.owner else None
        if stored.game and playing:
            seats = [(seat.name, seat.played_as) for seat in seating.seats]
            if self.on_turn is None or seats != [(each.name, each.name) for each in stored.game.players]:
                raise ValueError("the seats are not those of the game")
