"""Endless games whose course is known beforehand, so that playing them needs no look at a screen."""

from itertools import cycle
from typing import NamedTuple

from engine.game.dice import LADDERS

SEATS = 6
NAMES = ("ana", "ben", "cem", "dora", "eli", "fay")
DIALOG_KEYS = "?"

# Neighbouring games share no claim and no lifter, and are long enough to scroll the last start away.
# So no move's text is still on the screen from an earlier one.
_LADDER = LADDERS["standard"]
_GAMES = (_LADDER[0:4], _LADDER[4:9], _LADDER[9:15])
SHORT_GAME = 2 + 2 * len(_GAMES[0])  # moves
ALL_GAMES = sum(2 + 2 * len(claims) for claims in _GAMES)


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


def moves(names):
    for claims in cycle(_GAMES):
        yield Action("start", 0, "s", f"{names[0]} starts the game")
        for seat, value in enumerate(claims):
            yield Action("roll", seat, "r", f"{names[seat]} rolls")
            yield Action("claim", seat, "\r", f"{names[seat]} claims {value}", typed_first=value)
        lifter = len(claims) % SEATS
        yield Action("lift", lifter, "l", f"{names[lifter]} lifts the cup")


def chat(names, seat, number):
    text = f"no way {number}!"
    return Action("chat", seat, "\r", f"<{names[seat]}> {text}", typed_first=f"t{text}", typed_after="\r")
