"""One browser's WebSocket, from its `hello` to the last words: the transport of its session."""

import asyncio
from dataclasses import replace

from aiohttp import WebSocketError, WSCloseCode, WSMessage, WSMsgType, web

from engine.refusal import Code, Refused
from server.link import charged_to
from server.peer import plain_address
from server.session.access import Login, password_needed
from server.session.admission import attach_session, find_session, identify, open_session
from server.session.context import ServerContext
from server.session.front_ends import Mode
from server.session.output import BUFFERS_AT_MOST
from server.session.session import Session, not_reading
from server.web import login, messages
from server.web.connection import Connection
from server.web.look import PageLook
from server.web.outbox import Outbox
from server.web.place import Whereabouts
from tui.page.link import Entered, PageLink, Pressed
from tui.text.language import Words, language_of

_NEXT: dict[Code, messages.Next] = {
    Code.UNAVAILABLE: "retry",
    Code.TOO_FAST: "retry",
    Code.PASSWORD_NEEDED: "password",
    Code.WRONG_PASSWORD: "password",
    Code.BAD_NAME: "lobby",
    Code.BAD_REQUEST: "reload",
}
_ENDINGS = (WSMsgType.CLOSE, WSMsgType.CLOSING, WSMsgType.CLOSED)
# From a program that is done, or a tab that is closed or reloaded. The page itself closes without a code.
_FAREWELLS = (WSCloseCode.OK, WSCloseCode.GOING_AWAY)


