"""Anyone who finds a kept table empty owns it for now. Its group still finds its own rules again."""

from msgspec.structs import replace

from engine.options import Changes
from engine.table.changes import game
from engine.table.events import Events, Happened
from engine.table.group import Member
from engine.table.state import TableState
from engine.table.stored import UsualOptions


def after_change(table: TableState, by: Member | None) -> UsualOptions | None:
    """What is to come back later, if `by` now changes the options or adds a bot."""
    if not table.group.kept or (by and by.in_group):
        return table.usual if table.group_returned else None
    now = UsualOptions(rules=table.rules, settings=table.settings, members_made=table.group.members_made)
    return table.usual or now


def amended(usual: UsualOptions, rules: Changes, settings: Changes) -> UsualOptions:
    """With what one of the group has changed while they were still to come back."""
    changed = usual.settings.changed(settings, trusted=True)
    return replace(usual, rules=usual.rules.changed(rules), settings=changed)


def note_arrival(table: TableState, member: Member) -> Events:
    """Called before the member has a place, since the usual options may have more room for them."""
    others = (viewer.member for viewer in table.seating.viewers if viewer.member is not member)
    if table.usual and member.in_group and not any(each and each.in_group for each in others):
        table.group_returned = True
    if table.running or not table.group_returned:
        return ()
    return (Happened(member.name, "options"),) if restore(table) else ()


def before_start(table: TableState, by: str) -> Events:
    """For a group that came during the last game, whose ending had to stay. No seat changes."""
    return (Happened(by, "options"),) if table.group_returned and _restore_options(table) else ()


def restore(table: TableState) -> bool:
    """Between games. Says whether there was anything to restore."""
    usual, seating = table.usual, table.seating
    if usual:
        for seat in [each for each in seating.seats if each.bot and each.member.id > usual.members_made]:
            seating.remove_seat(seat)
        for seat in seating.held_seats:
            if seating.taken >= usual.settings.seats and not seat.member.in_group:
                seating.remove_seat(seat)
    return _restore_options(table)


def _restore_options(table: TableState) -> bool:
    usual, table.usual, table.group_returned = table.usual, None, False
    if usual:
        game.clear(table)
        table.rules = usual.rules
        table.settings = replace(usual.settings, seats=max(usual.settings.seats, table.seating.taken))
    return usual is not None
