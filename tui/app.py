"""A player's Textual app: one Line API screen, repainted cell by cell when a key or a view arrives."""

import asyncio
from collections.abc import Callable
from functools import partial
from time import monotonic, thread_time
from typing import Protocol

from rich.segment import Segment
from textual import events
from textual.driver import Driver
from textual.screen import Screen
from textual.strip import Strip

from engine.lobby.limits import CPU_SHARE, Rate
from tui.draw.canvas import Canvas
from tui.draw.diff import difference
from tui.draw.inks import Pen
from tui.textual_workarounds import SharedProcessApp, UnstyledScreen
from tui.ui import Ui

CPU_BURST_SECONDS = 0.1
_TIMER_SLACK = 0.002  # event loops round their timers


class Display(Protocol):
    """What the app needs from a terminal besides Textual's own driver calls."""

    @property
    def stalled(self) -> bool: ...

    def show(self, cells: str, *, title: str | None, bell: bool, mouse: bool) -> None:
        """One frame, in one write."""


class MiaScreen(UnstyledScreen):
    """Sends only the cells that changed, where Textual's compositor would restyle every run."""

    def __init__(self, ui: Ui, terminal: Display) -> None:
        super().__init__()
        self._ui = ui
        self._terminal = terminal
        self._shown: Canvas | None = None
        self._pens: tuple[Pen, ...] = ()
        self._next_frame: asyncio.TimerHandle | None = None

    def render_line(self, y: int) -> Strip:
        if self._shown is None or y >= self._shown.area.height:
            return Strip.blank(self.size.width)
        return Strip([Segment(self._shown.spelled(self._shown.chars[y]))])

    def _compositor_refresh(self) -> None:
        self._dirty_widgets.clear()
        self._compositor._dirty_regions.clear()
        # Textual asks several times while it starts. Only a new size is news to us.
        if self._shown is None or self._shown.area[2:] != self.app.size:
            self.paint()

    def paint(self, *, whole: bool = False) -> None:
        ui, preferences = self._ui, self._ui.client.preferences
        self.stop_ticking()
        if whole or ui.look.pens is not self._pens:
            self._shown, self._pens = None, ui.look.pens
        if self._terminal.stalled or ui.farewell is not None:
            return
        canvas = ui.draw(*self.app.size)
        cells, self._shown = difference(self._shown, canvas, self._pens), canvas
        bell, ui.turn_arrived = ui.turn_arrived and preferences.alerts, False
        self._terminal.show(
            cells, title=ui.title() if preferences.alerts else None, bell=bell, mouse=preferences.mouse
        )
        if (wait := ui.repaint_in()) is not None:
            self._next_frame = asyncio.get_running_loop().call_later(wait + _TIMER_SLACK, self._tick)

    def _tick(self) -> None:
        """Not a Textual timer or message, either of which would cost as much as the frame."""
        try:
            self.paint()
        except Exception as error:
            self.app._handle_exception(error)

    def forget_frame(self) -> None:
        self._shown = None

    def stop_ticking(self) -> None:
        if self._next_frame:
            self._next_frame.cancel()


class MiaApp(SharedProcessApp, inherit_bindings=False):
    def __init__(self, ui: Ui, terminal: Display, driver_class: type[Driver]) -> None:
        super().__init__(driver_class=driver_class)
        self.ui = ui
        self.stage = MiaScreen(ui, terminal)
        self._news: asyncio.Task[None] | None = None
        self._stale = False
        self._cpu = Rate(per_minute=60 * CPU_SHARE, burst=CPU_BURST_SECONDS)

    def get_default_screen(self) -> Screen[None]:
        return self.stage

    def on_mount(self) -> None:
        self._news = asyncio.create_task(self._follow_news())

    def on_unmount(self) -> None:
        self.stage.stop_ticking()
        if self._news:
            self._news.cancel()

    async def _follow_news(self) -> None:
        try:
            while True:
                await self.ui.client.inbox.wait()
                self.ui.catch_up()
                self._show()
        except Exception as error:
            self._handle_exception(error)

    async def on_event(self, event: events.Event) -> None:
        """Input goes straight to the page on top: there is no focus to follow or binding to check."""
        if not isinstance(event, events.InputEvent | events.Paste):
            await super().on_event(event)
        elif self.ui.farewell is None:
            await self._paced(partial(self._take, event))

    async def _paced(self, work: Callable[[], None]) -> None:
        """Whatever a player types, it slows their own screen before it slows anybody else's."""
        began = thread_time()
        work()
        self._cpu.spend("", monotonic(), thread_time() - began)
        if self.ui.farewell is None and (debt := self._cpu.wait("", monotonic(), 0)):
            await asyncio.sleep(debt)

    def _take(self, event: events.InputEvent | events.Paste) -> None:
        match event:
            case events.Key(key="ctrl+l"):
                self.stage.forget_frame()
            case events.Key():
                self.ui.press(event.character if event.is_printable and event.character else event.key)
            case events.Paste():
                self.ui.paste(event.text)
            case events.MouseDown(button=1) if self.ui.client.preferences.mouse:
                self.ui.click(event.x, event.y)
            case events.MouseScrollUp() | events.MouseScrollDown() if self.ui.client.preferences.mouse:
                self.ui.press("up" if isinstance(event, events.MouseScrollUp) else "down")
        self._stale = True

    async def on_idle(self) -> None:
        """A burst of keys is drawn once."""
        if self._stale:
            await self._paced(self._show)

    def _show(self) -> None:
        self._stale = False
        if self.ui.farewell is None:
            self.stage.paint()
        else:
            self.exit()
