"""Carries out the host's requests."""

import asyncio
import logging
import os
import statistics
import time
from contextlib import suppress
from importlib.metadata import version

from engine.refusal import Refused
from engine.table.table import Table
from engine.text import quoted
from server.admin import admitting, invitations, members, messages, people, vitals
from server.admin.messages import AdminError, Answer, Request, Row
from server.admin.server import Server
from server.admin.tables import table_rows
from server.admin.wording import counted
from server.entry import entry_lines

log = logging.getLogger("mia.admin")


class AdminControls:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._started = time.monotonic()
        self._version = version("mia-ssh")  # now, since an upgrade replaces the files under a running server

    async def answer(self, request: Request) -> Answer:
        """Raises AdminError, HostError, Refused or StorageError, having changed nothing."""
        server = self._server
        match request:
            case messages.Status(seconds):
                return self._status(await vitals.loop_lags(seconds))
            case messages.Health(seconds):
                return await self._health(seconds)
            case messages.Reload():
                return await self._reload()
            case messages.Announce(text):
                server.lobby.announce(text)
                log.info("announcement sent")
                return f"Told {counted(len(server.lobby.clients), 'connection')}."
            case messages.Tables():
                return await table_rows(server)
            case messages.Close(name):
                closed = self._table(name)
                closed.close("closed")
                return f"Closed {closed.name}."
            case messages.Players():
                return people.player_rows(server)
            case messages.Kick(name, table):
                return (
                    people.kick(server, name) if table is None else people.kick_from(self._table(table), name)
                )
            case messages.Bans():
                return people.ban_rows(server)
            case messages.Ban(target, note):
                return people.ban(server, target, note)
            case messages.Unban(target):
                return people.unban(server, target)
            case messages.Invite():
                return invitations.invite(server, request)
            case messages.Code(table, name):
                return members.make_code(server, self._table(table), name)
            case messages.Invitations():
                return invitations.invitation_rows(server)
            case messages.Admitted():
                return invitations.admitted_rows(server)
            case messages.Revoke(invitation, admitted):
                return invitations.revoke(server, invitation, admitted=admitted)
            case messages.RevokePerson(person, admitted):
                return invitations.revoke_person(server, person, admitted=admitted)
            case messages.Admit(names, everyone):
                return await admitting.admit(server, names, everyone=everyone)

    def _table(self, name: str) -> Table:
        if table := self._server.lobby.find(name):
            return table
        raise AdminError(f"There is no table called {quoted(name)}. `mia admin tables` lists them.")

    async def _health(self, seconds: float) -> str:
        self._server.store.check()
        try:
            async with asyncio.timeout(seconds):
                await self._server.check_login()
        except TimeoutError:
            raise AdminError(f"Players cannot enter: a login took more than {seconds:g} s.") from None
        return "Players can enter, and moves are stored."

    async def _reload(self) -> str:
        server, lines = self._server, ["Reloaded the settings."]
        if waiting := await server.reload():
            lines[0] += f" These change only at a restart: {', '.join(waiting)}."
        lines += entry_lines(server.access.describe(), server.public_address())
        return "\n".join([*lines, *await admitting.offer(server)])

    def _status(self, lags: list[float]) -> Row:
        server, store = self._server, self._server.store
        tables = [table.public for table in server.lobby.tables.values()]
        kept = stored = set_aside = None
        with suppress(Refused):  # "storage" below says why
            kept, set_aside = store.journal.count(True), store.journal.count_set_aside()
            stored = kept + store.journal.count(False)
        return {
            "version": self._version,
            "pid": os.getpid(),
            "instance": server.instance,
            "port": server.port,
            "web_port": server.web_port,
            "who_may_enter": server.access.describe(),
            "ssh": server.public_address().command("NAME"),
            "url": server.public_address().url,
            "uptime_seconds": round(time.monotonic() - self._started),
            "connections": len(linked := server.connections.linked()),
            "players": sum(each.info is not None for each in linked),
            "tables": len(tables) if stored is None else stored,
            "kept_tables": kept,
            "tables_in_memory": len(tables),
            "games_running": sum(table.phase == "playing" for table in tables),
            "bots": sum(seat.bot is not None for table in tables for seat in table.seats),
            "bans": len(store.bans.notes),
            "memory_mb": round(vitals.memory_bytes() / 2**20, 1),
            "cpu_seconds": round(time.process_time(), 1),
            "loop_lag_ms": round(statistics.median(lags) * 1000, 1),
            "loop_lag_max_ms": round(max(lags) * 1000, 1),
            "storage": store.database.fault or "ok",
            "database_mb": round(store.database.size / 2**20, 1),
            "unsaved_tables": store.backlog.unsaved_tables,
            "lost_saves": store.backlog.lost,
            "tables_set_aside": set_aside,
        }
