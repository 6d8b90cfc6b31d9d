"""Lists the tables in memory and those on disk, without loading any. A row holds nothing secret."""

import asyncio
from math import inf

from engine.table.stored import StoredTable
from engine.table.views import TableView
from engine.text import fold
from server.admin.messages import Row
from server.admin.server import Server
from server.admin.wording import moment

READ_AT_ONCE = 50  # between two turns of the event loop
_ALL = 10**9


async def table_rows(server: Server) -> list[Row]:
    journal, rows = server.store.journal, {}
    for number, name in enumerate(journal.idle(False, inf, _ALL) + journal.idle(True, inf, _ALL)):
        if stored := journal.peek(name):
            rows[fold(name)] = _row(stored, None)
        if number % READ_AT_ONCE == 0:
            await asyncio.sleep(0)
    for name, table in server.lobby.tables.items():
        rows[name] = _row(table.stored(), table.public)
    return [rows[name] for name in sorted(rows)]


def _row(table: StoredTable, live: TableView | None) -> Row:
    phase = "waiting" if table.game is None else "playing" if table.game.turn else "over"
    present = {seat.name for seat in live.seats if not seat.away} if live else set()
    return {
        "name": table.name,
        "phase": live.phase if live else phase,
        "paused": live.paused if live else phase == "playing",
        "rules": table.rules.preset,
        "listed": table.settings.listed,
        "locked": table.password_hash is not None,
        "kept": table.kept,
        "visited": "now"
        if present - _bots(table)
        else moment(table.visited_at)
        if table.visited_at
        else None,
        "owner": table.owner,
        "watching": len(live.spectators) if live else 0,
        "seats": [
            seat.name + ("(bot)" if seat.bot else "" if seat.name in present else "(away)")
            for seat in table.seats
        ],
    }


def _bots(table: StoredTable) -> set[str]:
    return {seat.name for seat in table.seats if seat.bot}
