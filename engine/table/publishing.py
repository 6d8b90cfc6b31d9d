"""How a table's changes get out: settled, stored, then shown, with no await between."""

import logging
import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from engine.game.dice import Roller
from engine.table import pace, schedule, storing
from engine.table.changes import seats, settling
from engine.table.events import Chat, Happened, Reacted, TableEvent
from engine.table.inbox import Departure, TableUpdate
from engine.table.projection import own_view, public_view
from engine.table.protocols import Allowance, Clock, Journal, Timer
from engine.table.seating import Seat, Viewer
from engine.table.state import TableState
from engine.table.stored import StoredTable
from engine.table.views import TableView

log = logging.getLogger("mia.table")


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    clock: Clock
    journal: Journal
    allowance: Allowance
    roll: Roller
    rng: random.Random
    on_shown: Callable[[TableState], None]
    on_unload: Callable[[TableState], None]
    on_close: Callable[[TableState], None]


class Publisher(TableState, ABC):
    """The half of `Table` that is the same for every change."""

    def __init__(self, name: str, opened_by: str, around: Surroundings) -> None:
        super().__init__(name, opened_by, around.clock)
        self.around = around
        self.public = public_view(self)
        self._owner: Seat | None = None  # as last announced
        self._timer: Timer | None = None
        self._unload_at = self.now + pace.UNVISITED_IN_MEMORY_SECONDS
        self._watched = False

    def stored(self) -> StoredTable:
        return storing.stored_form(self)

    def view_for(self, viewer: Viewer) -> TableView:
        return viewer.parting_view or own_view(self, self.public, viewer)

    def publish(self, *events: TableEvent) -> None:
        events += settling.settle(self, self.around.allowance)
        owner = self.seating.owner
        if owner and self._owner and owner is not self._owner:
            events += (Happened(owner.name, "owner"),)
            if owner.viewer:
                owner.viewer.active_at = self.now  # idling counts only while in the role
        self._owner = owner or self._owner
        self._save()
        self._show(*events)

    def _save(self) -> None:
        finished, self.finished = (self.finished,) if self.finished else (), None
        saved = self.around.journal.save(self.stored(), self.match.history if self.match else (), finished)
        self.retry_save_at = None if saved else self.now + pace.SAVE_RETRY_SECONDS

    def _show(self, *events: TableEvent) -> None:
        """By itself, for changes that need not be stored."""
        self.chat.extend(event for event in events if isinstance(event, Chat))
        self.log.extend(event for event in events if not isinstance(event, Chat | Reacted))
        self.public = public_view(self)
        for viewer in self.seating.viewers:
            viewer.inbox.put(TableUpdate(self.view_for(viewer), events))
        if self._watched:
            self._unload_at = self.now + pace.IN_MEMORY_SECONDS
        self._watched = bool(self.seating.viewers)
        self.around.on_shown(self)
        self._set_timer()

    # Time

    def _set_timer(self) -> None:
        self._stop_timer()
        if times := [time for time, _ in schedule.tasks(self, unload_at=self._unload_at)]:
            self._timer = self.clock.call_later(max(0, min(times) - self.now), self._wake)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _due_task(self) -> schedule.Task:
        due = (task for time, task in schedule.tasks(self, unload_at=self._unload_at) if self.is_due(time))
        return next(due, "refresh")

    @abstractmethod
    def _wake(self) -> None: ...

    def _refresh(self) -> None:
        if self.is_due(self.retry_save_at):
            self._save()
        if public_view(self) == self.public:
            self._set_timer()
        else:
            self._show()

    # The end

    def _empty(self, reason: Departure) -> None:
        for viewer in list(self.seating.viewers):
            seats.send_away(self, viewer, reason)
        self._stop_timer()

    def unload(self) -> None:
        """From here on it lives in the journal alone. No player is there."""
        self._empty("expired")
        self.around.on_unload(self)

    def close(self, reason: Departure) -> None:
        """Deletes it, kept or not."""
        self._empty(reason)
        self.around.journal.delete(self.name)
        self.around.on_close(self)
        log.info("table closed table=%s reason=%s", self.name, reason)
