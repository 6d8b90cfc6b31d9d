"""The table itself: felt with rounded ends, inside a wooden rail."""

from functools import lru_cache
from math import atan2, hypot, pi

from tui.art.palette import Colour
from tui.art.picture import CLEAR, Picture, Sprite, has_pixels, sprite_of_bytes
from tui.art.text import Run

_RAYS = 14  # and gaps, in half a turn
_NARROW, _WIDE = 60, 80  # columns


@lru_cache(maxsize=32)
def _table(width: int, height: int, rail: int, red: bool, shaded: bool, roundness: float) -> Sprite:
    """One quarter is worked out and mirrored. The outermost pixels stay clear, to give the seats air."""
    felt, shade = (Colour.RED_FELT, Colour.RED_FELT_SHADE) if red else (Colour.FELT, Colour.FELT_SHADE)
    large = height >= 32 and width > _WIDE
    rings = [CLEAR, *[rail] * (1 + large), *[shade] * shaded]
    radius, columns, rays = min(height, width / 2) * roundness, (width + 1) // 2, red and large
    shift = width < _NARROW  # there, the rail is at the very edge

    def left_half(y: int) -> bytes:
        """Only the rounded end is worked out pixel by pixel. From there on, the colour stays."""
        row = bytearray()
        for x in range(shift, columns + shift):
            depth = radius - hypot(max(0, radius - x - 0.5), max(0, radius - y - 0.5))
            row.append(rings[max(0, int(depth))] if depth < len(rings) else felt)
            if depth >= len(rings) or x >= radius:
                break
        row += row[-1:] * (columns - len(row))
        for x in range(columns) if rays else ():
            across, down = width / 2 - x, height / 2 - y
            beyond_the_claim = row[x] == felt and hypot(across, down) > height * 0.3
            if beyond_the_claim and int(atan2(down, across) / pi * _RAYS + 0.5) % 2:
                row[x] = Colour.RED_FELT_RAY
        return bytes(row)

    half = [row + row[::-1][width % 2 :] for row in map(left_half, range(height // 2))]
    return sprite_of_bytes(half + half[::-1])


def draw_table(picture: Picture, rail: int, *, red: bool = False, roundness: float = 0.42) -> None:
    """Over the whole picture."""
    width, height = picture.area.size
    if has_pixels(picture.look):
        shaded = picture.look.colours == "truecolor" and height >= 16 and width > _WIDE
        picture.stamp(0, 0, _table(width, 2 * height, rail, red, shaded, roundness))
        return
    picture.fill(picture.area.shrink((1, 1, 1, 1)), Colour.RED_FELT if red else Colour.FELT)
    across = ("═" if red else "─") * (width - 2)
    picture.put(0, 0, *(Run(char, rail) for char in f"┌{across}┐"))
    picture.put(0, height - 1, *(Run(char, rail) for char in f"└{across}┘"))
    for y in range(1, height - 1):
        picture.put(0, y, Run("│", rail))
        picture.put(width - 1, y, Run("│", rail))
