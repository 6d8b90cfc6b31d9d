"""Runs one front end on one transport. However that ends, the client is closed and nobody else is harmed."""

import asyncio
from collections.abc import Callable
from contextvars import Context
from typing import cast

from engine.lobby.client import Client
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo
from engine.table.protocols import Timer
from server.link import UNLIMITED, FrontEnd, Resumable, charged_to
from server.session import front_ends
from server.session.access import Login
from server.session.context import ServerContext
from server.session.idle import IdleWatch
from server.session.input import (
    keys,
    keys_allowance,
    requests,
    requests_allowance,
    swallow_paste,
)
from server.session.output import Output
from server.session.registry import connected_again
from server.session.throttle import Throttle
from server.session.transport import NoTransport, Transport
from tui.arrival import Arrival
from tui.text.language import Words, language_of

STOP_SECONDS = 2  # for a front end to restore the terminal, before it is cancelled
DETACHED_SECONDS = 120  # that a browser's session waits for its page to come back


def _crashed() -> Refused:
    return Refused(Code.UNAVAILABLE, "Something went wrong on the server. Your seat is kept: connect again.")


def not_reading() -> Refused:
    return Refused(Code.LIMIT_REACHED, "Your connection could not keep up. Connect again.")


class Session:
    """Made by `admission.open_session`. Its transport calls `receive`, `end_input`, `resize`, and
    either `connection_lost` or `detach`."""

    def __init__(
        self,
        context: ServerContext,
        login: Login,
        client: Client,
        mode: front_ends.Mode,
        arrival: Arrival,
        transport: Transport,
    ) -> None:
        settings, clock = context.settings, context.lobby.clock
        self.peer = peer = login.peer
        self.device = login.device
        self.arrival = arrival
        self.client = client
        self.mode = mode
        self._context = context
        self._transport = transport
        self._language = language_of(arrival.env)
        self._front_end: FrontEnd | None = None
        self._reason: Refused | None = None
        self._deadline: asyncio.TimerHandle | None = None
        self._detached: Timer | None = None
        self._bytes_received = 0
        self._flooded = False
        self._ended = False
        self._idle = IdleWatch(client, clock, settings.lobby_idle_seconds, self._drop_idler)
        self._budget = context.budgets.of(peer)
        client.on_removed = lambda: self.drop(
            Refused(Code.NOT_ALLOWED, "That device has been removed. Connect again.")
        )
        client.on_work = self._budget.charge  # hashing, which is done in a thread
        self._output = Output(
            transport,
            self._budget,
            settings,
            clock,
            on_write=context.on_work,
            on_recovery=self._resume,
            on_giving_up=self._give_up,
        )
        is_typed = mode != "api" and (arrival.term is not None or arrival.browser)
        self._paste_bytes = settings.paste_bytes if is_typed else None
        self._input = self._open_input(is_typed)
        self._log("connected", key=client.info.key, mode=mode, via="web" if arrival.browser else None)
        # Variables of its own, because Textual finds "the" app in a context variable.
        variables = Context()
        try:
            with charged_to(self._budget):
                self._front_end = variables.run(
                    front_ends.create, mode, client, self._output, arrival, settings
                )
        except Exception as error:
            self._log("session crashed", crash=error)
        self._task = asyncio.get_running_loop().create_task(self._run(), context=variables)
        context.tasks.add(self._task)
        self._task.add_done_callback(context.tasks.discard)

    def _open_input(self, is_typed: bool) -> Throttle:
        settings, peer = self._context.settings, self.peer
        if self.mode == "api":
            allowances = [] if peer.trusted else [requests_allowance(settings)]
            return requests(self._feed, self._output, self._transport, allowances)
        allowances = [] if peer.trusted else [keys_allowance(settings)]
        throttle = keys(self._feed, self._output, None if is_typed else self._transport, allowances)
        if self.mode == "screen":
            # It queues keys and waits for the budget itself. Held back here, Esc and a key would become Alt.
            throttle.budget = UNLIMITED
        return throttle

    @property
    def info(self) -> ClientInfo:
        return self.client.info

    @property
    def address(self) -> str:
        return self.peer.address

    @property
    def is_detached(self) -> bool:
        return self._detached is not None

    @property
    def can_attach(self) -> bool:
        return isinstance(self._front_end, Resumable) and not (self._deadline or self._output.is_closed)

    @property
    def active_at(self) -> float:
        return self._idle.active_at

    async def wait_closed(self) -> None:
        await self._transport.wait_closed()

    def receive(self, data: bytes) -> None:
        self._bytes_received += len(data)
        self._idle.touch()
        self._input.put(data)
        if self._paste_bytes and self._input.backlog > self._paste_bytes:
            self._flooded = True
            self.drop(
                Refused(Code.TOO_LONG, "That was too much input at once. Your seat is kept: connect again.")
            )

    def end_input(self) -> None:
        self._input.end(lambda: self._tell(lambda front_end: front_end.end_input()))

    def resize(self, columns: int, rows: int) -> None:
        self._tell(lambda front_end: front_end.resize(columns, rows))

    def drop(self, reason: Refused | None) -> None:
        if self._deadline is None and self._front_end:
            self._reason = reason
            self._deadline = asyncio.get_running_loop().call_later(STOP_SECONDS, self._cancel)
            self._input.close()
            self._tell(lambda front_end: front_end.stop(reason))

    def connection_lost(self) -> None:
        """The table hears of it now, not when the front end has wound down."""
        self._output.close()
        self.drop(None)
        self._end(1)

    def detach(self) -> None:
        """The link is lost, but the front end waits for another. The table shows its player as away."""
        if not self.can_attach:
            self.connection_lost()
            return
        self._switch_to(NoTransport())
        self._detached = self._context.lobby.clock.call_later(DETACHED_SECONDS, self.connection_lost)
        self.client.set_away(True)

    def attach(self, transport: Transport) -> None:
        """Also before the server has noticed that the old link is dead."""
        self._transport.close(0, connected_again())
        self._switch_to(transport)
        self._idle.touch()
        self.client.set_away(False)
        self._tell(lambda front_end: cast(Resumable, front_end).redraw())

    def _switch_to(self, transport: Transport) -> None:
        self._stop_waiting()
        self._transport = transport
        self._output.switch_to(transport)
        self._input.discard()
        self._tell(lambda front_end: cast(Resumable, front_end).suspend())

    def _stop_waiting(self) -> None:
        if self._detached:
            self._detached.cancel()
            self._detached = None

    def _feed(self, data: bytes) -> None:
        self._tell(lambda front_end: front_end.feed(data))

    def _resume(self) -> None:
        self._tell(lambda front_end: front_end.resume())
        self._input.resume()

    def _give_up(self) -> None:
        self._context.stranger_log.note("dropped: not reading", address=self.address)
        self._transport.abort(not_reading())

    def _drop_idler(self) -> None:
        self.drop(Refused(Code.LIMIT_REACHED, "You were idle in the lobby for a long time. Come back soon."))

    def _tell(self, call: Callable[[FrontEnd], None]) -> None:
        try:
            if self._front_end:
                with charged_to(self._budget):
                    call(self._front_end)
        except Exception as error:
            self._log("session crashed", crash=error)
            self.drop(_crashed())

    def _log(self, event: str, *, crash: Exception | None = None, **fields: object) -> None:
        if crash or not self.peer.is_self:
            self._context.player_log.note(
                event, crash=crash, name=self.info.name, address=self.address, **fields
            )

    async def _run(self) -> None:
        status = None
        try:
            if self._front_end:
                if self.mode == "screen":
                    await self._wait_to_start()
                status = await self._front_end.run()
        except Exception as error:
            self._log("session crashed", crash=error)
        finally:
            self._front_end = None
            if self._deadline:
                self._deadline.cancel()
            self.client.close()
        if status is None:
            self._reason = _crashed()
            self._transport.write_error(f"\r\n{Words(self._language).refusal(self._reason)}\r\n".encode())
        if self._flooded:
            await swallow_paste(lambda: self._bytes_received)
        self._end(1 if status is None else status)

    async def _wait_to_start(self) -> None:
        while self._deadline is None and (seconds := self._budget.delay()):
            await asyncio.sleep(min(seconds, STOP_SECONDS / 4))  # awake in time to say goodbye

    def _cancel(self) -> None:
        self._task.cancel()
        self._end(1)

    def _end(self, status: int) -> None:
        if not self._ended:
            self._ended = True
            self._stop_waiting()
            self._idle.close()
            self._input.close()
            self._output.close()
            self.client.close()
            self.client.on_removed = lambda: None  # or the two would hold each other until a full collection
            self._context.registry.remove(self)
            self._transport.close(status, self._reason)
            self._log("disconnected", reason=self._reason and self._reason.code)
