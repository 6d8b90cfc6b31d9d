"""What joins an SSH session to a front end: the screen, plain mode or the API."""

from typing import Protocol

from engine.refusal import Refused


class Link(Protocol):
    """The way to one client."""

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
        """Takes SSH's numbers as they come."""

    def resume(self) -> None: ...

    def stop(self, reason: Refused | None = None) -> None:
        """Makes `run` restore the terminal, tell the client `reason`, and return soon."""

    async def run(self) -> int:
        """Serves the client, and returns the exit status. The session then closes the visitor."""
