"""Changes one table. Every change ends in `publish`: settled, stored, then shown, with no await between."""

import logging
import random
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from engine import bots
from engine.crashes import describe_crash
from engine.game import play
from engine.game.dice import Roller
from engine.game.moves import Move
from engine.game.state import Entry
from engine.game.view import view
from engine.table import pace
from engine.table.events import Chat, Happened, TableEvent
from engine.table.inbox import Departed, Departure, TableUpdate
from engine.table.match import Match
from engine.table.projection import listing, own_view, public_view
from engine.table.protocols import Clock, Journal, Timer
from engine.table.seating import Seat, Viewer
from engine.table.state import TableState
from engine.table.stored import FinishedGame, Participant, StoredTable
from engine.table.views import Listing, TableView

log = logging.getLogger("mia.table")

UNSAVED_GAMES_KEPT = 8
STAND_IN: bots.Level = "normal"


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    clock: Clock
    journal: Journal
    roll: Roller
    rng: random.Random
    on_listing_change: Callable[[], None]
    on_close: Callable[["Table"], None]


class Table(TableState):
    def __init__(self, name: str, opened_by: str, around: Surroundings) -> None:
        super().__init__(name, opened_by, around.clock.now())
        self.holders: set[str | None] = set()  # of the chairs, for the lobby's quick search
        self._around = around
        self._finished: deque[FinishedGame] = deque(maxlen=UNSAVED_GAMES_KEPT)
        self._owner: Seat | None = None  # as last announced
        self._timer: Timer | None = None
        self.public = public_view(self, self.now)

    @classmethod
    def restored(cls, stored: StoredTable, history: Iterable[Entry], around: Surroundings) -> "Table":
        """The table as it was stored, paused until a player is back."""
        table = cls(stored.name, stored.opened_by, around)
        table.load(stored, history)
        table._owner = table.seating.owner
        table.show()
        return table

    @property
    def now(self) -> float:
        return self._around.clock.now()

    # The game

    def start(self, by: str) -> None:
        """Frees the seats of those who are away, and gives them to those who wait."""
        seating = self.seating
        staying = [seat for seat in seating.seats if not seat.away]
        joining = seating.waiting[: self.settings.seats - len(staying)]
        names = [seat.name for seat in staying] + [viewer.name for viewer in joining]
        first = self.settings.first and (
            seating.seat_named(self.settings.first) or seating.spectator_named(self.settings.first)
        )
        result = play.start(self.rules, names, first.name if first else None, self._around.roll)
        seating.seats = staying
        seating.retired_names.clear()
        for viewer in joining:
            seating.seat(viewer)
        for seat in seating.seats:
            seat.played_as, seat.stand_in = seat.name, False
        self.match = Match(result[0], show_rolls=self.settings.show_rolls_after)
        self.match.record(result)
        self.step += 1
        self.games += 1
        self.pace.moved(self.now, new_turn=True)
        log.info("game started table=%s preset=%s players=%d", self.name, self.rules.preset, len(names))
        joined = (Happened(viewer.name, "joined") for viewer in joining)
        self.publish(*joined, Happened(by, "started"), *result[1])

    def move(self, seat: Seat, move: Move) -> None:
        """A player's own move, which also takes the turn back from the stand-in."""
        assert self.match
        result = play.apply(self.match.game, seat.name, move, self._around.roll)
        notes = (Happened(seat.name, "back"),) if seat.stand_in else ()
        seat.stand_in = self.pace.timed_out = False
        self.step += 1
        self.advance(result, *notes)

    def stand_in_for(self, seat: Seat) -> None:
        """Moves for the player on turn now, and from now on until they are back."""
        seat.stand_in = True
        self._move_for(seat, Happened(seat.name, "stand_in"))

    def _move_for(self, seat: Seat, *notes: TableEvent) -> None:
        assert self.match
        game, roll = self.match.game, self._around.roll
        seen = view(game, seat.name)
        try:
            move = bots.choose(seat.bot or STAND_IN, seen, self._around.rng)
            result = play.apply(game, seat.name, move, roll)
        except Exception as error:
            # A bot's fault must not stall the table.
            log.error("bot failed table=%s %s", self.name, describe_crash(error))
            result = play.apply(game, seat.name, seen.choices.plainest, roll)
        self.step += 1
        self.advance(result, *notes, by_stand_in=not seat.bot)

    def end(self, by: str) -> None:
        assert self.match
        self.advance((play.finish(self.match.game), ()), Happened(by, "ended"), early=True)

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
        for seat in self.seating.seats:
            seat.wins += seat.name in game.winners
            seat.losses += seat.name in game.losers
            seat.stand_in = False
        participants = tuple(
            Participant(name=seat.name, player=None if seat.code_hash else seat.holder, bot=seat.bot)
            for seat in self.seating.seats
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
            for viewer in seating.waiting[: self.settings.seats - seating.taken]:
                seating.seat(viewer)
                events.append(Happened(viewer.name, "joined"))
        self.pace.note_presence(seating, self.now)
        if seating.owner is None or seating.owner.left or self._is_due(pace.owner_replaced_at(seating)):
            seating.owner = seating.heir()
        if seating.owner and self._owner and seating.owner is not self._owner:
            events.append(Happened(seating.owner.name, "owner"))
            if seating.owner.viewer:
                seating.owner.viewer.active_at = self.now  # idling counts only while in the role
        self._owner = seating.owner or self._owner
        return tuple(events)

    def _save(self) -> None:
        history = self.match.history if self.match else ()
        if self._around.journal.save(self.stored(), history, tuple(self._finished)):
            self._finished.clear()
            self.retry_save_at = None
        else:
            self.retry_save_at = self.now + pace.SAVE_RETRY_SECONDS

    def show(self, *events: TableEvent) -> None:
        """For changes that need not be stored."""
        for event in events:
            if isinstance(event, Chat):
                self.chat.append(event)
            else:
                self.log.append(event)
        holders, self.holders = self.holders, {seat.holder for seat in self.seating.seats}
        before, self.public = self.public, public_view(self, self.now)
        for viewer in self.seating.viewers:
            viewer.inbox.put(TableUpdate(self.view_for(viewer), events))
        if holders != self.holders or _as_listed(before) != _as_listed(self.public):
            self._around.on_listing_change()
        self._set_timer()

    def view_for(self, viewer: Viewer) -> TableView:
        return viewer.parting_view or own_view(self, self.public, viewer)

    # Time

    def _is_due(self, time: float | None) -> bool:
        return pace.is_due(time, self.now)

    def _given_to_newcomers_at(self) -> float | None:
        """Without a player there is no owner to end the game or free a seat for those who wait."""
        since = self.pace.empty_since
        if since is None or not self.seating.waiting or self.expects_players:
            return None
        return since + pace.PATIENCE

    def _set_timer(self) -> None:
        seat = self.waited_for
        due = pace.earliest(
            self.pace.expires_at(ever_started=self.games > 0),
            self._given_to_newcomers_at(),
            self.retry_save_at,
            pace.owner_replaced_at(self.seating),
            None if self.public.owner_idle else pace.owner_idle_at(self.seating),
            self.public.deadline,
            self.pace.bot_moves_at(seat, self.settings) if seat else None,
            self.pace.turn_idle_at(seat) if seat and not self.public.turn_idle else None,
        )
        if self._timer:
            self._timer.cancel()
        self._timer = (
            None if due is None else self._around.clock.call_later(max(0, due - self.now), self._wake)
        )

    def _wake(self) -> None:
        seat = self.waited_for
        if self._is_due(self._given_to_newcomers_at()):
            self._make_way()
        elif self._is_due(self.pace.expires_at(ever_started=self.games > 0)):
            self.close("expired")
        elif seat and self._is_due(self.pace.given_up_at(seat)):
            self.stand_in_for(seat)
        elif seat and self._is_due(self.pace.clock_ends_at(seat, self.settings)):
            self.pace.timed_out = True
            self._move_for(seat, Happened(seat.name, "timed_out"))
        elif seat and self._is_due(self.pace.bot_moves_at(seat, self.settings)):
            self._move_for(seat)
        elif self._is_due(pace.owner_replaced_at(self.seating)):
            self.publish()
        else:
            if self._is_due(self.retry_save_at):
                self._save()
            if public_view(self, self.now) == self.public:
                self._set_timer()
            else:
                self.show()

    def _make_way(self) -> None:
        seating = self.seating
        if self.phase == "playing":
            self.end(seating.waiting[0].name)
        else:
            seat = min(seating.kept_seats or seating.seats, key=lambda each: each.away_since)
            seating.remove_seat(seat)
            self.publish(Happened(seat.name, "left"))

    # Departures

    def release(self, viewer: Viewer) -> None:
        """From here on, `member`'s handle shows only what it showed last."""
        viewer.parting_view = self.view_for(viewer)
        self.seating.remove_viewer(viewer, self.now)

    def send_away(self, viewer: Viewer, reason: Departure) -> None:
        self.release(viewer)
        viewer.inbox.put(Departed(self.name, reason))

    def close(self, reason: Departure) -> None:
        for viewer in list(self.seating.viewers):
            self.send_away(viewer, reason)
        if self._timer:
            self._timer.cancel()
        self._around.journal.delete(self.name)
        self._around.on_close(self)
        log.info("table closed table=%s reason=%s", self.name, reason)


def _as_listed(table: TableView) -> tuple[bool, Listing]:
    return table.settings.listed, listing(table)
