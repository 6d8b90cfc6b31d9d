"""Work that Textual would do for each key and each screen, and that the runtime spares."""

import asyncio
import gc

import pytest
from textual import events
from textual._compositor import Compositor
from textual.cache import FIFOCache
from textual.css.styles import Styles
from textual.strip import Strip
from textual.widget import Widget

from tui.runtime import load, patches


def calls(monkeypatch, kind, name):
    made, method = [], getattr(kind, name)
    monkeypatch.setattr(kind, name, lambda *args, **options: made.append(args) or method(*args, **options))
    return made


async def test_typing_needs_no_layout_and_no_search_and_a_long_line_still_scrolls(stage, monkeypatch):
    ana = await stage.player("ana", "kitchen", size=(40, 16))
    await ana.type("t")
    layouts = calls(monkeypatch, Compositor, "_arrange_root")
    searches = calls(monkeypatch, Widget, "get_child_by_type")
    assert "hello" in await ana.type("hello")
    assert layouts == searches == []
    text = await ana.type(" and more" * 6 + " the end")
    assert ("the end" in text, "hello" in text) == (True, False)
    assert "hello" in await ana.send("\x1b[H")


async def test_the_finale_is_laid_out_once_and_only_changed_styles_are_set(stage, monkeypatch):
    ana, ben = await stage.table("ana", "ben", rules={"lives": 1})
    await stage.turn(ana, "43", "54")
    await ben.type("l")  # the first finale in a process matches its selectors
    await ana.type("s")
    await stage.turn(ana, "43", "54")
    layouts, changes = (
        calls(monkeypatch, Compositor, "_arrange_root"),
        calls(monkeypatch, Styles, "__setattr__"),
    )
    assert "ben wins!" in await ben.type("l")
    assert len(layouts) == 2
    names = {name for _styles, name, _value in changes}
    assert ("display" in names, "scrollbar_color" in names) == (True, False)


async def test_handlers_are_found_as_textual_finds_them(stage):
    ana = await stage.player("ana", "kitchen")
    await ana.type("t\rm")
    nodes = [ana.app, *(node for each in ana.app.screen_stack for node in each.walk_children(with_self=True))]
    messages = [events.Key("a", "a"), events.Idle(), events.Mount(), events.Focus(), events.Paste("")]
    messages.append(events.DeliveryFailed("", ValueError()))  # whose handler has the `on` decorator
    for node in nodes:
        for message in messages:
            question = node, message.handler_name, message
            assert [*patches._get_dispatch_methods(*question)] == [
                *patches._textual_get_dispatch_methods(*question)
            ]


async def test_a_key_looks_for_no_handler_twice(stage):
    ana = await stage.player("ana")
    await ana.type("↓↑")
    before = patches._handlers.cache_info()
    await ana.type("↓")
    after = patches._handlers.cache_info()
    assert (after.misses, after.hits > before.hits) == (before.misses, True)


def test_a_strip_has_a_cache_only_once_it_is_needed():
    def caches(strip):
        return sum(type(each) is FIFOCache for each in gc.get_referents(strip))

    strip = Strip(Strip.blank(7))
    assert caches(strip) == 0
    assert strip.crop(0, 5) is strip.crop(0, 5)
    assert caches(strip) == 1
    assert not hasattr(strip, "nothing")


async def test_an_app_has_no_task_for_animations(stage):
    await stage.player("ana")
    assert "Animator" not in {task.get_name() for task in asyncio.all_tasks()}


async def test_a_closed_table_leaves_no_alarm(stage):
    ana, _ben = await stage.table("ana", "ben", settings={"turn_seconds": 60})
    alarm = ana.app.screen._alarm
    assert alarm in asyncio.get_running_loop()._scheduled
    ana.client.handle.leave()
    await ana.until("Lobby")
    assert alarm.cancelled()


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
