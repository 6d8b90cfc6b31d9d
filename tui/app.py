"""One player's Textual app: which screen is up, and what reaches it from the lobby and the table."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from rich.segment import Segment
from textual import events, work
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer

from engine.refusal import Refused
from engine.table import inbox
from engine.table.client_info import Preferences
from tui.conversation import Conversation
from tui.input.app import GatedApp
from tui.input.gate import Dropped, Focus, Word
from tui.input.pauses import Pause
from tui.news import LobbyChanged, PreferencesChanged, TableChanged
from tui.runtime import QuickVar, Terminal, TerminalModes
from tui.screen import MiaScreen
from tui.screens.lobby import LobbyScreen
from tui.screens.table import TableScreen
from tui.screens.too_small import TooSmallScreen
from tui.terminal import SMALLEST, has_title
from tui.themes import THEMES, fading, theme_name

ANNOUNCEMENT_SECONDS = 20


class MiaApp(GatedApp):
    CSS_PATH: ClassVar = ["mia.tcss", "table.tcss"]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "disconnect", priority=True),
        Binding("ctrl+l", "redraw", priority=True),
    ]

    preferences = QuickVar(Preferences(), init=False)
    announcement = QuickVar("", init=False)

    def __init__(self, conversation: Conversation, terminal: Terminal) -> None:
        self.conversation = conversation
        super().__init__(terminal, THEMES, theme_name(conversation.look))
        self.set_reactive(MiaApp.preferences, conversation.client.preferences)
        self._departure: str | None = None  # why the table was lost, until its screens have gone
        self._announcement_ends: Timer | None = None
        self._my_turn = False
        conversation.client.browsing = True

    def get_default_screen(self) -> Screen[None]:
        """An invitation leads straight to its table, unless something has to be asked first."""
        followed = self.conversation.follow_address()
        self._read_inbox()
        if self.conversation.view:
            return TableScreen(self.conversation)
        return LobbyScreen(self.conversation, refused=followed)

    def on_mount(self) -> None:
        self._follow_inbox()
        if self.conversation.arrival.table and (view := self.conversation.view) and view.phase == "playing":
            self.expect_blind_input()
        self.announcement = " ".join(self.conversation.arrival.notices(self.conversation.look.words))

    # Input

    def admit(self, event: Message) -> Sequence[Message]:
        if isinstance(event, events.MouseEvent) and not self.conversation.look.mouse:
            return ()
        if (handle := self.conversation.client.handle) and not isinstance(event, Pause):
            handle.touch()
        if isinstance(event, events.Key) and event.key == "escape":
            self.announcement = ""
        meant = self.meant(event, beat=self.preferences.beat)
        acts = any(isinstance(each, events.Key | events.Paste | events.MouseUp | Word) for each in meant)
        if acts or self.gate.held:
            self._notice("")
        if isinstance(table := self.screen_stack[0], TableScreen):
            table.held = self.gate.held
        return meant

    def input_focus(self) -> Focus:
        top, view = self.screen, self.conversation.view
        taker = "text" if self.is_typing else top.TAKES_KEYS_AS if isinstance(top, MiaScreen) else "menu"
        if view is None:
            return Focus(taker, id(top))
        seat = view.game.you if view.game and view.shared else None
        submenu = top.submenu if isinstance(top, TableScreen) else None
        return Focus(taker, id(top), view.name, seat, view.step, submenu)

    async def on_word(self, word: Word) -> None:
        """Closes whatever the word's first letter has opened."""
        if isinstance(table := self.screen_stack[0], TableScreen):
            while len(self.screen_stack) > 1:
                await self.pop_screen()
            await table.take_word(word)

    def on_dropped(self, dropped: Dropped) -> None:
        _ = self.conversation.look.words
        if dropped.digit and isinstance(table := self.screen, TableScreen):
            table.doubt_the_pick()
        at_table = self.input_focus().taker == "table"
        self._notice(
            _("That came too quickly to count. Try again.") if at_table else _("Press one key at a time.")
        )

    def recover(self, error: Exception) -> bool:
        if isinstance(error, Refused) and self.screen_stack:
            self._notice(self.conversation.look.words.refusal(error))
        return isinstance(error, Refused)

    def _notice(self, text: str) -> None:
        if isinstance(screen := self.screen, MiaScreen):
            screen.notice(text)
        elif text:
            self.notify(text, severity="error")

    def action_disconnect(self) -> None:
        self.conversation.quit()

    def action_redraw(self) -> None:
        self.redraw()

    # News

    @work
    async def _follow_inbox(self) -> None:
        # A cancelled worker would keep its traceback, and with it the inbox, until a full garbage collection.
        with suppress(asyncio.CancelledError):
            while True:
                await self.conversation.client.inbox.wait()
                if not self.quick_frame(self.before_frame):
                    await self.take_turn()
                    self._read_inbox()
                    self.mark_changed()

    def _read_inbox(self) -> None:
        """A screen that lags skips to the newest view, and still gets every event."""
        conversation, update = self.conversation, None
        for item in conversation.client.inbox.drain():
            match item:
                case inbox.TableUpdate(view=view):
                    earlier: tuple[Any, ...] = update.events if update else ()
                    update = inbox.TableUpdate(view, (earlier + item.events)[-inbox.EVENTS_KEPT :])
                    conversation.note_view(view)
                    self._note_turn(view.my_turn)
                case inbox.Departed():
                    text = conversation.note_departure(item)
                    self._departure = "" if item.reason == "left" else text
                    update, self._my_turn = None, False
                    if way_back := conversation.way_back():
                        self.call_next(self._announce, way_back)
                case inbox.Announcement():
                    text = conversation.look.words("From the host: {text}", text=item.text)
                    self.call_next(self._announce, text)
                case inbox.LobbyChanged():
                    self._tell_screens(LobbyChanged)
        if update and self._departure is None:
            for screen in self.screen_stack:
                if isinstance(screen, TableScreen):
                    screen.follow(update)
                else:
                    screen.post_message(TableChanged(update))

    def _tell_screens(self, news: Callable[[], Message]) -> None:
        if self._departure is None:
            for screen in self.screen_stack:
                screen.post_message(news())

    def before_frame(self) -> None:
        """Follows what an action may have changed, so that the player who moved is the first to see it."""
        self._read_inbox()
        conversation, stack = self.conversation, self.screen_stack
        if self.preferences is not conversation.client.preferences:
            self.preferences = conversation.client.preferences
        columns, rows = self.size
        too_small = columns < SMALLEST[0] or rows < SMALLEST[1]
        if conversation.farewell is not None:
            self.exit()
        elif self._departure is not None or bool(conversation.view) != isinstance(stack[0], TableScreen):
            self.call_next(self._change_screen)
        elif too_small and not isinstance(stack[-1], TooSmallScreen):
            self.push_screen(TooSmallScreen(conversation))  # no key may act on what cannot be seen
        elif not too_small and isinstance(stack[-1], TooSmallScreen):
            self.pop_screen()

    async def _change_screen(self) -> None:
        conversation = self.conversation
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        departure, self._departure = self._departure, None
        screen = (
            TableScreen(conversation)
            if conversation.view
            else LobbyScreen(conversation, message=departure or "")
        )
        await self.switch_screen(screen)
        screen.announce(self.announcement)

    def watch_preferences(self) -> None:
        self.theme = theme_name(self.conversation.look)
        self._tell_screens(PreferencesChanged)

    def _note_turn(self, my_turn: bool) -> None:
        if my_turn != self._my_turn:
            self._my_turn, self.modes_changed = my_turn, True  # the title says so
            if my_turn and self.preferences.alerts and not self.conversation.table.shared:
                self.bell()

    def _announce(self, text: str) -> None:
        self.announcement = text

    def watch_announcement(self, text: str) -> None:
        if self._announcement_ends:
            self._announcement_ends.stop()
        self._announcement_ends = (
            self.set_timer(ANNOUNCEMENT_SECONDS, lambda: self._announce("")) if text else None
        )
        if isinstance(screen := self.screen_stack[0], MiaScreen):
            screen.announce(text)

    # Output

    def modes(self) -> TerminalModes:
        look, conversation = self.conversation.look, self.conversation
        titled = conversation.client.preferences.alerts and has_title(conversation.arrival)
        return TerminalModes(
            look.colours, look.ascii_only, look.mouse, self._window_title() if titled else None
        )

    def _window_title(self) -> str:
        _, view = self.conversation.look.words, self.conversation.view
        place = f"Mia: {view.name}" if view else "Mia"
        return _("Your turn!") + f" {place}" if view and view.my_turn else place

    def fading(self) -> Callable[[Segment], Segment]:
        return fading(self.theme)
