"""Giving a seat to a person or a bot, and taking it away."""

from msgspec.structs import replace

from engine.bots import Level
from engine.game.events import Claimed, Conceded, Lifted, Lost, Passed, RoundEnd
from engine.table import pace
from engine.table.client_info import Profile
from engine.table.events import Happened, Noted
from engine.table.inbox import Departed, Departure
from engine.table.people import Person
from engine.table.state import Seat, TableState, Viewer
from engine.table.views import Missed

BOT_NAMES = ("Ada", "Bo", "Cleo", "Dag", "Elsa", "Finn", "Gus", "Hedy", "Ivo", "Juno", "Kai")
_TURN_ENDS = Claimed | Passed | Lifted | Conceded


def add_seat(table: TableState, person: Person, place: int | None = None) -> Seat:
    if not table.running:
        remove_leavers(table)
    used = {seat.person.colour for seat in table.seats}
    wanted = [table.people.earliest(person).colour] if table.people.is_member(person) else []
    person.colour = next(colour for colour in [*wanted, *range(len(used) + 1)] if colour not in used)
    seat = Seat(table.people.seat_id(person), person)
    table.seats.insert(len(table.seats) if place is None else place, seat)
    return seat


def add_bot(table: TableState, level: Level) -> None:
    remove_leavers(table)
    free = (name for name in BOT_NAMES if not table.people.named(name, table.people))
    bot = table.people.add(None, Profile(next(free, BOT_NAMES[0])), level)
    table.give_name(bot)
    table.tell(Happened(add_seat(table, bot).id, "joined"))


def sit(table: TableState, viewer: Viewer, place: int | None = None) -> Seat:
    seat, was_dealt_in = add_seat(table, viewer.person, place), viewer.person.dealt_in
    table.last_sat_at = table.now
    occupy(table, seat, viewer)
    table.tell(Noted(seat.id, "dealt_in") if was_dealt_in else Happened(seat.id, "joined"))
    return seat


def give_guest_a_code(viewer: Viewer) -> None:
    if not viewer.info.key and viewer.code is None:
        viewer.code = viewer.person.add_code(viewer.info.admission)


def occupy(table: TableState, seat: Seat, viewer: Viewer) -> None:
    if seat.awaited and seat is table.on_turn:
        pace.begin_turn(table)  # the clock has waited since the restart
    change_hands(table, seat, viewer.person)
    give_guest_a_code(viewer)
    seat.viewer, viewer.seat, viewer.call = viewer, seat, None
    viewer.waiting = viewer.person.dealt_in = seat.left = seat.awaited = False
    catch_up(table, seat)


def change_hands(table: TableState, seat: Seat, person: Person) -> None:
    """Under another id, the seat keeps its lives and its claim, but shows no earlier roll."""
    old, seat.id = seat.id, table.people.seat_id(person)
    seat.person, person.colour = person, seat.person.colour
    if table.match and table.running and seat.id != old:
        table.match.hand_over(old, seat.id)


def look_away(table: TableState, seat: Seat) -> None:
    """Notes from where on the seat's player is not following the game."""
    if table.match and table.running and seat.seen_up_to is None:
        seat.seen_up_to = table.match.length


def catch_up(table: TableState, seat: Seat) -> None:
    """The player is back. The stand-in stops, and they are told what they have missed."""
    seen, seat.seen_up_to, seat.stand_in = seat.seen_up_to, None, False
    if seen is None or table.match is None or seat.viewer is None:
        return
    successors = table.match.notes.successors
    entries = [entry for entry in table.match.history if entry.number > seen]
    own = [entry for entry in entries if successors.get(entry.event.by, entry.event.by) == seat.id]
    missed = Missed(
        rounds=sum(isinstance(entry.event, RoundEnd) for entry in entries),
        paid=sum(entry.event.amount for entry in own if isinstance(entry.event, Lost)),
        moves=sum(entry.by_stand_in and isinstance(entry.event, _TURN_ENDS) for entry in own),
    )
    if missed.rounds or missed.moves:
        seat.viewer.missed = missed


def send_away(table: TableState, viewer: Viewer, reason: Departure) -> None:
    """Their seat stays."""
    table.viewers.remove(viewer)
    viewer.person.seen_at = table.now
    if seat := viewer.seat:
        look_away(table, seat)
        seat.away_since = table.now if seat.present else seat.away_since
        seat.viewer = viewer.seat = None
    if viewer.view and reason not in ("left", "replaced"):
        viewer.view = replace(viewer.view, code=None)
    viewer.on_departure()
    viewer.inbox.put(Departed(table.name, reason))


def remove(table: TableState, *seats: Seat) -> None:
    """Whoever is still in one of them waits for another."""
    for seat in seats:
        if seat is table.owner:
            table.owner = table.heir
        if seat.viewer:
            seat.viewer.seat, seat.viewer.waiting = None, True
        table.seats.remove(seat)


def remove_leavers(table: TableState) -> None:
    """Between games only."""
    remove(table, *(each for each in table.seats if each.left))


def vacate(table: TableState, seat: Seat) -> None:
    """For a player who has gone on purpose. In a running game the stand-in takes over at once."""
    if table.running:
        seat.left = seat.stand_in = True
    else:
        remove(table, seat)
