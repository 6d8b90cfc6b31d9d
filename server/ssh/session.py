"""One SSH session: works out who asks for what, and then answers at once or starts a `Visit`."""

import secrets
from typing import TYPE_CHECKING

import asyncssh

from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo
from engine.table.credentials import hash_code
from engine.text import printable
from server.api import messages
from server.peer import plain_address
from server.ssh import front_ends, printouts
from server.ssh.login_name import LoginName
from server.ssh.visit import Visit
from server.ssh.workarounds import Channel
from tui.arrival import Arrival, PublicAddress
from tui.text.language import Words, language_of

if TYPE_CHECKING:
    from server.ssh.connection import Connection

NAMELESS_PROGRAM = "guest"
COMMAND_LENGTH = 100
VARIABLE_LENGTH = 64


def banned() -> Refused:
    return Refused(Code.NOT_ALLOWED, "The host has banned you from this server.")


class Session(asyncssh.SSHServerSession[bytes]):
    def __init__(self, connection: "Connection", channel: Channel) -> None:
        self.connection = connection
        self.address = connection.address
        self.mode: front_ends.Mode = "plain"
        self._house = connection.house
        self._channel = channel
        self._login = connection.login or LoginName("")
        self._visit: Visit | None = None

    @property
    def info(self) -> ClientInfo | None:
        return self._visit.client.info if self._visit else None

    def drop(self, reason: Refused) -> None:
        if self._visit:
            self._visit.stop(reason)

    async def wait_closed(self) -> None:
        await self._channel.wait_closed()

    # asyncssh's callbacks. It refuses subsystems, such as SFTP, unless told otherwise.

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def session_started(self) -> None:
        command = (self._channel.get_command() or "")[:COMMAND_LENGTH].lower().split()
        words = Words(language_of(self._channel.get_environment()))
        if command == ["api"]:
            self.mode = "api"
        elif not command and self._channel.get_terminal_type() not in (None, "dumb"):
            self.mode = "screen"
        try:
            self._check_bans()
            if command in ([], ["plain"], ["api"]):
                self._begin_visit()
            else:
                lobby = self._house.lobby
                self._print_and_exit(*printouts.answer(command, lobby, self._person(), self._here(), words))
        except Refused as refused:
            if self.mode == "api":
                self._channel.write(messages.bye(refused))
            self._print_and_exit(words.refusal(refused), 1)

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self._visit:
            self._visit.receive(data)

    def eof_received(self) -> bool:
        if self._visit:
            self._visit.end_input()
        return True  # the answers are still to be sent

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._visit:
            self._visit.resize(width, height)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._visit:
            self._visit.abandon()

    def _check_bans(self) -> None:
        bans, key = self._house.bans, self.connection.key
        if bans.has_address(self.address) or (key and bans.has_key(key)):
            self._house.crowd.stranger_log.note("refused: banned", address=self.address, key=key)
            raise banned()

    def _person(self) -> ClientInfo:
        key, peer = self.connection.key, self.connection.peer
        name = self._login.name or (key and self._house.lobby.profiles.last_name(key))
        return ClientInfo(
            name=name or (NAMELESS_PROGRAM if self.mode == "api" else ""),
            key=key,
            connection=secrets.token_hex(12),
            origin=peer.origin,
            trusted=peer.trusted,
        )

    def _here(self) -> PublicAddress:
        """Without a public address, the one that worked for this client is the best guess for its friends."""
        host, port = self.connection.wire.get_extra_info("sockname")[:2]
        return self._house.settings.address_for_friends(str(plain_address(host)), port)

    def _arrival(self) -> Arrival:
        channel, term = self._channel, self._channel.get_terminal_type()
        table = None if self.mode == "api" else self._login.checked_table()
        columns, rows, _, _ = channel.get_terminal_size()
        return Arrival(
            address=self._here(),
            table=table,
            code=self._login.code if table else None,
            term=None if term is None else printable(term[:VARIABLE_LENGTH]),
            size=(columns or 80, rows or 24),
            env={
                name.decode(): printable(value[:VARIABLE_LENGTH].decode(errors="replace"))
                for name, value in channel.get_environment_bytes().items()
            },
        )

    def _held_seat(self, person: ClientInfo) -> str | None:
        login = self._login
        if not self._house.lobby.holds_seat(person, login.table, login.code):
            return None
        return hash_code(login.code) if login.code else person.id

    def _begin_visit(self) -> None:
        house, person = self._house, self._person()
        arrival = self._arrival()
        house.crowd.admit(self, lambda: self._held_seat(person))
        self._visit = Visit(
            self.connection,
            self._channel,
            house.lobby.enter(person),
            lambda client, link: front_ends.create(self.mode, client, link, arrival, house.settings),
            is_api=self.mode == "api",
            on_end=self._visit_ended,
        )
        house.crowd.player_log.note(
            "connected", name=person.name, address=self.address, key=person.key, mode=self.mode
        )

    def _visit_ended(self, person: ClientInfo, reason: Refused | None) -> None:
        self._visit = None
        crowd = self._house.crowd
        crowd.release(self)
        crowd.player_log.note(
            "disconnected", name=person.name, address=self.address, reason=reason and reason.code
        )

    def _print_and_exit(self, text: str, status: int) -> None:
        newline = "\n" if self._channel.get_terminal_type() is None else "\r\n"
        data = (text.rstrip("\n") + "\n").replace("\n", newline).encode(errors="replace")
        self._channel.write_stderr(data) if status else self._channel.write(data)
        self._channel.exit(status)
