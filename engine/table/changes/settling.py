"""What follows by itself from any change: free seats are filled, and a missing owner is replaced."""

from msgspec.structs import replace

from engine.table import pace
from engine.table.changes import game, identity, keeping, seats
from engine.table.people import Person
from engine.table.state import TableState

MEMBERS_KEPT = 50
BOUND_KEPT = 8  # keys and browsers of one member
BARRED_KEPT = 64


def settle(table: TableState) -> None:
    group = table.group
    if table.finished and len(table.seats) - len(table.bots) > 1:
        keeping.begin_keeping(table)
    identity.bind_linked(table)
    if table.over and _players_have_gone(table):
        game.clear(table)
        table.log = ()
    _choose_founder(table)
    keeping.lend_or_reclaim(table)
    _fill_seats(table)
    pace.note_presence(table)
    _choose_owner(table)
    _recognise_first(table)
    if group.founder is None and table.owner:
        group.founder = table.owner.person.id
    if not group.kept:
        group.setup, table.borrowed = None, False
    elif not table.borrowed and keeping.members_here(table):
        group.setup = keeping.setup_of(table)
    elif table.borrowed and all(seat.person.bot for seat in table.seats):
        keeping.restore(table)
    _drop_unneeded_people(table)


def _players_have_gone(table: TableState) -> bool:
    """The ending waits for those whose link has dropped, until someone new wants to play."""
    played = [table.seat_of(table.people.by_id[id_]) for id_ in table.in_match]
    players = [seat for seat in played if seat and not (seat.person.bot or seat.left)]
    newcomers = table.anyone_playing or table.waiting
    # After a restart, who is back first is a matter of chance.
    return not players or (bool(newcomers) and all(seat.away and not seat.awaited for seat in players))


def _fill_seats(table: TableState) -> None:
    """The end screen keeps the seats of its game, but for a founder, or if nobody could start the next."""
    only_founder = table.over and table.anyone_playing
    for viewer in () if table.running else table.waiting:
        if seat := table.seat_of(viewer.person):
            seats.occupy(table, seat, viewer)
        elif table.free_seats > 0 and (table.is_founder(viewer.person) or not only_founder):
            seats.sit(table, viewer)


def _choose_founder(table: TableState) -> None:
    """If the founder has gone, the member with most games follows. Without members, nothing is kept."""
    if table.founder is None or (table.group.kept and not table.people.is_member(table.founder)):
        members = (each for each in table.people if each.member)
        heir = max(members, key=lambda each: table.people.total(each).games, default=None)
        table.group.founder = heir.id if heir else None
        table.group.kept &= heir is not None


def _choose_owner(table: TableState) -> None:
    founders_seat = table.seat_of(table.founder) if table.founder_returned else None
    if founders_seat and founders_seat.present and not table.running:
        table.owner, table.founder_returned = founders_seat, False
    if table.owner is None or table.owner.left or table.is_due(pace.owner_replaced_at(table)):
        table.owner = table.heir


def _recognise_first(table: TableState) -> None:
    """The setting `first` follows its person through a change of name, and goes when they are forgotten."""
    people, first = table.people, table.settings.first
    if first and first not in people.by_id and (person := people.named(first, people)):
        table.settings = replace(table.settings, first=person.id)


def _drop_unneeded_people(table: TableState) -> None:
    people, group = table.people, table.group
    if len(people.by_id) == len(table.seats) + len(table.spectators):
        return
    rows = table.in_standings
    members = [each for each in rows if not each.bot and people.is_member(each)]
    if len(members) > MEMBERS_KEPT:
        absent = (each for each in members if not (table.seat_of(each) or table.viewer_of(each)))
        spare = [each for each in absent if not table.is_founder(each)]
        spare.sort(key=lambda each: (people.total(each).games, each.seen_at))
        for person in spare[: len(members) - MEMBERS_KEPT]:
            identity.dismiss(table, person)
            rows.remove(person)
    in_use = {
        *(each.id for each in table.at_table),
        *(seat.id for seat in table.seats),
        *((*table.in_match, *table.match.notes.calls) if table.match else ()),
        *(table.settings.first, group.setup and group.setup.settings.first, group.founder),
        *[each.id for each in people if table.is_within(pace.BARRED_SECONDS, each.kicked_at)][-BARRED_KEPT:],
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
    is_needed = person.id in [each.same_as for each in bound] or earliest.named_after == (person.player or "")
    if is_spare and not is_needed:
        earliest.total, earliest.member = earliest.total + person.total, earliest.member or person.member
        table.group.drop_scores([person.id])
        people.drop(person)
