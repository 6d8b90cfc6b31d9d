"""What the page is told to show. It has no rule and no wording of the game, so all of that is in here."""

from typing import Literal

from msgspec import Struct


class Button(Struct, frozen=True, omit_defaults=True):
    name: str  # the same for as long as it is the same button
    label: str
    id: str = ""  # what the page sends back for it; without one, it only keeps its place
    key: str = ""  # that does the same
    style: str = ""  # any of "main", "picked" and "truth"
    repeats: bool = False  # two quick taps on it are meant as two


class Field(Struct, frozen=True):
    id: str
    kind: Literal["chat", "answer", "password"]
    label: str
    submit: str
    limit: int
    wanted: bool  # the game is waiting for it
    text: str = ""  # what the game has filled in, or has collected from keys
    keys: int = 0  # how many of the page's `stdin` messages the game has had
    opener: str = ""  # the id to send when the player opens it


class Controls(Struct, frozen=True, kw_only=True):
    place: Literal["lobby", "table"]
    moves: tuple[Button, ...] = ()  # the bottom row
    extras: tuple[Button, ...] = ()  # a row above it
    values: tuple[Button, ...] = ()
    sheet: tuple[Button, ...] = ()
    field: Field | None = None
    link: str = ""  # to share or copy
    back: str = ""  # the id to send for the browser's Back
    depth: int = 0  # how often Back can be pressed within the game
    playing: bool = False


class ChatLine(Struct, frozen=True):
    by: str
    text: str
    colour: str  # of the name, in CSS
