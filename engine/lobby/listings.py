"""The lobby's list of tables. It is made from their stored form, whether they are in memory or not."""

from contextlib import suppress

from msgspec.structs import replace

from engine.lobby.directory import Directory
from engine.lobby.summary import listing_of
from engine.refusal import Refused
from engine.table.client_info import ClientInfo
from engine.table.people import People
from engine.table.stored import StoredSeat, StoredTable
from engine.table.views import Listing
from engine.text import fold

LISTINGS_SHOWN = 200
OWN_READ_AT_MOST = 50


def seat_at(table: StoredTable, person_id: str) -> StoredSeat | None:
    people = People(table.people)
    seats = (
        seat for seat in table.seats if people.are_one(people.by_id[seat.person], people.by_id[person_id])
    )
    return next(seats, None)


class Listings:
    def __init__(self, tables: Directory) -> None:
        self._tables = tables
        self._listed: list[Listing] | None = None

    def changed(self) -> None:
        self._listed = None

    def shown_to(self, info: ClientInfo | None) -> list[Listing]:
        """The player's own tables, then the listed ones, those that can be joined now first."""
        mine = [self._own_listing(*each) for each in self.places_of(info)] if info else []
        mine.sort(key=lambda each: (not each.my_turn, not each.present))
        names = {each.name for each in mine}
        return mine + [each for each in self._public() if each.name not in names]

    def places_of(self, info: ClientInfo) -> list[tuple[StoredTable, StoredSeat | None]]:
        """Where the player has a seat, and the kept tables that they are a member of."""
        tables, places = self._tables, []
        known = [table.saved for table in tables.loaded.values() if table.people.of(info)]
        with suppress(Refused):  # the tables in play can still be joined
            names = tables.journal.names_of(info.id)[:OWN_READ_AT_MOST]
            known += filter(None, [tables.peek(name) for name in names if fold(name) not in tables.loaded])
        for table in known:
            people = People(table.people)
            if person := people.of(info):
                seat = seat_at(table, person.id)
                if seat or (table.group.kept and people.is_member(person)):
                    places.append((table, seat))
        return places

    def _own_listing(self, table: StoredTable, seat: StoredSeat | None) -> Listing:
        live = self._tables.loaded.get(fold(table.name))
        return replace(
            listing_of(table, in_memory=live is not None),
            mine=True,
            my_turn=bool(seat and not seat.left and table.game and table.game.turn == seat.id),
            present=tuple(live.people.name(each.person) for each in live.seating.viewers) if live else (),
        )

    def _public(self) -> list[Listing]:
        if self._listed is None:
            loaded = self._tables.loaded.values()
            listed = [listing_of(table.saved, in_memory=True) for table in loaded if table.settings.listed]
            listed += [each.listing for each in self._tables.resting.values() if each.listed]
            listed.sort(
                key=lambda each: (each.phase == "playing", each.players >= each.seats, fold(each.name))
            )
            self._listed = listed[:LISTINGS_SHOWN]
        return self._listed
