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
from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from engine.game.state import Entry
from engine.table import pace, projection
from engine.table.changes import arrivals, game, identity, keeping, seats
from engine.table.changes.settling import settle
from engine.table.client_info import Profile
from engine.table.commands import Answer, Command, offered
from engine.table.events import Chat, Happened, Reacted
from engine.table.inbox import Departure, TableUpdate
from engine.table.naming import Names
from engine.table.protocols import Timer
from engine.table.state import NEVER, Seat, Surroundings, TableState, Viewer
from engine.table.stored import StoredTable

log = logging.getLogger("mia.table")

LOG_KEPT = 100
CHAT_KEPT = 200


class Table(TableState):
    def __init__(self, name: str, around: Surroundings) -> None:
        """Nothing knows of it until it is published."""
        super().__init__(name, around)
        self._named = Names({})
        self._shown = self.log, self.chat  # those of `public`, with ids
        self.public = projection.public_view(self, self._named, (), ())
        self.saved = self.stored()  # as last handed to the journal
        self._announced_owner: Seat | None = None
        self._timer: Timer | None = None
        self._unload_at = self.now + pace.UNVISITED_IN_MEMORY_SECONDS

    def resume(self, stored: StoredTable, history: Iterable[Entry]) -> None:
        """Takes up a stored table, paused until a player is back."""
        self.load(stored, history)
        self.log, self.saved = self.log[-LOG_KEPT:], stored
        players = {id_ for each in self.people for id_ in (each.keyed_player, each.named_after) if id_}
        identity.follow(self, self.around.profiles.look_up(players))
        keeping.begin_evening(self, stored.expires_at(self.around.started_at))
        self._announced_owner = self.owner
        self.publish()

    def do(self, viewer: Viewer, command: Command[Answer]) -> Answer:
        """The one way in for whatever a viewer asks. A refused command has changed nothing."""
        command.check(self, viewer)
        if command.spends:
            self.around.quotas.spend_change(viewer.info)
        answer = command.apply(self, viewer)
        if self.closing:
            self.close("closed")
        elif not command.only_asks:
            self.publish(viewer)
            self.touch(viewer)
        elif self.news:
            self.publish()
        last = None if viewer in self.viewers else viewer.view
        if last and last.code and (self.closing or not self.people.with_code(last.code)):
            viewer.view = replace(last, code=None)  # so that no farewell offers a dead code
        return answer

    def drop(self, viewer: Viewer, reason: Departure = "left") -> None:
        """The connection is gone. A player keeps their seat, and is shown as away."""
        if not (viewer.seat and viewer.away):
            self.tell(Happened(viewer.person.id, "away" if viewer.seat else "left"))
        seats.send_away(self, viewer, reason)
        self.publish()

    def follow(self, profiles: Mapping[str, Profile | None]) -> None:
        identity.follow(self, profiles)
        self.publish()

    def touch(self, viewer: Viewer) -> None:
        """A sign of life ends being idle, and sends the stand-in home."""
        seat, viewer.active_at = viewer.seat, self.now
        if seat and seat.stand_in:
            seats.catch_up(self, seat)
            if seat is self.on_turn:
                pace.begin_turn(self)
            self.tell(Happened(seat.id, "back"))
            self.publish()
        elif seat and seat is self.owner and self.public.owner_quiet:
            self.publish()

    # Getting a change out

    def publish(self, sender: Viewer | None = None) -> None:
        """The sender of a request always gets a view, since that is their answer."""
        settle(self)
        if self.owner and self._announced_owner not in (None, self.owner):
            self.tell(Happened(self.owner.id, "owner"))
            if self.owner.viewer:
                self.owner.viewer.active_at = self.now  # idling counts only while in the role
        self._announced_owner = self.owner or self._announced_owner
        self._save()
        self._show(sender)
        self.around.on_shown(self.name)
        self._set_timer()

    def _save(self) -> None:
        stored = self.stored()
        if stored != self.saved or self.is_due(self.retry_save_at):
            finished, self.finished, self.saved = self.finished, [], stored
            saved = self.around.journal.save(stored, self.match.history if self.match else (), finished)
            self.retry_save_at = NEVER if saved else self.now + pace.SAVE_RETRY_SECONDS

    def _show(self, sender: Viewer | None) -> None:
        self._update_public()
        events, self.news = self.news, ()
        named = self._named(events)
        for viewer, ops in offered(self).items():
            heard = self._named(projection.heard_by(self, viewer, events)) if viewer.person.muted else named
            view = projection.own_view(self, self._named, self.public, viewer, ops)
            if heard or viewer is sender or view != viewer.view:
                viewer.view = view
                viewer.inbox.put(TableUpdate(view, heard))

    def _update_public(self) -> None:
        """Parts that have not changed stay the same objects, so that screens see that at a glance."""
        old, lines, chat = self.public, self.public.log, self.public.chat
        if (names := self.people.names()) != self._named.by_id or (self.log, self.chat) != self._shown:
            self._named = Names(names)
            lines, chat = self._named(self.log), self._named(self.chat)
        said = tuple(each for each in self.news if isinstance(each, Chat))
        done = tuple(each for each in self.news if not isinstance(each, Chat | Reacted))
        self._shown = self.log, self.chat = (self.log + done)[-LOG_KEPT:], (self.chat + said)[-CHAT_KEPT:]
        lines, chat = (lines + self._named(done))[-LOG_KEPT:], (chat + self._named(said))[-CHAT_KEPT:]
        new = projection.public_view(self, self._named, lines, chat)
        self.public = replace(new, seats=old.seats) if new.seats == old.seats else new

    # What it does by itself

    def _tasks(self) -> list[tuple[float, Callable[["Table"], None]]]:
        """The most urgent kind first, for when several are due at once."""
        may_go = self.paused and self.retry_save_at == NEVER
        return [
            (pace.makes_way_at(self), arrivals.make_way),
            (self.saved.expires_at(self.around.started_at) if may_go else NEVER, Table._expire),
            (self._unload_at if may_go else NEVER, Table.unload),
            (pace.given_up_at(self), game.call_stand_in),
            (pace.clock_ends_at(self), game.time_out),
            (pace.bot_moves_at(self), game.move_by_bot),
        ]

    def _set_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self.viewers:
            self._unload_at = NEVER
        elif self._unload_at == NEVER:
            self._unload_at = self.now + pace.IN_MEMORY_SECONDS
        times = [*(time for time, _ in self._tasks()), pace.owner_replaced_at(self), self.retry_save_at]
        # These change only what the views say, so they matter once.
        notices = pace.turn_idle_at(self), pace.owner_quiet_at(self), pace.owner_idle_at(self)
        soonest = min(*times, *(time for time in notices if not self.is_due(time)))
        if soonest != NEVER:
            self._timer = self.around.clock.call_later(max(0, soonest - self.now), self._wake)

    def _wake(self) -> None:
        if task := next((task for time, task in self._tasks() if self.is_due(time)), None):
            task(self)
        if not self.closing:
            self.publish()

    # The end

    def _expire(self) -> None:
        if self.group.kept:
            self.unload()
        else:
            self.close("expired")

    @property
    def is_spare(self) -> bool:
        """Nothing would be lost if it left memory."""
        return not self.viewers and self.retry_save_at == NEVER

    def unload_if_spare(self) -> None:
        if self.is_spare:
            self.unload()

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

    def _empty(self, reason: Departure) -> None:
        self.closing = True
        for viewer in list(self.viewers):
            seats.send_away(self, viewer, reason)
        if self._timer:
            self._timer.cancel()
