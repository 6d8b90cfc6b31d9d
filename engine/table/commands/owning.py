"""What the owner does."""

from typing import Any

from engine.bots import LEVELS
from engine.game.play import MIN_PLAYERS, too_few_players
from engine.options import one_of
from engine.refusal import Code, Refused
from engine.table import pace
from engine.table.changes import arrivals, game, identity, keeping, seats
from engine.table.commands.base import (
    BETWEEN_GAMES,
    FOUNDER,
    NO_LESSON,
    OWNER,
    RUNNING,
    Command,
    TableNeed,
    check,
)
from engine.table.events import HandedOver, Happened, Noted
from engine.table.people import Person
from engine.table.state import Seat, TableState, Viewer
from engine.text import fold, quoted

SEATED_IN_ONE_GAME = 76


def _can_be_handed_over(seat: Seat) -> bool:
    return seat.away and seat.person.guest and not seat.viewer


def _waiting_named(table: TableState, name: str) -> Viewer:
    if viewer := table.viewer_named(name, table.waiting):
        return viewer
    raise Refused(Code.NO_SUCH_PLAYER, "{name} is not waiting for a seat.", name=quoted(name))


def _check_may_remove(table: TableState, viewer: Viewer, person: Person) -> None:
    if table.in_group(person) and not table.people.is_member(viewer.person):
        raise Refused(Code.NOT_ALLOWED, "Only a member of this table can remove a member.")


_FREE_SEAT = TableNeed(
    lambda table, _: table.has_room_in_game if table.running else table.free_seats > 0,
    "All {seats} seats are taken.",
    Code.TABLE_FULL,
    lambda table: {"seats": table.settings.seats},
)
_GUEST_AWAY = TableNeed(
    lambda table, _: any(map(_can_be_handed_over, table.seats)),
    "Only the seat of a guest who is away can be handed over.",
)
_SOMEONE_WAITING = TableNeed(
    lambda table, _: any(not each.person.dealt_in for each in table.waiting),
    "Nobody is waiting for a seat.",
    Code.NO_SUCH_PLAYER,
)
_FEW_CHANGES = TableNeed(
    lambda table, _: not table.running or len(table.in_match) < SEATED_IN_ONE_GAME,
    "Too many seats have changed hands. Start a new game.",
    Code.LIMIT_REACHED,
)


def _has_players(table: TableState, _viewer: Viewer) -> bool:
    return sum(not seat.away for seat in table.seats) + len(table.waiting) >= MIN_PLAYERS


class Start(Command[None], frozen=True, tag="start"):
    needs = (OWNER, BETWEEN_GAMES, TableNeed(_has_players, too_few_players().template, Code.TOO_FEW_PLAYERS))

    def apply(self, table: TableState, viewer: Viewer) -> None:
        if table.bots:  # they did not count while nobody was here
            table.around.quotas.check_bots(viewer.info, table.opened_by, 0)
        game.start(table, viewer.person.id)


def _may_end(table: TableState, viewer: Viewer) -> object:
    """Any member may end a game that strangers play at the group's table."""
    return OWNER.is_met(table, viewer) or (table.borrowed and viewer in keeping.members_here(table))


class End(Command[None], frozen=True, tag="end"):
    needs = (OWNER._replace(is_met=_may_end), RUNNING)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        game.end(table, viewer.person.id)


class SetOptions(Command[None], frozen=True, tag="options"):
    """The setting `password` takes what `Client.new_password` returns."""

    rules: dict[str, Any] | None = None
    settings: dict[str, Any] | None = None
    needs = (OWNER, BETWEEN_GAMES)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        group, settings = table.group, self.settings or {}
        keep = settings.get("keep")
        if group.kept and (keep is False or "password" in settings):
            check(table, viewer, *FOUNDER)
        if keep is True and not group.kept:
            table.around.quotas.check_keeping(table.account_of(table.founder), table.opened_from)
        keeping.configure(table, self.rules or {}, settings, trusted=viewer.info.trusted)
        table.tell(Happened(viewer.person.id, "options"))
        if not table.settings.keep:
            group.kept = table.keep_refused = False
        elif keep and sum(table.people.is_member(each) for each in table.in_standings) > 1:
            keeping.begin_keeping(table)


