"""The handle with which one viewer acts at one table. A request is done whole, or refused whole."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from engine.bots import LEVELS, Level
from engine.game import play
from engine.game.moves import Move
from engine.game.reasons import no_game
from engine.game.view import recap
from engine.options import out_of_range
from engine.refusal import Code, Refused
from engine.table import credentials
from engine.table.events import Chat, HandedOver, Happened, Kicked
from engine.table.seating import Seat, Viewer
from engine.table.settings import new_password
from engine.table.table import Table
from engine.table.views import Recap, TableView
from engine.text import clean_chat, fold, quoted

if TYPE_CHECKING:
    from engine.lobby.quotas import Quotas

BARRED_SECONDS = 5 * 60
BARRED_KEPT = 64
HANDOVERS_PER_GAME = 64

Arguments = ParamSpec("Arguments")


def _sign_of_life(
    request: Callable[Concatenate["TableHandle", Arguments], None],
) -> Callable[Concatenate["TableHandle", Arguments], None]:
    """Whoever has a request granted is not idle. A refused one changes nothing, not even that."""

    @wraps(request)
    def granted(handle: "TableHandle", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        request(handle, *args, **kwargs)
        handle.touch()

    return granted


class TableHandle:
    """Spectators have one too. What needs a chair, or the owner's, is refused to them."""

    __slots__ = ("_quotas", "_table", "_viewer")

    def __init__(self, table: Table, viewer: Viewer, quotas: "Quotas") -> None:
        self._table = table
        self._viewer = viewer
        self._quotas = quotas

    @property
    def view(self) -> TableView:
        return self._table.view_for(self._viewer)

    # Anyone at the table

    def touch(self) -> None:
        """The viewer gave a sign of life, which ends being idle and sends the stand-in home."""
        table, seat = self._table, self._viewer.seat
        self._viewer.active_at = table.now
        if seat is None:
            return
        if seat.stand_in:
            seat.stand_in = False
            if seat is table.on_turn:
                table.pace.moved(table.now, new_turn=True)
            table.show(Happened(seat.name, "back"))
        elif seat is table.seating.owner and table.public.owner_idle:
            table.show()

    @_sign_of_life
    def say(self, text: str) -> None:
        viewer = self._present()
        text = clean_chat(text)
        self._quotas.spend_chat(viewer.info)
        self._table.show(Chat(viewer.name, text))

    def recap(self) -> Recap:
        table, seat = self._table, self._present().seat
        if table.match is None or table.phase != "over":
            raise Refused(Code.NOT_ALLOWED, "The recap comes when a game is over.")
        self._quotas.spend_change(self._viewer.info)  # a long game's is costly
        you, game = seat.played_as if seat else None, table.match.game
        lines = recap(table.match.history, you, show_rolls=table.match.show_rolls)
        return Recap(table=table.name, rules=game.rules, you=you, winners=game.winners, lines=lines)

    def leave(self) -> None:
        """On purpose. During a game the stand-in takes over at once, until the player returns."""
        table, viewer = self._table, self._present()
        seat, seating = viewer.seat, table.seating
        table.send_away(viewer, "left")
        if table.solo and not seating.viewers and all(each.bot or each is seat for each in seating.seats):
            table.close("closed")
            return
        if seat and table.phase == "playing":
            seat.left = seat.stand_in = True
        elif seat:
            seating.remove_seat(seat)
        table.publish(Happened(viewer.name, "left"))

    def drop(self) -> None:
        """The connection is gone. A player keeps their seat, and is shown as away."""
        table, viewer = self._table, self._present()
        event = Happened(viewer.name, "away" if viewer.seat else "left")
        table.send_away(viewer, "left")
        table.publish(event)

    # Players

    @_sign_of_life
    def act(self, move: Move, step: int | None = None) -> None:
        """`step` is that of the view on which the move was chosen."""
        seat = self._seat()
        self._check_running()
        if step is not None and step != self._table.step:
            raise Refused(Code.STALE_STEP, "Too late: the game has moved on.")
        self._table.move(seat, move)

    @_sign_of_life
    def call_stand_in(self) -> None:
        seat, idler = self._seat(), self._table.on_turn
        if idler is None:
            raise no_game()
        if idler is seat or not self._table.public.turn_idle:
            raise Refused(Code.NOT_ALLOWED, "The stand-in can be called after a minute without a move.")
        self._table.stand_in_for(idler)

    @_sign_of_life
    def take_over(self) -> None:
        seat = self._seat()
        if not self._table.public.owner_idle or seat is self._table.seating.owner:
            raise Refused(Code.NOT_ALLOWED, "You can take over once the owner has been idle for a minute.")
        self._table.seating.owner = seat
        self._table.publish()

    # The owner

    @_sign_of_life
    def start(self) -> None:
        self._table.start(self._owner(between_games=True).name)

    @_sign_of_life
    def end(self) -> None:
        owner = self._owner()
        self._check_running()
        self._table.end(owner.name)

    @_sign_of_life
    def set_options(self, rules: Mapping[str, object], settings: Mapping[str, object]) -> None:
        owner = self._owner(between_games=True)
        configure(self._table, rules, settings, trusted=self._viewer.info.trusted)
        self._table.publish(Happened(owner.name, "options"))

    @_sign_of_life
    def add_bot(self, level: str = "normal") -> None:
        self._owner(between_games=True)
        table, known = self._table, bot_level(level)
        if table.seating.taken >= table.settings.seats:
            raise Refused(Code.TABLE_FULL, "All {seats} seats are taken.", seats=table.settings.seats)
        self._quotas.check_bots(self._viewer.info, table.opened_by, 1)
        table.publish(Happened(table.seating.seat_bot(known).name, "joined"))

    @_sign_of_life
    def set_level(self, name: str, level: str) -> None:
        self._owner(between_games=True)
        seat = self._table.seating.seat_named(name)
        if seat is None or seat.bot is None:
            raise Refused(Code.NO_SUCH_PLAYER, "No bot here is called {name}.", name=quoted(name))
        seat.bot = bot_level(level)
        self._table.publish()

    @_sign_of_life
    def reorder(self, names: Sequence[str]) -> None:
        owner, seating = self._owner(between_games=True), self._table.seating
        order = [fold(name) for name in names]
        if sorted(order) != sorted(fold(seat.name) for seat in seating.seats):
            raise Refused(Code.BAD_REQUEST, "Name every seat once.")
        seating.seats.sort(key=lambda seat: order.index(fold(seat.name)))
        self._table.publish(Happened(owner.name, "reordered"))

    @_sign_of_life
    def kick(self, name: str) -> None:
        owner = self._owner()
        if self._table.seating.seat_named(name) is owner:
            raise Refused(Code.NOT_ALLOWED, "You cannot kick yourself. Leave instead.")
        kick(self._table, name, by=owner.name)

    @_sign_of_life
    def hand_over(self, name: str, to: str) -> None:
        """Gives an away guest's seat to someone who is waiting for one."""
        owner, table, seating = self._owner(), self._table, self._table.seating
        seat, newcomer = seating.seat_named(name), seating.spectator_named(to)
        if seat is None or not seat.away or seat.code_hash is None:
            raise Refused(Code.NOT_ALLOWED, "Only the seat of a guest who is away can be handed over.")
        if newcomer is None or not newcomer.waiting:
            raise Refused(Code.NO_SUCH_PLAYER, "{name} is not waiting for a seat.", name=quoted(to))
        if len(seating.retired_names) >= HANDOVERS_PER_GAME:
            raise Refused(Code.LIMIT_REACHED, "Too many seats have changed hands. Start a new game.")
        event = HandedOver(owner.name, seat.name, newcomer.name)
        seat.give_to(newcomer)
        seat.played_as = None
        if table.match and table.phase == "playing":
            seating.retired_names.append(event.name)
            seat.played_as = seat.name
            table.advance((play.hand_over(table.match.game, event.name, event.to), ()), event)
        else:
            table.publish(event)

    def _present(self) -> Viewer:
        if self._viewer not in self._table.seating.viewers:
            raise not_at_table()
        return self._viewer

    def _seat(self) -> Seat:
        seat = self._present().seat
        if seat is None:
            raise Refused(Code.NOT_SEATED, "You are only watching.")
        return seat

    def _check_running(self) -> None:
        if self._table.phase != "playing":
            raise no_game()

    def _owner(self, *, between_games: bool = False) -> Seat:
        seat, owner = self._present().seat, self._table.seating.owner
        if seat is None or seat is not owner:
            raise Refused(
                Code.NOT_OWNER, "Only the owner, {name}, can do that.", name=owner.name if owner else "-"
            )
        if between_games and self._table.phase == "playing":
            raise Refused(Code.GAME_RUNNING, "Not while a game is running.")
        self._quotas.spend_change(self._viewer.info)
        return seat


