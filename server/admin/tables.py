"""Lists the tables in memory and those on disk, without loading any. A row holds nothing secret."""

import asyncio
from collections.abc import AsyncIterator
from math import inf

from engine.table.client_info import Profile
from engine.table.people import SOMEONE, People
from engine.table.stored import StoredTable
from engine.table.views import TableView
from engine.text import fold
from server.admin.messages import Row
from server.admin.server import Server
from server.admin.wording import moment

READ_AT_ONCE = 50  # between two turns of the event loop
_ALL = 10**9


async def every_table(server: Server) -> AsyncIterator[StoredTable]:
    journal = server.store.journal
    names = journal.idle(False, inf, _ALL) + journal.idle(True, inf, _ALL) + list(server.lobby.tables)
    for number, name in enumerate(dict.fromkeys(map(fold, names))):
        live = server.lobby.tables.get(name)
        if stored := live.saved if live else journal.peek(name):
            yield stored
        if number % READ_AT_ONCE == 0:
            await asyncio.sleep(0)


async def table_rows(server: Server) -> list[Row]:
    rows = {}
    async for stored in every_table(server):
        name = fold(stored.name)
        if live := server.lobby.tables.get(name):
            rows[name] = _row(stored, live.people.names(), live.public)
        else:
            rows[name] = _row(stored, _names(server, stored), None)
    return [rows[name] for name in sorted(rows)]


def _names(server: Server, table: StoredTable) -> dict[str, str]:
    people = People(table.people)
    found = server.store.profiles.look_up({each.named_after for each in people if each.named_after})
    people.profiles = {player: profile or Profile(SOMEONE) for player, profile in found.items()}
    return people.names()


def _row(table: StoredTable, names: dict[str, str], live: TableView | None) -> Row:
    phase = table.listing.phase
    present = {seat.name for seat in live.seats if not (seat.away or seat.bot)} if live else set()
    bots = {each.id for each in table.people if each.bot}
    return {
        "name": table.name,
        "phase": phase,
        "paused": live.paused if live else phase == "playing",
        "rules": table.rules.preset,
        "listed": table.settings.listed,
        "locked": table.password_hash is not None,
        "kept": table.group.kept,
        "visited": "now" if present else moment(table.visited_at) if table.visited_at else None,
        "owner": names.get(table.owner or ""),
        "watching": len(live.spectators) if live else 0,
        "seats": [
            names[seat.id] + ("(bot)" if seat.id in bots else "" if names[seat.id] in present else "(away)")
            for seat in table.seats
        ],
    }
