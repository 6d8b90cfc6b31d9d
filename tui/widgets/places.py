"""Which side of the table each seat is on, and where along it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from textual.geometry import Region

Side = Literal["near", "left", "far", "right"]
Arrangement = Literal["list", "two_sides", "four_sides"]

SIDES: tuple[Side, ...] = ("far", "left", "right", "near")
NARROWEST_SEAT = 13
_WIDEST_SEAT = 30
_TALLEST_SEAT = 12


class Place(NamedTuple):
    side: Side
    number: int  # from the left, or from the top
    of: int


@cache
def places(seats: int, arrangement: Arrangement) -> tuple[Place, ...]:
    """Clockwise, starting in the middle of the near side."""
    if arrangement == "list":
        return tuple(Place("far", index, seats) for index in range(seats))
    ends = 0 if arrangement == "two_sides" or seats < 4 else 1 if seats < 9 else 2
    near = max(1, (seats - 2 * ends) // 2)
    far = seats - 2 * ends - near
    ring = [
        *(Place("near", index, near) for index in reversed(range(near))),
        *(Place("left", index, ends) for index in reversed(range(ends))),
        *(Place("far", index, far) for index in range(far)),
        *(Place("right", index, ends) for index in range(ends)),
    ]
    return (*ring[near // 2 :], *ring[: near // 2])


def rows_needed(seats: int, width: int) -> int:
    return -(-seats // max(1, width // NARROWEST_SEAT))


@lru_cache(maxsize=512)
def boxes_along(side: Side, seats: int, width: int, height: int) -> Sequence[Region]:
    """Within a side of that size. Seats that do not fit side by side go into further rows."""
    if not seats:
        return []
    if side in ("left", "right"):
        each = min(_TALLEST_SEAT, height // seats)
        return [Region(0, (height - each * seats) // 2 + row * each, width, each) for row in range(seats)]
    rows = max(1, min(height, rows_needed(seats, width)))
    columns = -(-seats // rows)
    each, high = min(_WIDEST_SEAT, width // columns), height // rows
    left = (width - each * columns) // 2
    return [Region(left + seat % columns * each, seat // columns * high, each, high) for seat in range(seats)]
