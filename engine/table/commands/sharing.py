"""What players do who share one device."""

from engine.refusal import Code, Refused
from engine.table.changes import sharing
from engine.table.commands.base import Command, need
from engine.table.seating import Viewer
from engine.table.state import TableState

__all__ = ["Uncover"]


class Uncover(Command[None], frozen=True, tag="uncover"):
    """The player on turn says that the device is in their hands."""

    spends, in_api = None, False
    needs = (need(sharing.awaited_player, Refused(Code.NOT_ALLOWED, "Nobody is waiting for this device.")),)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        assert table.on_turn
        viewer.held_by = table.on_turn.id
