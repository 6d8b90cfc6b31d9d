"""What joins a session to a front end: the screen, plain mode or the API."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time
from typing import Protocol, runtime_checkable

from engine.refusal import Refused


class Budget(Protocol):
    """The processor time that a client's address may use."""

    def charge(self, seconds: float) -> None:
        """Takes processor time that has just been used."""

    def delay(self) -> float:
        """Seconds to wait before more optional work, or 0. After waiting, ask again."""


class _Unlimited:
    def charge(self, seconds: float) -> None:
        """Nothing is counted."""

    def delay(self) -> float:
        return 0


UNLIMITED: Budget = _Unlimited()


@contextmanager
def charged_to(budget: Budget) -> Iterator[None]:
    """For a block that never waits, or it would pay for others' work."""
    began = thread_time()
    try:
        yield
    finally:
        budget.charge(thread_time() - began)


async def wait_for_credit(budget: Budget) -> None:
    while seconds := budget.delay():
        await asyncio.sleep(seconds)


class Link(Protocol):
    """The way to one client."""

    @property
    def budget(self) -> Budget:
        """The session charges what `feed` does at once. The front end charges all that it does later."""

    def write(self, data: bytes) -> None:
        """Never raises and never waits. Does nothing once the client is gone."""

    @property
    def stalled(self) -> bool:
        """Too much is still unsent. When that has passed, the front end's `resume` is called."""


class FrontEnd(Protocol):
    """The session calls these from the event loop, possibly before `run` has begun. None of them waits."""

    def feed(self, data: bytes) -> None: ...

    def end_input(self) -> None:
        """The client will send no more, but may still be reading."""

    def resize(self, columns: int, rows: int) -> None:
        """Takes the client's numbers as they come."""

    def resume(self) -> None: ...

    def stop(self, reason: Refused | None = None) -> None:
        """Makes `run` restore the terminal, tell the client `reason`, and return soon."""

    async def run(self) -> int:
        """Serves the client, and returns the exit status. The session then closes the client."""


@runtime_checkable
class Resumable(Protocol):
    """A front end that can outlive its link. The link is `stalled` while it is down."""

    def suspend(self) -> None:
        """The link is down. Input that was not finished must do nothing."""

    def redraw(self) -> None:
        """There is a new link, at whose far end nothing is showing."""
