"""Who is connected, and whether there is room for one more.

A connection is *waiting* while it has no session. Waiting ones have their own limits and take no
player's place; past those limits an old one makes way, so that they cannot keep a newcomer out either.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Protocol

from engine.game.play import MAX_PLAYERS
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo
from engine.table.limits import Rate
from engine.table.protocols import Clock, Timer
from server.logs import RationedLog
from server.peer import Peer
from server.settings import Settings

FAREWELL_SECONDS = 2.5
IDLE_SECONDS = 60  # without input, before a session of a small group has to make room


def connected_again() -> Refused:
    return Refused(Code.LIMIT_REACHED, "You have connected again from somewhere else.")


class Connected(Protocol):
    """As the host's controls see a session or a waiting connection."""

    @property
    def peer(self) -> Peer: ...

    @property
    def address(self) -> str: ...

    @property
    def mode(self) -> str: ...

    @property
    def info(self) -> ClientInfo | None: ...

    def drop(self, reason: Refused) -> None: ...


class Waiting(Connected, Protocol):
    @property
    def is_silent(self) -> bool:
        """It has not even given a name."""


class Playing(Connected, Protocol):
    @property
    def active_at(self) -> float: ...

    @property
    def is_detached(self) -> bool:
        """Its link is down, and it waits for its client to come back."""

    async def wait_closed(self) -> None: ...


