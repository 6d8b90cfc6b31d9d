"""One SSH channel: works out what is asked for, and then answers at once or carries a session."""

from dataclasses import replace
from typing import Protocol

import asyncssh

from engine.refusal import Refused
from engine.text import printable
from server.api import messages
from server.link import Budget, charged_to
from server.peer import plain_address
from server.session.access import Login
from server.session.admission import identify, open_session
from server.session.context import ServerContext
from server.session.front_ends import Mode
from server.session.session import Session
from server.ssh import printouts
from server.ssh.login_name import LoginName
from server.ssh.workarounds import Channel, PatchedConnection
from tui.arrival import Arrival, PublicAddress
from tui.text.language import Words, language_of

COMMAND_LENGTH = 100
VARIABLE_LENGTH = 64


class Parent(Protocol):
    """The connection that a channel belongs to."""

    ssh: PatchedConnection
    budget: Budget

    def session_began(self) -> None: ...

    def session_ended(self) -> None: ...

    def drop(self, reason: Refused) -> None: ...


class ChannelHandler(asyncssh.SSHServerSession[bytes]):
    """Implements `server.session.transport.Transport`."""

    _channel: Channel  # set by `connection_made`

    def __init__(self, context: ServerContext, parent: Parent, login: Login, login_name: LoginName) -> None:
        self._context = context
        self._parent = parent
        self._login = login
        self._login_name = login_name
        self._session: Session | None = None

    # asyncssh's callbacks. It refuses subsystems, such as SFTP, unless told otherwise.

    def connection_made(self, chan: Channel) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def session_started(self) -> None:
        command = (self._channel.get_command() or "")[:COMMAND_LENGTH].lower().split()
        words = Words(language_of(self._variables()))
        try:
            if command == ["api"]:
                self._open("api")
            elif command in ([], ["plain"]):
                is_screen = not command and self._channel.get_terminal_type() not in (None, "dumb")
                self._open("screen" if is_screen else "plain")
            else:
                with charged_to(self._parent.budget):
                    info, lobby = identify(self._context, self._login), self._context.lobby
                    self._print_and_exit(*printouts.answer(command, lobby, info, self._address(), words))
        except Refused as refused:
            if command == ["api"]:
                self.write(messages.bye(refused))
            self._print_and_exit(words.refusal(refused), 1)

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self._session:
            self._session.receive(data)

    def eof_received(self) -> bool:
        if self._session:
            self._session.end_input()
        return True  # the answers are still to be sent

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._session:
            self._session.resize(width, height)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._session:
            self._session.connection_lost()

    # The session's transport

    @property
    def unsent(self) -> int:
        return self._channel.get_write_buffer_size() + self._parent.ssh.unsent

    def write(self, data: bytes) -> None:
        if not self._channel.is_closing():
            self._channel.write(data)

    def write_error(self, data: bytes) -> None:
        if not self._channel.is_closing():
            self._channel.write_stderr(data)

    def pause_reading(self) -> None:
        self._channel.pause_reading()

    def resume_reading(self) -> None:
        self._channel.resume_reading()

    def close(self, status: int, reason: Refused | None) -> None:
        self._session = None
        self._channel.exit(status)
        self._parent.session_ended()

    def abort(self, reason: Refused) -> None:
        self._parent.drop(reason)

    async def wait_closed(self) -> None:
        await self._channel.wait_closed()

    def _open(self, mode: Mode) -> None:
        channel, login = self._channel, self._login
        if mode != "api":
            login = replace(login, table=self._login_name.checked_table())
        term = channel.get_terminal_type()
        columns, rows, _, _ = channel.get_terminal_size()
        arrival = Arrival(
            address=self._address(),
            term=None if term is None else printable(term[:VARIABLE_LENGTH]),
            size=(columns or 80, rows or 24),
            env=self._variables(),
            echo=channel.get_terminal_mode(asyncssh.PTY_ECHO) != 0,
            perhaps_meant=self._login_name.perhaps_meant,
        )
        self._session = open_session(self._context, login, mode, arrival, self)
        self._parent.session_began()

    def _variables(self) -> dict[str, str]:
        return {
            name.decode(): printable(value[:VARIABLE_LENGTH].decode(errors="replace"))
            for name, value in self._channel.get_environment_bytes().items()
        }

    def _address(self) -> PublicAddress:
        """Without a public address, the one that worked for this client is the best guess for its friends."""
        return self._context.public_address(
            str(plain_address(self._parent.ssh.get_extra_info("sockname")[0]))
        )

    def _print_and_exit(self, text: str, status: int) -> None:
        newline = "\n" if self._channel.get_terminal_type() is None else "\r\n"
        data = (text.rstrip("\n") + "\n").replace("\n", newline).encode(errors="replace")
        self.write_error(data) if status else self.write(data)
        self._channel.exit(status)
