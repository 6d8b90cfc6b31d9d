"""What players do in a game."""

from typing import get_args

from engine.game.dice import parse_value
from engine.game.events import Bluff
from engine.game.moves import Move, MoveKind
from engine.refusal import Code, Refused
from engine.table.changes import arrivals, game, seats, sharing
from engine.table.commands.base import RUNNING, SEATED, Command, need, table_need
from engine.table.events import Happened
from engine.table.seating import Viewer
from engine.table.state import TableState
from engine.text import quoted

__all__ = ["CallStandIn", "HideDice", "Leave", "Play", "ShowBluff", "TakeOver"]

_KINDS: dict[str, MoveKind] = {kind: kind for kind in get_args(MoveKind)}
_NOT_IDLE = Refused(Code.NOT_ALLOWED, "The stand-in can be called after a minute without a move.")
_OWNER_NOT_IDLE = Refused(Code.NOT_ALLOWED, "You can take over once the owner has been idle for a minute.")
_NO_BLUFF = Refused(Code.NOT_ALLOWED, "You have no bluff from a finished game to show.")


def check_step(table: TableState, step: int | None) -> None:
    if step is not None and step != table.step:
        raise Refused(Code.STALE_STEP, "Too late: the game has moved on.")


class Play(Command[None], frozen=True, tag="move"):
    """`step` is that of the view on which the move was chosen."""

    move: str
    value: str | None = None
    step: int | None = None
    needs, spends, listed = (SEATED, RUNNING), None, False

    @classmethod
    def of(cls, move: Move, step: int | None = None) -> "Play":
        return cls(move.kind, move.value, step)

    def __post_init__(self) -> None:
        if self.move not in _KINDS:
            raise Refused(
                Code.BAD_REQUEST,
                "There is no move {move}. Choose from: {allowed}.",
                move=quoted(self.move),
                allowed=", ".join(_KINDS),
            )
        if self.value is not None:
            parse_value(self.value)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        seat, on_turn = sharing.seat_in_hand(table, viewer), table.on_turn
        assert on_turn
        check_step(table, self.step)
        if sharing.awaited_player(table, viewer):
            raise Refused(
                Code.NOT_YOUR_TURN, "Pass the device to {name}.", name=table.people.name(on_turn.person)
            )
        if seat is None or seat is not on_turn:
            raise Refused(Code.NOT_YOUR_TURN, "It is {name}'s turn.", name=table.people.name(on_turn.person))
        move = Move(_KINDS[self.move], None if self.value is None else parse_value(self.value))
        result = game.attempt(table, seat, move)
        if seat.stand_in:
            table.tell(Happened(seat.id, "back"))
        viewer.missed, table.pace.timed_out = None, False
        seats.catch_up(table, seat)
        game.moved(table, result)


class Leave(Command[None], frozen=True, tag="leave"):
    spends, listed = None, False

    def apply(self, table: TableState, viewer: Viewer) -> None:
        arrivals.leave(table, viewer)


class CallStandIn(Command[None], frozen=True, tag="call_stand_in"):
    spends = None
    needs = (
        SEATED,
        RUNNING,
        table_need(lambda table, _: table.turn_idle and not table.shared, _NOT_IDLE),
        need(lambda table, viewer: table.on_turn is not viewer.seat, _NOT_IDLE),
    )

    def apply(self, table: TableState, viewer: Viewer) -> None:
        assert table.on_turn
        game.call_stand_in(table, table.on_turn)


class TakeOver(Command[None], frozen=True, tag="take_over"):
    spends = None
    needs = (
        SEATED,
        table_need(lambda table, _: table.owner_quiet, _OWNER_NOT_IDLE),
        need(lambda table, viewer: viewer.seat is not table.seating.owner, _OWNER_NOT_IDLE),
    )
    # Screens give an owner who waits for friends longer than the minute that the API promises.
    listed_if = (lambda table, _: table.is_due(table.owner_idle_at),)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        table.seating.owner = viewer.seat


def _bluff_of(table: TableState, viewer: Viewer) -> Bluff | None:
    seat = sharing.seat_in_hand(table, viewer)
    return game.match_at(table).bluff_to_show(seat.id) if seat else None


class ShowBluff(Command[None], frozen=True, tag="show_bluff"):
    needs = (
        SEATED,
        table_need(lambda table, _: table.phase == "over", _NO_BLUFF),
        need(_bluff_of, _NO_BLUFF),
    )

    def apply(self, table: TableState, viewer: Viewer) -> None:
        match, bluff = game.match_at(table), _bluff_of(table, viewer)
        assert bluff
        match.note(bluffs=(*match.notes.bluffs, bluff))
        table.tell(bluff)


class HideDice(Command[None], frozen=True, tag="hide_dice"):
    """The table remembers it, so that a new connection does not show the dice to the person beside me."""

    hidden: bool
    in_api = listed = False

    def apply(self, table: TableState, viewer: Viewer) -> None:
        viewer.person.dice_hidden = self.hidden
