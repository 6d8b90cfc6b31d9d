"""Frames on their way to one browser. Sessions write without waiting, and aiohttp can only be awaited."""

import asyncio
from collections import deque
from contextlib import suppress

from aiohttp import web


class Outbox:
    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport) -> None:
        self._socket = socket
        self._transport = transport
        self._frames: deque[bytes | str] = deque()
        self._queued = 0
        self._changed = asyncio.Event()
        self.is_closed = False

    @property
    def unsent(self) -> int:
        return self._queued + (0 if self._transport.is_closing() else self._transport.get_write_buffer_size())

    def put(self, frame: bytes | str) -> None:
        if not self.is_closed:
            self._frames.append(frame)
            self._queued += len(frame)
            self._changed.set()

    def close(self) -> None:
        """What has been put is still sent."""
        self.is_closed = True
        self._changed.set()

    async def run(self) -> None:
        with suppress(ConnectionError):
            while self._frames or not self.is_closed:
                if not self._frames:
                    self._changed.clear()
                    await self._changed.wait()
                    continue
                frame = self._frames.popleft()
                self._queued -= len(frame)
                await (
                    self._socket.send_str(frame) if isinstance(frame, str) else self._socket.send_bytes(frame)
                )
            await self._socket.close()
