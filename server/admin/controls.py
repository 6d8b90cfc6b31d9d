"""Carries out the host's requests. Tables are described from their public views, which hold no secret."""

import logging
import os
import statistics
import time
from collections.abc import Iterable
from importlib.metadata import version
from typing import TYPE_CHECKING

from engine.refusal import Code, Refused
from engine.table.handle import kick
from engine.table.table import Table
from engine.table.views import TableView
from engine.text import fold, printable, quoted
from server.admin import messages, vitals
from server.admin.messages import AdminError, Answer, Request, Row
from server.storage.bans import spelled

if TYPE_CHECKING:
    from server.host import Host
    from server.ssh.connection import Connection
    from server.ssh.session import Session

log = logging.getLogger("mia.admin")

HOST_NAME = "(host)"  # as the table's log shows it; no player's name can have brackets
NOTE_LENGTH = 200
_UNSTORED = " That could not be stored, and lasts only until the server stops: see `mia admin status`."


class Controls:
    def __init__(self, host: "Host") -> None:
        self._host = host
        self._started = time.monotonic()
        self._version = version("mia-ssh")  # now, since an upgrade replaces the files under a running server

    async def answer(self, request: Request) -> Answer:
        """Raises AdminError or Refused, having changed nothing."""
        match request:
            case messages.Status(seconds):
                return self._status(await vitals.loop_lags(seconds))
            case messages.Tables():
                return [_table_row(table.public) for _, table in sorted(self._host.lobby.tables.items())]
            case messages.Players():
                return self._players()
            case messages.Bans():
                return [{"target": each, "note": note} for each, note in self._host.store.bans.notes.items()]
            case messages.Announce(text):
                self._host.lobby.announce(text)
                log.info("announcement sent")
                return f"Told {_counted(len(self._host.lobby.clients), 'connection')}."
            case messages.Kick(name, table):
                return self._kick(name) if table is None else _kick_from(self._table(table), name)
            case messages.Ban(target, note):
                return self._ban(target, printable(note[:NOTE_LENGTH]))
            case messages.Unban(target):
                return self._unban(target)
            case messages.Close(name):
                closed = self._table(name)
                closed.close("closed")
                return f"Closed {closed.name}."

    def _status(self, lags: list[float]) -> Row:
        host = self._host
        tables = [table.public for table in host.lobby.tables.values()]
        database = host.store.database
        return {
            "version": self._version,
            "pid": os.getpid(),
            "port": host.port,
            "who_may_enter": host.access.describe(),
            "uptime_seconds": round(time.monotonic() - self._started),
            "connections": len(host.connections),
            "players": len(host.lobby.clients),
            "tables": len(tables),
            "games_running": sum(table.phase == "playing" for table in tables),
            "bots": sum(seat.bot is not None for table in tables for seat in table.seats),
            "bans": len(host.store.bans.notes),
            "memory_mb": round(vitals.memory_bytes() / 2**20, 1),
            "cpu_seconds": round(time.process_time(), 1),
            "loop_lag_ms": round(statistics.median(lags) * 1000, 1),
            "loop_lag_max_ms": round(max(lags) * 1000, 1),
            "storage": database.fault or "ok",
            "database_mb": round(database.size / 2**20, 1),
            "unsaved_tables": sum(table.unsaved for table in tables),
            "tables_set_aside": host.store.journal.count_set_aside(),
        }

    def _places(self) -> dict[str, tuple[Table, str]]:
        """Each connection's table, and its name there."""
        return {
            member.info.connection: (table, member.name)
            for table in self._host.lobby.tables.values()
            for member in table.seating.viewers
        }

    def _players(self) -> list[Row]:
        places, rows = self._places(), []
        for connection in self._host.connections:
            if person := connection.info:
                table, name = places.get(person.connection, (None, person.name))
                row: Row = {
                    "name": name,
                    "table": table.name if table else None,
                    "seated": table is not None and any(seat.name == name for seat in table.public.seats),
                    "mode": connection.mode,
                    "address": connection.address,
                    "key": person.key,
                }
                rows.append(row)
        return sorted(rows, key=lambda row: (str(row["table"] or ""), str(row["name"])))

    def _table(self, name: str) -> Table:
        if table := self._host.lobby.find(name):
            return table
        raise AdminError(f"There is no table called {quoted(name)}. `mia admin tables` lists them.")

    def _kick(self, who: str) -> str:
        places, wanted = self._places(), fold(who)
        found = {}
        for connection in self._host.connections:
            if person := connection.info:
                _, name = places.get(person.connection, (None, person.name))
                if who and (wanted == fold(name) or who in (person.key, connection.address)):
                    found[connection] = person
        if not found:
            raise AdminError(
                f"Nobody connected is called {quoted(who, 64)}. For a bot or an empty seat, add --table."
            )
        people = {person.key or connection.address for connection, person in found.items()}
        if len(people) > 1 and any(who != connection.address for connection in found):
            raise AdminError(
                f"{len(people)} people are called {quoted(who)}. Add --table, or name a key or address "
                "from `mia admin players`."
            )
        self._throw_out(found, Refused(Code.KICKED, "The host has disconnected you."))
        log.info("kicked by the host who=%s connections=%d", printable(who), len(found))
        return f"Disconnected {_counted(len(found), 'connection')}."

    def _throw_out(self, connections: Iterable["Session | Connection"], reason: Refused) -> None:
        places = self._places()
        for connection in connections:
            if connection.info and (place := places.get(connection.info.connection)):
                kick(*place, by=HOST_NAME)
            connection.drop(reason)

    def _ban(self, target: str, note: str) -> str:
        bans = self._host.store.bans
        try:
            stored = bans.add(target, note)
        except ValueError as error:
            raise AdminError(error) from None
        banned = [
            each
            for each in self._host.connections
            if bans.has_address(each.address) or (each.info and bans.has_key(each.info.key))
        ]
        self._throw_out(banned, Refused(Code.NOT_ALLOWED, "The host has banned you from this server."))
        log.info("banned target=%s connections=%d", spelled(target), len(banned))
        done = f"Banned {spelled(target)}, and disconnected {_counted(len(banned), 'connection')}."
        return done if stored else done + _UNSTORED

    def _unban(self, target: str) -> str:
        try:
            stored = self._host.store.bans.remove(target)
        except ValueError as error:
            raise AdminError(error) from None
        log.info("unbanned target=%s", spelled(target))
        return f"Unbanned {spelled(target)}.{'' if stored else _UNSTORED}"


def _kick_from(table: Table, name: str) -> str:
    kick(table, name, by=HOST_NAME)
    log.info("kicked by the host who=%s table=%s", printable(name), table.name)
    return f"Removed {printable(name)} from {table.name}."


def _table_row(table: TableView) -> Row:
    return {
        "name": table.name,
        "phase": table.phase,
        "paused": table.paused,
        "rules": table.rules.preset,
        "listed": table.settings.listed,
        "locked": table.locked,
        "owner": table.owner,
        "watching": len(table.spectators),
        "seats": [
            seat.name + ("(bot)" if seat.bot else "(away)" if seat.away else "") for seat in table.seats
        ],
    }


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
