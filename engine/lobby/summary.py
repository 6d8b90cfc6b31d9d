"""The little that the lobby needs to know of a table, whether it is in memory or only in the journal."""

from msgspec import Struct

from engine.table.pace import expires_at
from engine.table.state import TableState
from engine.table.stored import StoredTable
from engine.table.views import Listing


class Summary(Struct, frozen=True, kw_only=True):
    listing: Listing
    listed: bool
    opened_by: str
    opened_from: str | None
    empty_since: float | None  # None while a player is there
    deserted: bool  # not even a spectator is
    expected: int  # players who may be on their way back to a running game
    expires_at: float | None
    step: int

    @property
    def name(self) -> str:
        return self.listing.name


def listing_of(table: TableState) -> Listing:
    return Listing(
        name=table.name,
        rules=table.rules,
        phase=table.phase,
        players=len(table.seating.seats) if table.running else table.seating.taken,
        seats=table.settings.seats,
        locked=table.password_hash is not None,
        kept=table.group.kept,
    )


def summary_of(table: TableState) -> Summary:
    return Summary(
        listing=listing_of(table),
        listed=table.settings.listed,
        opened_by=table.opened_by,
        opened_from=table.opened_from,
        empty_since=table.pace.empty_since,
        deserted=not table.seating.viewers,
        expected=len(table.seating.held_seats) if table.running else 0,
        expires_at=expires_at(table.pace.empty_since, ever_started=table.games > 0),
        step=table.step,
    )


def stored_listing(table: StoredTable) -> Listing:
    running = bool(table.game and table.game.turn)
    return Listing(
        name=table.name,
        rules=table.rules,
        phase="playing" if running else "over" if table.game else "waiting",
        players=sum(running or not (seat.left or table.kept) for seat in table.seats),
        seats=table.settings.seats,
        locked=table.password_hash is not None,
        kept=table.kept,
    )


def stored_summary(table: StoredTable, empty_since: float) -> Summary:
    listing = stored_listing(table)
    return Summary(
        listing=listing,
        listed=table.settings.listed,
        opened_by=table.opened_by,
        opened_from=table.opened_from,
        empty_since=empty_since,
        deserted=True,
        expected=sum(not (seat.bot or seat.left) for seat in table.seats)
        if listing.phase == "playing"
        else 0,
        expires_at=expires_at(empty_since, ever_started=table.games > 0),
        step=table.step,
    )
