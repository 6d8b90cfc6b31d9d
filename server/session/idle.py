"""Ends sessions that sit in the lobby doing nothing. At a table, people may stay as long as they like."""

from collections.abc import Callable

from engine.lobby.client import Client
from engine.table.protocols import Clock, Timer

CHECKS = 10  # in one limit's time


class IdleWatch:
    def __init__(self, client: Client, clock: Clock, seconds: int, on_idle: Callable[[], None]) -> None:
        self._client = client
        self._clock = clock
        self._interval = seconds / CHECKS
        self._quiet_checks = 0
        self.active_at = clock.now()
        self._timer: Timer | None = None
        if seconds:
            self._wait(on_idle)

    def touch(self) -> None:
        self.active_at = self._clock.now()
        self._quiet_checks = 0

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _wait(self, on_idle: Callable[[], None]) -> None:
        self._timer = self._clock.call_later(self._interval, lambda: self._check(on_idle))

    def _check(self, on_idle: Callable[[], None]) -> None:
        self._quiet_checks = 0 if self._client.handle else self._quiet_checks + 1
        if self._quiet_checks > CHECKS:
            on_idle()
        else:
            self._wait(on_idle)
