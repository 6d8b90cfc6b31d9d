"""Where the parts of the table go, for a window and a number of seats."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

from tui.draw import art
from tui.draw.canvas import Box
from tui.draw.chrome import Chrome


class Layout(NamedTuple):
    compact: bool
    notes: Box | None  # a line below the header
    seats: tuple[Box, ...]  # clockwise, starting with mine
    felt: Box
    dice: art.DieSize
    talk: Box


@lru_cache(maxsize=256)
def layout(frame: Chrome, seats: int, *, waiting: bool) -> Layout:
    return _stacked(frame.body, seats, waiting=waiting) if frame.compact else _round(frame.body, seats)


def _round(body: Box, seats: int) -> Layout:
    """Seats above and below the felt, with mine in the middle of the near side."""
    large = body.width >= 104 and body.height >= 31
    dice = art.LARGE if large else art.MEDIUM
    near, far = ceil(seats / 2), seats // 2
    seat_rows = 5 if body.height >= 38 and body.width // max(near, 1) >= 30 else 3
    gap = int(body.height >= 27)
    felt_rows = dice.height + 3 + (3 if body.height >= 24 else 0)
    top = body.rows(1 + gap, seat_rows)
    felt = Box(body.x + 1, top.bottom + gap, body.width - 2, felt_rows)
    bottom = Box(body.x, felt.bottom + gap, body.width, seat_rows)
    talk = Box(body.x + 1, bottom.bottom + gap, body.width - 2, body.bottom - bottom.bottom - gap)
    ring = [*reversed(_spread(bottom, near)), *_spread(top, far)]
    mine = (near - 1) // 2
    return Layout(False, body.row(0), (*ring[mine:], *ring[:mine]), felt, dice, talk)


def _spread(row: Box, count: int) -> list[Box]:
    if not count:
        return []
    width = min(row.width // count, 26 if row.height == 3 else 34)
    start = (row.width - width * count + 1) // 2
    return [row.columns(start + index * width, width) for index in range(count)]


def _stacked(body: Box, seats: int, *, waiting: bool) -> Layout:
    """For phones: a line for each seat, in columns."""
    tall = body.height >= 26
    columns = body.width // 20 if tall or ceil(seats / (body.width // 20)) <= 4 else body.width // 13
    seat_rows, width = ceil(seats / columns), body.width // columns
    dice = art.MEDIUM if tall and body.width >= 48 else art.SMALL
    felt_rows = dice.height + 2
    notes = int(not waiting and body.height - seat_rows - felt_rows > 4)
    if waiting:
        felt_rows = min(9, body.height - seat_rows - 2)
    boxes = tuple(
        Box(body.x + index % columns * width, body.y + notes + index // columns, width)
        for index in range(seats)
    )
    felt = body.rows(notes + seat_rows, felt_rows)
    talk = Box(body.x + 1, felt.bottom, body.width - 2, body.bottom - felt.bottom)
    return Layout(True, body.row(0) if notes else None, boxes, felt, dice, talk)
