"""What follows by itself from any change: free seats are filled, and a missing owner is replaced."""

from msgspec.structs import replace

from engine.table import pace
from engine.table.changes import arrivals, game, identity, keeping, seats
from engine.table.people import Person
from engine.table.state import TableState

MEMBERS_KEPT = 50
BOUND_KEPT = 8  # keys and browsers of one member
BARRED_KEPT = 64


def settle(table: TableState) -> None:
    seating, group = table.seating, table.group
    if table.finished and len(seating.seats) - len(seating.bots) > 1:
        keeping.begin_keeping(table)
    identity.bind_linked(table)
    if table.phase == "over" and _players_have_gone(table):
        game.clear(table)
        table.log.clear()
    _choose_founder(table)
    keeping.lend_or_reclaim(table)
    _fill_seats(table)
    if table.pace.empty_since is None or seating.anyone_playing:
        table.visited_at = table.now
    table.pace.note_presence(seating, table.now)
    _choose_owner(table)
    _recognise_first(table)
    if group.founder is None and seating.owner:
        group.founder = seating.owner.person.id
    if not group.kept:
        group.setup, table.borrowed = None, False
    elif not table.borrowed and keeping.members_here(table):
        group.setup = keeping.setup_of(table)
    elif table.borrowed and all(seat.person.bot for seat in seating.seats):
        keeping.restore(table)
    _drop_unneeded_people(table)


def _players_have_gone(table: TableState) -> bool:
    """The ending waits for those whose link has dropped, until someone new wants to play."""
    seating, seated = table.seating, game.match_at(table).notes.seated
    played = (
        seat
        for seat in seating.seats
        if any(each.id in seated for each in table.people.bound_with(seat.person))
    )
    players = [seat for seat in played if not (seat.person.bot or seat.left)]
    newcomers = seating.anyone_playing or seating.waiting
    # After a restart, who is back first is a matter of chance.
    return not players or (bool(newcomers) and all(seat.away and not seat.awaited for seat in players))


def _fill_seats(table: TableState) -> None:
    """The end screen keeps the seats of its game, but for a founder, or if nobody could start the next."""
    seating = table.seating
    only_founder = table.phase == "over" and seating.anyone_playing
    for viewer in () if table.running else seating.waiting:
        if seat := table.seat_of(viewer.person):
            seats.occupy(table, seat, viewer)
        elif seating.taken < table.settings.seats and (table.is_founder(viewer.person) or not only_founder):
            seats.sit(table, viewer)


def _choose_founder(table: TableState) -> None:
    """If the founder has gone, the member with most games follows. Without members, nothing is kept."""
    if table.founder is None or (table.group.kept and not table.people.is_member(table.founder)):
        members = (each for each in table.people if each.member)
        heir = max(members, key=lambda each: table.people.total(each).games, default=None)
        table.group.founder = heir.id if heir else None
        table.group.kept &= heir is not None


def _choose_owner(table: TableState) -> None:
    seating = table.seating
    founders_seat = table.seat_of(table.founder) if table.founder_returned else None
    if founders_seat and founders_seat.present and not table.running:
        seating.owner, table.founder_returned = founders_seat, False
    if seating.owner is None or seating.owner.left or table.is_due(pace.owner_replaced_at(seating)):
        seating.owner = seating.heir()


def _recognise_first(table: TableState) -> None:
    """The setting `first` follows its person through a change of name, and goes when they are forgotten."""
    people, first = table.people, table.settings.first
    if first and first not in people.by_id and (person := people.named(first, people)):
        table.settings = replace(table.settings, first=person.id)


def _drop_unneeded_people(table: TableState) -> None:
    people, group, seating = table.people, table.group, table.seating
    if len(people.by_id) == len(seating.seats) + len(seating.spectators):
        return
    rows = table.in_standings
    absent = [
        each
        for each in rows
        if not (each.bot or table.seat_of(each) or table.viewer_of(each) or table.is_founder(each))
    ]
    if (surplus := sum(not each.bot and people.is_member(each) for each in rows) - MEMBERS_KEPT) > 0:
        absent.sort(key=lambda each: (people.total(each).games, each.seen_at))
        for person in [each for each in absent if people.is_member(each)][:surplus]:
            identity.dismiss(table, person)
            rows.remove(person)
    notes = table.match.notes if table.match else None
    in_use = {
        *(each.id for each in table.at_table),
        *(seat.id for seat in table.seating.seats),
        *((*notes.seated, *notes.calls) if notes else ()),
        *(table.settings.first, group.setup and group.setup.settings.first, group.founder),
        *[each.id for each in people if arrivals.is_barred(table, each)][-BARRED_KEPT:],
        *(each.id for each in people if each.dealt_in),
        *[each.id for each in people if each.asks][-BARRED_KEPT:],
    }
    needed = {people.earliest(each).id for each in people if each.id in in_use} | {each.id for each in rows}
    # The latest first, since a name is found through the earliest.
    for person in sorted(people, key=lambda each: -each.rank):
        if people.earliest(person).id not in needed:
            group.drop_scores([person.id])
            table.bot_memory.forget(person.id)
            people.drop(person)
    for person in [each for each in people if each.same_as and each.id not in in_use]:
        _fold_if_spare(table, person)


def _fold_if_spare(table: TableState, person: Person) -> None:
    """Adds a bound person to the earliest one if nothing opens them any more, or there are too many."""
    people = table.people
    bound, earliest = people.bound_with(person), people.earliest(person)
    is_spare = len(bound) > BOUND_KEPT or not (person.player or person.codes or person.total.games)
    if (
        is_spare
        and person.id not in [each.same_as for each in bound]
        and earliest.named_after != (person.player or "")
    ):
        earliest.total, earliest.member = earliest.total + person.total, earliest.member or person.member
        table.group.drop_scores([person.id])
        people.drop(person)
