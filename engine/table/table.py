"""One live table. Every change ends in `publish`, which settles, stores and shows, with no await between.

These hold after each one:

- In a running game, the seats are the game's players, in the same order.
- Names at the table are unique, and nobody has two seats.
- If a player is connected, there is an owner, who is no bot and has not left.
- The journal has been offered the state that the viewers were shown.
- Whoever's view is the same as before has been sent nothing, so a secret request shows to nobody else.
- One timer is set, for the next thing that the table does by itself.
"""

import logging
from collections.abc import Callable, Iterable
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from msgspec.structs import replace

from engine.game.state import Entry
from engine.table import pace, projection
from engine.table.changes import arrivals, game, identity, keeping, seats
from engine.table.changes.settling import settle
from engine.table.commands import Command, offered
from engine.table.events import Chat, Events, Happened, Reacted
from engine.table.inbox import Departure, TableUpdate
from engine.table.naming import Names
from engine.table.protocols import Surroundings, Timer
from engine.table.seating import Seat, Viewer
from engine.table.state import TableState
from engine.table.stored import StoredTable
from engine.table.views import TableView

log = logging.getLogger("mia.table")

Answer = TypeVar("Answer")
Arguments = ParamSpec("Arguments")
Task = Callable[[], object]


class Table(TableState):
    def __init__(self, name: str, around: Surroundings) -> None:
        """Nothing knows of it until it is published."""
        super().__init__(name, around)
        self._named = Names({})
        self._shown: tuple[Events, Events] = (), ()  # the log and the chat of `public`, with ids
        self.public = projection.public_view(self, self._named)
        self.saved = self.stored()  # as last handed to the journal
        self._owner: Seat | None = None  # as last announced
        self._timer: Timer | None = None
        self._unload_at = self.now + pace.UNVISITED_IN_MEMORY_SECONDS
        self._watched = False

    def resume(self, stored: StoredTable, history: Iterable[Entry], *, started_at: float) -> None:
        """Takes up a stored table, paused until a player is back."""
        self.load(stored, history, started_at=started_at)
        self.saved = stored
        players = {
            player for each in self.people for player in (each.keyed_player, each.named_after) if player
        }
        identity.follow(self, self.around.players.look_up(players))
        keeping.begin_evening(self)
        self._owner = self.seating.owner
        self.publish()

    def do(self, viewer: Viewer, command: Command[Answer]) -> Answer:
        """The one way in for whatever a viewer asks. A refused command has changed nothing."""
        command.check(self, viewer)
        if command.spends:
            self.around.allowance.spend(command.spends, viewer.info)
        answer = command.apply(self, viewer)
        if self.closing:
            self.close("closed")
        elif not command.only_asks:
            self.publish(viewer)
            self.touch(viewer)
        elif self.news:
            self.publish()
        last = None if viewer in self.seating.viewers else viewer.view
        if last and last.code and (self.closing or not self.people.with_code(last.code)):
            viewer.view = replace(last, code=None)  # so that no farewell offers a dead code
        return answer

    def change(
        self,
        change: Callable[Concatenate[TableState, Arguments], None],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> None:
        """For what no viewer asks of the table: an arrival, a timer, or the host."""
        change(self, *args, **kwargs)
        self.publish()

    def drop(self, viewer: Viewer, reason: Departure = "left") -> None:
        self.change(arrivals.drop, viewer, reason)

    def touch(self, viewer: Viewer) -> None:
        """A sign of life ends being idle, and sends the stand-in home."""
        seat, viewer.active_at = viewer.seat, self.now
        if seat and seat.stand_in:
            seats.catch_up(self, seat)
            if seat is self.on_turn:
                self.pace.moved(self.now, new_turn=True)
            self.tell(Happened(seat.id, "back"))
            self.publish()
        elif seat and seat is self.seating.owner and self.public.owner_quiet:
            self.publish()

    # Getting a change out

    def publish(self, sender: Viewer | None = None) -> None:
        """The sender of a request always gets a view, since that is their answer."""
        settle(self)
        owner = self.seating.owner
        if owner and self._owner and owner is not self._owner:
            self.tell(Happened(owner.id, "owner"))
            if owner.viewer:
                owner.viewer.active_at = self.now  # idling counts only while in the role
        self._owner = owner or self._owner
        self._save()
        self._show(sender)

    def _save(self) -> None:
        stored = self.stored()
        if stored != self.saved or self.is_due(self.retry_save_at):
            finished, self.finished, self.saved = self.finished, [], stored
            saved = self.around.journal.save(stored, self.match.history if self.match else (), finished)
            self.retry_save_at = None if saved else self.now + pace.SAVE_RETRY_SECONDS

    def _show(self, sender: Viewer | None) -> None:
        events, self.news = tuple(self.news), []
        self.chat.extend(event for event in events if isinstance(event, Chat))
        self.log.extend(event for event in events if not isinstance(event, Chat | Reacted))
        self.public = self._public_view()
        named = self._named(events)
        for viewer, ops in offered(self).items():
            heard = self._named(projection.heard_by(self, viewer, events)) if viewer.person.muted else named
            view = projection.own_view(self, self._named, self.public, viewer, ops)
            if heard or viewer is sender or view != viewer.view:
                viewer.view = view
                viewer.inbox.put(TableUpdate(view, heard))
        if self._watched:
            self._unload_at = self.now + pace.IN_MEMORY_SECONDS
        self._watched = bool(self.seating.viewers)
        self.around.on_shown(self.name)
        self._set_timer()

    def _public_view(self) -> TableView:
        """Parts that have not changed stay the same objects, so that screens see that at a glance."""
        old, names, lines = self.public, self.people.names(), (tuple(self.log), tuple(self.chat))
        if names != self._named.by_id:
            self._named, self._shown = Names(names), ((), ())
            old = replace(old, log=(), chat=())
        new = projection.public_view(self, self._named)
        log = self._named.lines(lines[0], self._shown[0], old.log)
        chat = self._named.lines(lines[1], self._shown[1], old.chat)
        self._shown = lines
        return replace(new, log=log, chat=chat, seats=old.seats if new.seats == old.seats else new.seats)

    # What it does by itself

    def _tasks(self) -> list[tuple[float, Task]]:
        """The most urgent kind first, for when several are due at once."""
        seating, seat, timing, settings = self.seating, self.waited_for, self.pace, self.settings
        since, is_saved = timing.empty_since, self.retry_save_at is None
        # Without a player there is no owner to end the game, or to free a seat for those who wait.
        blocked = since is not None and seating.waiting and not (self.running and seating.held_seats)
        expiry = self.unload if self.group.kept else partial(self.close, "expired")
        tasks: list[tuple[float | None, Task]] = [
            ((since or 0) + pace.PATIENCE if blocked else None, partial(self.change, arrivals.make_way)),
            (pace.expires_at(since, ever_started=self.games > 0) if is_saved else None, expiry),
            (self._unload_at if is_saved and not seating.viewers else None, self.unload),
            (pace.owner_replaced_at(seating), self.publish),
            (self.retry_save_at, self.publish),
        ]
        if seat:
            tasks[3:3] = [
                (timing.given_up_at(seat, settings), partial(self.change, game.call_stand_in, seat)),
                (timing.clock_ends_at(seat, settings), partial(self.change, game.time_out, seat)),
                (timing.bot_moves_at(seat, settings), partial(self.change, game.move_for, seat)),
            ]
        # These change only what the views say, so they matter once.
        notices = (
            timing.turn_idle_at(seat) if seat else None,
            pace.owner_quiet_at(seating),
            self.owner_idle_at,
        )
        tasks += [(time, self.publish) for time in notices if not self.is_due(time)]
        return [(time, task) for time, task in tasks if time is not None]

    def _set_timer(self) -> None:
        self._stop_timer()
        if times := [time for time, _ in self._tasks()]:
            self._timer = self.around.clock.call_later(max(0, min(times) - self.now), self._wake)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _wake(self) -> None:
        next((task for time, task in self._tasks() if self.is_due(time)), self.publish)()

    # The end

    def _empty(self, reason: Departure) -> None:
        for viewer in list(self.seating.viewers):
            seats.send_away(self, viewer, reason)
        self._stop_timer()

    def unload(self) -> None:
        """From here on it lives in the journal alone. No player is there."""
        self._empty("expired")
        self.around.on_gone(self.name, True)

    def close(self, reason: Departure) -> None:
        """Deletes it, kept or not."""
        self._empty(reason)
        self.around.journal.delete(self.name)
        self.around.on_gone(self.name, False)
        log.info("table closed table=%s reason=%s", self.name, reason)
