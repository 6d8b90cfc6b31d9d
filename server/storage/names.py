"""Finds accounts by their players' names, for the host."""

from engine.text import fold
from server.storage import devices
from server.storage.database import Database


def accounts_called(database: Database, name: str) -> list[str]:
    with database.reading() as connection:
        query = "SELECT DISTINCT key FROM players WHERE folded_name = ? ORDER BY seen_at DESC"
        return [account for (account,) in connection.execute(query, (fold(name),))]


def devices_of(database: Database, account: str) -> list[str]:
    with database.reading() as connection:
        return [device for device, _, _ in devices.of_account(connection, account)]
