"""What happens at a table besides the game's moves. Tags and field names are the API's."""

from typing import Literal, get_args

from engine.bots.company import Line, Reaction
from engine.game.events import Bluff, Event, GameEvent

REACTIONS: tuple[Reaction, ...] = get_args(Reaction)
Call = Literal["lie", "true"]
CALLS: tuple[Call, ...] = get_args(Call)


class Chat(Event, frozen=True, tag="chat"):
    text: str


# Released API clients know these values, and skip only unknown kinds. So new ones go into `Note`.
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


class Reacted(Event, frozen=True, tag="reacted"):
    reaction: Reaction


class Remarked(Event, frozen=True, tag="remarked"):
    """A bot's line, which each viewer words in their own language."""

    line: Line


class Called(Event, frozen=True, tag="called"):
    """Someone's guess about a claim. It is told only once the cup is lifted."""

    call: Call
    right: bool


Note = Literal[
    "kept",
    "not_kept",
    "deal_in_next",
    "dealt_in",
    "asked",
    "let_in",
    "turned_down",
    "passed_table",
    "member_removed",
    "standings_reset",
    "asked_coach",
    "restored",
    "round_void",
]


class Noted(Event, frozen=True, tag="noted"):
    what: Note
    name: str = ""  # whom it concerns, besides `by`


TableEvent = GameEvent | Chat | Happened | Kicked | HandedOver | Reacted | Remarked | Called | Bluff | Noted
Events = tuple[TableEvent, ...]
