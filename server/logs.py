"""The server's log: one line for each event, whatever a client sent, and no values from a crash."""

import asyncio
import logging
import os
import sys
from typing import Any

from engine.crashes import describe_crash
from engine.table.limits import Rate
from engine.table.protocols import Clock
from engine.text import printable

LINE_LENGTH = 2000
_SYSLOG_PRIORITIES = {logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3, logging.CRITICAL: 2}


class OneLine(logging.Formatter):
    def __init__(self, *, journal: bool) -> None:
        super().__init__()
        self._journal = journal

    def format(self, record: logging.LogRecord) -> str:
        line = record.getMessage()
        if record.exc_info and record.exc_info[1]:
            line += f" {describe_crash(record.exc_info[1])}"
        line = f"{record.name}: {printable(line[:LINE_LENGTH])}"
        if self._journal:
            return f"<{_SYSLOG_PRIORITIES.get(record.levelno, 7)}>{line}"
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname} {line}"


def log_to_stderr() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(OneLine(journal="JOURNAL_STREAM" in os.environ and not sys.stderr.isatty()))
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    logging.getLogger("mia").setLevel(logging.INFO)


def log_loop_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """asyncio's own handler prints a callback's arguments, which may be what a player typed."""
    what = str(context.get("message")).partition("(")[0]
    logging.getLogger("mia.loop").error("%s", what, exc_info=context.get("exception"))


class RationedLog:
    """For what strangers can cause at will. Each kind of line has a ration, and tells what it skipped."""

    def __init__(self, name: str, clock: Clock, *, per_minute: int, burst: int) -> None:
        self._log = logging.getLogger(name)
        self._clock = clock
        self._rate = Rate(per_minute, burst)
        self._skipped: dict[str, int] = {}

    def note(self, event: str, *, crash: BaseException | None = None, **fields: object) -> None:
        """`event` is a literal, so there are few of them."""
        if not self._rate.allows(event, self._clock.now()):
            self._skipped[event] = self._skipped.get(event, 0) + 1
            return
        fields["skipped"] = self._skipped.pop(event, None)
        details = [f"{key}={value}" for key, value in fields.items() if value]
        line = " ".join([event, *details, *([describe_crash(crash)] if crash else [])])
        self._log.log(logging.ERROR if crash else logging.INFO, "%s", line)
