"""What a client can ask for. Each request is its fields and the call that it makes."""

import codecs
from typing import Any, get_args

import msgspec
from msgspec import Struct

from engine.game.dice import parse_value
from engine.game.moves import Move, MoveKind
from engine.lobby.client import Client
from engine.refusal import Code, Refused
from engine.table.views import Recap
from engine.text import printable, quoted

Changes = dict[str, Any] | None
PROBLEM_LENGTH = 120


class Request(Struct, tag_field="op", forbid_unknown_fields=True):
    def carry_out(self, visitor: Client) -> Recap | None:
        """Every answer but a recap arrives through the visitor's inbox."""
        raise NotImplementedError


class Join(Request, tag="join"):
    table: str
    rules: Changes = None
    settings: Changes = None
    password: str | None = None
    code: str | None = None

    def carry_out(self, visitor: Client) -> None:
        visitor.join(
            self.table, password=self.password, code=self.code, rules=self.rules, settings=self.settings
        )


class Watch(Request, tag="watch"):
    table: str
    password: str | None = None

    def carry_out(self, visitor: Client) -> None:
        visitor.watch(self.table, password=self.password)


class Leave(Request, tag="leave"):
    def carry_out(self, visitor: Client) -> None:
        visitor.at_table().leave()


class Chat(Request, tag="chat"):
    text: str

    def carry_out(self, visitor: Client) -> None:
        visitor.at_table().say(self.text)


class Play(Request, tag="move"):
    move: str
    value: str | None = None
    step: int | None = None

    def carry_out(self, visitor: Client) -> None:
        kinds: tuple[MoveKind, ...] = get_args(MoveKind)
        kind = next((each for each in kinds if each == self.move), None)
        if kind is None:
            raise Refused(
                Code.BAD_REQUEST,
                "There is no move {move}. Choose from: {allowed}.",
                move=quoted(self.move),
                allowed=", ".join(kinds),
            )
        seat = visitor.at_table()
        seat.act(Move(kind, None if self.value is None else parse_value(self.value)), self.step)


class Start(Request, tag="start"):
    def carry_out(self, visitor: Client) -> None:
        visitor.at_table().start()


class End(Request, tag="end"):
    def carry_out(self, visitor: Client) -> None:
        visitor.at_table().end()


class Options(Request, tag="options"):
    rules: Changes = None
    settings: Changes = None

    def carry_out(self, visitor: Client) -> None:
        visitor.at_table().set_options(self.rules or {}, self.settings or {})


class AddBot(Request, tag="add_bot"):
    level: str = "normal"

    def carry_out(self, visitor: Client) -> None:
        visitor.at_table().add_bot(self.level)


class Kick(Request, tag="kick"):
    name: str

    def carry_out(self, visitor: Client) -> None:
        visitor.at_table().kick(self.name)


class Reorder(Request, tag="reorder"):
    names: list[str]

    def carry_out(self, visitor: Client) -> None:
        visitor.at_table().reorder(self.names)


class HandOver(Request, tag="hand_over"):
    name: str
    to: str

    def carry_out(self, visitor: Client) -> None:
        visitor.at_table().hand_over(self.name, self.to)


class CallStandIn(Request, tag="call_stand_in"):
    def carry_out(self, visitor: Client) -> None:
        visitor.at_table().call_stand_in()


class TakeOver(Request, tag="take_over"):
    def carry_out(self, visitor: Client) -> None:
        visitor.at_table().take_over()


class AskRecap(Request, tag="recap"):
    def carry_out(self, visitor: Client) -> Recap:
        return visitor.at_table().recap()


OPS = {str(kind.__struct_config__.tag): kind for kind in Request.__subclasses__()}


def parse(line: bytes) -> Request:
    try:
        fields = msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8), type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Refused(Code.BAD_REQUEST, "A request is one JSON object on one line, in UTF-8.") from None
    op = fields.get("op")
    if not isinstance(op, str) or op not in OPS:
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
