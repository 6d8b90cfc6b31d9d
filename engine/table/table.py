"""One live table. It alone changes itself: each change is one of its methods, and ends in `publish`.

`publish` settles, stores and shows, with no await between. These hold after each one:

- In a running game, the seats are the game's players, in the same order.
- Names at the table are unique. Each seat has a member, and no member has two seats or two viewers.
- If a player is connected, there is an owner, who is no bot and has not left.
- The journal has been offered the state that the viewers were shown.
- One timer is set, for the next thing that the table does by itself.

Whether a viewer may ask for a change is for `judge` to say, before a method here is called.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.bots import Level
from engine.bots.company import Reaction
from engine.game.moves import Move
from engine.game.state import Entry
from engine.options import Changes
from engine.table import pace, storing
from engine.table.changes import game, keeping, presence, seats, usual
from engine.table.client_info import ClientInfo
from engine.table.events import Call, Chat, Events, Happened, Reacted
from engine.table.group import Member
from engine.table.inbox import Departure, TableUpdate
from engine.table.publishing import Publisher, Surroundings
from engine.table.seating import Seat, Viewer
from engine.table.stored import StoredTable


class Table(Publisher):
    @classmethod
    def opened(
        cls, name: str, info: ClientInfo, rules: Changes, settings: Changes, around: Surroundings
    ) -> "Table":
        """Nothing knows of it until someone joins."""
        table = cls(name, info.account, around)
        table.opened_from = None if info.trusted else info.origin_digest
        keeping.configure(table, rules, settings, trusted=info.trusted)
        return table

    @classmethod
    def restored(
        cls, stored: StoredTable, history: Iterable[Entry], around: Surroundings, *, started_at: float
    ) -> "Table":
        """The table as it was stored, paused until a player is back."""
        table = cls(stored.name, stored.opened_by, around)
        storing.load(table, stored, history, started_at=started_at)
        table._owner = table.seating.owner
        if keeping.begin_evening(table):
            table._owner = None
            table.publish()
        else:
            table.group.note_time(table.now)
            table._show()
        return table

    # Coming and going

    def join(self, viewer: Viewer, member: Member | None, code: str | None) -> None:
        viewer.code = code
        self.publish(*presence.join(self, viewer, member))

    def become(self, viewer: Viewer, member: Member, code: str) -> None:
        viewer.code = code
        self.publish(*presence.become(self, viewer, member))

    def watch(self, viewer: Viewer) -> None:
        self.publish(*presence.watch(self, viewer))

    def stop_waiting(self, viewer: Viewer) -> None:
        presence.stop_waiting(viewer)
        self.publish()

    def leave(self, viewer: Viewer) -> None:
        alone = self.seating.viewers == [viewer] and all(
            seat.bot or seat is viewer.seat for seat in self.seating.seats
        )
        events = presence.leave(self, viewer)
        if self.solo and alone:
            self.close("closed")
        else:
            self.publish(*events)
        if viewer.parting_view and ((self.solo and alone) or viewer.member not in self.group.members):
            viewer.parting_view = replace(viewer.parting_view, code=None)

    def drop(self, viewer: Viewer, reason: Departure | None = "left") -> None:
        """Without a reason the client is not told, because it comes straight back as someone else."""
        self.publish(*presence.drop(self, viewer, reason))

    def kick(self, name: str, *, by: str) -> None:
        self.publish(*presence.kick(self, name, by))

    def ask_owner(self, viewer: Viewer) -> None:
        self._show(*presence.ask(viewer))

    def answer(self, viewer: Viewer, name: str, *, yes: bool) -> None:
        self.publish(*presence.answer(self, viewer, name, yes=yes))

    # Company

    def touch(self, viewer: Viewer) -> None:
        """A sign of life ends being idle, and sends the stand-in home."""
        seat, viewer.active_at = viewer.seat, self.now
        if seat and seat.stand_in:
            seat.stand_in = False
            if seat is self.on_turn:
                self.pace.moved(self.now, new_turn=True)
            self._show(Happened(seat.name, "back"))
        elif seat and seat is self.seating.owner and self.public.owner_quiet:
            self._show()

    def say(self, viewer: Viewer, text: str) -> None:
        self._show(Chat(viewer.name, text))

    def react(self, viewer: Viewer, reaction: Reaction) -> None:
        self._show(Reacted(viewer.name, reaction))

    def call(self, viewer: Viewer, call: Call) -> None:
        """Nobody else learns even that there was one, until the cup is lifted."""
        viewer.call = call
        self.repeat_view(viewer)

    def repeat_view(self, viewer: Viewer) -> None:
        viewer.inbox.put(TableUpdate(self.view_for(viewer), ()))

    # The game

    def start(self, by: str) -> None:
        self.publish(*usual.before_start(self, by), *game.start(self, by, self.around.roll))

    def start_solo(self, by: str, level: Level, bots: int, *, guided: bool) -> None:
        self.solo, self.guided = True, guided
        self.publish(*seats.add_bots(self, level, bots))
        self.start(by)

    def move(self, seat: Seat, move: Move) -> None:
        self.publish(*game.move(self, seat, move, self.around.roll, self.around.rng))

    def stand_in_for(self, seat: Seat) -> None:
        """Moves for the player on turn now, and from now on until they are back."""
        seat.stand_in = True
        self.publish(Happened(seat.name, "stand_in"), *self._move_for(seat))

    def _move_for(self, seat: Seat) -> Events:
        return game.move_for(self, seat, self.around.roll, self.around.rng)

    def end(self, by: str) -> None:
        self.publish(*game.end(self, by))

    def deal_in(self, name: str, *, by: str) -> None:
        self._show(*game.deal_in(self, by, name))

    def hand_over(self, name: str, to: str, *, by: str) -> None:
        self.publish(*game.hand_over(self, by, name, to))

    def show_bluff(self, viewer: Viewer) -> None:
        self.publish(*game.show_bluff(self, viewer))

    # Setting up

    def take_over(self, viewer: Viewer) -> None:
        self.seating.owner = viewer.seat
        self.publish()

    def set_options(self, viewer: Viewer, rules: Changes, settings: Changes) -> None:
        self.publish(*keeping.set_options(self, viewer, rules, settings, self.around.allowance))

    def add_bot(self, viewer: Viewer, level: Level) -> None:
        self.usual = usual.after_change(self, viewer.member)
        self.publish(*seats.add_bots(self, level, 1))

    def set_level(self, name: str, level: Level) -> None:
        seats.set_level(self, name, level)
        self.publish()

    def reorder(self, names: Sequence[str], *, by: str) -> None:
        self.publish(*seats.reorder(self, by, names))

    # Members

    def pass_table(self, viewer: Viewer, name: str) -> None:
        self.publish(*keeping.pass_table(self, viewer, name))

    def remove_member(self, viewer: Viewer, name: str) -> None:
        self.publish(*keeping.remove_member(self, viewer, name))

    def reset_standings(self, viewer: Viewer) -> None:
        self.publish(*keeping.reset_standings(self, viewer))

    def rename(self, old: ClientInfo, new: ClientInfo) -> None:
        keeping.rename(self, old, new)
        self.publish()

    def forget(self, info: ClientInfo, played_as: str | None) -> None:
        self.publish(*keeping.forget(self, info, played_as))

    # What it does by itself

    def unload(self) -> None:
        given_up_at = (self.pace.empty_since or self.now) + pace.IN_MEMORY_SECONDS
        if self.group.kept and self.phase == "over" and self.is_due(given_up_at):
            game.clear(self)  # or its rolls would lie in the journal for months
            self.publish()
        super().unload()

    def _wake(self) -> None:
        seat = self.waited_for
        match self._due_task():
            case "make_way":
                self.publish(*presence.make_way(self))
            case "expire" if not self.group.kept:
                self.close("expired")
            case "expire" | "unload":
                self.unload()
            case "stand_in" if seat:
                self.stand_in_for(seat)
            case "time_out" if seat:
                self.pace.timed_out = True
                self.publish(Happened(seat.name, "timed_out"), *self._move_for(seat))
            case "bot_move" if seat:
                self.publish(*self._move_for(seat))
            case "publish":
                self.publish()
            case _:
                self._refresh()
