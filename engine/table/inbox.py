"""The queue between tables and one viewer. Putting never waits, and never calls the viewer."""

import asyncio
from collections import deque
from typing import Literal

from msgspec import Struct

from engine.table.events import TableEvent
from engine.table.views import TableView

MESSAGES_KEPT = 128
EVENTS_KEPT = 512

Departure = Literal["left", "kicked", "replaced", "closed", "expired"]


class TableUpdate(Struct, frozen=True):
    view: TableView
    events: tuple[TableEvent, ...]


class Departed(Struct, frozen=True):
    """The viewer is no longer at `table`."""

    table: str
    reason: Departure


class LobbyChanged(Struct, frozen=True):
    pass


class Announcement(Struct, frozen=True):
    """From the host, already cleaned."""

    text: str


Message = TableUpdate | Departed | LobbyChanged | Announcement


class Inbox:
    __slots__ = ("_messages", "_waiter")

    def __init__(self) -> None:
        self._messages: deque[Message] = deque(maxlen=MESSAGES_KEPT)
        self._waiter: asyncio.Future[None] | None = None

    def put(self, message: Message) -> None:
        if len(self._messages) == MESSAGES_KEPT:
            last = self._messages[-1]
            if isinstance(last, TableUpdate) and isinstance(message, TableUpdate):
                # A viewer who lags gets fewer states, but the latest one and the events between.
                self._messages.pop()
                message = TableUpdate(message.view, (last.events + message.events)[-EVENTS_KEPT:])
        self._messages.append(message)
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    def drain(self) -> list[Message]:
        messages = list(self._messages)
        self._messages.clear()
        return messages

    async def wait(self) -> None:
        """Returns once there is something to drain. For one reader."""
        while not self._messages:
            self._waiter = asyncio.get_running_loop().create_future()
            await self._waiter
