"""The handle with which one viewer acts at one table."""

from engine.refusal import Code, Refused
from engine.table.commands import Answer, Command
from engine.table.state import Viewer
from engine.table.table import Table
from engine.table.views import TableView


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

    def check(self, command: Command[Answer]) -> None:
        """Refuses as `do` would, so that nobody is asked to confirm what cannot be done."""
        command.check(self._table, self._present())

    def allows(self, command: Command[Answer]) -> bool:
        try:
            self.check(command)
        except Refused:
            return False
        return True

    def touch(self) -> None:
        """The viewer gave a sign of life."""
        self._table.touch(self._viewer)

    def drop(self) -> None:
        """The connection is gone. A player keeps their seat."""
        self._table.drop(self._present())

    def _present(self) -> Viewer:
        if self._viewer not in self._table.viewers:
            raise not_at_table()
        return self._viewer


def not_at_table() -> Refused:
    return Refused(Code.NOT_AT_TABLE, "You are not at a table.")
