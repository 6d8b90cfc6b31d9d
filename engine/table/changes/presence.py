"""Coming to a table, leaving it, and finding the way back to one's own seat."""

from engine.refusal import Code, Refused
from engine.table import credentials
from engine.table.changes import game, seats, usual
from engine.table.events import Events, Happened, Kicked, Noted
from engine.table.group import Member
from engine.table.inbox import Departure
from engine.table.seating import Seat, Viewer
from engine.table.state import TableState
from engine.text import fold, quoted

BARRED_SECONDS = 5 * 60
BARRED_KEPT = 64


def watch(table: TableState, viewer: Viewer) -> Events:
    known = table.group.member_of(viewer.info.id)
    _arrive(table, viewer, known)
    return (Happened(viewer.name, "watching"),)


def _arrive(table: TableState, viewer: Viewer, member: Member | None) -> None:
    wanted = member.name if member and (table.settings.keep or viewer.code) else viewer.info.name
    viewer.name, viewer.active_at = table.free_name(wanted, member), table.now
    table.seating.viewers.append(viewer)


def join(table: TableState, viewer: Viewer, member: Member | None) -> Events:
    """Returns to the member's seat, sits down, or waits. The viewer may be watching already."""
    _displace(table, viewer, member)
    if viewer not in table.seating.viewers:
        _arrive(table, viewer, member)
    namesake = table.group.member_named(viewer.info.name)
    if namesake and namesake is not member and namesake.can_return and not (member and member.regular):
        viewer.namesake = namesake if fold(viewer.name) != fold(viewer.info.name) else None
    return _take_place(table, viewer, member)


def _displace(table: TableState, viewer: Viewer, member: Member | None) -> None:
    """The same player, connecting again, takes over from their old terminal."""
    for other in list(table.seating.viewers):
        same = (member and other.member is member) or (other.waiting and other.info.id == viewer.info.id)
        if same and other is not viewer:
            seats.send_away(table, other, "replaced")


def _take_place(table: TableState, viewer: Viewer, member: Member | None) -> Events:
    viewer.member, viewer.waiting = member, False
    restored = usual.note_arrival(table, member) if member else ()
    if member:
        if viewer.code and not viewer.info.key and viewer.info.admission is not None:
            member.admission = viewer.info.admission  # a guest who was invited anew keeps their code
        member.seen_at = table.now
        table.founder_returned |= member is table.group.founder
        if table.group.member_of(viewer.info.id) is None:
            member.add_holder(viewer.info.id)
    if seat := table.seating.seat_of(member):
        _return_to(table, seat, viewer)
        return (Happened(viewer.name, "back"), *restored)
    if member and member.missed_place is not None and table.running and table.has_room_in_game:
        game.join_game(table, viewer, member.missed_place)
    elif table.has_room:
        seats.sit(table, viewer)
    else:
        viewer.waiting = True
    return (Happened(viewer.name, "watching" if viewer.waiting else "joined"), *restored)


def _return_to(table: TableState, seat: Seat, viewer: Viewer) -> None:
    if seat.awaited and seat is table.on_turn:
        table.pace.moved(table.now, new_turn=True)  # the clock has waited since the restart
    has_code = viewer.code is not None and credentials.hash_code(viewer.code) == seat.code_hash
    if has_code or (seat.holder == viewer.info.id and viewer.info.key):
        seat.holder = viewer.info.id if viewer.info.id in seat.member.holders else seat.holder
        seat.occupy(viewer)
    else:
        seats.hide_earlier_rolls(table, seat)
        seats.give(table, seat, viewer)


def stop_waiting(viewer: Viewer) -> None:
    viewer.waiting = viewer.dealt_in = viewer.asked = False
    viewer.member = viewer.namesake = viewer.code = None


