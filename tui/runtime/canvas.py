"""Lays out and draws one screen when its app has settled. Textual would do both on a 60 Hz timer."""

from collections.abc import Callable, Sequence
from itertools import compress, count, repeat
from operator import is_not
from typing import Any

from textual.geometry import Region, Size
from textual.screen import Screen
from textual.widget import Widget

from tui.runtime.lines import Line, Restyle, cropped, fitted, line_of, overlaid, restyled, styled
from tui.runtime.widgets import ValueWidget

Places = dict[Widget, tuple[Region, Region]]  # each with its region and what clips it, the front one first


class Canvas:
    def __init__(self, screen: Screen[Any], on_change: Callable[[], None]) -> None:
        self.screen = screen
        self.needs_layout = False
        self._on_change = on_change
        self._rows: list[Line] = []
        self._stale: set[int] = set()
        self._size = Size()
        self._visible: Places = {}
        self._in_sight: dict[Widget, tuple[int, int, Size]] = {}
        self._changed: dict[ValueWidget[Any], Sequence[Line]] = {}  # each with the lines that it had
        self._backdrop: list[Line] = []
        # The canvas takes the place of the screen's timer, and of the frames that it would send.
        vars(screen).update(_Screen__update_timer=self, _compositor_refresh=screen._dirty_widgets.clear)

    def resume(self) -> None:
        """Textual calls this on the timer when the screen has something to update."""
        self.needs_layout = True

    def pause(self) -> None:
        self.needs_layout = False

    def lay_out(self) -> None:
        self.screen._on_timer_update()

    def set_backdrop(self, rows: Sequence[Line], fade: Restyle) -> None:
        """The live screen that shows around a modal one. Textual would draw all of it for each frame."""
        before, self._backdrop = self._backdrop, [restyled(row, fade) for row in rows]
        self._stale.update(y for y, row in enumerate(self._backdrop) if before[y : y + 1] != [row])

    def draw(self) -> list[Line]:
        """The whole screen. A row that has not changed is the same object as before."""
        compositor = self.screen._compositor
        if (visible := compositor.visible_widgets) is not self._visible:  # which each layout makes anew
            self._visible, self._in_sight = visible, _in_full_sight(visible, compositor.size.region)
            self._size = compositor.size
        width, height = self._size
        if len(self._rows) != height or len(self._rows[0]) != 2 * width:
            self._rows, self._stale = [styled(" " * width, None)] * height, set(range(height))
        while compositor._dirty_regions:
            self._stale.update(compositor._dirty_regions.pop().line_range)
        rows = self._rows
        changed, self._changed = self._changed, {}
        for widget, before in changed.items():
            if place := self._in_sight.get(widget):
                x, top, size = place
                lines = widget.lines(size)
                if size.width == width:
                    rows[top : top + size.height] = lines
                else:
                    for y in compress(count(), map(is_not, before or repeat(None), lines)):
                        rows[top + y] = overlaid(rows[top + y], x, lines[y])
            elif widget in visible:
                self._stale.update(visible[widget][0].line_range)
        if self._stale:
            self._compose()
        return rows

    def _widget_changed(self, widget: ValueWidget[Any]) -> None:
        if not self._changed:  # or else a frame has been asked for
            self._on_change()
        self._changed.setdefault(widget, widget.last_lines)

    def _compose(self) -> None:
        """Paints the stale rows, from the back to the front."""
        rows, stale, self._stale = self._rows, self._stale, set()
        for widget, (region, clip) in reversed(self._visible.items()):
            box = region.intersection(clip).intersection(self._size.region)
            if box and not stale.isdisjoint(box.line_range):
                for y, line in enumerate(self._lines_of(widget, region, box), box.y):
                    if y in stale:
                        rows[y] = overlaid(rows[y], box.x, line)

    def _lines_of(self, widget: Widget, region: Region, box: Region) -> Sequence[Line]:
        """The part of a widget that is in `box`."""
        crop = box.translate(-region.offset)
        if isinstance(widget, ValueWidget):
            widget.on_change, lines = self._widget_changed, widget.lines(region.size)
            return (
                lines
                if box == region
                else [cropped(line, *crop.column_span) for line in lines[crop.y : crop.bottom]]
            )
        if widget is self.screen and self._backdrop:
            return [fitted(row, box.width) for row in self._backdrop]
        if widget.BLANK:
            return [styled(" " * box.width, widget.visual_style.rich_style)] * box.height
        return [line_of(strip, box.width) for strip in widget.render_lines(crop)]


def _in_full_sight(visible: Places, screen: Region) -> dict[Widget, tuple[int, int, Size]]:
    """The widgets that nothing covers or cuts, so that their lines can go straight into the rows."""
    found, in_front = {}, list[Region]()
    for widget, (region, clip) in visible.items():
        whole = isinstance(widget, ValueWidget) and clip.intersection(screen).contains_region(region)
        if whole and not any(map(region.overlaps, in_front)):
            found[widget] = region.x, region.y, region.size
        in_front.append(region)
    return found
