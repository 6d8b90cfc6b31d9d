"""Replays the recordings through a terminal emulator, to find the very frame that showed each move."""

from collections import deque
from statistics import mean
from typing import NamedTuple

from tests.bench.screen import Screen

SHOW_SECONDS = 4  # a move that takes longer has failed


class Sample(NamedTuple):
    kind: str
    pressed_at: float
    ms: float | None  # from the key to the last of the screens; None if one of them never showed it
    size: float  # of the frames that showed it, in bytes for one screen


def samples(table):
    by_player = [_delays(player.output, table.pressed) for player in table.players]
    return [
        Sample(action.kind, at, None, 0)
        if None in shown
        else Sample(action.kind, at, max(shown)[0] * 1e3, mean(size for _delay, size in shown))
        for (at, action), *shown in zip(table.pressed, *by_player, strict=True)
    ]


def move_times(samples):
    """A move that never showed counts as the longest wait, so that failing cannot improve a figure."""
    return [SHOW_SECONDS * 1e3 if each.ms is None else each.ms for each in samples if each.kind != "chat"]


def never_shown(samples):
    return sum(each.ms is None for each in samples)


def _delays(output, pressed):
    """For one screen. A text that was there before its key proves nothing, and counts as never shown."""
    screen, unread = Screen(), deque(output)
    delays, awaited = [None] * len(pressed), {}

    def read_until(time):
        while unread and unread[0][0] < time:
            arrived, data = unread.popleft()
            screen.feed(data)
            for number, (at, action) in list(awaited.items()):
                if arrived - at > SHOW_SECONDS:
                    del awaited[number]
                elif action.shows in screen.text:
                    delays[number] = arrived - at, len(data)
                    del awaited[number]

    for number, (at, action) in enumerate(pressed):
        read_until(at)
        if action.shows not in screen.text:
            awaited[number] = at, action
    read_until(float("inf"))
    return delays
