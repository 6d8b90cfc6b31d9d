"""Tells when the process has no time to spare."""

from time import monotonic, process_time

WINDOW_SECONDS = 1.0
BUSY_SHARE = 0.4  # of a core. Motion about doubles the work, and keys queue up well before the core is full


class Load:
    """Measured when asked, so that an idle server needs no timer."""

    def __init__(self) -> None:
        self._since, self._used, self._high = monotonic(), process_time(), False

    def is_high(self) -> bool:
        now = monotonic()
        if now - self._since >= WINDOW_SECONDS:
            used = process_time()
            self._high = used - self._used > BUSY_SHARE * (now - self._since)
            self._since, self._used = now, used
        return self._high
