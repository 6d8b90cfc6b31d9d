"""A table's options, whether it is kept, and what becomes of its members."""

from msgspec.structs import replace

from engine.game.play import MAX_PLAYERS
from engine.options import Changes, out_of_range
from engine.refusal import Code, Refused
from engine.table import judge, pace
from engine.table.changes import game, seats, usual
from engine.table.client_info import ClientInfo, account_of
from engine.table.events import Events, Happened, Noted
from engine.table.group import EVENING_GAP_SECONDS, Member
from engine.table.protocols import Allowance
from engine.table.seating import Viewer
from engine.table.settings import TableSettings, password_hash
from engine.table.state import TableState
from engine.text import fold, quoted


def configure(table: TableState, rules: Changes, settings: Changes, *, trusted: bool) -> None:
    new_rules, new_settings = table.rules.changed(rules), table.settings.changed(settings, trusted=trusted)
    hashed = password_hash(settings["password"]) if "password" in settings else table.password_hash
    if new_settings.seats < table.seating.taken:
        raise out_of_range("seats", f"{table.seating.taken}-{MAX_PLAYERS}")
    if new_rules != table.rules:
        game.clear(table)
    table.rules, table.settings, table.password_hash = new_rules, new_settings, hashed
    if len(table.seating.seats) > new_settings.seats:
        table.seating.clear_unwanted()


def set_options(
    table: TableState, viewer: Viewer, rules: Changes, settings: Changes, allowance: Allowance
) -> Events:
    """Anyone who finds a kept table empty owns it, so only the founder may lock it or let it go."""
    group, keep = table.group, settings.get("keep")
    if group.kept and not table.is_founder(viewer) and (keep is False or "password" in settings):
        raise judge.founder_only(table)
    if keep is True and not group.kept:
        allowance.check_keeping(table.opened_by, table.opened_from)
    later = usual.after_change(table, viewer.member)
    configure(table, rules, settings, trusted=viewer.info.trusted)
    table.usual = later
    if later and viewer.member and viewer.member.in_group:
        table.usual = usual.amended(later, rules, settings)
    if not table.settings.keep:
        group.kept = table.keep_refused = False
    kept = begin_keeping(table, allowance) if keep and len(group.regulars) > 1 else ()
    return (Happened(viewer.name, "options"), *kept)


def begin_keeping(table: TableState, allowance: Allowance) -> Events:
    """Two people have finished a game here."""
    group = table.group
    if group.kept or not table.settings.keep or not group.regulars:
        return ()
    if group.founder not in group.regulars:
        group.founder = group.regulars[0]
    assert group.founder
    group.founder.outsider = False
    try:
        allowance.check_keeping(table.opened_by, table.opened_from)
    except Refused:
        told, table.keep_refused = table.keep_refused, True
        return () if told else (Noted(group.founder.name, "not_kept"),)
    group.kept, table.keep_refused, table.solo = True, False, False
    return (Noted(group.founder.name, "kept"),)


def begin_evening(table: TableState) -> bool:
    """Frees the seats of a kept table whose last evening is over, and says whether it did."""
    if table.running:
        over = table.is_due(pace.expires_at(table.pace.empty_since, ever_started=True))
    else:
        over = table.now - table.visited_at > EVENING_GAP_SECONDS
    if not (table.group.kept and over):
        return False
    game.clear(table)
    usual.restore(table)
    table.log.clear()
    for seat in table.seating.held_seats:
        table.seating.remove_seat(seat)
    return True


def _other_member(table: TableState, viewer: Viewer, name: str) -> Member:
    member = table.group.member_named(name)
    if member is None or member is viewer.member or member.bot:
        raise Refused(Code.NO_SUCH_PLAYER, "No other member is called {name}.", name=quoted(name))
    return member


def pass_table(table: TableState, viewer: Viewer, name: str) -> Events:
    member = _other_member(table, viewer, name)
    if member not in table.group.regulars:
        raise Refused(Code.NOT_ALLOWED, "{name} has not finished a game here yet.", name=member.name)
    table.group.pass_to(member)
    table.founder_returned = True
    # It must count against someone who can delete it.
    table.opened_by = account_of(member.holders[0]) if member.holders else f"passed {table.name}"
    return (Noted(viewer.name, "passed_table", member.name),)


def remove_member(table: TableState, viewer: Viewer, name: str) -> Events:
    member, seating = _other_member(table, viewer, name), table.seating
    if present := seating.viewer_of(member):
        seats.send_away(table, present, "kicked")
    if seat := seating.seat_of(member):
        seating.remove_seat(seat)
    seats.remove_member(table, member)
    return (Noted(viewer.name, "member_removed", member.name),)


def reset_standings(table: TableState, viewer: Viewer) -> Events:
    table.group.reset_standings()
    return (Noted(viewer.name, "standings_reset"),)


def rename(table: TableState, old: ClientInfo, new: ClientInfo) -> None:
    """A seat in a running game keeps the old name."""
    member = table.group.member_of(old.id)
    if member is None:
        return
    if (other := table.group.member_of(new.id)) and other is not member:
        other.holders = tuple(each for each in other.holders if each != new.id)  # who has no seat
    member.holders = tuple(new.id if each == old.id else each for each in member.holders)
    seat = table.seating.seat_of(member)
    if seat and seat.holder == old.id:
        seat.holder = new.id
    if seat and seat.away and not table.running:
        before, seat.name = seat.name, ""
        seat.name = table.free_name(new.name, member)
        table.bot_memory.rename(before, seat.name)
    elif seat is None:
        table.bot_memory.rename(member.name, new.name)
    known_as = member.name
    table.group.rename(member, seat.name if seat and not table.running else new.name, displace=False)
    _rename_first(table, known_as, member.name)


def drop_unknown_first(table: TableState) -> None:
    """Or the name of someone who was forgotten would stay at a kept table for months."""
    for settings in (table.settings, table.usual and table.usual.settings):
        if settings and settings.first and not table.group.member_named(settings.first):
            _rename_first(table, settings.first, None)


def _rename_first(table: TableState, old: str, new: str | None) -> None:
    """The setting `first` is a name, so it follows its member."""

    def renamed(settings: TableSettings) -> TableSettings:
        return replace(settings, first=new) if fold(settings.first or "") == fold(old) else settings

    table.settings = renamed(table.settings)
    if table.usual:
        table.usual = replace(table.usual, settings=renamed(table.usual.settings))


def forget(table: TableState, info: ClientInfo, played_as: str | None) -> Events:
    """Leaves only the seat that they sit in, or may return to in a running game."""
    if table.opened_by == info.account:
        table.opened_by = f"forgotten {table.name}"
    if table.match and played_as:
        table.match.erase_rolls(played_as)
    member, seating = table.group.member_of(info.id), table.seating
    if member is None:
        return ()
    seat, viewer = seating.seat_of(member), seating.viewer_of(member)
    seats.remove_member(table, member)
    if viewer and not seat:
        viewer.member = viewer.code = None
    if seat is None:
        return ()
    if seat.away and not table.running:
        seating.remove_seat(seat)
        return (Happened(seat.name, "left"),)
    seat.member = blank = table.add_member(seat.name)
    blank.played_as = seat.played_as if table.running else None
    if seat.left:
        seat.holder = seat.code_hash = None
    else:
        blank.holders, blank.code_hash = (seat.holder,) if seat.holder else (), seat.code_hash
        blank.admission = member.admission
    if viewer:
        viewer.member = blank
    return ()
