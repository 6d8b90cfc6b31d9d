"""What a client can ask for. Each request is its fields and the call that it makes."""

import codecs
from collections.abc import Callable
from contextlib import suppress
from typing import Any, get_args

import msgspec
from msgspec import Struct

from engine.game.dice import parse_value
from engine.game.moves import Move, MoveKind
from engine.lobby.client import Client
from engine.refusal import Code, Refused
from engine.table.credentials import Password
from engine.table.views import Recap, Standings
from engine.text import printable, quoted
from server.api.messages import Answer, Evenings

Changes = dict[str, Any] | None
PROBLEM_LENGTH = 120
FOR_PROGRAMS = {"keep": False, "bot_chat": False}  # as tables were when protocol 1 was released


class Request(Struct, tag_field="op", forbid_unknown_fields=True):
    def carry_out(self, client: Client) -> Answer | None:
        """What changes a table is answered through the client's inbox."""
        raise NotImplementedError


class WithPassword(Request):
    """Hashing takes time. So if it has a password, what `hashed` returns is called instead of `carry_out`."""

    @property
    def has_password(self) -> bool:
        raise NotImplementedError

    async def hashed(self, client: Client) -> Callable[[], Answer | None]:
        raise NotImplementedError


async def _with_hash(client: Client, settings: Changes) -> Changes:
    if settings and settings.get("password"):
        with suppress(Refused):  # by the table, if these settings come to count
            return {**settings, "password": await client.new_password(settings["password"])}
    return settings


class Join(WithPassword, tag="join"):
    table: str
    rules: Changes = None
    settings: Changes = None
    password: str | None = None
    code: str | None = None

    @property
    def has_password(self) -> bool:
        return bool(self.password or (self.settings or {}).get("password"))

    async def hashed(self, client: Client) -> Callable[[], Answer | None]:
        self.settings = await _with_hash(client, self.settings)
        password = None if self.code else await client.try_password(self.table, self.password)
        return lambda: self.carry_out(client, password)

    def carry_out(self, client: Client, password: Password | None = None) -> None:
        settings = FOR_PROGRAMS | (self.settings or {})
        client.join(self.table, password=password, code=self.code, rules=self.rules, settings=settings)


class Watch(WithPassword, tag="watch"):
    table: str
    password: str | None = None

    @property
    def has_password(self) -> bool:
        return bool(self.password)

    async def hashed(self, client: Client) -> Callable[[], Answer | None]:
        password = await client.try_password(self.table, self.password)
        return lambda: self.carry_out(client, password)

    def carry_out(self, client: Client, password: Password | None = None) -> None:
        client.watch(self.table, password=password)


class Leave(Request, tag="leave"):
    def carry_out(self, client: Client) -> None:
        client.at_table().leave()


class Chat(Request, tag="chat"):
    text: str

    def carry_out(self, client: Client) -> None:
        client.at_table().say(self.text)


class Play(Request, tag="move"):
    move: str
    value: str | None = None
    step: int | None = None

    def carry_out(self, client: Client) -> None:
        kinds: tuple[MoveKind, ...] = get_args(MoveKind)
        kind = next((each for each in kinds if each == self.move), None)
        if kind is None:
            raise Refused(
                Code.BAD_REQUEST,
                "There is no move {move}. Choose from: {allowed}.",
                move=quoted(self.move),
                allowed=", ".join(kinds),
            )
        client.at_table().act(Move(kind, None if self.value is None else parse_value(self.value)), self.step)


class Start(Request, tag="start"):
    def carry_out(self, client: Client) -> None:
        client.at_table().start()


class End(Request, tag="end"):
    def carry_out(self, client: Client) -> None:
        client.at_table().end()


class Options(WithPassword, tag="options"):
    rules: Changes = None
    settings: Changes = None

    @property
    def has_password(self) -> bool:
        return bool((self.settings or {}).get("password"))

    async def hashed(self, client: Client) -> Callable[[], Answer | None]:
        self.settings = await _with_hash(client, self.settings)
        return lambda: self.carry_out(client)

    def carry_out(self, client: Client) -> None:
        client.at_table().set_options(self.rules or {}, self.settings or {})


