"""Screens that are laid out and drawn when the app has settled, and not on a timer of their own."""

import asyncio
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar, cast

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size
from textual.screen import ModalScreen, Screen
from textual.strip import Strip
from textual.timer import Timer

from tui.runtime.diff import Row

Result = TypeVar("Result")


@lru_cache(maxsize=64)
def blank_line(width: int, style: Style) -> Strip:
    return Strip.blank(width, style)


class _UpdateRequest:
    """Stands in for a screen's 60 Hz timer, and only remembers whether it would be running."""

    pending = False

    def resume(self) -> None:
        self.pending = True

    def pause(self) -> None:
        self.pending = False


class RemoteScreen(Screen[Result], inherit_bindings=False):
    """Its background is plain: it has no border, padding or content of its own."""

    def __init__(self, **options: Any) -> None:
        self._update_request = _UpdateRequest()
        self._laying_out = False
        self._alarm: asyncio.TimerHandle | None = None
        self._rows: list[Row] = []
        self._stale_rows: set[int] = set()
        super().__init__(**options)

    @classmethod
    def _get_component_classes(cls) -> frozenset[str]:  # type: ignore[override]
        return frozenset()  # the only one is for selecting text, which is off

    @property
    def _update_timer(self) -> Timer:
        return cast(Timer, self._update_request)

    def _compositor_refresh(self) -> None:
        """Textual asks for a frame several times in one change. `draw` makes the only one."""
        self._dirty_widgets.clear()

    def _clear_tooltip(self) -> None:
        """There is none, and Textual would search for it at each key."""

    def render_lines(self, crop: Region) -> list[Strip]:
        return [blank_line(crop.width, self.visual_style.rich_style)] * crop.height

    def unbound_key(self, event: events.Key) -> None:
        """No widget took the key, and no binding for it is allowed now."""

    def wake_in(self, seconds: float | None, callback: Callable[[], None]) -> None:
        """Replaces the screen's one alarm. `set_timer` would start a task for each move on each screen."""
        self._stop_alarm()
        if seconds is not None and not self._closing:
            self._alarm = asyncio.get_running_loop().call_later(seconds, self.call_next, callback)

    def _stop_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = None

    def on_unmount(self) -> None:
        self._stop_alarm()

    def lay_out(self) -> None:
        self._on_timer_update()

    def _on_timer_update(self) -> None:
        self._laying_out = True
        try:
            super()._on_timer_update()
        finally:
            self._laying_out = False

    def _refresh_layout(self, size: Size | None = None, scroll: bool = False) -> None:
        """Textual would lay out a new screen four times before anybody sees it."""
        if self._laying_out:
            super()._refresh_layout(self.app.size, scroll=scroll and not self._layout_required)
        elif size != self._compositor.size:
            self._layout_required = self._update_request.pending = True

    @property
    def needs_layout(self) -> bool:
        return self._update_request.pending

    def replace_lines(self, region: Region, before: Sequence[Strip], after: Sequence[Strip]) -> None:
        """A widget's line that stands whole in its row is swapped there. Other rows go to the compositor."""
        for y, old, new in zip(region.line_range, before, after, strict=True):
            if old is new:
                continue
            row, x = self._rows[y] if 0 <= y < len(self._rows) else (), 0
            for index, strip in enumerate(row):
                if x == region.x and strip is old:
                    self._rows[y] = (*row[:index], new, *row[index + 1 :])
                    break
                x += strip.cell_length
            else:
                self._stale_rows.add(y)

    def mark_rows(self, region: Region) -> None:
        self._stale_rows.update(region.line_range)

    def draw(self) -> list[Row]:
        """The whole screen. A row that has not changed is the same object as before."""
        compositor, stale = self._compositor, self._stale_rows
        area = compositor.size.region
        for region in compositor._dirty_regions:
            stale.update(region.line_range)
        compositor._dirty_regions.clear()
        if len(self._rows) != area.height:
            self._rows, stale = [()] * area.height, set(area.line_range)
        if stale := stale.intersection(area.line_range):
            chops = compositor._render_chops(area, stale.__contains__)
            for y in stale:
                self._rows[y] = tuple(strip for strip in chops[y].values() if strip is not None)
        self._stale_rows.clear()
        return self._rows


class RemoteModal(RemoteScreen[Result], ModalScreen[Result], inherit_bindings=False):
    """Shows the live screen below around its widgets. Textual would draw all of that anew for each frame."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._below: list[Row] = []
        self._backdrop: list[Strip] = []
        self._fade: Callable[[Segment], Segment] | None = None

    def set_backdrop(self, rows: list[Row], fade: Callable[[Segment], Segment]) -> None:
        if len(rows) != len(self._below) or fade is not self._fade:
            self._below, self._backdrop, self._fade = [()] * len(rows), [Strip([])] * len(rows), fade
        for y, row in enumerate(rows):
            if row is not self._below[y]:
                self._below[y] = row
                self._backdrop[y] = Strip(
                    [fade(segment) for part in row for segment in part], self._size.width
                )
                self._stale_rows.add(y)

    def render_lines(self, crop: Region) -> list[Strip]:
        if len(self._backdrop) < crop.bottom:  # before the first frame
            return super().render_lines(crop)
        return [line.crop(crop.x, crop.right) for line in self._backdrop[crop.y : crop.bottom]]
