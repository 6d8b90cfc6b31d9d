"""A Textual app for one remote terminal, among many in one process."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from time import monotonic, thread_time
from typing import Any, ClassVar
from weakref import WeakSet

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.geometry import Size
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.scrollbar import ScrollBar, ScrollBarRender
from textual.theme import Theme
from textual.widget import Widget
from textual.widgets import Input
from textual.widgets._toast import ToastRack
from textual.worker import WorkerFailed

from tui.runtime.activity import Activity, Meter, Metered, supervise
from tui.runtime.animator import InstantAnimator
from tui.runtime.canvas import Canvas
from tui.runtime.host import SilentDriver, ignore_host
from tui.runtime.lines import Restyle
from tui.runtime.load import Load
from tui.runtime.screens import RemoteScreen
from tui.runtime.styles import SharedStylesheet
from tui.runtime.teardown import take_apart
from tui.runtime.terminal import Terminal, TerminalModes

KEYS_QUEUED = 1024
LONGEST_WITHOUT_A_FRAME = 0.25  # seconds, while a burst of keys is worked through
LAG_UNDER_LOAD = 0.03  # seconds from asking for a frame to getting a turn


class _HalfBlockBar(ScrollBarRender):
    VERTICAL_BARS: ClassVar = ["▄", " "]  # Windows consoles have no eighths of a block


class RemoteApp(App[None], inherit_bindings=False):
    """Works in turns: it takes one key, lets every widget settle, and then sends one frame.

    A handler that waits holds up that frame, so slow work belongs in a worker. The app has nothing that
    acts on the host: no palette, screenshot, suspend or other stock binding.
    """

    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    _variables_by_theme: ClassVar[dict[str, dict[str, str]]] = {}
    _load: ClassVar = Load()

    def __init__(self, terminal: Terminal, themes: Mapping[str, Theme], theme: str) -> None:
        super().__init__(driver_class=SilentDriver)
        ignore_host(self)
        for each in themes.values():
            self.register_theme(each)
        self.set_reactive(RemoteApp.theme, theme)  # setting it would restyle the app after its first frame
        self.terminal = terminal
        self.crash: Exception | None = None
        self.modes_changed = False
        self.activity = Activity(self.mark_changed)
        self.meter = Meter(terminal.link.budget.charge)
        self.stylesheet = SharedStylesheet(self.get_css_variables())
        self._animator = InstantAnimator(self)
        self._task_factory = asyncio.get_running_loop().get_task_factory()
        self._input: deque[tuple[Message, bool]] = deque()  # each with whether it has been admitted
        self._new_size: Size | None = None
        self._wanted, self._gate = asyncio.Event(), asyncio.Lock()
        self._has_turn = self._working = False
        self._wanted_at = self._drawn_at = self._lag = 0.0
        self._frames: asyncio.Task[None] | None = None
        self._shut_down = False
        self._canvases: dict[Screen[Any], Canvas] = {}
        self._on_top: Canvas | None = None  # in the last frame, unless that had two screens
        self._nodes_by_screen: dict[Screen[Any], WeakSet[Widget]] = {}

    # For subclasses

    def before_frame(self) -> None:
        """Called when all has settled, before each key and each frame. It may be called several times."""

    def with_frame(self) -> None:
        """Called once for each frame, just before it is written."""

    def admit(self, event: Message) -> Sequence[Message]:
        """Sees input before any widget does. Returns what to post instead, one after the other."""
        return (event,)

    def modes(self) -> TerminalModes:
        return TerminalModes()

    def fading(self) -> Restyle:
        """How the screen below a modal one is restyled. The same function while the look is the same."""
        raise NotImplementedError

    def recover(self, error: Exception) -> bool:
        """Says whether the app has dealt with what a handler raised, and goes on."""
        return False

    async def take_turn(self) -> None:
        """Waits until the client's budget allows more work. A worker calls it before it posts news."""
        if self._has_turn or not (self._gate.locked() or self.terminal.link.budget.delay()):
            self._has_turn = True
            return
        async with self._gate:
            while not self._has_turn and (delay := self.terminal.link.budget.delay()):
                await asyncio.sleep(delay)
            self._has_turn = True

    @property
    def busy(self) -> bool:
        """The server or the link is behind, so this is no time for decoration."""
        return self._lag > LAG_UNDER_LOAD or self.terminal.link.stalled or self._load.is_high()

    @property
    def is_typing(self) -> bool:
        return isinstance(self.focused, Input)

    def bell(self) -> None:
        self.terminal.ring()

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Never as markup, because the message may hold a player's text."""
        super().notify(message, title=title, severity=severity, timeout=timeout, markup=False)

    # For whoever runs the app

    async def serve(self, size: tuple[int, int]) -> None:
        await Metered(self.run_async(size=size), self.meter)

    def feed(self, event: Message, *, admitted: bool = False) -> None:
        """Queues input, or any message that has to wait its turn behind input."""
        if len(self._input) < KEYS_QUEUED:
            self._input.append((event, admitted))
            self.request_frame()

    def resize(self, columns: int, rows: int) -> None:
        self._new_size = Size(columns, rows)
        self.request_frame()

    def redraw(self) -> None:
        self.terminal.forget_frame()
        self.request_frame()

    def request_frame(self) -> None:
        if not self._wanted.is_set():
            self._wanted_at = monotonic()
            self._wanted.set()

    def quick_frame(self, change: Callable[[], None]) -> bool:
        """For an alarm or a worker: makes a change and draws it at once, without a whole turn.

        If anything else is going on it does neither, and says so. The frame keeps the cursor of the
        last one, and its modes unless the change sets `modes_changed`.
        """
        canvas, link = self._on_top, self.terminal.link
        if not (canvas and self.is_settled) or link.stalled or link.budget.delay():
            return False
        began, self._working, self._lag = thread_time(), True, 0
        try:
            change()
            if self.activity.idle and isinstance(canvas.screen, RemoteScreen):
                canvas.screen.before_frame()
            if self.is_settled:  # or else a turn follows
                self.with_frame()
                self.terminal.show_again(canvas.draw(), self.modes() if self.modes_changed else None)
                self.modes_changed = False
        except Exception as error:
            self._handle_exception(error)
        self._working = False
        self.meter.charge(thread_time() - began)
        return True

    def mark_changed(self) -> None:
        """The frame that is under way, or else a new one, will show it."""
        if not self._working:
            self.request_frame()

    @property
    def is_settled(self) -> bool:
        """Everything that has been fed or has happened is on the terminal."""
        working = self._has_turn or self._gate.locked() or self._wanted.is_set()
        return bool(self._drawn_at) and self.activity.idle and not working

    def take_apart(self) -> None:
        """After `serve`, so that the app is freed at once, and not by a slow full collection."""
        # When cancelled, `run_async` returns while the shutdown is still at work.
        if self._shut_down:
            self._forget(*self._canvases)
            take_apart(self, self.animator, self.activity)

    # From input to frame

    async def _take_turns(self) -> None:
        try:
            while True:
                await self._wanted.wait()
                await self.take_turn()
                self._lag = monotonic() - self._wanted_at if self._drawn_at else 0
                self._working = True
                await self._turn()
                self._has_turn = self._working = False
                self.meter.patient_since = None
                if self._input:
                    await asyncio.sleep(0)  # a burst of keys must not hold up everybody else
        except Exception as error:
            self._handle_exception(error)

    async def _turn(self) -> None:
        if size := self._new_size:
            self._new_size, self._size = None, size  # or Textual would wait for a timer of its own
            self.post_message(events.Resize(size, size))
            self.terminal.forget_frame()  # it may have cut its lines, even if it is back at the old size
        await self._settle()
        if self._input:
            event, admitted = self._input.popleft()
            if isinstance(event, events.Key) and event.is_printable and self.is_typing:
                self.meter.give_way()
            messages = (event,) if admitted else self.admit(event)
            for message in messages:
                await self._deliver(message)
                await self._settle()
            if not messages:
                await self._settle()  # for whatever `admit` itself has changed
        self._wanted.clear()
        if self._input or self._new_size:
            self.request_frame()
        if not self._input or monotonic() - self._drawn_at > LONGEST_WITHOUT_A_FRAME:
            self._draw()

    async def _deliver(self, message: Message) -> None:
        screen = self.screen
        if isinstance(message, events.Key) and isinstance(screen, RemoteScreen):
            try:
                is_taken = await screen.take_key(message)
            except Exception as error:
                if not (is_taken := self.recover(error)):
                    raise
            if is_taken:
                return
        self.post_message(message.set_sender(self))  # bubbling would end at any other sender

    async def _settle(self) -> None:
        while True:
            if not self.activity.idle:
                await self.activity.settled()
            self.before_frame()
            if not self.activity.idle:
                continue
            canvases = self._visible_canvases()
            for canvas in canvases:
                if isinstance(canvas.screen, RemoteScreen):
                    canvas.screen.before_frame()
            if not self.activity.idle:
                continue
            if not (waiting := [canvas for canvas in canvases if canvas.needs_layout]):
                return
            for canvas in waiting:
                canvas.lay_out()

    def _visible_canvases(self) -> list[Canvas]:
        top = self.screen
        screens = (*self._background_screens, top) if top.is_modal else (top,)
        return [self._canvases[screen] for screen in screens]

    def _draw(self) -> None:
        self._drawn_at = monotonic()
        if self.terminal.link.stalled or self.return_code is not None:
            self._on_top = None
            return
        *below, top = self._visible_canvases()
        self._on_top = None if below else top
        if below:
            top.set_backdrop(below[0].draw(), self.fading())
        cursor = None
        if isinstance(line := self.focused, Input):
            cursor = line.cursor_screen_offset - (line.cursor_at_end, 0)  # Textual counts a drawn one too
        self.with_frame()
        self.terminal.show(top.draw(), self.modes(), cursor)
        if len(self._canvases) > 1:
            self._forget(*(screen for screen in self._canvases if screen.parent is None))

    def _forget(self, *screens: Screen[Any]) -> None:
        for screen in screens:
            take_apart(self._canvases.pop(screen), *self._nodes_by_screen.pop(screen, ()))

    # Textual's hooks

    def on_load(self) -> None:
        # On Python 3.12+, `run_async` installs the eager task factory, under which every SSH login hangs.
        asyncio.get_running_loop().set_task_factory(self._task_factory)
        supervise(self, self).open(self.activity)
        self._frames = asyncio.create_task(Metered(self._take_turns(), self.meter))

    def on_mount(self) -> None:
        # Without an entry for its result, the first screen could not be switched for another.
        self.screen_stack[0]._push_result_callback(self, None)

    async def on_key(self, event: events.Key) -> None:
        if isinstance(screen := self.screen, RemoteScreen):
            event.prevent_default()
            if not await self._check_bindings(event.key):
                screen.unbound_key(event)

    def _register_child(self, parent: DOMNode, child: Widget, before: int | None, after: int | None) -> None:
        super()._register_child(parent, child, before, after)
        self._adopt(child, child.screen)

    def _start_widget(self, parent: Widget, widget: Widget) -> None:
        self._adopt(widget, parent.screen)
        super()._start_widget(parent, widget)

    def _adopt(self, widget: Widget, screen: Screen[Any]) -> None:
        supervise(widget, self)
        self.meter.give_way()
        if widget is screen:
            self._canvases[screen] = Canvas(screen, self.mark_changed)
        elif isinstance(widget, ScrollBar):
            vars(widget).update(renderer=_HalfBlockBar)
        if isinstance(screen, RemoteScreen):
            self._nodes_by_screen.setdefault(screen, WeakSet()).add(widget)

    def _refresh_notifications(self) -> None:
        if self._notifications and isinstance(self.screen, RemoteScreen) and not self.screen.query(ToastRack):
            self.screen.mount(ToastRack())
        super()._refresh_notifications()

    @property
    def _background_screens(self) -> list[Screen[Any]]:
        """Around a modal screen shows the last one that is not modal."""
        stack = self.screen_stack
        return (
            [screen for screen in stack if not screen.is_modal][-1:] if stack and stack[-1].is_modal else []
        )

    def get_line_filters(self) -> Sequence[LineFilter]:
        return ()  # they follow the host's NO_COLOR, and would turn a client's own 16 colours into others

    def get_css_variables(self) -> dict[str, str]:
        # The same for every app, and slow to work out.
        if self.theme not in self._variables_by_theme:
            self._variables_by_theme[self.theme] = super().get_css_variables()
        self.theme_variables = self._variables_by_theme[self.theme]
        return self.theme_variables

    def _handle_exception(self, error: Exception) -> None:
        # Textual would print the traceback with its local variables, which may be secrets.
        if isinstance(error, WorkerFailed) and isinstance(error.error, Exception):
            error = error.error
        if not self.recover(error):
            self.crash = self.crash or error
            self.exit(return_code=1)
            self._close_messages_no_wait()

    async def _shutdown(self) -> None:
        self._on_top = None
        self.meter.give_way()
        if self._frames:
            self._frames.cancel()
        await super()._shutdown()
        self._shut_down = True
