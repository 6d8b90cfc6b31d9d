"""The table's colours, chosen separately for each theme and each depth of colour."""

from enum import IntEnum, auto
from functools import cache
from typing import Literal

from rich.color import Color
from rich.style import Style

from engine.table.client_info import Colours

Effect = Literal["", "bold", "underline"]


class Colour(IntEnum):
    """Small numbers, so that a row of pixels is a `bytes`. The players' colours follow the last."""

    PAGE = 0
    PANEL = auto()
    BUTTON = auto()
    TEXT = auto()
    STRONG = auto()
    DIM = auto()
    FAINT = auto()
    ACCENT = auto()
    GOOD = auto()
    BAD = auto()
    HEART = auto()
    DRINK = auto()
    # The table itself is the same in both themes.
    FELT = auto()
    FELT_SHADE = auto()
    FELT_TEXT = auto()
    FELT_DIM = auto()
    RED_FELT = auto()
    RED_FELT_SHADE = auto()
    RED_FELT_RAY = auto()
    RED_FELT_DIM = auto()
    RAIL = auto()
    GOLD = auto()
    WHITE = auto()
    BLACK = auto()
    GREY = auto()
    RED = auto()
    GREEN = auto()
    LIGHT_RED = auto()
    LIGHT_GREEN = auto()
    IVORY = auto()
    IVORY_SHADE = auto()
    LEATHER = auto()
    LEATHER_LIGHT = auto()
    LEATHER_SHADE = auto()


Shade = tuple[int, int, int]  # as RGB, out of 256 colours, and out of 16

_THEMED: dict[Colour, tuple[Shade, Shade]] = {  # dark, light
    Colour.PAGE: ((0x101418, 233, 0), (0xF6F1E4, 231, 15)),
    Colour.PANEL: ((0x1D242B, 235, 0), (0xE9E2CF, 254, 15)),
    Colour.BUTTON: ((0x33404C, 238, 8), (0xD8CEB4, 252, 7)),
    Colour.TEXT: ((0xD8DCDF, 252, 7), (0x2B2F33, 236, 0)),
    Colour.STRONG: ((0xFFFFFF, 231, 15), (0x000000, 16, 0)),
    Colour.DIM: ((0x8B949C, 245, 7), (0x62686E, 241, 8)),
    Colour.FAINT: ((0x46505A, 239, 8), (0xB5AD98, 249, 7)),
    Colour.ACCENT: ((0xFFD25F, 221, 11), (0x8F4E00, 94, 4)),
    Colour.GOOD: ((0x7FDB9A, 114, 10), (0x116B34, 22, 2)),
    Colour.BAD: ((0xFF7B72, 210, 9), (0xB3202C, 124, 1)),
    Colour.HEART: ((0xFF5468, 203, 9), (0xD01F3A, 160, 1)),
    Colour.DRINK: ((0x5CB8FF, 75, 14), (0x1668B0, 25, 4)),
}
_FIXED: dict[Colour, Shade] = {
    Colour.FELT: (0x0F5A41, 23, 4),
    Colour.FELT_SHADE: (0x0A4431, 235, 4),
    Colour.FELT_TEXT: (0xE2F3E9, 254, 15),
    Colour.FELT_DIM: (0x8FC7AE, 109, 7),
    Colour.RED_FELT: (0x6E1022, 52, 1),
    Colour.RED_FELT_SHADE: (0x4C0A17, 234, 1),
    Colour.RED_FELT_RAY: (0x85182C, 88, 1),
    Colour.RED_FELT_DIM: (0xF0B0B4, 217, 15),
    Colour.RAIL: (0x6B4426, 94, 3),
    Colour.GOLD: (0xFFD25F, 221, 11),
    Colour.WHITE: (0xFFFFFF, 231, 15),
    Colour.BLACK: (0x16161A, 234, 0),
    Colour.GREY: (0x6C757D, 243, 8),
    Colour.RED: (0xD32F3F, 160, 1),
    Colour.GREEN: (0x3FD17C, 78, 10),
    Colour.LIGHT_RED: (0xFF8F87, 210, 9),
    Colour.LIGHT_GREEN: (0x9CF5B4, 157, 10),
    Colour.IVORY: (0xFAF5E6, 231, 15),
    Colour.IVORY_SHADE: (0xC2B99F, 250, 7),
    Colour.LEATHER: (0xC97F42, 173, 3),
    Colour.LEATHER_LIGHT: (0xEBAA6C, 179, 3),
    Colour.LEATHER_SHADE: (0x94552A, 130, 3),
}
# Each player's bright colour, and a deep one for their name on a light page. Neighbours differ most.
_PLAYERS: tuple[tuple[Shade, Shade], ...] = (
    ((0x5CC8FF, 81, 14), (0x0B66A3, 25, 6)),
    ((0xFF8AC2, 212, 13), (0xB52071, 161, 5)),
    ((0xA6E35F, 149, 10), (0x3C7010, 28, 2)),
    ((0xFFA552, 215, 9), (0xA84E00, 130, 1)),
    ((0xBFA3FF, 141, 12), (0x6740C4, 56, 4)),
    ((0x4FE3C8, 43, 7), (0x00705F, 30, 8)),
    ((0xFF8577, 209, 9), (0xB5301F, 124, 1)),
    ((0xEDE67A, 228, 11), (0x6E6600, 58, 3)),
    ((0x8FA8FF, 111, 12), (0x2F48B8, 20, 4)),
    ((0xE896F5, 177, 13), (0x9326A6, 91, 5)),
    ((0x7EE6A0, 120, 10), (0x14703A, 22, 2)),
    ((0xDDBB99, 180, 14), (0x7A5230, 95, 6)),
)
_GROUNDS = {Colour.PAGE, Colour.PANEL, Colour.FELT, Colour.FELT_SHADE}
_GROUNDS |= {Colour.RED_FELT, Colour.RED_FELT_SHADE, Colour.RED_FELT_RAY}
_LOUD = {Colour.ACCENT, Colour.BAD, Colour.GOLD}


_FIRST_PLAYER = len(Colour)


def player_fill(number: int) -> int:
    """For a face or a name plate, and for a name on the felt."""
    return _FIRST_PLAYER + number % len(_PLAYERS)


def player_text(number: int) -> int:
    """For a name on the page."""
    return player_fill(number) + len(_PLAYERS)


def _colour(shade: Shade, colours: Colours) -> Color:
    if colours == "truecolor":
        return Color.from_rgb(*shade[0].to_bytes(3))
    return Color.from_ansi(shade[1] if colours == "256" else shade[2])


@cache
def _palette(theme: str, colours: Colours) -> tuple[Color, ...]:
    light = theme == "light"
    shades = [_THEMED[each][light] if each in _THEMED else _FIXED[each] for each in Colour]
    shades += [*(bright for bright, _deep in _PLAYERS), *(pair[light] for pair in _PLAYERS)]
    return tuple(_colour(shade, colours) for shade in shades)


def in_css(theme: str, colour: int) -> str:
    return _palette(theme, "truecolor")[colour].get_truecolor().hex


@cache
def style(theme: str, colours: Colours, front: int, back: int, effect: Effect) -> Style:
    """Without colour, what would stand on a colour of its own is reversed."""
    bold, underline = effect == "bold" or None, effect == "underline" or None
    if colours == "none":
        return Style(bold=bold or front in _LOUD or None, underline=underline, reverse=back not in _GROUNDS)
    palette = _palette(theme, colours)
    if colours == "16" and palette[front].number == 0:
        bold = None  # many terminals would make it grey
    return Style(color=palette[front], bgcolor=palette[back], bold=bold, underline=underline)
