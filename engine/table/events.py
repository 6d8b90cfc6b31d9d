"""What happens at a table besides the game's moves. Tags and field names are the API's."""

from typing import Literal

from engine.game.events import Event, GameEvent


class Chat(Event, frozen=True, tag="chat"):
    text: str


Happening = Literal[
    "joined",
    "watching",
    "left",
    "away",
    "back",
    "owner",
    "options",
    "reordered",
    "started",
    "ended",
    "won",
    "stand_in",
    "timed_out",
]


class Happened(Event, frozen=True, tag="table"):
    what: Happening


class Kicked(Event, frozen=True, tag="kicked"):
    name: str


class HandedOver(Event, frozen=True, tag="handed_over"):
    name: str
    to: str


TableEvent = GameEvent | Chat | Happened | Kicked | HandedOver
