"""Lays out and draws one screen when its app has settled. Textual would do both on a 60 Hz timer."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from textual.geometry import Region
from textual.screen import Screen
from textual.widget import Widget

from tui.runtime.lines import Line, Restyle, Row, line_of
from tui.runtime.screens import RemoteScreen
from tui.runtime.widgets import ValueWidget

Span = tuple[int, int]  # from one column up to another


class Canvas:
    def __init__(self, screen: Screen[Any], on_change: Callable[[], None]) -> None:
        self.screen = screen
        self.needs_layout = False
        self._on_change = on_change
        self._rows: list[Row] = []
        self._stale: set[int] = set()
        self._drawn: dict[ValueWidget[Any], Sequence[Line]] = {}
        self._changed: set[ValueWidget[Any]] = set()
        self._backdrop: list[Row] = []
        self._fade: Restyle | None = None
        # The canvas takes the place of the screen's timer, and of the frames that it would send.
        vars(screen).update(_Screen__update_timer=self, _compositor_refresh=screen._dirty_widgets.clear)

    def resume(self) -> None:
        """Textual calls this on the timer when the screen has something to update."""
        self.needs_layout = True

    def pause(self) -> None:
        self.needs_layout = False

    def lay_out(self) -> None:
        screen = self.screen
        if not isinstance(screen, RemoteScreen):
            screen._on_timer_update()
            return
        screen.laying_out = True
        try:
            screen._on_timer_update()
        finally:
            screen.laying_out = False

    def set_backdrop(self, rows: Sequence[Row], fade: Restyle) -> None:
        """The live screen that shows around a modal one. Textual would draw all of it for each frame."""
        if len(rows) != len(self._backdrop) or fade is not self._fade:
            self._backdrop, self._fade = [()] * len(rows), fade
        self._stale.update(y for y, row in enumerate(rows) if row is not self._backdrop[y])
        self._backdrop = list(rows)

    def draw(self) -> list[Row]:
        """The whole screen. A row that has not changed is the same object as before."""
        compositor = self.screen._compositor
        visible, height = compositor.visible_widgets, compositor.size.height
        if len(self._rows) != height:
            self._rows, self._stale = [()] * height, set(range(height))
        while compositor._dirty_regions:
            self._stale.update(compositor._dirty_regions.pop().line_range)
        while self._changed:
            widget = self._changed.pop()
            if place := visible.get(widget):
                self._swap_lines(widget, place[0])
        if self._stale:
            self._compose(visible, compositor.size.region)
        return self._rows

    def _widget_changed(self, widget: ValueWidget[Any]) -> None:
        self._changed.add(widget)
        self._on_change()

    def _swap_lines(self, widget: ValueWidget[Any], region: Region) -> None:
        """A line that stands whole in its row is swapped there. Any other row has to be composed again."""
        rows, left = self._rows, region.x
        before, after = self._drawn[widget], widget.lines(region.size)
        if len(before) != len(after):
            self._stale.update(region.line_range)
            return
        self._drawn[widget] = after
        for y, (old, new) in enumerate(zip(before, after, strict=True), region.y):
            if old is new or not 0 <= y < len(rows):
                continue
            x = 0
            for index, line in enumerate(row := rows[y]):
                if x == left and line is old:
                    rows[y] = (*row[:index], new, *row[index + 1 :])
                    break
                x += line.width
            else:
                self._stale.add(y)

    def _compose(self, visible: dict[Widget, tuple[Region, Region]], area: Region) -> None:
        """Goes from front to back. Each widget fills what is still free, so a covered one is never drawn."""
        free = {y: [area.column_span] for y in self._stale if 0 <= y < area.height}
        found: dict[int, list[tuple[int, Line]]] = {y: [] for y in free}
        self._stale.clear()
        for widget, (region, clip) in visible.items():
            box = region.intersection(clip).intersection(area)
            left, right = box.column_span
            rows: Sequence[Row] | None = None
            for y in box.line_range:
                for start, stop in _take(free[y], left, right) if free.get(y) else ():
                    rows = rows or self._rows_of(widget, region, box)
                    found[y] += _cropped(rows[y - box.y], left, start, stop)
        for y, parts in found.items():
            self._rows[y] = tuple(line for _x, line in sorted(parts, key=lambda part: part[0]))

    def _rows_of(self, widget: Widget, region: Region, box: Region) -> Sequence[Row]:
        """The part of a widget that is in `box`."""
        crop = box.translate(-region.offset)
        if isinstance(widget, ValueWidget):
            lines = self._drawn[widget] = widget.lines(region.size)
            widget.on_change = self._widget_changed
            return [(line.crop(crop.x, crop.right),) for line in lines[crop.y : crop.bottom]]
        if widget is self.screen and (fade := self._fade) and len(self._backdrop) == box.height:
            return [tuple(line.restyled(fade) for line in row) for row in self._backdrop]
        return [(line_of(strip),) for strip in widget.render_lines(crop)]


def _take(free: list[Span], left: int, right: int) -> list[Span]:
    """Removes the columns from `left` up to `right` from `free`, and returns those that were in it."""
    taken = [
        (max(start, left), min(stop, right)) for start, stop in free if max(start, left) < min(stop, right)
    ]
    if taken:
        rest = [
            part for start, stop in free for part in ((start, min(stop, left)), (max(start, right), stop))
        ]
        free[:] = [(start, stop) for start, stop in rest if start < stop]
    return taken


def _cropped(row: Row, x: int, start: int, stop: int) -> Iterator[tuple[int, Line]]:
    """The lines of a row that begins at column `x`, cut to a span, each with its own column."""
    for line in row:
        if x < stop and x + line.width > start:
            yield max(x, start), line.crop(start - x, stop - x)
        x += line.width
