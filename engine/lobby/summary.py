"""The little that the lobby needs to know of a table, whether it is in memory or only in the journal."""

from msgspec import Struct

from engine.table.pace import expires_at
from engine.table.stored import StoredTable
from engine.table.views import Listing


class Summary(Struct, frozen=True, kw_only=True):
    name: str
    listing: Listing
    listed: bool
    opened_by: str
    opened_from: str | None
    empty_since: float | None  # None while a player is there
    deserted: bool  # not even a spectator is
    expected: int  # players who may be on their way back to a running game
    expires_at: float | None
    step: int


def listing_of(table: StoredTable, *, in_memory: bool) -> Listing:
    running, is_cleared = bool(table.game and table.game.turn), table.group.kept and not in_memory
    return Listing(
        name=table.name,
        rules=table.rules,
        phase="playing" if running else "over" if table.game else "waiting",
        players=sum(running or not (seat.left or is_cleared) for seat in table.seats),
        seats=table.settings.seats,
        locked=table.password_hash is not None,
        kept=table.group.kept,
    )


def summary_of(table: StoredTable, empty_since: float | None, *, deserted: bool = True) -> Summary:
    listing, bots = listing_of(table, in_memory=True), {each.id for each in table.people if each.bot}
    return Summary(
        name=table.name,
        listing=listing,
        listed=table.settings.listed,
        opened_by=table.opened_by,
        opened_from=table.opened_from,
        empty_since=empty_since,
        deserted=deserted,
        expected=sum(not (seat.left or seat.id in bots) for seat in table.seats)
        * (listing.phase == "playing"),
        expires_at=expires_at(empty_since, ever_started=table.games > 0),
        step=table.step,
    )
