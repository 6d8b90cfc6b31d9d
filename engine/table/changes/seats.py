"""Giving a seat to a person or a bot, and taking it away."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.bots import Level
from engine.game import play
from engine.refusal import Code, Refused
from engine.table import credentials
from engine.table.events import Events, Happened
from engine.table.group import Member
from engine.table.inbox import Departed, Departure
from engine.table.projection import own_view, public_view
from engine.table.seating import Seat, Viewer
from engine.table.state import TableState
from engine.text import fold, quoted

BOT_NAMES = ("Ada", "Bo", "Cleo", "Dag", "Elsa", "Finn", "Gus", "Hedy", "Ivo", "Juno", "Kai")


def enrol(table: TableState, viewer: Viewer) -> Member:
    """The member that `viewer` is, or is from now on."""
    if viewer.member is None:
        viewer.member = table.add_member(viewer.name)
    elif not table.settings.keep:
        table.group.rename(viewer.member, viewer.name, displace=True)
    return viewer.member


def issue_code(member: Member, viewer: Viewer) -> None:
    """To a guest who has none."""
    if not viewer.info.key and viewer.code is None:
        viewer.code = credentials.new_code()
        member.code_hash, member.admission = credentials.hash_code(viewer.code), viewer.info.admission


def give(table: TableState, seat: Seat, viewer: Viewer) -> None:
    """Makes `seat` open to the viewer's key or code, and to nothing that opened it before."""
    info, member = viewer.info, seat.member
    if table.group.member_of(info.id) is None:
        member.add_holder(info.id)
    seat.holder = info.id if info.id in member.holders else None
    issue_code(member, viewer)
    seat.code_hash = None if info.key and seat.holder else member.code_hash
    seat.occupy(viewer)


def sit(table: TableState, viewer: Viewer, place: int | None = None) -> Seat:
    if not table.running:
        table.seating.clear_unwanted()
    seat = table.seating.add_seat(viewer.name, enrol(table, viewer), place)
    table.seating.last_sat_at = table.now
    give(table, seat, viewer)
    return seat


def add_bots(table: TableState, level: Level, count: int) -> Events:
    table.seating.clear_unwanted()
    added = []
    for _ in range(count):
        name = min(map(table.free_name, BOT_NAMES), key=lambda name: name[-1].isdigit())
        table.seating.add_seat(name, table.add_member(name, level))
        added.append(Happened(name, "joined"))
    return tuple(added)


def set_level(table: TableState, name: str, level: Level) -> None:
    seat = table.seating.seat_named(name)
    if seat is None or seat.bot is None:
        raise Refused(Code.NO_SUCH_PLAYER, "No bot here is called {name}.", name=quoted(name))
    seat.bot = seat.member.bot = level


def reorder(table: TableState, by: str, names: Sequence[str]) -> Events:
    order, seats = [fold(name) for name in names], table.seating.seats
    if sorted(order) != sorted(fold(seat.name) for seat in seats):
        raise Refused(Code.BAD_REQUEST, "Name every seat once.")
    seats.sort(key=lambda seat: order.index(fold(seat.name)))
    return (Happened(by, "reordered"),)


def waiting_named(table: TableState, name: str) -> Viewer:
    viewer = table.seating.spectator_named(name)
    if viewer is None or not viewer.waiting:
        raise Refused(Code.NO_SUCH_PLAYER, "{name} is not waiting for a seat.", name=quoted(name))
    return viewer


def erase_rolls(table: TableState, member: Member) -> None:
    if table.match and member.played_as:
        table.match.erase_rolls(member.played_as)


def hide_earlier_rolls(table: TableState, seat: Seat) -> None:
    """For a seat that is opened by another key or code than the one under which they were rolled."""
    erase_rolls(table, seat.member)
    if table.match and table.running:
        table.match.game = play.hand_over(table.match.game, seat.name, seat.name)


def remove_member(table: TableState, member: Member) -> None:
    """Their rolls go too, since "forget me" finds those through the member."""
    erase_rolls(table, member)
    table.bot_memory.forget(member.name)
    table.group.remove(member)


def send_away(table: TableState, viewer: Viewer, reason: Departure | None) -> None:
    """From here on, the viewer's handle shows only what it showed last."""
    last = own_view(table, public_view(table), viewer)
    viewer.parting_view = last if reason in ("left", "replaced") else replace(last, code=None)
    table.seating.remove_viewer(viewer, table.now)
    if reason:
        viewer.inbox.put(Departed(table.name, reason))
