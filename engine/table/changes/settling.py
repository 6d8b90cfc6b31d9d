"""What follows by itself from any change: free seats are filled, and a missing owner is replaced."""

from engine.table import pace
from engine.table.changes import game, keeping, seats, usual
from engine.table.events import Events, Happened
from engine.table.protocols import Allowance
from engine.table.state import TableState


def settle(table: TableState, allowance: Allowance) -> Events:
    seating, finished = table.seating, table.finished
    by_two_people = finished and sum(each.bot is None for each in finished.participants) > 1
    kept = keeping.begin_keeping(table, allowance) if by_two_people else ()
    if table.phase == "over" and _players_have_gone(table):
        game.clear(table)
        table.log.clear()
    if table.phase == "waiting" and table.group_returned:
        usual.restore(table)
    joined = _fill_seats(table)
    _catch_up_names(table)
    if table.pace.empty_since is None or seating.anyone_playing:
        table.visited_at = table.now
    table.pace.note_presence(seating, table.now)
    _choose_owner(table)
    _tidy_group(table)
    return (*kept, *joined)


def _players_have_gone(table: TableState) -> bool:
    """A player whose link has dropped keeps the ending on the table until someone new wants to play."""
    seating = table.seating
    players = [seat for seat in seating.seats if seat.played_as and not seat.bot and not seat.left]
    newcomers = seating.anyone_playing or seating.waiting
    return not players or (bool(newcomers) and all(seat.away for seat in players))


def _fill_seats(table: TableState) -> Events:
    """The end screen keeps the seats of its game, but for a founder, or if nobody could start the next."""
    seating = table.seating
    if table.running:
        return ()
    only_founder = table.phase == "over" and seating.anyone_playing
    wanted = [each for each in seating.waiting if not only_founder or table.is_founder(each)]
    seated = [seats.sit(table, viewer) for viewer in wanted[: table.settings.seats - seating.taken]]
    return tuple(Happened(seat.name, "joined") for seat in seated)


def _catch_up_names(table: TableState) -> None:
    """A seat had to keep its name during the game, even if its member took another."""
    if table.running or not table.settings.keep:
        return
    for seat in table.seating.seats:
        wanted = seat.member.name
        if seat.name != wanted and table.free_name(wanted, seat.member) == wanted:
            table.bot_memory.rename(seat.name, wanted)
            seat.name = wanted
            if seat.viewer:
                seat.viewer.name = wanted


def _choose_owner(table: TableState) -> None:
    seating = table.seating
    founders_seat = seating.seat_of(table.group.founder) if table.founder_returned else None
    if founders_seat and founders_seat.viewer and not table.running:
        table.founder_returned = False
        if table.group.kept:
            seating.owner = founders_seat
    if seating.owner is None or seating.owner.left or table.is_due(pace.owner_replaced_at(seating)):
        seating.owner = seating.heir()


def _tidy_group(table: TableState) -> None:
    group, seating = table.group, table.seating
    in_use = {seat.member for seat in seating.seats} | {
        each.member for each in seating.viewers if each.member
    }
    for member in group.unwanted(in_use):
        seats.remove_member(table, member)
    if group.founder is None:  # the table is new, or all who played here have gone
        group.kept, group.founder = False, seating.owner.member if seating.owner else None
    if not group.kept:
        table.usual, table.group_returned = None, False
    elif not seating.viewers:
        keeping.drop_unknown_first(table)
    group.note_time(table.now)
