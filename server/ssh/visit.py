"""Runs one front end on one channel. However that ends, the visitor is closed and nobody else is harmed."""

import asyncio
from collections.abc import Callable
from contextvars import Context
from typing import TYPE_CHECKING

from engine.lobby.client import Client
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo
from server.link import FrontEnd, Link
from server.ssh import intake
from server.ssh.idle import IdleWatch
from server.ssh.output import Output
from server.ssh.workarounds import Channel
from tui.text.language import Words, language_of

if TYPE_CHECKING:
    from server.ssh.connection import Connection

STOP_SECONDS = 2  # for a front end to restore the terminal, before it is cancelled

_running: set[asyncio.Task[None]] = set()  # the loop holds its tasks only weakly


def _crashed() -> Refused:
    return Refused(Code.UNAVAILABLE, "Something went wrong on the server. Your seat is kept: connect again.")


class Visit:
    def __init__(
        self,
        connection: "Connection",
        channel: Channel,
        visitor: Client,
        make_front_end: Callable[[Client, Link], FrontEnd],
        *,
        is_api: bool,
        on_end: Callable[[ClientInfo, Refused | None], None],
    ) -> None:
        settings, clock = connection.house.settings, connection.house.lobby.clock
        self.client = visitor
        self._house = connection.house
        self._channel = channel
        self._on_end: Callable[[ClientInfo, Refused | None], None] | None = on_end
        self._front_end: FrontEnd | None = None
        self._reason: Refused | None = None
        self._deadline: asyncio.TimerHandle | None = None
        self._bytes_received = 0
        self._flooded = False
        self._idle = IdleWatch(visitor, clock, settings.lobby_idle_seconds, self._stop_idler)
        self._output = Output(
            channel,
            connection.wire,
            settings,
            clock,
            on_recovery=self._resume,
            on_giving_up=connection.drop_for_not_reading,
        )
        is_terminal = channel.get_terminal_type() is not None
        metered = not connection.peer.trusted
        connection.traffic.note_session(metered=metered)
        self._paste_bytes = settings.paste_bytes if is_terminal and not is_api else None
        if is_api:
            self._input = intake.requests(self._feed, self._output, channel, settings, metered=metered)
        else:
            pipe = None if is_terminal else channel
            self._input = intake.keys(self._feed, self._output, pipe, settings, metered=metered)
        # A context of its own, because Textual finds "the" app in a context variable.
        context = Context()
        try:
            self._front_end = context.run(make_front_end, visitor, self._output)
        except Exception as error:
            self._log_crash(error)
        self._task = asyncio.get_running_loop().create_task(self._run(), context=context)
        _running.add(self._task)
        self._task.add_done_callback(_running.discard)

    def receive(self, data: bytes) -> None:
        self._bytes_received += len(data)
        self._idle.touch()
        self._input.put(data)
        if self._paste_bytes and self._input.backlog > self._paste_bytes:
            self._flooded = True
            self.stop(
                Refused(Code.TOO_LONG, "That was too much input at once. Your seat is kept: connect again.")
            )

    def end_input(self) -> None:
        self._input.end(lambda: self._tell(lambda front_end: front_end.end_input()))

    def resize(self, columns: int, rows: int) -> None:
        self._tell(lambda front_end: front_end.resize(columns, rows))

    def stop(self, reason: Refused | None) -> None:
        if self._deadline is None and self._front_end:
            self._reason = reason
            self._deadline = asyncio.get_running_loop().call_later(STOP_SECONDS, self._cancel)
            self._input.close()
            self._tell(lambda front_end: front_end.stop(reason))

    def abandon(self) -> None:
        """The link is dead. The table hears of it now, not when the front end has wound down."""
        self._output.close()
        self.stop(None)
        self._end(1)

    def _feed(self, data: bytes) -> None:
        self._tell(lambda front_end: front_end.feed(data))

    def _resume(self) -> None:
        self._tell(lambda front_end: front_end.resume())
        self._input.resume()

    def _stop_idler(self) -> None:
        self.stop(Refused(Code.LIMIT_REACHED, "You were idle in the lobby for a long time. Come back soon."))

    def _tell(self, call: Callable[[FrontEnd], None]) -> None:
        try:
            if self._front_end:
                call(self._front_end)
        except Exception as error:
            self._log_crash(error)
            self.stop(_crashed())

    def _log_crash(self, error: Exception) -> None:
        self._house.crowd.player_log.note("session crashed", name=self.client.info.name, crash=error)

    async def _run(self) -> None:
        status = None
        try:
            if self._front_end:
                status = await self._front_end.run()
        except Exception as error:
            self._log_crash(error)
        finally:
            self._front_end = None
            if self._deadline:
                self._deadline.cancel()
            self.client.close()
        if status is None and not self._channel.is_closing():
            apology = Words(language_of(self._channel.get_environment())).refusal(_crashed())
            self._channel.write_stderr(f"\r\n{apology}\r\n".encode())
        if self._flooded:
            await intake.swallow_paste(lambda: self._bytes_received)
        self._end(1 if status is None else status)

    def _cancel(self) -> None:
        self._task.cancel()
        self._end(1)

    def _end(self, status: int) -> None:
        on_end, self._on_end = self._on_end, None
        if on_end:
            self._idle.close()
            self._input.close()
            self._output.close()
            self._channel.exit(status)
            self.client.close()
            on_end(self.client.info, self._reason)