class AddBot(Request, tag="add_bot"):
    level: str = "normal"

    def carry_out(self, client: Client) -> None:
        client.at_table().add_bot(self.level)


class Kick(Request, tag="kick"):
    name: str

    def carry_out(self, client: Client) -> None:
        client.at_table().kick(self.name)


class Reorder(Request, tag="reorder"):
    names: list[str]

    def carry_out(self, client: Client) -> None:
        client.at_table().reorder(self.names)


class HandOver(Request, tag="hand_over"):
    name: str
    to: str

    def carry_out(self, client: Client) -> None:
        client.at_table().hand_over(self.name, self.to)


class CallStandIn(Request, tag="call_stand_in"):
    def carry_out(self, client: Client) -> None:
        client.at_table().call_stand_in()


class TakeOver(Request, tag="take_over"):
    def carry_out(self, client: Client) -> None:
        client.at_table().take_over()


class AskRecap(Request, tag="recap"):
    def carry_out(self, client: Client) -> Recap:
        return client.at_table().recap()


class AskStandings(Request, tag="standings"):
    def carry_out(self, client: Client) -> Standings:
        return client.at_table().standings()


class AskEvenings(Request, tag="evenings"):
    def carry_out(self, client: Client) -> Evenings:
        handle = client.at_table()
        return Evenings(handle.view.name, handle.evenings())


class React(Request, tag="react"):
    reaction: str

    def carry_out(self, client: Client) -> None:
        client.at_table().react(self.reaction)


class Call(Request, tag="call"):
    call: str
    step: int | None = None

    def carry_out(self, client: Client) -> None:
        client.at_table().call(self.call, self.step)


class ShowBluff(Request, tag="show_bluff"):
    def carry_out(self, client: Client) -> None:
        client.at_table().show_bluff()


class DealIn(Request, tag="deal_in"):
    name: str

    def carry_out(self, client: Client) -> None:
        client.at_table().deal_in(self.name)


class AskOwner(Request, tag="ask_owner"):
    def carry_out(self, client: Client) -> None:
        client.at_table().ask_owner()


class AnswerRequest(Request, tag="answer"):
    name: str
    yes: bool

    def carry_out(self, client: Client) -> None:
        client.at_table().answer(self.name, self.yes)


class PassTable(Request, tag="pass_table"):
    name: str

    def carry_out(self, client: Client) -> None:
        client.at_table().pass_table(self.name)


class RemoveMember(Request, tag="remove_member"):
    name: str

    def carry_out(self, client: Client) -> None:
        client.at_table().remove_member(self.name)


class ResetStandings(Request, tag="reset_standings"):
    def carry_out(self, client: Client) -> None:
        client.at_table().reset_standings()


class DeleteTable(Request, tag="delete_table"):
    def carry_out(self, client: Client) -> None:
        client.at_table().delete_table()


OPS = {
    str(kind.__struct_config__.tag): kind
    for kind in [*WithPassword.__subclasses__(), *Request.__subclasses__()]
    if kind is not WithPassword
}


def parse(line: bytes) -> Request:
    try:
        fields = msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8), type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Refused(Code.BAD_REQUEST, "A request is one JSON object on one line, in UTF-8.") from None
    op = fields.get("op")
    if isinstance(op, str) and op not in OPS:
        raise Refused(
            Code.BAD_REQUEST,
            "There is no op {op}. A request needs an op out of: {allowed}.",
            op=quoted(op),
            allowed=", ".join(OPS),
        )
    if not isinstance(op, str):
        raise Refused(
            Code.BAD_REQUEST, "A request needs an op. Choose from: {allowed}.", allowed=", ".join(OPS)
        )
    try:
        return msgspec.convert(fields, OPS[op])
    except msgspec.ValidationError as error:
        raise Refused(
            Code.BAD_REQUEST,
            "{problem}. The fields of this request are: {allowed}.",
            problem=printable(str(error)[:PROBLEM_LENGTH]),
            allowed=", ".join(["op", *OPS[op].__struct_fields__]),
        ) from None
