"""Dice, in a size to go with each size of digits."""

from functools import cache
from math import hypot
from typing import NamedTuple

from textual.geometry import Region

from engine.game.dice import TOP, Dice, value_of
from tui.art.palette import Colour
from tui.art.picture import Picture, Sprite, has_pixels, sprite
from tui.art.text import Run

# Steps down and across from the middle.
_CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))
_PIPS = {
    1: ((0, 0),),
    2: ((-1, 1), (1, -1)),
    3: ((-1, 1), (0, 0), (1, -1)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, (0, -1), (0, 1)),
}


class _Size(NamedTuple):
    side: int  # in pixels, or columns
    gap: int
    pip: int  # in pixels; 0 for a character
    step: int  # from one pip to the next


_SIZES = {
    3: _Size(7, 1, 0, 2),
    5: _Size(9, 1, 0, 2),
    7: _Size(12, 2, 2, 3),
    10: _Size(17, 2, 3, 5),
    14: _Size(23, 3, 5, 6),
}


def pair_width(rows: int) -> int:
    return 2 * _SIZES[rows].side + _SIZES[rows].gap


def _rounded(x: int, y: int, width: int, height: int, radius: float) -> bool:
    across, down = abs(x + 0.5 - width / 2) - width / 2, abs(y + 0.5 - height / 2) - height / 2
    return max(across, down) < 0 and hypot(max(0, across + radius), max(0, down + radius)) < radius


@cache
def _die(face: int, size: _Size, pip_colour: int) -> Sprite:
    """Seen slightly from the front, so that a strip of its side shows."""
    side, height = size.side, size.side if size.pip else size.side - 1
    radius, depth = max(1.8, side / 5.5), (side + 1) // 12
    pixels: list[list[int | None]] = [[None] * side for _ in range(height + depth)]
    for colour, drop in ((Colour.IVORY_SHADE, depth), (Colour.IVORY, 0)):
        for y in range(height):
            for x in range(side):
                if _rounded(x, y, side, height, radius):
                    pixels[y + drop][x] = colour
    first = (side - size.pip) // 2
    for down, across in _PIPS[face]:
        for y in range(size.pip):
            for x in range(size.pip):
                if size.pip < 4 or _rounded(x, y, size.pip, size.pip, 2):
                    pixels[first + down * size.step + y][first + across * size.step + x] = pip_colour
    return sprite(pixels)


def draw_pair(picture: Picture, x: int, y: int, dice: Dice, rows: int) -> None:
    size, colour = _SIZES[rows], Colour.RED if value_of(dice) == TOP else Colour.BLACK
    for index, face in enumerate(dice):
        left = x + index * (size.side + size.gap)
        if rows > 3 and has_pixels(picture.look):
            die = _die(face, size, colour)
            picture.stamp(left, 2 * y + rows - die.height // 2, die)
            if size.pip:
                continue
        else:
            height = 3 if rows <= 5 else size.side // 4 * 2 - 1
            picture.fill(Region(left, y + rows // 2 - height // 2, size.side, height), Colour.IVORY)
        pip = "O" if picture.look.ascii_only else "●"
        for down, across in _PIPS[face]:
            row = y + rows // 2 + down * max(1, size.step // 2)
            picture.put(left + size.side // 2 + across * size.step, row, Run(pip, colour, on=Colour.IVORY))
