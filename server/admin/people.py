"""The host's requests about who is connected: listing, kicking and banning."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress

from engine.refusal import Code, Refused
from engine.table.changes import arrivals
from engine.table.client_info import ClientInfo
from engine.table.table import Table
from engine.text import fold, printable, quoted
from server.admin.messages import AdminError, Row
from server.admin.server import Connection, Server
from server.admin.wording import clean_note, counted, some_of
from server.session.access import banned
from server.storage.bans import spelled
from server.storage.names import accounts_called

log = logging.getLogger("mia.admin")

HOST_NAME = "(host)"  # as the table's log shows it; no player's name can have brackets
_UNSTORED = " That could not be stored, and lasts only until the server stops: see `mia admin status`."


def _places(server: Server) -> dict[str, tuple[Table, str]]:
    """Each connection's table, and its name there."""
    return {
        viewer.info.connection: (table, table.people.name(viewer.person))
        for table in server.lobby.tables.values()
        for viewer in table.viewers
    }


def _keys(info: ClientInfo) -> set[str]:
    """The key that was proven, and the one to which it is linked."""
    return {key for key in (info.device, info.key) if key}


def player_rows(server: Server) -> list[Row]:
    places, rows = _places(server), []
    for connection in server.connections.linked():
        if info := connection.info:
            table, name = places.get(info.connection, (None, info.name))
            row: Row = {
                "name": name,
                "table": table.name if table else None,
                "seated": table is not None and any(seat.name == name for seat in table.public.seats),
                "mode": connection.mode,
                "address": connection.address,
                "key": info.key,
            }
            rows.append(row)
    return sorted(rows, key=lambda row: (str(row["table"] or ""), str(row["name"])))


def kick(server: Server, who: str) -> str:
    places, wanted = _places(server), fold(who)
    found = {}
    for connection in server.connections:
        if info := connection.info:
            _, name = places.get(info.connection, (None, info.name))
            if who and (wanted == fold(name) or who in (*_keys(info), connection.address)):
                found[connection] = info
    if not found:
        raise AdminError(
            f"Nobody connected is called {quoted(who, 64)}. For a bot or an empty seat, add --table."
        )
    people = {info.key or connection.address for connection, info in found.items()}
    if len(people) > 1 and any(who != connection.address for connection in found):
        raise AdminError(
            f"{len(people)} people are called {quoted(who)}. Add --table, or name a key or address "
            "from `mia admin players`."
        )
    disconnect(
        server, found, Refused(Code.KICKED, "The host has disconnected you. Ask them before you come back.")
    )
    log.info("kicked by the host who=%s connections=%d", printable(who), len(found))
    return f"Disconnected {counted(len(found), 'connection')}."


def _remove(table: Table, name: str) -> None:
    arrivals.kick(table, arrivals.here_named(table, name), HOST_NAME)
    table.publish()


def kick_from(table: Table, name: str) -> str:
    _remove(table, name)
    log.info("kicked by the host who=%s table=%s", printable(name), table.name)
    return f"Removed {printable(name)} from {table.name}."


def disconnect(server: Server, connections: Iterable[Connection], reason: Refused) -> None:
    """Takes each from its table too."""
    places = _places(server)
    for connection in connections:
        if connection.info and (place := places.get(connection.info.connection)):
            _remove(*place)
        connection.drop(reason)


def _target(text: str, keys_called: Callable[[str], list[str]]) -> str:
    """A key, an address or a network stands for itself. Anything else is a name."""
    with suppress(ValueError):
        return spelled(text)
    keys = keys_called(text)
    if len(keys) > 1:
        raise AdminError(f"{len(keys)} people are called {quoted(text)}. Name one's key: {some_of(keys)}.")
    if not keys:
        raise AdminError(
            f"{quoted(text, 64)} is no key, address or network, and no such player's name. "
            "`mia admin players` and `mia admin bans` list them."
        )
    return keys[0]


def _keys_called(server: Server, name: str) -> list[str]:
    """Somebody who is connected is meant rather than a namesake who is not."""
    places = _places(server)
    keys: dict[str, None] = {}
    for connection in server.connections:
        if (info := connection.info) and fold(places.get(info.connection, (None, info.name))[1]) == fold(
            name
        ):
            if info.key is None:
                raise AdminError(
                    f"{quoted(name)} is a guest, who has no key to ban. "
                    f"Ban the address {connection.address}, unless others share it."
                )
            keys[info.key] = None
    return list(keys) or accounts_called(server.store.database, name)


def ban_rows(server: Server) -> list[Row]:
    profiles = server.store.profiles
    return [
        {"target": target, "name": profiles.last_name(profiles.account_of(target)), "note": note}
        for target, note in server.store.bans.notes.items()
    ]


def ban(server: Server, target: str, note: str) -> str:
    bans = server.store.bans
    try:
        target = _target(target, lambda name: _keys_called(server, name))
        stored = bans.add(target, clean_note(note))
    except ValueError as error:
        raise AdminError(error) from None
    theirs = [
        each
        for each in server.connections
        if bans.has_address(each.address) or (each.info and any(map(bans.has_key, _keys(each.info))))
    ]
    disconnect(server, theirs, banned())
    log.info("banned target=%s connections=%d", spelled(target), len(theirs))
    done = f"Banned {spelled(target)}, and disconnected {counted(len(theirs), 'connection')}."
    return done if stored else done + _UNSTORED


def unban(server: Server, target: str) -> str:
    try:
        bans, database = server.store.bans, server.store.database
        target = _target(target, lambda name: list(filter(bans.has_key, accounts_called(database, name))))
        stored = bans.remove(target)
    except ValueError as error:
        raise AdminError(error) from None
    log.info("unbanned target=%s", spelled(target))
    return f"Unbanned {spelled(target)}.{'' if stored else _UNSTORED}"
