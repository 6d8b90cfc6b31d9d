"""Cuts a stream into lines, and never holds more than one line's worth."""

from collections.abc import Iterator


class Lines:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._line: bytearray | None = bytearray()  # None while the rest of a long line is skipped

    def split(self, data: bytes) -> Iterator[bytes | None]:
        """Each finished line. A line that is too long gives one None, as soon as that is clear."""
        for number, part in enumerate(data.split(b"\n")):
            if number:
                finished, self._line = self._line, bytearray()
                if finished is not None:
                    yield bytes(finished)
            if self._line is not None:
                self._line += part
                if len(self._line) > self.limit:
                    self._line = None
                    yield None
