"""Tries and hashes passwords. Each address waits its turn, and hashing is done away from the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from math import ceil
from time import thread_time
from typing import TypeVar
from weakref import WeakValueDictionary

from engine.table import credentials
from engine.table.client_info import ClientInfo
from engine.table.credentials import Password
from engine.table.limits import Limits, Rate
from engine.table.protocols import Clock

HASHES_PER_MINUTE = 240  # for one address, right or wrong
HASHES_AT_ONCE = 60

Charge = Callable[[float], None]  # takes the processor time that a hash took
Hashed = TypeVar("Hashed")


class Turns:
    """Lets an address do one thing at a time, at a rate. Past the rate it waits, and is never refused."""

    def __init__(self, rate: Rate, clock: Clock, *, successes_are_free: bool = False) -> None:
        self._rate = rate
        self._clock = clock
        self._successes_are_free = successes_are_free
        self.queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def take(self, origin: str, *, trusted: bool) -> AsyncIterator[None]:
        if trusted:
            yield
            return
        async with self.queues.setdefault(origin, asyncio.Lock()):
            if seconds := self._rate.wait(origin, self._clock.now()):
                woken = asyncio.Event()
                timer = self._clock.call_later(seconds, woken.set)
                try:
                    await woken.wait()
                finally:
                    timer.cancel()
            self._rate.spend(origin, self._clock.now())
            yield
            self._rate.spend(origin, self._clock.now(), cost=-self._successes_are_free)


class Passwords:
    """For tables."""

    def __init__(self, limits: Limits, clock: Clock) -> None:
        guesses = Rate(limits.guesses_per_minute, ceil(limits.guesses_per_minute / 2))
        self._guesses = Turns(guesses, clock, successes_are_free=True)
        self._hashes = Turns(Rate(HASHES_PER_MINUTE, HASHES_AT_ONCE), clock)

    async def new(self, info: ClientInfo, text: str, charge: Charge) -> Password:
        return Password(await self._in_thread(info, lambda: credentials.hash_password(text), charge))

    async def check(self, info: ClientInfo, text: str, hashed: str, charge: Charge) -> Password:
        async with self._guesses.take(info.origin, trusted=info.trusted):
            if not await self._in_thread(info, lambda: credentials.password_matches(text, hashed), charge):
                raise credentials.wrong_password()
        return Password(hashed)

    async def _in_thread(self, info: ClientInfo, work: Callable[[], Hashed], charge: Charge) -> Hashed:
        def timed() -> tuple[Hashed, float]:
            began = thread_time()
            return work(), thread_time() - began

        async with self._hashes.take(info.origin, trusted=info.trusted):
            result, seconds = await asyncio.to_thread(timed)
        charge(seconds)
        return result
