"""What the page and the server say on the socket. Each text frame is a JSON array that begins with its kind.

The page sends `hello` first, and then `stdin`, `press`, `line`, `resize` and `ping`. The server sends the
terminal's output in binary frames, and these:

    ["pong"]
    ["linked", {table, name}]             the device code has been used
    ["place", {table, watch, name, connection}]
                                          what to ask for after a reload or a lost connection
    ["look", {language, words, theme}]    what the player has chosen for the page itself
    ["controls", {...}]                   what has changed of `Controls`, in tui/page/messages.py
    ["chat", {kept, lines}]               how many of the latest lines stay, and those that follow them
    ["answer", {accepted}]                whether a line of chat was said
    ["bye", {text, next}]                 why the connection ends, and what the page should do about it
"""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from engine.refusal import Code, Refused

Text = Annotated[str, Meta(max_length=1024)]
Cells = Annotated[int, Meta(ge=0, lt=2**32)]

# Connect again at once; or first ask for the password or a name, or wait for a tap. After the tap, "lobby"
# forgets the table and "reload" fetches a new cookie.
Next = Literal["retry", "password", "name", "again", "elsewhere", "lobby", "reload"]


class Size(Struct, frozen=True):
    width: Cells = 80
    height: Cells = 24


class Request(Size, frozen=True):
    language: Text = "en"
    zone: Text | None = None
    plain: bool = False
    touch: bool = False
    table: Text | None = None
    watch: bool = False
    name: Text | None = None
    password: Text | None = None  # the server's
    invite: Text | None = None
    knocks: bool = False  # only asks whether it may come in, which uses up no invitation
    code: Text | None = None  # a rejoin code
    device: Text | None = None  # a code that links this browser to a player
    resumes: Text | None = None  # the connection that was lost, if the page is coming back by itself

    def __repr__(self) -> str:
        return "Request()"


class Hello(Struct, frozen=True, array_like=True, tag="hello"):
    request: Request


class Typed(Struct, frozen=True, array_like=True, tag="stdin"):
    text: str


class Press(Struct, frozen=True, array_like=True, tag="press"):
    button: Text


class Line(Struct, frozen=True):
    field: Text
    text: Text

    def __repr__(self) -> str:
        return "Line()"  # it may be a password


class Finished(Struct, frozen=True, array_like=True, tag="line"):
    line: Line


class Resized(Struct, frozen=True, array_like=True, tag="resize"):
    size: Size


class Ping(Struct, frozen=True, array_like=True, tag="ping"):
    pass


Message = Hello | Typed | Press | Finished | Resized | Ping
_DECODER: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


def not_understood() -> Refused:
    return Refused(Code.BAD_REQUEST, "The server did not understand this page. Connect again.")


def parse(text: str) -> Message:
    try:
        return _DECODER.decode(text)
    except (msgspec.DecodeError, RecursionError):
        raise not_understood() from None


def encode(kind: str, **details: object) -> str:
    return msgspec.json.encode([kind, details] if details else [kind]).decode()
