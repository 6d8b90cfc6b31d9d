"""Endless games whose course is known beforehand, so that playing them needs no look at a screen."""

from itertools import cycle
from typing import NamedTuple

from engine.game.dice import LADDERS

SEATS = 6
NAMES = ("ana", "ben", "cem", "dora", "eli", "fay")
DIALOG_KEYS = "?"

# Neighbouring rounds share no claim, and are long enough to scroll the last start away.
# So no move's text is still on the screen from an earlier one.
_LADDER = LADDERS["standard"]
_ROUNDS = (_LADDER[0:4], _LADDER[4:9], _LADDER[9:15])
MOVES_IN_THREE_ROUNDS = sum(2 * len(claims) + 1 for claims in _ROUNDS)


class Action(NamedTuple):
    kind: str
    seat: int
    key: str  # the one that is timed
    shows: str  # on every screen, once it has been done
    typed_first: str = ""
    typed_after: str = ""


def names_at(table):
    """Each table has its own, or it would find much of its screens already drawn for another."""
    return [name + "".join(filter(str.isdigit, table)) for name in NAMES]


def moves(names, *, one_game):
    """Each lift ends a game, or with `one_game` a round, after which the lifter opens."""
    opener = 0
    for number, claims in enumerate(cycle(_ROUNDS)):
        if not (one_game and number):
            opener = 0
            yield Action("start", 0, "s", f"{names[0]} starts the game")
        for turn, value in enumerate(claims, opener):
            seat = turn % SEATS
            yield Action("roll", seat, "r", f"{names[seat]} rolls")
            yield Action("claim", seat, "\r", f"{names[seat]} claims {value}", typed_first=value)
        opener = (opener + len(claims)) % SEATS
        yield Action("lift", opener, "l", f"{names[opener]} lifts the cup")


def chat(names, seat, number):
    text = f"no way {number}!"
    return Action("chat", seat, "\r", f"<{names[seat]}> {text}", typed_first=f"t{text}", typed_after="\r")
