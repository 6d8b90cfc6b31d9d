"""Giving a seat to a person or a bot, and taking it away."""

from msgspec.structs import replace

from engine.bots import Level
from engine.game import play
from engine.game.events import Claimed, Conceded, Lifted, Lost, Passed, RoundEnd
from engine.table.client_info import Profile
from engine.table.events import Happened, Noted
from engine.table.inbox import Departed, Departure
from engine.table.people import Person
from engine.table.seating import Seat, Viewer
from engine.table.state import TableState
from engine.table.views import Missed

BOT_NAMES = ("Ada", "Bo", "Cleo", "Dag", "Elsa", "Finn", "Gus", "Hedy", "Ivo", "Juno", "Kai")
_TURN_ENDS = Claimed | Passed | Lifted | Conceded


def add_seat(table: TableState, person: Person, place: int | None = None) -> Seat:
    seating = table.seating
    if not table.running:
        seating.remove_leavers()
    used = {seat.person.colour for seat in seating.seats}
    wanted = [table.people.earliest(person).colour] if table.people.is_member(person) else []
    person.colour = next(colour for colour in [*wanted, *range(len(used) + 1)] if colour not in used)
    seat = Seat(id=table.people.seat_id(person), person=person)
    seating.seats.insert(len(seating.seats) if place is None else place, seat)
    return seat


def add_bot(table: TableState, level: Level) -> None:
    table.seating.remove_leavers()
    free = (name for name in BOT_NAMES if not table.people.named(name, table.people))
    bot = table.people.add(None, Profile(next(free, BOT_NAMES[0])), level)
    table.give_name(bot)
    table.tell(Happened(add_seat(table, bot).id, "joined"))


def sit(table: TableState, viewer: Viewer, place: int | None = None) -> Seat:
    seat, was_dealt_in = add_seat(table, viewer.person, place), viewer.person.dealt_in
    table.seating.last_sat_at = table.now
    occupy(table, seat, viewer)
    table.tell(Noted(seat.id, "dealt_in") if was_dealt_in else Happened(seat.id, "joined"))
    return seat


def give_guest_a_code(viewer: Viewer) -> None:
    if not viewer.info.key and viewer.code is None:
        viewer.code = viewer.person.add_code(viewer.info.admission)


def occupy(table: TableState, seat: Seat, viewer: Viewer) -> None:
    if seat.awaited and seat is table.on_turn:
        table.pace.moved(table.now, new_turn=True)  # the clock has waited since the restart
    change_hands(table, seat, viewer.person)
    give_guest_a_code(viewer)
    seat.viewer, viewer.seat, viewer.call = viewer, seat, None
    viewer.waiting = viewer.person.dealt_in = seat.left = seat.awaited = False
    catch_up(table, seat)


def change_hands(table: TableState, seat: Seat, person: Person) -> None:
    """Under another id, the seat keeps its lives and its claim, but shows no earlier roll."""
    old, new, match = seat.id, table.people.seat_id(person), table.match
    seat.id, seat.person, person.colour = new, person, seat.person.colour
    if match and table.running and new != old:
        notes, match.game = match.notes, play.hand_over(match.game, old, new)
        successors = {each: new if now == old else now for each, now in notes.successors.items()}
        match.note(
            seated=tuple(dict.fromkeys((*notes.seated, new))),
            successors=successors | {old: new, new: new},
            dealt_in={new if each == old else each: first for each, first in notes.dealt_in.items()},
        )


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
    table.seating.viewers.remove(viewer)
    viewer.person.seen_at = table.now
    if seat := viewer.seat:
        look_away(table, seat)
        seat.away_since = table.now if seat.present else seat.away_since
        seat.viewer = viewer.seat = None
    if viewer.view and reason not in ("left", "replaced"):
        viewer.view = replace(viewer.view, code=None)
    viewer.on_departure()
    viewer.inbox.put(Departed(table.name, reason))


def vacate(table: TableState, seat: Seat) -> None:
    """For a player who has gone on purpose. In a running game the stand-in takes over at once."""
    if table.running:
        seat.left = seat.stand_in = True
    else:
        table.seating.remove(seat)
