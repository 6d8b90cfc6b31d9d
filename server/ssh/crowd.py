"""Counts who is connected, and decides whether there is room for one more.

A connection is *waiting* while it has no session. Waiting ones have their own limits and take no
player's place; past those limits an old one makes way, so that they cannot keep a newcomer out either.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from engine.lobby.limits import Rate
from engine.refusal import Code, Refused
from engine.table.protocols import Clock, Timer
from server.logs import RationedLog
from server.peer import Peer
from server.settings import Settings

if TYPE_CHECKING:
    from server.ssh.connection import Connection
    from server.ssh.session import Session

FAREWELL_SECONDS = 2.5


class Crowd:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self.sessions: dict[Session, None] = {}  # in order of arrival
        self.player_log = RationedLog("mia.ssh", clock, per_minute=120, burst=600)
        self.stranger_log = RationedLog("mia.ssh", clock, per_minute=1, burst=10)
        self._settings = settings
        self._clock = clock
        self._connections: set[Connection] = set()
        self._waiting: dict[str, dict[Connection, Timer]] = {}  # by origin, the oldest first
        self._waiting_count = 0
        self._spares: dict[Session, str] = {}  # those let in past a limit, and for whose seat
        self._arrivals = Rate(settings.connections_per_minute, settings.connections_per_minute)
        self._closing: Refused | None = None

    def __iter__(self) -> Iterator["Session | Connection"]:
        """A snapshot, so that each may be dropped on the way."""
        return iter([*self.sessions, *(each for near in self._waiting.values() for each in near)])

    def __len__(self) -> int:
        return len(self.sessions) + self._waiting_count

    def check_pace(self, peer: Peer) -> None:
        if not peer.trusted and not self._arrivals.allows(peer.origin, self._clock.now()):
            self.stranger_log.note("refused: connecting too often", address=peer.address)
            raise Refused(Code.TOO_FAST, "Too many connections from your address. Try again in a minute.")

    # Connections

    def add(self, connection: "Connection") -> None:
        self._connections.add(connection)
        self._start_waiting(connection)

    def remove(self, connection: "Connection") -> None:
        self._connections.discard(connection)
        self._stop_waiting(connection)

    def _start_waiting(self, connection: "Connection") -> None:
        settings, peer = self._settings, connection.peer
        near = self._waiting.get(peer.origin, {})
        if len(near) >= settings.logins_per_address and not peer.trusted:
            self._evict_one(near)
        elif self._waiting_count >= settings.max_logins:
            self._evict_one(max(self._waiting.values(), key=len))
        too_slow = Refused(Code.LIMIT_REACHED, "Logging in took too long.")
        timer = self._clock.call_later(settings.login_seconds, lambda: connection.drop(too_slow))
        self._waiting.setdefault(peer.origin, {})[connection] = timer
        self._waiting_count += 1

    def _stop_waiting(self, connection: "Connection") -> None:
        near = self._waiting.get(connection.peer.origin, {})
        if connection in near:
            near.pop(connection).cancel()
            self._waiting_count -= 1
            if not near:
                del self._waiting[connection.peer.origin]

    def _evict_one(self, candidates: "dict[Connection, Timer]") -> None:
        """The oldest that has not even given a name, rather than someone who is typing a password."""
        victim = min(candidates, key=lambda each: each.login is not None)
        self.stranger_log.note("dropped: too many logins at once", address=victim.address)
        victim.drop(Refused(Code.LIMIT_REACHED, "Too many logins at once. Try again."))

    # Sessions

    def admit(self, session: "Session", held_seat: Callable[[], str | None]) -> None:
        """`held_seat` names the seat that this person could return to. It is asked only at a limit."""
        if self._closing:
            raise self._closing
        if full := self._refusal(session.connection.peer, spare=False):
            seat = None if self._refusal(session.connection.peer, spare=True) else held_seat()
            if seat is None:
                self.stranger_log.note("refused: no room", address=session.address)
                raise full
            for older in [each for each, held in self._spares.items() if held == seat]:
                older.drop(Refused(Code.LIMIT_REACHED, "You have connected again from somewhere else."))
            self._spares[session] = seat
        self.sessions[session] = None
        self._stop_waiting(session.connection)

    def release(self, session: "Session") -> None:
        if session not in self.sessions:
            return
        del self.sessions[session]
        self._spares.pop(session, None)
        connection = session.connection
        in_use = any(each.connection is connection for each in self.sessions)
        if connection.wire.is_open and not in_use and not self._closing:
            self._start_waiting(connection)

    def _refusal(self, peer: Peer, *, spare: bool) -> Refused | None:
        settings = self._settings
        if len(self.sessions) >= settings.max_sessions + spare * settings.spare_sessions:
            return Refused(Code.LIMIT_REACHED, "This server is full. Try again later.")
        if not peer.trusted:
            near = sum(each.connection.peer.origin == peer.origin for each in self.sessions)
            if near >= settings.sessions_per_address * (2 if spare else 1):
                return Refused(
                    Code.LIMIT_REACHED,
                    "Your address has {limit} sessions open, which is the limit.",
                    limit=settings.sessions_per_address,
                )
        return None

    async def dismiss(self, reason: Refused) -> None:
        """Tells everyone, waits a little for that to reach them, and hangs up."""
        self._closing = reason
        sessions, connections = list(self.sessions), list(self._connections)
        for each in self:
            each.drop(reason)
        with suppress(TimeoutError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                for session in sessions:
                    await session.wait_closed()
        for connection in connections:
            connection.drop(reason)
        for connection in connections:
            await connection.wire.wait_closed()
