"""The handle with which one viewer acts at one table. A request is done whole, or refused whole."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from engine.bots import LEVELS
from engine.game.moves import Move
from engine.options import Changes, one_of
from engine.refusal import Code, Refused
from engine.table import judge, projection
from engine.table.actions import Action
from engine.table.events import CALLS, REACTIONS
from engine.table.seating import Viewer
from engine.table.table import Table
from engine.table.views import Evening, Recap, Standings, TableView
from engine.text import clean_chat

EVENINGS_SHOWN = 200


class TableHandle:
    """Spectators have one too. It asks the judge and the lobby's limits, and then the table."""

    __slots__ = ("_allowance", "_table", "_viewer")

    def __init__(self, table: Table, viewer: Viewer) -> None:
        self._table = table
        self._viewer = viewer
        self._allowance = table.around.allowance

    @property
    def view(self) -> TableView:
        return self._table.view_for(self._viewer)

    # Anyone at the table

    def touch(self) -> None:
        """The viewer gave a sign of life."""
        self._table.touch(self._viewer)

    def say(self, text: str) -> None:
        with self._request("chat", rated=False) as viewer:
            text = clean_chat(text)
            self._allowance.spend_chat(viewer.info)
            self._table.say(viewer, text)

    def react(self, reaction: str) -> None:
        with self._request("react", rated=False) as viewer:
            known = one_of(REACTIONS, reaction, "reaction")
            self._allowance.spend_chat(viewer.info)
            self._table.react(viewer, known)

    def call(self, call: str, step: int | None = None) -> None:
        """A guess at the standing claim, by someone who is out or watching. A later one replaces it."""
        with self._request("call") as viewer:
            self._check_step(step)
            self._table.call(viewer, one_of(CALLS, call, "call"))

    def recap(self) -> Recap:
        seat = self._allowed("recap").seat
        assert self._table.match
        return self._table.match.recap(self._table.name, seat.played_as if seat else None)

    def standings(self) -> Standings:
        return projection.standings(self._table, self._allowed("standings", rated=False))

    def evenings(self) -> tuple[Evening, ...]:
        """The latest first, tonight included."""
        self._allowed("standings")
        table = self._table
        return projection.evenings(table, table.around.journal.evenings(table.name, EVENINGS_SHOWN))

    def leave(self) -> None:
        self._table.leave(self._present())

    def drop(self) -> None:
        """The connection is gone. A player keeps their seat."""
        self._table.drop(self._present())

    # Players

    def act(self, move: Move, step: int | None = None) -> None:
        """`step` is that of the view on which the move was chosen."""
        viewer = self._present()
        judge.check_move(self._table, viewer)
        self._check_step(step)
        assert viewer.seat
        self._table.move(viewer.seat, move)
        self.touch()

    def show_bluff(self) -> None:
        with self._request("show_bluff") as viewer:
            self._table.show_bluff(viewer)

    def call_stand_in(self) -> None:
        with self._request("call_stand_in", rated=False):
            assert self._table.on_turn
            self._table.stand_in_for(self._table.on_turn)

    def take_over(self) -> None:
        with self._request("take_over", rated=False) as viewer:
            self._table.take_over(viewer)

    # The way back

    def ask_owner(self) -> None:
        """Asks to be let in as the absent member whose name I came with."""
        with self._request("ask_owner", rated=False) as viewer:
            self._allowance.spend_chat(viewer.info)
            self._table.ask_owner(viewer)

    def answer(self, name: str, yes: bool) -> None:
        with self._request("answer") as viewer:
            self._table.answer(viewer, name, yes=yes)

    # The owner

    def start(self) -> None:
        with self._request("start") as owner:
            self._table.start(owner.name)

    def end(self) -> None:
        with self._request("end") as owner:
            self._table.end(owner.name)

    def set_options(self, rules: Changes, settings: Changes) -> None:
        with self._request("options") as owner:
            self._table.set_options(owner, rules, settings)

    def add_bot(self, level: str = "normal") -> None:
        with self._request("add_bot") as owner:
            known = one_of(LEVELS, level, "level")
            self._allowance.check_bots(owner.info, self._table.opened_by, 1)
            self._table.add_bot(owner, known)

    def set_level(self, name: str, level: str) -> None:
        with self._request("options"):
            self._table.set_level(name, one_of(LEVELS, level, "level"))

    def reorder(self, names: Sequence[str]) -> None:
        with self._request("reorder") as owner:
            self._table.reorder(names, by=owner.name)

    def kick(self, name: str) -> None:
        with self._request("kick") as owner:
            if self._table.seating.seat_named(name) is owner.seat:
                raise Refused(Code.NOT_ALLOWED, "You cannot kick yourself. Leave instead.")
            self._table.kick(name, by=owner.name)

    def hand_over(self, name: str, to: str) -> None:
        """Gives an away guest's seat to someone who is waiting for one."""
        with self._request("hand_over") as owner:
            self._table.hand_over(name, to, by=owner.name)

    def deal_in(self, name: str) -> None:
        """Someone who is waiting joins the running game at the next round."""
        with self._request("deal_in") as owner:
            self._table.deal_in(name, by=owner.name)

    # The founder

    def pass_table(self, name: str) -> None:
        with self._request("pass_table") as founder:
            self._table.pass_table(founder, name)

    def remove_member(self, name: str) -> None:
        with self._request("remove_member") as founder:
            self._table.remove_member(founder, name)

    def reset_standings(self) -> None:
        with self._request("reset_standings") as founder:
            self._table.reset_standings(founder)

    def delete_table(self) -> None:
        with self._request("delete_table"):
            self._table.close("closed")

    def _present(self) -> Viewer:
        if self._viewer not in self._table.seating.viewers:
            raise not_at_table()
        return self._viewer

    def _allowed(self, action: Action, *, rated: bool = True) -> Viewer:
        viewer = self._present()
        judge.check(self._table, viewer, action)
        if rated:
            self._allowance.spend_change(viewer.info)
        return viewer

    @contextmanager
    def _request(self, action: Action, *, rated: bool = True) -> Iterator[Viewer]:
        """Whoever has a request granted is not idle. A refused one changes nothing, not even that."""
        yield self._allowed(action, rated=rated)
        self.touch()

    def _check_step(self, step: int | None) -> None:
        if step is not None and step != self._table.step:
            raise Refused(Code.STALE_STEP, "Too late: the game has moved on.")


def not_at_table() -> Refused:
    return Refused(Code.NOT_AT_TABLE, "You are not at a table.")
