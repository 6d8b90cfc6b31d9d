"""What players do in a game."""

from typing import get_args

from engine.game.dice import parse_value
from engine.game.events import Bluff
from engine.game.moves import Move, MoveKind
from engine.refusal import Code, Refused
from engine.table import pace
from engine.table.changes import game, seats, sharing
from engine.table.commands.base import RUNNING, SEATED, Command, Need, TableNeed
from engine.table.events import Happened
from engine.table.state import TableState, Viewer
from engine.text import quoted

_KINDS: dict[str, MoveKind] = {kind: kind for kind in get_args(MoveKind)}


def check_step(table: TableState, step: int | None) -> None:
    if step is not None and step != table.step:
        raise Refused(Code.STALE_STEP, "Too late: the game has moved on.")


class Play(Command[None], frozen=True, tag="move"):
    """`step` is that of the view on which the move was chosen."""

    move: str
    value: str | None = None
    step: int | None = None
    needs, spends, listed = (SEATED, RUNNING), False, False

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
        seat = game.seat_on_turn(table)
        check_step(table, self.step)
        if not sharing.has_turn(table, viewer):
            name = table.people.name(seat.person)
            if sharing.awaited_player(table, viewer):
                raise Refused(Code.NOT_YOUR_TURN, "Pass the device to {name}.", name=name)
            raise Refused(Code.NOT_YOUR_TURN, "It is {name}'s turn.", name=name)
        move = Move(_KINDS[self.move], None if self.value is None else parse_value(self.value))
        result = game.attempt(table, seat, move)
        if seat.stand_in:
            table.tell(Happened(seat.id, "back"))
        viewer.missed, table.timed_out = None, False
        seats.catch_up(table, seat)
        game.moved(table, result)


class Uncover(Command[None], frozen=True, tag="uncover"):
    """The player on turn says that a shared device is in their hands."""

    spends = in_api = False
    needs = (Need(sharing.awaited_player, "Nobody is waiting for this device."),)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        viewer.held_by = game.seat_on_turn(table).id


class Leave(Command[None], frozen=True, tag="leave"):
    spends = listed = False

    def apply(self, table: TableState, viewer: Viewer) -> None:
        seat = viewer.seat
        alone = table.viewers == [viewer] and all(each.person.bot or each is seat for each in table.seats)
        table.closing = (table.solo and alone) or (table.shared and seat is not None)
        seats.send_away(table, viewer, "left")
        viewer.person.stop_waiting()
        if seat:
            seats.vacate(table, seat)
        table.tell(Happened(viewer.person.id, "left"))


_IDLE = TableNeed(
    lambda table, _: table.is_due(pace.turn_idle_at(table)) and not table.shared,
    "The stand-in can be called after a minute without a move.",
)


class CallStandIn(Command[None], frozen=True, tag="call_stand_in"):
    spends = False
    needs = (SEATED, RUNNING, _IDLE, Need(lambda table, viewer: viewer.seat is not table.on_turn, _IDLE.text))

    def apply(self, table: TableState, viewer: Viewer) -> None:
        game.call_stand_in(table)


_QUIET = TableNeed(
    lambda table, _: table.is_due(pace.owner_quiet_at(table)),
    "You can take over once the owner has been idle for a minute.",
)


class TakeOver(Command[None], frozen=True, tag="take_over"):
    spends = False
    needs = (SEATED, _QUIET, Need(lambda table, viewer: viewer.seat is not table.owner, _QUIET.text))
    # Screens give an owner who waits for friends longer than the minute that the API promises.
    listed_if = (lambda table, _: table.is_due(pace.owner_idle_at(table)),)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        table.owner = viewer.seat


_OVER = TableNeed(lambda table, _: table.over, "You have no bluff from a finished game to show.")


def _bluff_of(table: TableState, viewer: Viewer) -> Bluff | None:
    seat = sharing.seat_in_hand(table, viewer)
    return game.match_at(table).bluff_to_show(seat.id) if seat else None


class ShowBluff(Command[None], frozen=True, tag="show_bluff"):
    needs = (SEATED, _OVER, Need(_bluff_of, _OVER.text))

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
