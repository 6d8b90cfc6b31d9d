"""What a client types or pipes, on its way to a front end."""

import asyncio
from collections.abc import Callable

from server.link import Link
from server.session.throttle import InputRate, Source, Throttle, per_second
from server.settings import Settings

KEYS_PIECE_BYTES = 64  # a single key costs as much, since either may cause a repaint
KEYS_BURST_SECONDS = 8
REQUEST_PIECE_BYTES = 4096
REQUESTS_BURST_SECONDS = 2
QUIET_SECONDS = 0.25
SWALLOW_SECONDS = 5


def keys_allowance(settings: Settings) -> InputRate:
    return InputRate(per_second(settings.input_bytes_per_second, KEYS_BURST_SECONDS))


def requests_allowance(settings: Settings) -> InputRate:
    return InputRate(per_second(settings.api_requests_per_second, REQUESTS_BURST_SECONDS))


def keys(
    feed: Callable[[bytes], None], link: Link, pipe: Source | None, allowances: list[InputRate]
) -> Throttle:
    """A `pipe` is made to wait, and loses nothing. A terminal is always read, so that Ctrl+C gets through."""

    def take(backlog: bytearray) -> tuple[int, float]:
        if pipe and link.stalled:
            return 0, 0
        piece = bytes(backlog[:KEYS_PIECE_BYTES])
        feed(piece)
        return len(piece), KEYS_PIECE_BYTES

    return Throttle(take, allowances, link.budget, pipe)


def requests(
    feed: Callable[[bytes], None], link: Link, pipe: Source, allowances: list[InputRate]
) -> Throttle:
    """A line at a time, and none while the answers are not being read."""

    def take(backlog: bytearray) -> tuple[int, float]:
        if link.stalled:
            return 0, 0
        ends = [backlog.find(end, 0, REQUEST_PIECE_BYTES) for end in (b"\n", b"\r")]
        end = min((each for each in ends if each >= 0), default=REQUEST_PIECE_BYTES)
        piece = bytes(backlog[: end + 1])
        feed(piece)
        return len(piece), 1

    return Throttle(take, allowances, link.budget, pipe)


async def swallow_paste(bytes_received: Callable[[], int]) -> None:
    """Waits for a paste to end. What is left of it when ssh exits would run in the player's own shell."""
    for _ in range(round(SWALLOW_SECONDS / QUIET_SECONDS)):
        before = bytes_received()
        await asyncio.sleep(QUIET_SECONDS)
        if bytes_received() == before:
            return
