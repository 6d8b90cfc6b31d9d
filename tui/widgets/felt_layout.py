"""Where things stand on the felt. The art is as large as the room allows."""

from functools import lru_cache
from typing import Literal, NamedTuple

from textual.geometry import Region

from tui.art import dice, lettering
from tui.widgets.places import Place, boxes_along

RAILED_ROWS = 11  # with fewer, the felt is a plain strip
_NARROWEST_WORDS = 13
_NOWHERE = Region(0, 0, 0, 0)

Exhibit = Literal["dice", "cup"] | None  # what stands in the middle besides a claim


class FeltLayout(NamedTuple):
    rows: int  # of the art
    claim: Region
    cup: Region  # or dice
    beside: bool  # the words stand beside the art, and not above it
    claim_words: Region
    cup_words: Region
    heading: Region  # for large capitals
    foot: Region  # for the chain of claims, or the verdict


def cup_size(width: int, height: int) -> tuple[int, int]:
    """Of the cup in front of a seat."""
    return (7, 3) if height < 19 or width < 60 else (9, 4) if height < 28 else (13, 6)


@lru_cache(maxsize=512)
def cup_before(place: Place, width: int, height: int) -> Region:
    across, down = cup_size(width, height)
    x, y = (int(middle) for middle in boxes_along(place.side, place.of, width, height)[place.number].center)
    inset = 2 * (height >= 28)
    if place.side in ("left", "right"):
        x = 4 if place.side == "left" else width - across - 4
        return Region(x, y - down // 2 if place.of > 1 else height // 2 - down // 2, across, down)
    x = max(6, min(width - across - 6, x - across // 2))
    return Region(x, inset if place.side == "far" else height - down - inset, across, down)


@lru_cache(maxsize=512)
def felt_layout(
    width: int, height: int, *, claim: bool, second: Exhibit, lifted: bool, ends: bool
) -> FeltLayout:
    """With `ends`, there are seats to the left and right, and the cup may stand before them."""
    railed, cup = height >= RAILED_ROWS, second is not None
    across, down = cup_size(width, height)
    edge = 0 if not railed else 1 + (height >= 16 and width > 80) if lifted else down + 2 * (height >= 28)
    side = 1 if not railed else across + 4 if ends and not lifted else 2 if width < 60 else 4
    room = Region(side, edge, width - 2 * side, height - 2 * edge)
    heading = 0 if not (lifted and railed) else 7 if height >= 28 else 4
    foot = int(height > 4) if not (lifted and railed) else 1 if height < 14 else 2 if width > 80 else 3
    for rows in reversed(lettering.DIGIT_ROWS):
        widths = (
            len(lettering.digits("66", rows)[0]) * claim,
            dice.pair_width(rows) if second == "dice" else (2 * rows + 1) * cup,
        )
        gap = (rows // 2 + 2 if room.width >= 60 else 2 if railed else 5) * (claim and cup)
        art = sum(widths) + gap
        beside = room.width - art >= 2 * (_NARROWEST_WORDS + 2 + 8 * (railed and not cup))
        under = (1 + (width >= 60)) * (
            railed and not beside and not lifted
        )  # for what does not fit in a caption
        spare = room.height - heading - (not beside) - rows - under - foot
        if spare >= 0 and art <= room.width - 8 * (rows > 7):
            break
    spare = max(0, spare)
    air = min((spare + lifted) // 2, 2)
    top = room.y + (spare - air + (not lifted)) // 2
    x, y = (width - art) // 2, top + heading + (not beside)
    first, other = Region(x, y, widths[0], rows), Region(x + widths[0] + gap, y, widths[1], rows)
    if beside:
        margin = 2 + rows // 5 * (x - room.x > 20)
        left = Region(room.x, y, x - margin - room.x, rows)
        right = Region(x + art + margin, y, room.right - x - art - margin, rows)
    elif claim and cup:
        middle = first.right + gap // 2
        left, right = _caption(first, room.x, middle), _caption(other, middle, room.right)
    else:
        left, right = (
            Region(room.x, y - 1, room.width, 1),
            Region(room.x, y + rows + under // 2, room.width, under - under // 2 + air),
        )
    return FeltLayout(
        rows,
        first,
        other,
        beside,
        left,
        right,
        Region(room.x, top, room.width, heading) if heading else _NOWHERE,
        Region(room.x, y + rows + under + air, room.width, foot),
    )


def _caption(art: Region, left: int, right: int) -> Region:
    return Region(left, art.y - 1, right - left, 1)
