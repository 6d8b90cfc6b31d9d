"""What a change of name, or being forgotten, means for the tables that know a player."""

from msgspec.structs import replace

from engine.live.events import Happened
from engine.live.match import Match
from engine.live.people import Person
from engine.live.table import Table


def rename_at(table: Table, old: Person, new: Person) -> None:
    """A seat in a running game keeps the old name."""
    chair = table.seating.chair_of(old.id)
    assert chair
    chair.holder = new.id
    if table.phase != "playing" and chair.away:
        chair.name = ""
        chair.name = table.seating.free_name(new.name)
    table.publish()


def forget_at(table: Table, person: Person, played_as: str | None) -> None:
    """Leaves only the seat that `person` sits in, or may return to in a running game."""
    chair, match, playing = table.seating.chair_of(person.id), table.match, table.phase == "playing"
    played_as = played_as or (chair.played_as if chair else None)
    if table.opened_by == person.account:
        table.opened_by = f"forgotten {table.name}"
    if match and played_as:
        history = [
            replace(entry, roll=None) if entry.roll and entry.roll.by == played_as else entry
            for entry in match.history
        ]
        # Under a new id, so that the journal writes the whole history again.
        table.match = Match(match.game, show_rolls=match.show_rolls, history=history)
    if chair and chair.left:
        chair.holder = None
    elif chair and chair.away and not playing:
        table.seating.remove_chair(chair)
        table.publish(Happened(chair.name, "left"))
        return
    table.publish()
