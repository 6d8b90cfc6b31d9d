"""The handle with which one viewer acts at one table."""

from typing import TypeVar

from engine.game.moves import Move
from engine.options import Changes
from engine.refusal import Code, Refused
from engine.table import commands
from engine.table.commands import Command
from engine.table.seating import Viewer
from engine.table.table import Table
from engine.table.views import Evening, Recap, Standings, TableView

Answer = TypeVar("Answer")


class TableHandle:
    """Spectators have one too. Once its viewer has gone, it shows only what it showed last."""

    __slots__ = ("_table", "_viewer")

    def __init__(self, table: Table, viewer: Viewer) -> None:
        self._table = table
        self._viewer = viewer

    @property
    def view(self) -> TableView:
        assert self._viewer.view
        return self._viewer.view

    def do(self, command: Command[Answer]) -> Answer:
        """A command is done whole, or refused whole."""
        return self._table.do(self._present(), command)

    def touch(self) -> None:
        """The viewer gave a sign of life."""
        self._table.touch(self._viewer)

    def drop(self) -> None:
        """The connection is gone. A player keeps their seat."""
        self._table.drop(self._present())

    # Shorthands, until every caller builds its own commands.

    def say(self, text: str) -> None:
        self.do(commands.Say(text))

    def react(self, reaction: str) -> None:
        self.do(commands.React(reaction))

    def call(self, call: str, step: int | None = None) -> None:
        self.do(commands.CallClaim(call, step))

    def recap(self) -> Recap:
        return self.do(commands.AskRecap())

    def standings(self) -> Standings:
        return self.do(commands.AskStandings())

    def leave(self) -> None:
        self.do(commands.Leave())

    def act(self, move: Move, step: int | None = None) -> None:
        self.do(commands.Play(move.kind, move.value, step))

    def show_bluff(self) -> None:
        self.do(commands.ShowBluff())

    def call_stand_in(self) -> None:
        self.do(commands.CallStandIn())

    def take_over(self) -> None:
        self.do(commands.TakeOver())

    def ask_owner(self) -> None:
        self.do(commands.AskOwner())

    def answer(self, name: str, yes: bool) -> None:
        self.do(commands.AnswerRequest(name, yes))

    def start(self) -> None:
        self.do(commands.Start())

    def end(self) -> None:
        self.do(commands.End())

    def set_options(self, rules: Changes, settings: Changes) -> None:
        self.do(commands.SetOptions(dict(rules), dict(settings)))

    def add_bot(self, level: str = "normal") -> None:
        self.do(commands.AddBot(level))

    def set_level(self, name: str, level: str) -> None:
        self.do(commands.SetLevel(name, level))

    def reorder(self, names: list[str]) -> None:
        self.do(commands.Reorder(names))

    def kick(self, name: str) -> None:
        self.do(commands.Kick(name))

    def hand_over(self, name: str, to: str) -> None:
        self.do(commands.HandOver(name, to))

    def deal_in(self, name: str) -> None:
        self.do(commands.DealIn(name))

    def pass_table(self, name: str) -> None:
        self.do(commands.PassTable(name))

    def remove_member(self, name: str) -> None:
        self.do(commands.RemoveMember(name))

    def reset_standings(self) -> None:
        self.do(commands.ResetStandings())

    def delete_table(self) -> None:
        self.do(commands.DeleteTable())

    def evenings(self) -> tuple[Evening, ...]:
        return self.do(commands.AskEvenings()).evenings

    # End of the shorthands.

    def _present(self) -> Viewer:
        if self._viewer not in self._table.seating.viewers:
            raise not_at_table()
        return self._viewer


def not_at_table() -> Refused:
    return Refused(Code.NOT_AT_TABLE, "You are not at a table.")