def leave(table: TableState, viewer: Viewer) -> Events:
    """On purpose. During a game the stand-in takes over at once, until the player returns."""
    seat = viewer.seat
    seats.send_away(table, viewer, "left")
    if seat and table.running:
        seat.left = seat.stand_in = True
    elif seat:
        table.seating.remove_seat(seat)
    return (Happened(viewer.name, "left"),)


def drop(table: TableState, viewer: Viewer, reason: Departure | None) -> Events:
    """The connection is gone. A player keeps their seat, and is shown as away."""
    event = Happened(viewer.name, "away" if viewer.seat else "left")
    seats.send_away(table, viewer, reason)
    return (event,)


def make_way(table: TableState) -> Events:
    """For those who wait at a table that no player is left at."""
    seating = table.seating
    if table.running:
        return game.end(table, seating.waiting[0].name)
    seat = min(seating.held_seats or seating.seats, key=lambda each: each.away_since)
    seating.remove_seat(seat)
    return (Happened(seat.name, "left"),)


def kick(table: TableState, name: str, by: str) -> Events:
    """Removes a player, bot or spectator, and keeps them out for a while."""
    seating = table.seating
    seat = seating.seat_named(name)
    viewer = seat.viewer if seat else seating.spectator_named(name)
    target = seat or viewer
    if target is None:
        raise Refused(Code.NO_SUCH_PLAYER, "Nobody here is called {name}.", name=quoted(name))
    event, member = Kicked(by, target.name), target.member
    stays_member = member is not None and member.regular and table.group.kept
    _bar(table, viewer.info.id if viewer else seat.holder if seat else None)
    if member and stays_member:
        _bar(table, member.code_hash)
    elif member:
        seats.erase_rolls(table, member)
        member.holders, member.code_hash = (), None
    if viewer:
        seats.send_away(table, viewer, "kicked")
    if seat:
        seating.remove_seat(seat)
    return (event, *game.withdraw(table, seat)) if seat and table.running else (event,)


def _bar(table: TableState, who: str | None) -> None:
    if who:
        table.barred.pop(who, None)  # so that a second kick counts as the latest
        table.barred[who] = table.now + BARRED_SECONDS
        table.barred = dict(list(table.barred.items())[-BARRED_KEPT:])


# The way back


def ask(viewer: Viewer) -> Events:
    assert viewer.namesake
    viewer.asked = True
    return (Noted(viewer.name, "asked", viewer.namesake.name),)


def answer(table: TableState, answerer: Viewer, name: str, *, yes: bool) -> Events:
    """With a yes, the old code stops working, and no earlier roll is shown."""
    viewer = next((each for each in table.askers_for(answerer) if fold(each.name) == fold(name)), None)
    if viewer is None or viewer.namesake is None:
        raise Refused(Code.NO_SUCH_PLAYER, "{name} is not asking you for a seat.", name=quoted(name))
    member = viewer.namesake
    if not yes:
        viewer.namesake, viewer.asked = None, False
        return (Noted(answerer.name, "turned_down", viewer.name),)
    member.code_hash = viewer.code = None
    return (Noted(answerer.name, "let_in", member.name), *become(table, viewer, member))


def become(table: TableState, viewer: Viewer, member: Member) -> Events:
    """`viewer` has turned out to be `member`, and is not in a running game under their numbered name."""
    seating, double, seat = table.seating, viewer.member, viewer.seat
    _displace(table, viewer, member)
    was_owner = seat is not None and seat is seating.owner
    place = seating.seats.index(seat) if seat else None
    if seat:
        seat.viewer = viewer.seat = None
        seating.remove_seat(seat)
    if double:
        seats.erase_rolls(table, double)
        table.group.merge(double, member)
    viewer.namesake, viewer.asked, viewer.name = None, False, ""
    viewer.name = table.free_name(member.name, member)
    viewer.member = member
    seats.issue_code(member, viewer)
    if place is not None and not seating.seat_of(member):
        seats.sit(table, viewer, place)
    events = _take_place(table, viewer, member)
    if was_owner:
        seating.owner = viewer.seat
    return events