class Browser:
    """Implements `server.session.transport.Transport`."""

    def __init__(
        self,
        context: ServerContext,
        connection: Connection,
        socket: web.WebSocketResponse,
        *,
        device: str | None,
        url: str,
        label: str,
    ) -> None:
        """`url` is where the page was loaded from, and `label` names the browser in a list of devices."""
        self._context = context
        self._connection = connection
        self._socket = socket
        self._device = device
        self._url = url
        self._label = label
        self._outbox = Outbox(socket, connection.transport)
        self._words = Words()
        self._entering: asyncio.Task[None] | None = None
        self._session: Session | None = None
        self._place: Whereabouts | None = None
        self._look: PageLook | None = None
        self._page: PageLink | None = None
        self._size: messages.Size | None = None  # if it has changed since the hello
        self._meant_to_go = False
        self._closed = asyncio.Event()

    async def run(self) -> None:
        self._connection.on_drop = self._refuse
        sending = asyncio.create_task(self._outbox.run())
        try:
            while (frame := await self._socket.receive()).type not in _ENDINGS:
                self._receive(frame)
            self._meant_to_go = frame.type is WSMsgType.CLOSE and frame.data in _FAREWELLS
        finally:
            self._wind_down()
            await sending
            self._closed.set()

    def _wind_down(self) -> None:
        self._close_socket()
        session, self._session, self._place = self._session, None, None
        if self._page:
            self._page.disconnect(self._send)
        self._look = self._page = None
        if self._entering:
            self._entering.cancel()
        if session and self._meant_to_go:
            session.connection_lost()
        elif session:
            session.detach()

    def _close_socket(self) -> None:
        self._outbox.close()
        self._connection.hang_up_soon()

    def _receive(self, frame: WSMessage) -> None:
        if frame.type is WSMsgType.ERROR:
            why = "bad frame" if isinstance(frame.data, WebSocketError) else "no answer"
            self._context.stranger_log.note(
                "dropped: socket failed", address=self._connection.address, why=why
            )
        elif self.unsent > self._context.settings.output_buffer_bytes * BUFFERS_AT_MOST:
            self.abort(not_reading())  # answers pile up too, if a client keeps asking and never reads
        elif not self._outbox.is_closed:
            try:
                with charged_to(self._connection.budget):
                    self._handle(frame)
            except Refused as refused:
                self._context.stranger_log.note("dropped: bad message", address=self._connection.address)
                self._session.drop(refused) if self._session else self._refuse(refused)

    def _handle(self, frame: WSMessage) -> None:
        if frame.type is not WSMsgType.TEXT:
            raise messages.not_understood()
        match messages.parse(frame.data):
            case messages.Hello(request) if self._entering is None:
                self._words = Words(language_of({"LANGUAGE": request.language}))
                self._entering = asyncio.create_task(self._enter(request))
            case messages.Hello():
                raise messages.not_understood()
            case messages.Ping():
                self._outbox.put(messages.encode("pong"))
            case messages.Typed(text) if self._session:
                self._session.receive(text.encode(errors="replace"))
                if self._page:
                    self._page.keys += 1
            case messages.Press(button):
                self._hand_to_app(Pressed(button))
            case messages.Finished(line):
                self._hand_to_app(Entered(line.field, line.text))
            case messages.Resized(size):
                self._size = size
                if self._session:
                    self._session.resize(size.width, size.height)

    def _hand_to_app(self, message: Pressed | Entered) -> None:
        if self._session and self._page:
            self._session.receive(b"")  # so that it does not count as idle
            self._page.receive(message)

    # Coming in

    async def _enter(self, request: messages.Request) -> None:
        try:
            await self._open_session(request)
        except Refused as refused:
            self._refuse(refused)
        except Exception as error:
            self._context.stranger_log.note(
                "connection failed", address=self._connection.address, crash=error
            )
            self._connection.transport.abort()

    async def _open_session(self, request: messages.Request) -> None:
        context, peer, device = self._context, self._connection.peer, self._device
        context.check_newcomer(peer)
        with context.refusals.noting(
            Login(peer=peer, device=device, name=request.name or "", table=request.table)
        ):
            if device is None:
                raise Refused(
                    Code.BAD_REQUEST,
                    "This browser sent no valid cookie. Allow cookies here, and connect again.",
                )
            if request.device:
                context.check_bans(peer, device)
                request = login.link_device(context, peer, device, request, self._label)
                self._outbox.put(messages.encode("linked", table=request.table, name=request.name))
            who = await login.login_for(context, peer, device, request)
        if self._outbox.is_closed:
            return
        try:
            info = identify(context, who)
        except Refused as refused:
            if not (who.invitation and context.access.has_password) or context.access.is_banned(peer, device):
                raise
            # As over SSH, a bad invitation leaves the way by password open.
            self._say_goodbye(" ".join(map(self._words.refusal, (refused, password_needed()))), "password")
            return
        if request.knocks:
            self._say_goodbye("", "name")
            return
        mode: Mode = "plain" if request.plain else "screen"
        if session := find_session(context, who, mode, request.resumes):
            attach_session(context, who, session, self)
            self._size = self._size or request
            self._begin(session, who.table, watch=request.watch)
            return
        # A page that comes back by itself must not take the seat from the one that is in use.
        if request.resumes and login.plays_elsewhere(context, info, who.table, request.resumes):
            self._say_elsewhere(who.table)
            return
        here = plain_address(self._connection.transport.get_extra_info("sockname")[0])
        # Without a public URL, the one that worked for this browser is the best guess for its friends.
        address = replace(context.public_address(str(here)), url=context.settings.public_url or self._url)
        session = open_session(context, who, mode, login.arrival_for(request, address), self)
        self._begin(session, who.table, watch=request.watch)

    def _begin(self, session: Session, table: str | None, *, watch: bool) -> None:
        self._session = session
        self._place = Whereabouts(session.client, table, watch=watch)
        self._look, self._page = PageLook(session.client, self._words), session.arrival.page
        if self._page:
            self._page.connect(self._send)
        self._connection.begin_session()
        if self._size:
            session.resize(self._size.width, self._size.height)

    # Going out

    def _send(self, kind: str, details: dict[str, object]) -> None:
        self._outbox.put(messages.encode(kind, **details))

    def _refuse(self, reason: Refused) -> None:
        """Before there is a session. A full server may have room later."""
        then = "retry" if reason.code is Code.LIMIT_REACHED else _NEXT.get(reason.code, "again")
        self._say_goodbye(self._words.refusal(reason), then)

    def _say_elsewhere(self, table: str | None) -> None:
        _ = self._words
        self._say_goodbye(
            _("You are playing in another tab, or on another device."), "elsewhere", table=table
        )

    def _say_goodbye(self, text: str, then: messages.Next, **details: object) -> None:
        if not self._outbox.is_closed:
            self._outbox.put(messages.encode("bye", text=text, next=then, **details))
            self._close_socket()

    # The session's transport

    @property
    def unsent(self) -> int:
        return self._outbox.unsent

    def write(self, data: bytes) -> None:
        if self._place and (change := self._place.change()):
            self._outbox.put(change)
        if self._look and (change := self._look.change()):
            self._outbox.put(change)
            self._words = self._look.words
        self._outbox.put(data)

    def write_error(self, data: bytes) -> None:
        """The page shows the reason that `close` is given."""

    def pause_reading(self) -> None:
        """Never asked of a browser."""

    def resume_reading(self) -> None:
        """Never asked of a browser."""

    def close(self, status: int, reason: Refused | None) -> None:
        if reason:
            self._say_goodbye(self._words.refusal(reason), _NEXT.get(reason.code, "again"))
        elif self._session and self._place:
            info, table = self._session.info, self._place.last_table
            if login.plays_elsewhere(self._context, info, table, info.connection):
                self._say_elsewhere(table)
            else:
                self._say_goodbye("", "again")  # the page shows the game's own farewell
        self._session = None  # it has ended, or has gone to another socket

    def abort(self, reason: Refused) -> None:
        self._connection.transport.abort()

    async def wait_closed(self) -> None:
        await self._closed.wait()
