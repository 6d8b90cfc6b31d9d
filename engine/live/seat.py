"""The handle with which one viewer acts at one table. A request is done whole, or refused whole."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from engine.bots import LEVELS, Level
from engine.game import play
from engine.game.moves import Move
from engine.game.reasons import no_game
from engine.game.view import recap
from engine.live import credentials
from engine.live.events import Chat, HandedOver, Happened, Kicked
from engine.live.seating import Chair, Member
from engine.live.settings import new_password
from engine.live.table import Table
from engine.live.views import Recap, TableView
from engine.options import out_of_range
from engine.refusal import Code, Refused
from engine.text import clean_chat, fold, quoted

if TYPE_CHECKING:
    from engine.live.quotas import Quotas

BARRED_SECONDS = 5 * 60
BARRED_KEPT = 64
HANDOVERS_PER_GAME = 64

Arguments = ParamSpec("Arguments")


def _sign_of_life(
    request: Callable[Concatenate["Seat", Arguments], None],
) -> Callable[Concatenate["Seat", Arguments], None]:
    """Whoever has a request granted is not idle. A refused one changes nothing, not even that."""

    @wraps(request)
    def granted(seat: "Seat", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        request(seat, *args, **kwargs)
        seat.touch()

    return granted


class Seat:
    """Spectators have one too. What needs a chair, or the owner's, is refused to them."""

    __slots__ = ("_member", "_quotas", "_table")

    def __init__(self, table: Table, member: Member, quotas: "Quotas") -> None:
        self._table = table
        self._member = member
        self._quotas = quotas

    @property
    def view(self) -> TableView:
        return self._table.view_for(self._member)

    # Anyone at the table

    def touch(self) -> None:
        """The viewer gave a sign of life, which ends being idle and sends the stand-in home."""
        table, chair = self._table, self._member.chair
        self._member.active_at = table.now
        if chair is None:
            return
        if chair.stand_in:
            chair.stand_in = False
            if chair is table.on_turn:
                table.pace.moved(table.now, new_turn=True)
            table.show(Happened(chair.name, "back"))
        elif chair is table.seating.owner and table.public.owner_idle:
            table.show()

    @_sign_of_life
    def say(self, text: str) -> None:
        member = self._present()
        text = clean_chat(text)
        self._quotas.spend_chat(member.person)
        self._table.show(Chat(member.name, text))

    def recap(self) -> Recap:
        table, chair = self._table, self._present().chair
        if table.match is None or table.phase != "over":
            raise Refused(Code.NOT_ALLOWED, "The recap comes when a game is over.")
        self._quotas.spend_change(self._member.person)  # a long game's is costly
        you, game = chair.played_as if chair else None, table.match.game
        lines = recap(table.match.history, you, show_rolls=table.match.show_rolls)
        return Recap(table=table.name, rules=game.rules, you=you, winners=game.winners, lines=lines)

    def leave(self) -> None:
        """On purpose. During a game the stand-in takes over at once, until the player returns."""
        table, member = self._table, self._present()
        chair, seating = member.chair, table.seating
        table.send_away(member, "left")
        if table.solo and not seating.members and all(each.bot or each is chair for each in seating.chairs):
            table.close("closed")
            return
        if chair and table.phase == "playing":
            chair.left = chair.stand_in = True
        elif chair:
            seating.remove_chair(chair)
        table.publish(Happened(member.name, "left"))

    def drop(self) -> None:
        """The connection is gone. A player keeps their seat, and is shown as away."""
        table, member = self._table, self._present()
        event = Happened(member.name, "away" if member.chair else "left")
        table.send_away(member, "left")
        table.publish(event)

    # Players

    @_sign_of_life
    def act(self, move: Move, step: int | None = None) -> None:
        """`step` is that of the view on which the move was chosen."""
        chair = self._chair()
        self._check_running()
        if step is not None and step != self._table.step:
            raise Refused(Code.STALE_STEP, "Too late: the game has moved on.")
        self._table.move(chair, move)

    @_sign_of_life
    def call_stand_in(self) -> None:
        chair, idler = self._chair(), self._table.on_turn
        if idler is None:
            raise no_game()
        if idler is chair or not self._table.public.turn_idle:
            raise Refused(Code.NOT_ALLOWED, "The stand-in can be called after a minute without a move.")
        self._table.stand_in_for(idler)

    @_sign_of_life
    def take_over(self) -> None:
        chair = self._chair()
        if not self._table.public.owner_idle or chair is self._table.seating.owner:
            raise Refused(Code.NOT_ALLOWED, "You can take over once the owner has been idle for a minute.")
        self._table.seating.owner = chair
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
        configure(self._table, rules, settings, trusted=self._member.person.trusted)
        self._table.publish(Happened(owner.name, "options"))

    @_sign_of_life
    def add_bot(self, level: str = "normal") -> None:
        self._owner(between_games=True)
        table, known = self._table, bot_level(level)
        if table.seating.taken >= table.settings.seats:
            raise Refused(Code.TABLE_FULL, "All {seats} seats are taken.", seats=table.settings.seats)
        self._quotas.check_bots(self._member.person, table.opened_by, 1)
        table.publish(Happened(table.seating.seat_bot(known).name, "joined"))

    @_sign_of_life
    def set_level(self, name: str, level: str) -> None:
        self._owner(between_games=True)
        chair = self._table.seating.chair_named(name)
        if chair is None or chair.bot is None:
            raise Refused(Code.NO_SUCH_PLAYER, "No bot here is called {name}.", name=quoted(name))
        chair.bot = bot_level(level)
        self._table.publish()

    @_sign_of_life
    def reorder(self, names: Sequence[str]) -> None:
        owner, seating = self._owner(between_games=True), self._table.seating
        order = [fold(name) for name in names]
        if sorted(order) != sorted(fold(chair.name) for chair in seating.chairs):
            raise Refused(Code.BAD_REQUEST, "Name every seat once.")
        seating.chairs.sort(key=lambda chair: order.index(fold(chair.name)))
        self._table.publish(Happened(owner.name, "reordered"))

    @_sign_of_life
    def kick(self, name: str) -> None:
        owner = self._owner()
        if self._table.seating.chair_named(name) is owner:
            raise Refused(Code.NOT_ALLOWED, "You cannot kick yourself. Leave instead.")
        kick(self._table, name, by=owner.name)

    @_sign_of_life
    def hand_over(self, name: str, to: str) -> None:
        """Gives an away guest's seat to someone who is waiting for one."""
        owner, table, seating = self._owner(), self._table, self._table.seating
        chair, newcomer = seating.chair_named(name), seating.spectator_named(to)
        if chair is None or not chair.away or chair.code_hash is None:
            raise Refused(Code.NOT_ALLOWED, "Only the seat of a guest who is away can be handed over.")
        if newcomer is None or not newcomer.waiting:
            raise Refused(Code.NO_SUCH_PLAYER, "{name} is not waiting for a seat.", name=quoted(to))
        if len(seating.retired_names) >= HANDOVERS_PER_GAME:
            raise Refused(Code.LIMIT_REACHED, "Too many seats have changed hands. Start a new game.")
        event = HandedOver(owner.name, chair.name, newcomer.name)
        chair.give_to(newcomer)
        chair.played_as = None
        if table.match and table.phase == "playing":
            seating.retired_names.append(event.name)
            chair.played_as = chair.name
            table.advance((play.hand_over(table.match.game, event.name, event.to), ()), event)
        else:
            table.publish(event)

    def _present(self) -> Member:
        if self._member not in self._table.seating.members:
            raise not_at_table()
        return self._member

    def _chair(self) -> Chair:
        chair = self._present().chair
        if chair is None:
            raise Refused(Code.NOT_SEATED, "You are only watching.")
        return chair

    def _check_running(self) -> None:
        if self._table.phase != "playing":
            raise no_game()

    def _owner(self, *, between_games: bool = False) -> Chair:
        chair, owner = self._present().chair, self._table.seating.owner
        if chair is None or chair is not owner:
            raise Refused(
                Code.NOT_OWNER, "Only the owner, {name}, can do that.", name=owner.name if owner else "-"
            )
        if between_games and self._table.phase == "playing":
            raise Refused(Code.GAME_RUNNING, "Not while a game is running.")
        self._quotas.spend_change(self._member.person)
        return chair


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
    if len(table.seating.chairs) > new_settings.seats:
        table.seating.clear_unwanted()
    if "password" in settings:
        table.password_hash = credentials.hash_password(password) if password else None


def kick(table: Table, name: str, *, by: str) -> None:
    """Removes a player, bot or spectator, and keeps them out for a while."""
    seating = table.seating
    chair = seating.chair_named(name)
    member = chair.member if chair else seating.spectator_named(name)
    target = chair or member
    if target is None:
        raise Refused(Code.NO_SUCH_PLAYER, "Nobody here is called {name}.", name=quoted(name))
    event = Kicked(by, target.name)
    if player_id := (member.person.id if member else chair and chair.holder):
        table.barred.pop(player_id, None)  # so that a second kick counts as the latest
        table.barred[player_id] = table.now + BARRED_SECONDS
        table.barred = dict(list(table.barred.items())[-BARRED_KEPT:])
    if member:
        table.send_away(member, "kicked")
    if chair:
        seating.remove_chair(chair)
    if chair and table.match and table.phase == "playing":
        seating.retired_names.append(chair.name)
        table.advance(play.withdraw(table.match.game, chair.name), event, early=True)
    else:
        table.publish(event)
