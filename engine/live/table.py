"""One table. Every change ends in `publish`: settled, then stored, then shown, with no await between."""

import logging
import random
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from engine import bots
from engine.game import play
from engine.game.dice import Roller
from engine.game.moves import Move
from engine.game.public import Player
from engine.game.rules import Rules
from engine.game.state import Entry
from engine.game.view import view
from engine.live import pace
from engine.live.events import Chat, Happened, TableEvent
from engine.live.inbox import Departed, Departure, TableUpdate
from engine.live.match import Match
from engine.live.protocols import Clock, Journal, Timer
from engine.live.seating import Chair, Member, Seating
from engine.live.settings import TableSettings
from engine.live.stored import FinishedGame, Participant, StoredTable
from engine.live.views import Listing, Phase, SeatView, Spectator, TableView

log = logging.getLogger("mia.table")

LOG_KEPT = 100
CHAT_KEPT = 200
UNSAVED_GAMES_KEPT = 8
STAND_IN: bots.Level = "normal"
_TIMER_SLACK = 0.002  # event loops round their timers


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    clock: Clock
    journal: Journal
    roll: Roller
    rng: random.Random
    on_listing_change: Callable[[], None]
    on_close: Callable[["Table"], None]


class Table:
    def __init__(self, name: str, opened_by: str, around: Surroundings) -> None:
        self.name = name
        self.opened_by = opened_by
        self.opened_from: str | None = None
        self.rules = Rules()
        self.settings = TableSettings()
        self.password_hash: str | None = None
        self.solo = False  # set up for one person, and closed when they leave
        self.guided = False
        self.seating = Seating()
        self.holders: set[str | None] = set()  # of the chairs, for the lobby's quick search
        self.barred: dict[str, float] = {}  # kicked players, and until when
        self.match: Match | None = None
        self.step = 0
        self.games = 0
        self.pace = pace.Pace(around.clock.now())
        self._around = around
        self._log: deque[TableEvent] = deque(maxlen=LOG_KEPT)
        self._chat: deque[Chat] = deque(maxlen=CHAT_KEPT)
        self._finished: deque[FinishedGame] = deque(maxlen=UNSAVED_GAMES_KEPT)
        self._retry_save_at: float | None = None
        self._owner: Chair | None = None  # as last announced
        self._timer: Timer | None = None
        self.public = self._public_view()

    @property
    def now(self) -> float:
        return self._around.clock.now()

    @property
    def phase(self) -> Phase:
        if self.match is None:
            return "waiting"
        return "playing" if self.match.game.turn else "over"

    @property
    def on_turn(self) -> Chair | None:
        turn = self.match.game.turn if self.match else None
        return next((chair for chair in self.seating.chairs if turn and chair.played_as == turn), None)

    # The game

    def start(self, by: str) -> None:
        """Frees the seats of those who are away, and gives them to those who wait."""
        seating = self.seating
        staying = [chair for chair in seating.chairs if not chair.away]
        joining = seating.waiting[: self.settings.seats - len(staying)]
        names = [chair.name for chair in staying] + [member.name for member in joining]
        first = self.settings.first and (
            seating.chair_named(self.settings.first) or seating.spectator_named(self.settings.first)
        )
        result = play.start(self.rules, names, first.name if first else None, self._around.roll)
        seating.chairs = staying
        seating.retired_names.clear()
        for member in joining:
            seating.seat(member)
        for chair in seating.chairs:
            chair.played_as, chair.stand_in = chair.name, False
        self.match = Match(result[0], show_rolls=self.settings.show_rolls_after)
        self.match.record(result)
        self.step += 1
        self.games += 1
        self.pace.moved(self.now, new_turn=True)
        log.info("game started table=%s preset=%s players=%d", self.name, self.rules.preset, len(names))
        self.publish(Happened(by, "started"), *result[1])

    def move(self, chair: Chair, move: Move, *notes: TableEvent, automatic: bool = False) -> None:
        assert self.match
        result = play.apply(self.match.game, chair.name, move, self._around.roll)
        self.step += 1
        if not automatic:
            self.pace.timed_out = False
        self.advance(result, *notes, by_stand_in=automatic and not chair.bot)

    def advance(
        self, result: play.Result, *notes: TableEvent, by_stand_in: bool = False, early: bool = False
    ) -> None:
        """Takes the running game to its next state."""
        assert self.match
        before, (game, events) = self.match.game, result
        self.match.record(result, by_stand_in=by_stand_in)
        new_round = game.round != before.round
        self.pace.moved(self.now, new_turn=new_round or game.turn != before.turn, new_round=new_round)
        if game.turn is None:
            self._score(self.match, early=early)
        self.publish(*notes, *events, *(Happened(name, "won") for name in game.winners))

    def _score(self, match: Match, *, early: bool) -> None:
        game = match.game
        for chair in self.seating.chairs:
            chair.wins += chair.name in game.winners
            chair.losses += chair.name in game.losers
            chair.stand_in = False
        participants = tuple(
            Participant(name=chair.name, player=None if chair.code_hash else chair.holder, bot=chair.bot)
            for chair in self.seating.chairs
        )
        self._finished.append(
            FinishedGame(
                id=match.id,
                table=self.name,
                ended_at=self.now,
                ended_early=early,
                rules=game.rules,
                show_rolls=match.show_rolls,
                participants=participants,
                winners=game.winners,
                losers=game.losers,
                history=tuple(match.history),
            )
        )
        log.info("game over table=%s rounds=%d", self.name, game.round)

    # Settle, store, show

    def publish(self, *events: TableEvent) -> None:
        events += self._settle()
        self._save()
        self.show(*events)

    def _settle(self) -> tuple[TableEvent, ...]:
        """Fills free seats, and a missing owner's place."""
        seating, events = self.seating, []
        # The end screen keeps the seats of its game, unless nobody is left to start the next.
        if self.phase == "waiting" or (self.phase == "over" and not seating.anyone_playing):
            for member in seating.waiting[: max(0, self.settings.seats - seating.taken)]:
                seating.seat(member)
                events.append(Happened(member.name, "joined"))
        self.pace.note_presence(seating, self.now)
        if seating.owner is None or seating.owner.left or self._is_due(pace.owner_replaced_at(seating)):
            seating.owner = seating.heir()
        if seating.owner and self._owner and seating.owner is not self._owner:
            events.append(Happened(seating.owner.name, "owner"))
        self._owner = seating.owner or self._owner
        return tuple(events)

    def _save(self) -> None:
        history = self.match.history if self.match else ()
        if self._around.journal.save(self.stored(), history, tuple(self._finished)):
            self._finished.clear()
            self._retry_save_at = None
        else:
            self._retry_save_at = self.now + pace.SAVE_RETRY_SECONDS

    def show(self, *events: TableEvent) -> None:
        """For changes that need not be stored."""
        for event in events:
            if isinstance(event, Chat):
                self._chat.append(event)
            else:
                self._log.append(event)
        self.holders = {chair.holder for chair in self.seating.chairs}
        before, self.public = self.public, self._public_view()
        for member in self.seating.members:
            member.inbox.put(TableUpdate(self.view_for(member), events))
        if _as_listed(before) != _as_listed(self.public):
            self._around.on_listing_change()
        self._set_timer()

    def view_for(self, member: Member) -> TableView:
        chair = member.chair
        return replace(
            self.public,
            me=member.name,
            you=chair.name if chair else None,
            code=chair.code if chair else None,
            game=view(self.match.game, chair.played_as if chair else None) if self.match else None,
        )

    def _public_view(self) -> TableView:
        seating, chair = self.seating, self.on_turn
        players = {player.name: player for player in self.match.game.players} if self.match else {}
        fresh = Player("", self.rules.lives)
        running = chair if self.pace.empty_since is None else None
        return TableView(
            name=self.name,
            phase=self.phase,
            step=self.step,
            games=self.games,
            owner=seating.owner.name if seating.owner else None,
            rules=self.rules,
            settings=self.settings,
            locked=self.password_hash is not None,
            guided=self.guided,
            seats=tuple(
                _seat_view(each, players.get(each.played_as or "", fresh)) for each in seating.chairs
            ),
            spectators=tuple(Spectator(member.name, member.waiting) for member in seating.spectators),
            log=tuple(self._log),
            chat=tuple(self._chat),
            paused=chair is not None and running is None,
            deadline=self._deadline(running) if running else None,
            turn_idle=running is not None and self._is_due(self.pace.turn_idle_at(running)),
            owner_idle=self._is_due(pace.owner_idle_at(seating)),
            unsaved=self._retry_save_at is not None,
        )

    # Time

    def _is_due(self, time: float | None) -> bool:
        return time is not None and time <= self.now + _TIMER_SLACK

    def _deadline(self, chair: Chair) -> float | None:
        return pace.earliest(self.pace.given_up_at(chair), self.pace.clock_ends_at(chair, self.settings))

    def _set_timer(self) -> None:
        chair = None if self.public.paused else self.on_turn
        due = pace.earliest(
            self.pace.expires_at(ever_started=self.games > 0),
            self._retry_save_at,
            pace.owner_replaced_at(self.seating),
            None if self.public.owner_idle else pace.owner_idle_at(self.seating),
            self.public.deadline,
            self.pace.bot_moves_at(chair, self.settings) if chair else None,
            self.pace.turn_idle_at(chair) if chair and not self.public.turn_idle else None,
        )
        if self._timer:
            self._timer.cancel()
        self._timer = (
            None if due is None else self._around.clock.call_later(max(0, due - self.now), self._wake)
        )

    def _wake(self) -> None:
        chair = None if self.public.paused else self.on_turn
        if self._is_due(self.pace.expires_at(ever_started=self.games > 0)):
            self.close("expired")
        elif chair and self._is_due(self.pace.given_up_at(chair)):
            chair.stand_in = True
            self._move_for(chair, Happened(chair.name, "stand_in"))
        elif chair and self._is_due(self.pace.clock_ends_at(chair, self.settings)):
            self.pace.timed_out = True
            self._move_for(chair, Happened(chair.name, "timed_out"))
        elif chair and self._is_due(self.pace.bot_moves_at(chair, self.settings)):
            self._move_for(chair)
        elif self._is_due(pace.owner_replaced_at(self.seating)):
            self.publish()
        else:
            if self._is_due(self._retry_save_at):
                self._save()
            if self._public_view() == self.public:
                self._set_timer()
            else:
                self.show()

    def _move_for(self, chair: Chair, *notes: TableEvent) -> None:
        assert self.match
        move = bots.choose(chair.bot or STAND_IN, view(self.match.game, chair.name), self._around.rng)
        self.move(chair, move, *notes, automatic=True)

    # Beginning and end

    def send_away(self, member: Member, reason: Departure) -> None:
        self.seating.remove_member(member, self.now)
        member.inbox.put(Departed(self.name, reason))

    def close(self, reason: Departure) -> None:
        for member in list(self.seating.members):
            self.send_away(member, reason)
        if self._timer:
            self._timer.cancel()
        self._around.journal.delete(self.name)
        self._around.on_close(self)
        log.info("table closed table=%s reason=%s", self.name, reason)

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
            chairs=tuple(chair.stored() for chair in seating.chairs),
            owner=seating.owner.name if seating.owner else None,
            retired_names=tuple(seating.retired_names),
            step=self.step,
            games=self.games,
            game_id=match.id if match else None,
            game=match.game if match else None,
            show_rolls=match.show_rolls if match else False,
        )

    @classmethod
    def restored(cls, stored: StoredTable, history: Iterable[Entry], around: Surroundings) -> "Table":
        """The table as it was stored, paused until a player is back."""
        table = cls(stored.name, stored.opened_by, around)
        table.rules, table.settings, table.password_hash = stored.rules, stored.settings, stored.password_hash
        table.solo, table.guided, table.step, table.games = (
            stored.solo,
            stored.guided,
            stored.step,
            stored.games,
        )
        table.seating.chairs = [Chair.restored(chair) for chair in stored.chairs]
        table.seating.retired_names = list(stored.retired_names)
        table.seating.owner = table._owner = table.seating.chair_named(stored.owner) if stored.owner else None
        if stored.game:
            table.match = Match(
                stored.game, show_rolls=stored.show_rolls, game_id=stored.game_id, history=history
            )
            table._log.extend(entry.event for entry in table.match.history)
            if stored.game.turn and table.on_turn is None:
                raise ValueError("the player on turn has no seat")
        table.show()
        return table


def _seat_view(chair: Chair, player: Player) -> SeatView:
    return SeatView(
        name=chair.name,
        lives=player.lives,
        glasses=player.glasses,
        out=player.out,
        bot=chair.bot,
        guest=chair.code_hash is not None,
        away=chair.away,
        stand_in=chair.stand_in,
        wins=chair.wins,
        losses=chair.losses,
    )


def listing(table: TableView) -> Listing:
    return Listing(
        name=table.name,
        rules=table.rules,
        phase=table.phase,
        players=len(table.seats),
        seats=table.settings.seats,
        locked=table.locked,
    )


def _as_listed(table: TableView) -> tuple[bool, Listing]:
    return table.settings.listed, listing(table)
