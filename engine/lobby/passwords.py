"""Hashes table passwords away from the event loop, one at a time for each address."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from math import ceil
from time import thread_time
from typing import TypeVar
from weakref import WeakValueDictionary

from engine.lobby.limits import Limits, Rate
from engine.table import credentials
from engine.table.client_info import ClientInfo
from engine.table.credentials import Password
from engine.table.protocols import Clock

HASHES_PER_MINUTE = 240  # for one address, right or wrong
HASHES_AT_ONCE = 60


Charge = Callable[[float], None]  # takes the processor time that a hash took
Hashed = TypeVar("Hashed")


async def _in_thread(work: Callable[[], Hashed], charge: Charge) -> Hashed:
    def timed() -> tuple[Hashed, float]:
        began = thread_time()
        return work(), thread_time() - began

    result, seconds = await asyncio.to_thread(timed)
    charge(seconds)
    return result


class Passwords:
    def __init__(self, limits: Limits, clock: Clock) -> None:
        self._clock = clock
        self._hashes = Rate(HASHES_PER_MINUTE, HASHES_AT_ONCE)
        self._guesses = Rate(limits.guesses_per_minute, ceil(limits.guesses_per_minute / 2))
        self._queues: WeakValueDictionary[tuple[Rate, str], asyncio.Lock] = WeakValueDictionary()

    async def new(self, info: ClientInfo, text: str, charge: Charge) -> Password:
        async with self._turn(self._hashes, info):
            return Password(await _in_thread(lambda: credentials.hash_password(text), charge))

    async def check(self, info: ClientInfo, text: str, hashed: str, charge: Charge) -> Password:
        """A neighbour's wrong guesses make this wait, but never make it fail."""
        async with self._turn(self._guesses, info), self._turn(self._hashes, info):
            if not await _in_thread(lambda: credentials.password_matches(text, hashed), charge):
                raise credentials.wrong_password()
            self._guesses.spend(info.origin, self._clock.now(), cost=0 if info.trusted else -1)
        return Password(hashed)

    @asynccontextmanager
    async def _turn(self, rate: Rate, info: ClientInfo) -> AsyncIterator[None]:
        if info.trusted:
            yield
            return
        async with self._queues.setdefault((rate, info.origin), asyncio.Lock()):
            if seconds := rate.wait(info.origin, self._clock.now()):
                await self._sleep(seconds)
            rate.spend(info.origin, self._clock.now())
            yield

    async def _sleep(self, seconds: float) -> None:
        woken = asyncio.Event()
        timer = self._clock.call_later(seconds, woken.set)
        try:
            await woken.wait()
        finally:
            timer.cancel()
