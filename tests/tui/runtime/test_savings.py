"""Work that Textual would do for each key and each screen, and that the runtime spares."""

import asyncio
from functools import partial

import pytest
from textual._compositor import Compositor
from textual.css.styles import Styles

from engine.table.commands import Leave
from tests.support.waiting import patiently
from tui.runtime import Alarm, load


def calls(monkeypatch, kind, name):
    made, method = [], getattr(kind, name)
    monkeypatch.setattr(kind, name, lambda *args, **options: made.append(args) or method(*args, **options))
    return made


async def test_typing_needs_no_layout_and_a_long_line_still_scrolls(stage, monkeypatch):
    ana = await stage.player("ana", "kitchen", size=(40, 16))
    await ana.type("t")
    layouts = calls(monkeypatch, Compositor, "_arrange_root")
    assert "hello" in await ana.type("hello")
    assert layouts == []
    text = await ana.type(" and more" * 6 + " the end")
    assert ("the end" in text, "hello" in text) == (True, False)
    assert "hello" in await ana.send("\x1b[H")


async def test_the_finale_sets_only_the_styles_that_change(stage, monkeypatch):
    ana, ben = await stage.table("ana", "ben", rules={"lives": 1})
    await stage.turn(ana, "43", "54")
    await ben.type("l")  # the first finale in a process matches its selectors
    await ana.type("s")
    await stage.turn(ana, "43", "54")
    changes = calls(monkeypatch, Styles, "__setattr__")
    assert "ben wins!" in await ben.type("l")
    names = {name for _styles, name, _value in changes}
    assert ("display" in names, "scrollbar_color" in names) == (True, False)


async def test_an_app_has_no_task_for_animations(stage):
    await stage.player("ana")
    assert "Animator" not in {task.get_name() for task in asyncio.all_tasks()}


async def test_a_closed_table_leaves_no_alarm(stage):
    ana, _ben = await stage.table("ana", "ben", settings={"turn_seconds": 60})
    alarm = ana.app.screen._alarm
    assert alarm.is_set
    ana.client.handle.do(Leave())
    await ana.until("Lobby")
    alarm.set(1)
    assert not alarm.is_set


async def test_alarms_for_one_moment_share_a_timer_which_goes_with_the_last(monkeypatch):
    monkeypatch.setattr("tui.runtime.alarms.monotonic", lambda: 5.001)
    loop, rung, both_rung = asyncio.get_running_loop(), [], asyncio.Event()

    def ring(name):
        rung.append(name)
        if len(rung) == 2:
            both_rung.set()

    def timers():
        return sum(not timer.cancelled() for timer in loop._scheduled)

    before, alarms = timers(), [Alarm(partial(ring, name)) for name in "abc"]
    for alarm in alarms:
        alarm.set(60)
    assert timers() == before + 1
    for alarm, seconds in zip(alarms, (0.001, None, 0.002), strict=True):
        alarm.set(seconds)
    assert timers() == before + 1
    await patiently(both_rung.wait())
    assert (sorted(rung), timers()) == (["a", "c"], before)


@pytest.mark.parametrize(("used", "high"), [(0.6, False), (1.0, True)])
async def test_an_app_is_busy_while_the_process_is(stage, monkeypatch, used, high):
    time = {"passed": 0, "used": 0}
    monkeypatch.setattr(load, "monotonic", lambda: time["passed"])
    monkeypatch.setattr(load, "process_time", lambda: time["used"])
    monkeypatch.setattr("tui.runtime.RemoteApp._load", load.Load())
    monkeypatch.setattr("tui.runtime.app.LAG_UNDER_LOAD", 99)
    ana = await stage.player("ana")
    time.update(passed=2, used=used)
    assert ana.app.busy is high
    time.update(passed=4)
    assert not ana.app.busy