def not_at_table() -> Refused:
    return Refused(Code.NOT_AT_TABLE, "You are not at a table.")


def bot_level(level: str) -> Level:
    for known in LEVELS:
        if known == level:
            return known
    raise out_of_range("level", ", ".join(LEVELS))


def configure(
    table: Table, rules: Mapping[str, object], settings: Mapping[str, object], *, trusted: bool
) -> None:
    new_rules, new_settings = table.rules.changed(rules), table.settings.changed(settings, trusted=trusted)
    password = new_password(settings.get("password"))
    if new_settings.seats < table.seating.taken:
        raise out_of_range("seats", f"{table.seating.taken}-{play.MAX_PLAYERS}")
    table.rules, table.settings = new_rules, new_settings
    if len(table.seating.seats) > new_settings.seats:
        table.seating.clear_unwanted()
    if "password" in settings:
        table.password_hash = credentials.hash_password(password) if password else None


def kick(table: Table, name: str, *, by: str) -> None:
    """Removes a player, bot or spectator, and keeps them out for a while."""
    seating = table.seating
    seat = seating.seat_named(name)
    viewer = seat.viewer if seat else seating.spectator_named(name)
    target = seat or viewer
    if target is None:
        raise Refused(Code.NO_SUCH_PLAYER, "Nobody here is called {name}.", name=quoted(name))
    event = Kicked(by, target.name)
    if player_id := (viewer.info.id if viewer else seat and seat.holder):
        table.barred.pop(player_id, None)  # so that a second kick counts as the latest
        table.barred[player_id] = table.now + BARRED_SECONDS
        table.barred = dict(list(table.barred.items())[-BARRED_KEPT:])
    if viewer:
        table.send_away(viewer, "kicked")
    if seat:
        seating.remove_seat(seat)
    if seat and table.match and table.phase == "playing":
        seating.retired_names.append(seat.name)
        table.advance(play.withdraw(table.match.game, seat.name), event, early=True)
    else:
        table.publish(event)