class Registry:
    def __init__(self, settings: Callable[[], Settings], clock: Clock, log: RationedLog) -> None:
        self.sessions: dict[Playing, None] = {}  # in order of arrival
        self._settings = settings
        self._clock = clock
        self._log = log
        self._sessions_at: Counter[str] = Counter()  # by origin
        self._waiting: dict[str, dict[Waiting, Timer]] = {}  # by origin, the oldest first
        self._waiting_count = 0
        self._spares: dict[Playing, str] = {}  # those let in past a limit, and for whose seat
        self._arrivals = Rate(settings().connections_per_minute, settings().connections_per_minute)
        self._closing: Refused | None = None

    def __iter__(self) -> Iterator[Connected]:
        """A snapshot, so that each may be dropped on the way."""
        return iter([*self.sessions, *(each for near in self._waiting.values() for each in near)])

    def __len__(self) -> int:
        return len(self.sessions) + self._waiting_count

    def linked(self) -> list[Connected]:
        """Without the sessions that wait for their client to come back."""
        detached = {each for each in self.sessions if each.is_detached}
        return [each for each in self if each not in detached]

    def check_pace(self, peer: Peer) -> None:
        if not peer.trusted and not self._arrivals.allows(peer.origin, self._clock.now()):
            self._log.note("refused: connecting too often", address=peer.address)
            raise Refused(Code.TOO_FAST, "Too many connections from your address. Try again in a minute.")

    # Waiting connections

    def start_waiting(self, connection: Waiting) -> None:
        if self._closing:
            return
        settings, peer = self._settings(), connection.peer
        near = self._waiting.get(peer.origin, {})
        if len(near) >= settings.logins_per_address and not peer.trusted:
            self._drop_one(near)
        elif self._waiting_count >= settings.max_logins:
            self._drop_one(max(self._waiting.values(), key=len))
        too_slow = Refused(Code.LIMIT_REACHED, "Logging in took too long.")
        timer = self._clock.call_later(settings.login_seconds, lambda: self._drop(connection, too_slow))
        self._waiting.setdefault(peer.origin, {})[connection] = timer
        self._waiting_count += 1

    def stop_waiting(self, connection: Waiting) -> None:
        near = self._waiting.get(connection.peer.origin, {})
        if connection in near:
            near.pop(connection).cancel()
            self._waiting_count -= 1
            if not near:
                del self._waiting[connection.peer.origin]

    def _drop_one(self, candidates: dict[Waiting, Timer]) -> None:
        """The oldest silent one, rather than someone who is typing a password."""
        oldest = min(candidates, key=lambda each: not each.is_silent)
        self._log.note("dropped: too many logins at once", address=oldest.address)
        self._drop(oldest, Refused(Code.LIMIT_REACHED, "Too many logins at once. Try again."))

    def _drop(self, connection: Waiting, reason: Refused) -> None:
        self.stop_waiting(connection)
        connection.drop(reason)

    # Sessions

    def find_room(self, peer: Peer, held_seat: Callable[[], str | None]) -> Callable[[Playing], None]:
        """Raises Refused, or returns what adds the session. Nobody makes way until that is called.

        `held_seat` names the seat that this client could return to. It is asked only at a limit.
        """
        if self._closing:
            raise self._closing
        full = None if peer.is_self else self._refusal(peer, spare=False)
        if full is None:
            return self._add
        if detached := self._detached_for(peer):
            return lambda session: self._add_instead(session, detached)
        if not self._refusal(peer, spare=True) and (seat := held_seat()):
            return lambda session: self._add_spare(session, seat)
        if not self._address_refusal(peer, spare=False) and (idler := self._idler_for(peer)):
            return lambda session: self._add_instead(session, idler)
        self._log.note("refused: no room", address=peer.address)
        raise full

    def remove(self, session: Playing) -> None:
        if session in self.sessions:
            del self.sessions[session]
            self._spares.pop(session, None)
            self._sessions_at[session.peer.origin] -= 1
            if not self._sessions_at[session.peer.origin]:
                del self._sessions_at[session.peer.origin]

    def _add(self, session: Playing) -> None:
        self.sessions[session] = None
        self._sessions_at[session.peer.origin] += 1

    def _add_spare(self, session: Playing, seat: str) -> None:
        for older in [each for each, held in self._spares.items() if held == seat]:
            older.drop(connected_again())
        self._spares[session] = seat
        self._add(session)

    def _add_instead(self, session: Playing, idler: Playing) -> None:
        self._log.note("dropped: idle on a full server", address=idler.address)
        self.remove(idler)
        idler.drop(
            Refused(
                Code.LIMIT_REACHED, "The server is full, and you were idle. Your seat is kept: connect again."
            )
        )
        self._add(session)

    def _detached_for(self, newcomer: Peer) -> Playing | None:
        """A session without a client keeps nobody out. At an address's limit, only one from there helps."""
        same_origin = bool(self._address_refusal(newcomer, spare=False))
        candidates = (
            each
            for each in self.sessions
            if each.is_detached and (each.peer.origin == newcomer.origin or not same_origin)
        )
        return min(candidates, key=lambda each: each.active_at, default=None)

    def _idler_for(self, newcomer: Peer) -> Playing | None:
        """The longest idle session of the busiest address, if that is busier than the newcomer's."""
        counts, idle_since = self._sessions_at, self._clock.now() - IDLE_SECONDS
        candidates = [
            each
            for each in self.sessions
            if not each.peer.trusted and (count := counts[each.peer.origin]) > counts[newcomer.origin] + 1
            # Or a key now and then would keep all the places of a crowded address.
            if each.active_at <= idle_since or count > MAX_PLAYERS
        ]
        return min(candidates, key=lambda each: (-counts[each.peer.origin], each.active_at), default=None)

    def _refusal(self, peer: Peer, *, spare: bool) -> Refused | None:
        settings = self._settings()
        if len(self.sessions) >= settings.max_sessions + spare * settings.spare_sessions:
            return Refused(Code.LIMIT_REACHED, "This server is full. Try again later.")
        return self._address_refusal(peer, spare=spare)

    def _address_refusal(self, peer: Peer, *, spare: bool) -> Refused | None:
        limit = self._settings().sessions_per_address
        if peer.trusted or self._sessions_at[peer.origin] < limit * (2 if spare else 1):
            return None
        return Refused(
            Code.LIMIT_REACHED, "Your address has {limit} sessions open, which is the limit.", limit=limit
        )

    async def dismiss(self, reason: Refused) -> None:
        """Tells everyone, and waits a little for that to reach them."""
        self._closing = reason
        sessions = list(self.sessions)
        for each in self:
            each.drop(reason)
        with suppress(TimeoutError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                for session in sessions:
                    await session.wait_closed()
