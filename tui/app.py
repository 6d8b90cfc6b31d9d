"""One player's Textual app: which screen is up, and what reaches it from the lobby and the table."""

import asyncio
from collections.abc import Callable
from typing import Any, ClassVar, cast

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.timer import Timer

from engine.refusal import Refused
from engine.table.inbox import EVENTS_KEPT, Announcement, Departed, TableUpdate
from tui.conversation import Conversation
from tui.runtime import InputEvent, RemoteApp, Terminal, TerminalModes
from tui.screen import MiaScreen
from tui.screens.lobby import LobbyScreen
from tui.screens.table import TableScreen
from tui.screens.too_small import TooSmallScreen
from tui.terminal import SMALLEST, has_title
from tui.themes import THEMES, fading, theme_name

ANNOUNCEMENT_SECONDS = 20


class MiaApp(RemoteApp):
    CSS_PATH: ClassVar = ["mia.tcss", "table.tcss"]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "disconnect", priority=True),
        Binding("ctrl+l", "redraw", priority=True),
    ]

    def __init__(self, conversation: Conversation, terminal: Terminal) -> None:
        self.conversation = conversation
        self._look = conversation.look
        super().__init__(terminal, THEMES, theme_name(self._look))
        self._news: asyncio.Task[None] | None = None
        self._caught_up = asyncio.Event()
        self._update: TableUpdate | None = None  # all that the table's screen has not been told yet
        self._departure: str | None = None
        self._was_my_turn = self._has_news = False
        self._announcement = ""
        self._announcement_ends: Timer | None = None
        conversation.client.browsing = True

    @property
    def _screens(self) -> list[MiaScreen[Any]]:
        return cast(list[MiaScreen[Any]], self.screen_stack)

    def get_default_screen(self) -> Screen[None]:
        """An invitation leads straight to its table, unless something has to be asked first."""
        followed = self.conversation.follow_address()
        self._read_inbox()
        if self.conversation.view:
            return TableScreen(self.conversation)
        return LobbyScreen(self.conversation, refused=followed)

    def on_mount(self) -> None:
        self._news = asyncio.create_task(self._wait_for_news())
        self._announce(" ".join(self.conversation.arrival.notices(self._look.words)))

    def on_unmount(self) -> None:
        if self._news:
            self._news.cancel()

    # Input

    def admit(self, event: InputEvent) -> InputEvent | None:
        if isinstance(event, events.MouseEvent) and not self._look.mouse:
            return None
        if handle := self.conversation.client.handle:
            handle.touch()
        if isinstance(event, events.Key | events.Paste | events.MouseUp):
            self._screens[-1].notice("")
        if isinstance(event, events.Key):
            if event.key == "escape":
                self._announce("")
            elif len(event.key) == 1 and event.key.isupper() and not self.is_typing:
                return events.Key(event.key.lower(), None)
        return event

    def recover(self, error: Exception) -> bool:
        if isinstance(error, Refused) and self._screens:
            self._screens[-1].notice(self.conversation.look.words.refusal(error))
        return isinstance(error, Refused)

    def action_disconnect(self) -> None:
        self.conversation.quit()

    def action_redraw(self) -> None:
        self.redraw()

    # News

    async def _wait_for_news(self) -> None:
        while True:
            await self.conversation.client.inbox.wait()
            self._caught_up.clear()
            self.request_frame()
            await self._caught_up.wait()

    def _read_inbox(self) -> None:
        conversation = self.conversation
        for message in conversation.client.inbox.drain():
            self._has_news = True
            match message:
                case TableUpdate(view=view):
                    earlier = self._update.events if self._update else ()
                    self._update = TableUpdate(view, (earlier + message.events)[-EVENTS_KEPT:])
                    conversation.view = view
                    if view.my_turn and not self._was_my_turn and conversation.client.preferences.alerts:
                        self.bell()
                    self._was_my_turn = view.my_turn
                case Departed():
                    text = conversation.note_departure(message)
                    self._departure = "" if message.reason == "left" else text
                    self._update, self._was_my_turn = None, False
                    if way_back := conversation.way_back():
                        self.call_next(self._announce, way_back)
                case Announcement():
                    self.call_next(
                        self._announce, conversation.look.words("From the host: {text}", text=message.text)
                    )
        self._caught_up.set()

    async def catch_up(self) -> None:
        conversation = self.conversation
        self._read_inbox()
        if conversation.farewell is not None:
            self.exit()
            return
        if self._departure is not None or bool(conversation.view) != isinstance(
            self._screens[0], TableScreen
        ):
            await self._change_screen()
        if self._look is not conversation.look:
            self._look, self.theme = conversation.look, theme_name(conversation.look)
            for screen in self._screens:
                screen.update_look()
        if self._has_news:
            self._has_news = False
            self._tell_screens()
        await self._mind_the_size()

    def _tell_screens(self) -> None:
        update, self._update = self._update, None
        for screen in self._screens:
            if not isinstance(screen, TableScreen):
                screen.update_content()
            elif update:
                screen.update_table(update)

    async def _change_screen(self) -> None:
        conversation, departure, self._departure = self.conversation, self._departure, None
        while len(self._screens) > 1:
            await self.pop_screen()
        screen = (
            TableScreen(conversation)
            if conversation.view
            else LobbyScreen(conversation, message=departure or "")
        )
        await self.switch_screen(screen)
        screen.announce(self._announcement)

    async def _mind_the_size(self) -> None:
        """No key may act on what cannot be seen, so a screen that takes none goes on top."""
        too_small = self.size.width < SMALLEST[0] or self.size.height < SMALLEST[1]
        if too_small != isinstance(self.screen, TooSmallScreen):
            await (self.push_screen(TooSmallScreen(self.conversation)) if too_small else self.pop_screen())

    def _announce(self, text: str) -> None:
        if self._announcement_ends:
            self._announcement_ends.stop()
        self._announcement_ends = (
            self.set_timer(ANNOUNCEMENT_SECONDS, lambda: self._announce("")) if text else None
        )
        if text != self._announcement:
            self._announcement = text
            self._screens[0].announce(text)

    # Output

    def modes(self) -> TerminalModes:
        look, conversation = self._look, self.conversation
        titled = conversation.client.preferences.alerts and has_title(conversation.arrival)
        return TerminalModes(
            look.colours, look.ascii_only, look.mouse, self._window_title() if titled else None
        )

    def _window_title(self) -> str:
        _, view = self._look.words, self.conversation.view
        place = f"Mia: {view.name}" if view else "Mia"
        return _("Your turn!") + f" {place}" if view and view.my_turn else place

    def fading(self) -> Callable[[Segment], Segment]:
        return fading(self.theme)
