import asyncio
import logging

from server.logs import OneLine, RationedLog, log_loop_error
from tests.support.clock import FakeClock


def test_an_entry_is_one_line_whatever_it_quotes(caplog):
    logging.getLogger("mia.test").warning("name=%s", "ana\n<3>forged\x1b[2J")
    assert OneLine(journal=True).format(caplog.records[0]) == "<4>mia.test: name=ana <3>forged[2J"


async def test_a_crash_on_the_loop_is_logged_by_kind_and_place_alone(caplog):
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(log_loop_error)
    loop.call_soon(lambda key: {}[key], "secret")
    await asyncio.sleep(0)
    line = OneLine(journal=False).format(caplog.records[0])
    assert "error=KeyError at=server/test_logs.py:" in line
    assert "secret" not in line and "\n" not in line


def test_a_flood_is_counted_instead_of_written(caplog):
    caplog.set_level(logging.INFO)
    clock = FakeClock()
    log = RationedLog("mia.test", clock, per_minute=1, burst=2)
    for number in range(1, 100):
        log.note("knock", number=number)
    log.note("other")
    clock.advance(61)
    log.note("knock")
    assert caplog.messages == ["knock number=1", "knock number=2", "other", "knock skipped=97"]
