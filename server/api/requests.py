"""What a client can ask for: a table's commands as they are, and the two ways to a table."""

import codecs
from contextlib import nullcontext, suppress
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from engine.lobby.client import Client
from engine.refusal import Code, Refused
from engine.table.commands import Command, SetOptions, all_commands
from engine.table.credentials import Password
from engine.text import printable, quoted
from server.api.messages import Answer

PROBLEM_LENGTH = 120
FOR_PROGRAMS = {"keep": False, "bot_chat": False}  # as tables were when protocol 1 was released


class Join(Struct, frozen=True, tag_field="op", tag="join", forbid_unknown_fields=True):
    table: str
    rules: dict[str, Any] | None = None
    settings: dict[str, Any] | None = None
    password: str | None = None
    code: str | None = None


class Watch(Struct, frozen=True, tag_field="op", tag="watch", forbid_unknown_fields=True):
    table: str
    password: str | None = None


Request = Join | Watch | Command[Any]

OPS: dict[str, type[Request]] = {"join": Join, "watch": Watch}
OPS |= {op: kind for op, kind in all_commands().items() if kind.in_api}


def has_password(request: Request) -> bool:
    """Hashing takes time, so such a request goes through `hashed` first."""
    given = isinstance(request, Join | Watch) and request.password
    return bool(
        given or (isinstance(request, Join | SetOptions) and (request.settings or {}).get("password"))
    )


async def hashed(request: Request, client: Client) -> tuple[Request, Password | None]:
    if isinstance(request, Join | SetOptions) and request.settings and request.settings.get("password"):
        with suppress(Refused):  # by the table, if these settings come to count
            new = await client.new_password(request.settings["password"])
            request = replace(request, settings={**request.settings, "password": new})
    if isinstance(request, Join | Watch):
        with suppress(Refused) if isinstance(request, Join) and request.code else nullcontext():
            return request, await client.try_password(request.table, request.password)
    return request, None


def carry_out(request: Request, client: Client, password: Password | None = None) -> Answer | None:
    """What changes a table is answered through the client's inbox."""
    if isinstance(request, Join):
        settings = FOR_PROGRAMS | (request.settings or {})
        client.join(
            request.table, password=password, code=request.code, rules=request.rules, settings=settings
        )
    elif isinstance(request, Watch):
        client.watch(request.table, password=password)
    else:
        answer: Answer | None = client.at_table().do(request)
        return answer
    return None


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
