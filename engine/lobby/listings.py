"""The lobby's list of tables."""

from contextlib import suppress

from msgspec.structs import replace

from engine.lobby.directory import Directory
from engine.lobby.summary import listing_of, stored_listing
from engine.refusal import Refused
from engine.table.client_info import ClientInfo
from engine.table.views import Listing
from engine.text import fold

LISTINGS_SHOWN = 200


class Listings:
    def __init__(self, tables: Directory) -> None:
        self._tables = tables
        self._listed: list[Listing] | None = None

    def changed(self) -> None:
        self._listed = None

    def shown_to(self, info: ClientInfo | None) -> list[Listing]:
        """The player's own tables, then the listed ones, those that can be joined now first."""
        mine = self.own(info) if info else []
        names = {each.name for each in mine}
        return mine + [each for each in self._public() if each.name not in names]

    def own(self, info: ClientInfo) -> list[Listing]:
        """Where the player has a seat, and the kept tables that they are a member of."""
        tables, player_id = self._tables, info.id
        own = [
            replace(listing_of(table), mine=True, present=tuple(each.name for each in table.seating.viewers))
            for table in tables.loaded.values()
            if table.belongs_to(player_id)
        ]
        with suppress(Refused):  # the tables in play can still be joined
            own += [
                replace(stored_listing(stored), mine=True)
                for stored in tables.journal.tables_of(player_id)
                if fold(stored.name) not in tables.loaded and not tables.has_expired(stored)
                if stored.kept or any(seat.holder == player_id for seat in stored.seats)
            ]
        return sorted(own, key=lambda each: not each.present)

    def _public(self) -> list[Listing]:
        if self._listed is None:
            listed = [listing_of(table) for table in self._tables.loaded.values() if table.settings.listed]
            listed += [each.listing for each in self._tables.resting.values() if each.listed]
            listed.sort(
                key=lambda each: (each.phase == "playing", each.players >= each.seats, fold(each.name))
            )
            self._listed = listed[:LISTINGS_SHOWN]
        return self._listed
