"""What a session needs of SSH or a websocket."""

from typing import Protocol

from engine.refusal import Refused


class Transport(Protocol):
    """No method raises, even once the client is gone."""

    @property
    def unsent(self) -> int:
        """Bytes that were written and have not left yet."""

    def write(self, data: bytes) -> None: ...

    def write_error(self, data: bytes) -> None:
        """Text for a person, apart from what a program reads."""

    def pause_reading(self) -> None:
        """Only asked of the API and of pipes, never of a terminal or a browser."""

    def resume_reading(self) -> None: ...

    def close(self, status: int, reason: Refused | None) -> None:
        """The session has ended, and the client has been told `reason`. Called once."""

    def abort(self, reason: Refused) -> None:
        """Hangs up without waiting for what is unsent, and then calls the session's `connection_lost`."""

    async def wait_closed(self) -> None:
        """Until the client has had the last words."""


class NoTransport:
    """Stands in for the transport of a session whose link is down."""

    unsent = 0

    def write(self, data: bytes) -> None: ...

    def write_error(self, data: bytes) -> None: ...

    def pause_reading(self) -> None: ...

    def resume_reading(self) -> None: ...

    def close(self, status: int, reason: Refused | None) -> None: ...

    def abort(self, reason: Refused) -> None: ...

    async def wait_closed(self) -> None: ...
