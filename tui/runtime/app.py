"""A Textual app for one remote terminal, among many in one process."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from time import monotonic
from typing import Any, ClassVar, cast

from rich.segment import Segment
from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.geometry import Size
from textual.screen import Screen
from textual.theme import Theme
from textual.widget import AwaitMount, Widget
from textual.widgets import Input

from tui.runtime import patches  # noqa: F401
from tui.runtime.activity import Activity, MessageQueue, Metered
from tui.runtime.animator import InstantAnimator
from tui.runtime.keyboard import InputEvent
from tui.runtime.load import Load
from tui.runtime.screens import RemoteModal, RemoteScreen
from tui.runtime.styles import SharedStylesheet
from tui.runtime.teardown import take_apart
from tui.runtime.terminal import SilentDriver, Terminal, TerminalModes

KEYS_QUEUED = 1024
LONGEST_WITHOUT_A_FRAME = 0.25  # seconds, while a burst of keys is worked through
LAG_UNDER_LOAD = 0.03  # seconds from asking for a frame to getting a turn


class RemoteApp(App[None], inherit_bindings=False):
    """Takes one key at a time, lets everything settle, and then sends one frame.

    It has nothing that acts on the host: no palette, screenshot, suspend or other stock binding.
    """

    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    _variables_by_theme: ClassVar[dict[str, dict[str, str]]] = {}
    _load: ClassVar = Load()

    def __init__(self, terminal: Terminal, themes: Mapping[str, Theme], theme: str) -> None:
        super().__init__(driver_class=SilentDriver)
        self._registered_themes = dict(themes)
        self.set_reactive(RemoteApp.theme, theme)  # setting it would restyle the app after its first frame
        self.terminal = terminal
        self.crash: Exception | None = None
        self.charge = terminal.link.budget.charge
        self.activity = Activity(self.mark_changed)
        self.stylesheet = SharedStylesheet(self.get_css_variables())
        self._animator = InstantAnimator(self)
        self._animate = self._animator.bind(self)
        self._disable_tooltips = self._disable_notifications = True
        self._task_factory = asyncio.get_running_loop().get_task_factory()
        self._typed: deque[InputEvent] = deque()
        self._new_size: Size | None = None
        self._wanted = asyncio.Event()
        self._wanted_at = self._drawn_at = self._lag = 0.0
        self._working = self._shut_down = False
        self._frames: asyncio.Task[None] | None = None
        self._nodes_by_screen: dict[DOMNode, list[DOMNode]] = {}

    # For subclasses

    async def catch_up(self) -> None:
        """Brings the widgets up to date. Called before each key and each frame."""

    def admit(self, event: InputEvent) -> InputEvent | None:
        """Sees input before any widget does, and may change or drop it."""
        return event

    def modes(self) -> TerminalModes:
        return TerminalModes()

    def fading(self) -> Callable[[Segment], Segment]:
        """How the screen below a modal one is restyled. The same function while the look is the same."""
        raise NotImplementedError

    def recover(self, error: Exception) -> bool:
        """Says whether the app has dealt with what a handler raised, and goes on."""
        return False

    @property
    def busy(self) -> bool:
        """The server or the link is behind, so this is no time for decoration."""
        return self._lag > LAG_UNDER_LOAD or self.terminal.link.stalled or self._load.is_high()

    @property
    def is_typing(self) -> bool:
        return isinstance(self.focused, Input)

    def drop_typeahead(self) -> None:
        """For text that was not meant for keys: what has been typed behind it goes with it."""
        kept = [event for event in self._typed if isinstance(event, events.Key) and "ctrl+" in event.key]
        self._typed = deque(kept)

    def bell(self) -> None:
        self.terminal.ring()

    # For whoever runs the app

    async def serve(self, size: tuple[int, int]) -> None:
        await Metered(self.run_async(size=size), self.charge)

    def feed(self, event: InputEvent) -> None:
        if len(self._typed) < KEYS_QUEUED:
            self._typed.append(event)
            self.request_frame()

    def resize(self, columns: int, rows: int) -> None:
        self._new_size = Size(columns, rows)
        self.request_frame()

    def close(self) -> None:
        with self._context():
            self.exit()

    def redraw(self) -> None:
        self.terminal.forget_frame()
        self.request_frame()

    def request_frame(self) -> None:
        if not self._wanted.is_set():
            self._wanted_at = monotonic()
            self._wanted.set()

    def mark_changed(self) -> None:
        """The frame that is under way, or else a new one, will show it."""
        if not self._working:
            self.request_frame()

    @property
    def is_settled(self) -> bool:
        """Everything that has been fed or has happened is on the terminal."""
        return bool(self._drawn_at) and self.activity.idle and not (self._working or self._wanted.is_set())

    def take_apart(self) -> None:
        """After `serve`, so that the app is freed at once, and not by a slow full collection."""
        # When cancelled, `run_async` returns while the shutdown is still at work.
        if self._shut_down:
            screens = [node for nodes in self._nodes_by_screen.values() for node in nodes]
            take_apart(self, self._animator, self.activity, *screens)

    # From input to frame

    async def _draw_frames(self) -> None:
        try:
            while True:
                self._working = False
                await self._wanted.wait()
                self._working = True
                while delay := self.terminal.link.budget.delay():
                    await asyncio.sleep(delay)
                self._lag = monotonic() - self._wanted_at if self._drawn_at else 0
                await self.activity.settled()
                self._take_new_size()
                event = self.admit(self._typed.popleft()) if self._typed else None
                await self._settle()
                if event:
                    self.post_message(event.set_sender(self))  # bubbling would end at any other sender
                    await self._settle()
                if self._typed:
                    self.request_frame()
                if not self._typed or monotonic() - self._drawn_at > LONGEST_WITHOUT_A_FRAME:
                    self._draw()
        except Exception as error:
            self._handle_exception(error)

    def _take_new_size(self) -> None:
        if size := self._new_size:
            self._new_size, self._size = None, size  # or Textual would wait for a timer of its own
            self.post_message(events.Resize(size, size))
            self.terminal.forget_frame()  # it may have cut its lines, even if it is back at the old size

    async def _settle(self) -> None:
        await self.activity.settled()
        self._wanted.clear()
        await self.catch_up()
        while True:
            await self.activity.settled()
            waiting = [screen for screen in self._visible_screens() if screen.needs_layout]
            if not waiting:
                return
            for screen in waiting:
                screen.lay_out()

    def _visible_screens(self) -> list[RemoteScreen[Any]]:
        """The top screen, after the one that shows around it."""
        stack = cast(list[RemoteScreen[Any]], self._screen_stack)
        below = [screen for screen in stack[:-1] if not screen.is_modal]
        return below[-1:] + stack[-1:] if stack and stack[-1].is_modal else stack[-1:]

    def _draw(self) -> None:
        if self.terminal.link.stalled or self._exit:
            self._drawn_at = monotonic()
            return
        *below, top = self._visible_screens()
        if below and isinstance(top, RemoteModal):
            top.set_backdrop(below[0].draw(), self.fading())
        cursor = None
        if isinstance(line := self.focused, Input):
            cursor = line.cursor_screen_offset - (
                line.cursor_at_end,
                0,
            )  # Textual counts a drawn one too
        self.terminal.show(top.draw(), self.modes(), cursor)
        self._drawn_at = monotonic()
        for screen in [each for each in self._nodes_by_screen if each._parent is None]:
            take_apart(*self._nodes_by_screen.pop(screen))

    # Textual's hooks

    def on_load(self) -> None:
        # On Python 3.12+, `run_async` installs the eager task factory, under which every SSH login hangs.
        asyncio.get_running_loop().set_task_factory(self._task_factory)
        cast(MessageQueue, self._message_queue).open(self.activity)
        self._frames = asyncio.create_task(Metered(self._draw_frames(), self.charge))

    def _init_mode(self, mode: str) -> AwaitMount:
        mounted = super()._init_mode(mode)
        # Without an entry for its result, the first screen could not be switched for another.
        self.screen._push_result_callback(self, None)
        return mounted

    def _register_child(self, parent: DOMNode, child: Any, before: int | None, after: int | None) -> None:
        super()._register_child(parent, child, before, after)
        self._nodes_by_screen.setdefault(child.screen, []).append(child)

    async def _on_key(self, event: events.Key) -> None:
        event.prevent_default()
        if not await self._check_bindings(event.key):
            cast(RemoteScreen[Any], self.screen).unbound_key(event)

    def _start_widget(self, parent: Widget, widget: Widget) -> None:
        super()._start_widget(parent, widget)
        self._nodes_by_screen.setdefault(widget.screen, []).append(widget)

    @property
    def _background_screens(self) -> list[Screen[Any]]:
        return list(self._visible_screens()[:-1])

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
        if not self.recover(error):
            self.crash = self.crash or error
            self.exit(return_code=1)
            self._close_messages_no_wait()

    async def _shutdown(self) -> None:
        if self._frames:
            self._frames.cancel()
        await super()._shutdown()
        self._shut_down = True
