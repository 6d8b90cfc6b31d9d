"""What the admin commands need of a running server."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from engine.lobby.lobby import Lobby
from engine.refusal import Refused
from engine.table.client_info import ClientInfo
from server.session.access import Access
from server.settings import Settings
from server.storage import Store
from tui.arrival import PublicAddress


class Connection(Protocol):
    @property
    def info(self) -> ClientInfo | None: ...
    @property
    def mode(self) -> str | None: ...
    @property
    def address(self) -> str: ...
    def drop(self, reason: Refused, /) -> None: ...


class Connections(Protocol):
    def __iter__(self) -> Iterator[Connection]: ...
    def __len__(self) -> int: ...
    def linked(self) -> Sequence[Connection]: ...


class Server(Protocol):
    @property
    def settings(self) -> Settings: ...
    @property
    def store(self) -> Store: ...
    @property
    def lobby(self) -> Lobby: ...
    @property
    def connections(self) -> Connections: ...
    @property
    def port(self) -> int: ...
    @property
    def web_port(self) -> int | None: ...
    @property
    def instance(self) -> str: ...

    @property
    def access(self) -> Access: ...

    def public_address(self) -> PublicAddress: ...

    async def check_login(self) -> None:
        """Logs in as a player would. Raises HostError."""

    async def reload(self) -> list[str]:
        """Returns the changed settings that need a restart. Raises HostError, having changed nothing."""
