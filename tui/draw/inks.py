"""What each kind of text looks like, for each theme and depth of colour.

Every palette spells out its own escape codes. Nothing is converted or cached on a shared style, so
players with different terminals can sit at one table.
"""

from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from engine.table.client_info import Colours


class Ink(IntEnum):
    TEXT = 0
    DIM = auto()
    LINE = auto()
    STRONG = auto()
    ACCENT = auto()
    GOOD = auto()
    BAD = auto()
    PICK = auto()
    BAR = auto()
    BAR_DIM = auto()
    BAR_ACCENT = auto()
    FELT = auto()
    FELT_DIM = auto()
    FELT_STRONG = auto()
    FELT_ACCENT = auto()
    FELT_TRUE = auto()
    BANNER_GOOD = auto()
    BANNER_BAD = auto()
    DIE = auto()
    DIE_EDGE = auto()
    DIE_TOP = auto()
    CUP = auto()
    CUP_EDGE = auto()
    DRINK = auto()
    LIFE = auto()
    LIFE_LOW = auto()
    LIFE_NONE = auto()


class Colour(NamedTuple):
    rgb: int
    of_256: int
    of_16: int


class Pen(NamedTuple):
    """SGR parameters, each "" for the terminal's default."""

    effects: str
    foreground: str
    background: str


_BOTH_THEMES = {
    "gold": Colour(0xFFD25F, 221, 11),
    "ink": Colour(0x1B1B1F, 234, 0),
    "white": Colour(0xFFFFFF, 231, 15),
    "ivory": Colour(0xF7F3E8, 255, 7),
    "ivory_edge": Colour(0xC4BDA9, 250, 8),
    "water": Colour(0x2F7FB8, 31, 4),
    "ice": Colour(0xBFE3FA, 153, 15),
    "crimson": Colour(0xC62F3B, 160, 1),
    "emerald": Colour(0x2E9E5B, 28, 2),
    "leather": Colour(0x7A4524, 94, 3),
    "stitch": Colour(0xE3B582, 180, 0),
}
_THEMES = {
    "dark": {
        "page": Colour(0x14171A, 233, 0),
        "text": Colour(0xD8DCDF, 252, 7),
        "dim": Colour(0x8B949C, 245, 7),
        "line": Colour(0x3D454C, 239, 8),
        "strong": Colour(0xFFFFFF, 231, 15),
        "accent": Colour(0xFFD25F, 221, 11),
        "good": Colour(0x7FDB9A, 114, 10),
        "bad": Colour(0xFF7B72, 210, 9),
        "bar": Colour(0x262C31, 236, 0),
        "slate": Colour(0x323A42, 237, 0),
        "cup_edge": Colour(0xC08A5A, 173, 3),
        "felt": Colour(0x11493A, 23, 0),
        "felt_text": Colour(0xDDEFE5, 254, 7),
        "felt_dim": Colour(0x7FB39F, 109, 2),
        "felt_good": Colour(0xA6F5B5, 157, 10),
    },
    "light": {
        "page": Colour(0xFBF9F3, 231, 15),
        "text": Colour(0x2B2F33, 236, 0),
        "dim": Colour(0x666E75, 242, 8),
        "line": Colour(0xC5C2B8, 250, 8),
        "strong": Colour(0x000000, 16, 0),
        "accent": Colour(0x8F4E00, 94, 4),
        "good": Colour(0x116B34, 22, 2),
        "bad": Colour(0xB3202C, 124, 1),
        "bar": Colour(0xE8E4D8, 254, 7),
        "slate": Colour(0xDDD8CA, 253, 7),
        "cup_edge": Colour(0x7A4524, 94, 3),
        "felt": Colour(0xB9DCC4, 151, 15),
        "felt_text": Colour(0x16352A, 235, 0),
        "felt_dim": Colour(0x47725E, 241, 8),
        "felt_good": Colour(0x0A5527, 22, 2),
    },
}

_BOLD, _UNDERLINED, _REVERSED = "1", "1;4", "7"

# Foreground, background, effects, and the effects that stand in for colour where there is none.
_INKS = {
    Ink.TEXT: ("text", "page", "", ""),
    Ink.DIM: ("dim", "page", "", ""),
    Ink.LINE: ("line", "page", "", ""),
    Ink.STRONG: ("strong", "page", _BOLD, _BOLD),
    Ink.ACCENT: ("accent", "page", _BOLD, _BOLD),
    Ink.GOOD: ("good", "page", "", ""),
    Ink.BAD: ("bad", "page", "", _BOLD),
    Ink.PICK: ("ink", "gold", "", _REVERSED),
    Ink.BAR: ("text", "bar", "", ""),
    Ink.BAR_DIM: ("dim", "bar", "", ""),
    Ink.BAR_ACCENT: ("accent", "bar", _BOLD, _BOLD),
    Ink.FELT: ("felt_text", "felt", "", ""),
    Ink.FELT_DIM: ("felt_dim", "felt", "", ""),
    Ink.FELT_STRONG: ("strong", "felt", _BOLD, _BOLD),
    Ink.FELT_ACCENT: ("accent", "felt", _BOLD, _BOLD),
    Ink.FELT_TRUE: ("felt_good", "felt", _UNDERLINED, _UNDERLINED),
    Ink.BANNER_GOOD: ("white", "emerald", _BOLD, _REVERSED),
    Ink.BANNER_BAD: ("white", "crimson", _BOLD, _REVERSED),
    Ink.DIE: ("ink", "ivory", "", _BOLD),
    Ink.DIE_EDGE: ("ivory_edge", "ivory", "", ""),
    Ink.DIE_TOP: ("crimson", "ivory", "", _BOLD),
    Ink.CUP: ("stitch", "leather", "", ""),
    Ink.CUP_EDGE: ("cup_edge", "felt", "", ""),
    Ink.DRINK: ("ice", "water", "", ""),
    Ink.LIFE: ("text", "slate", "", ""),
    Ink.LIFE_LOW: ("white", "crimson", "", _BOLD),
    Ink.LIFE_NONE: ("dim", "bar", "", ""),
}


def _parameters(colour: Colour, colours: Colours, base: int) -> str:
    if colours == "truecolor":
        return f"{base + 8};2;" + ";".join(map(str, colour.rgb.to_bytes(3)))
    if colours == "256":
        return f"{base + 8};5;{colour.of_256}"
    return str(base + colour.of_16 if colour.of_16 < 8 else base + 52 + colour.of_16)


@cache
def palette(theme: str, colours: Colours) -> tuple[Pen, ...]:
    """A pen for each Ink."""
    if colours == "none":
        return tuple(Pen(_INKS[ink][3], "", "") for ink in Ink)
    named = _BOTH_THEMES | _THEMES[theme]
    return tuple(
        Pen(effects, _parameters(named[front], colours, 30), _parameters(named[back], colours, 40))
        for front, back, effects, _ in map(_INKS.__getitem__, Ink)
    )