class AddBot(Command[None], frozen=True, tag="add_bot"):
    level: str = "normal"
    needs = (OWNER, BETWEEN_GAMES, _FREE_SEAT)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        level = one_of(LEVELS, self.level, "level")
        table.around.quotas.check_bots(viewer.info, table.opened_by, 1)
        seats.add_bot(table, level)


class SetLevel(Command[None], frozen=True, tag="set_level"):
    name: str
    level: str
    needs, in_api, listed = (OWNER, BETWEEN_GAMES), False, False

    def target(self, table: TableState, viewer: Viewer) -> Person:
        if (bot := table.people.named(self.name, table.at_table)) is None or not bot.bot:
            raise Refused(Code.NO_SUCH_PLAYER, "No bot here is called {name}.", name=quoted(self.name))
        return bot

    def apply(self, table: TableState, viewer: Viewer) -> None:
        self.target(table, viewer).bot = one_of(LEVELS, self.level, "level")


class Reorder(Command[None], frozen=True, tag="reorder"):
    names: list[str]
    needs = (OWNER, BETWEEN_GAMES)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        by_name = {fold(table.people.name(seat.person)): seat for seat in table.seats}
        order = [fold(name) for name in self.names]
        if sorted(order) != sorted(by_name):
            raise Refused(Code.BAD_REQUEST, "Name every seat once.")
        table.seats = [by_name[name] for name in order]
        table.tell(Happened(viewer.person.id, "reordered"))


class Kick(Command[None], frozen=True, tag="kick"):
    """With `expel`, the founder ends their membership too."""

    name: str
    expel: bool = False
    needs = (OWNER,)

    def target(self, table: TableState, viewer: Viewer) -> Person:
        person = arrivals.here_named(table, self.name)
        if person is viewer.person:
            raise Refused(Code.NOT_ALLOWED, "You cannot kick yourself. Leave instead.")
        _check_may_remove(table, viewer, person)
        if self.expel:
            check(table, viewer, *FOUNDER)
        return person

    def apply(self, table: TableState, viewer: Viewer) -> None:
        person = self.target(table, viewer)
        arrivals.kick(table, person, viewer.person.id)
        if self.expel:
            identity.dismiss(table, person)
            table.tell(Noted(viewer.person.id, "member_removed", person.id))


class HandOver(Command[None], frozen=True, tag="hand_over"):
    """Gives an away guest's seat to someone else, who is waiting for one."""

    name: str
    to: str
    needs = (OWNER, _GUEST_AWAY, _SOMEONE_WAITING, _FEW_CHANGES)

    def target(self, table: TableState, viewer: Viewer) -> tuple[Seat, Viewer]:
        seat = table.seat_of(table.people.named(self.name, table.at_table))
        if seat is None or not _can_be_handed_over(seat):
            raise Refused(_GUEST_AWAY.code, _GUEST_AWAY.text)
        newcomer = _waiting_named(table, self.to)
        _check_may_remove(table, viewer, seat.person)
        return seat, newcomer

    def apply(self, table: TableState, viewer: Viewer) -> None:
        seat, newcomer = self.target(table, viewer)
        guest = seat.person
        if not table.in_group(guest):
            identity.dismiss(table, guest)
        seat.seen_up_to = None
        seats.occupy(table, seat, newcomer)
        if seat is table.on_turn:
            pace.begin_turn(table)
        table.tell(HandedOver(viewer.person.id, guest.id, newcomer.person.id))


class DealIn(Command[None], frozen=True, tag="deal_in"):
    """Someone who is waiting joins the running game at the next round."""

    name: str
    needs = (OWNER, RUNNING, NO_LESSON, _SOMEONE_WAITING, _FREE_SEAT, _FEW_CHANGES)

    def target(self, table: TableState, viewer: Viewer) -> Viewer:
        return _waiting_named(table, self.name)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        latecomer = self.target(table, viewer)
        latecomer.person.dealt_in = True
        seats.give_guest_a_code(latecomer)
        table.tell(Noted(viewer.person.id, "deal_in_next", latecomer.person.id))
