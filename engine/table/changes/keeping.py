"""Keeping a table for its group, and lending it to strangers while the group is not there."""

from engine.game.play import MAX_PLAYERS
from engine.options import Changes, out_of_range
from engine.refusal import Refused
from engine.table.changes import game, seats
from engine.table.events import Noted
from engine.table.group import EVENING_GAP_SECONDS, Setup
from engine.table.settings import password_hash
from engine.table.state import Seat, TableState, Viewer


def configure(table: TableState, rules: Changes, settings: Changes, *, trusted: bool) -> None:
    new_rules, new_settings = table.rules.changed(rules), table.settings.changed(settings, trusted=trusted)
    hashed = password_hash(settings["password"]) if "password" in settings else table.password_hash
    if new_settings.seats < (taken := table.settings.seats - table.free_seats):
        raise out_of_range("seats", f"{taken}-{MAX_PLAYERS}")
    if new_rules != table.rules:
        game.clear(table)
    table.rules, table.settings, table.password_hash = new_rules, new_settings, hashed
    if len(table.seats) > new_settings.seats:
        seats.remove_leavers(table)


def begin_keeping(table: TableState) -> None:
    """Two people have finished a game here."""
    group, members = table.group, [each for each in table.people if each.member]
    if group.kept or not table.settings.keep or not members:
        return
    founder = table.founder if table.founder and table.people.is_member(table.founder) else members[0]
    group.founder = founder.id
    try:
        table.around.quotas.check_keeping(table.account_of(founder), table.opened_from)
    except Refused:
        if not table.keep_refused:
            table.tell(Noted(founder.id, "not_kept"))
        table.keep_refused = True
    else:
        group.kept, group.setup, table.keep_refused, table.solo = True, setup_of(table), False, False
        table.tell(Noted(founder.id, "kept"))


def setup_of(table: TableState) -> Setup:
    return Setup(table.rules, table.settings, table.bots)


def members_here(table: TableState) -> list[Viewer]:
    return [each for each in table.viewers if each.plays and not each.away and table.in_group(each.person)]


def lend_or_reclaim(table: TableState) -> None:
    """A kept table is its group's while a member is there, and to the end of a game that they began."""
    if table.running and not table.borrowed:
        return
    members = members_here(table)
    if table.borrowed and members and not (table.running and table.anyone_playing):
        restore(table, by=members[0].person.id)
        for viewer in [each for each in members if not table.seat_of(each.person)]:
            if table.free_seats <= 0:
                seats.remove(table, *_strangers_seats(table)[:1])
            if table.free_seats > 0:
                seats.sit(table, viewer)
        if not (table.owner and table.people.is_member(table.owner.person)):
            table.owner = table.seat_of(members[0].person) or table.owner
    if not table.running:
        table.borrowed = table.group.kept and not members and (table.borrowed or bool(table.viewers))


def _strangers_seats(table: TableState) -> list[Seat]:
    """In the order in which they make room."""
    taken = (seat for seat in reversed(table.seats) if not (seat.person.bot or seat.left))
    return sorted((seat for seat in taken if not table.in_group(seat.person)), key=lambda seat: seat.present)


def restore(table: TableState, by: str | None = None) -> None:
    """Brings back the group's rules, settings and bots. A game that strangers are in is dropped."""
    setup = table.group.setup
    if table.running or (setup and setup.rules != table.rules):
        game.clear(table)
    if setup is None or setup == setup_of(table):
        return
    table.rules, table.settings = setup.rules, setup.settings
    seats.remove(table, *(seat for seat in table.seats if seat.person.bot and seat.id not in setup.bots))
    for bot in (table.people.by_id[id_] for id_ in setup.bots):
        bot.bot = setup.bots[bot.id]
        if not table.seat_of(bot):
            seats.add_seat(table, bot)
    while len(table.seats) > setup.settings.seats:
        leavers = [each for each in table.seats if each.left]
        people = [each for each in table.seats if not each.person.bot]
        seats.remove(table, [*leavers, *_strangers_seats(table), *people][0])
    if by:
        table.tell(Noted(by, "restored"))


def begin_evening(table: TableState, expires_at: float) -> None:
    """Clears a kept table whose last evening is over."""
    over = table.is_due(expires_at) if table.running else table.now - table.visited_at > EVENING_GAP_SECONDS
    if table.group.kept and over:
        game.clear(table)
        table.log = ()
        seats.remove(table, *table.held_seats)
        restore(table)
