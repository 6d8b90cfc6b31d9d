"""Runs one player's Textual app on a link."""

import asyncio
import logging

from textual import events

from engine.crashes import describe_crash
from engine.lobby.client import Client
from engine.refusal import Code, Refused
from server.link import Link
from tui.app import MiaApp
from tui.arrival import Arrival
from tui.conversation import Conversation
from tui.page.app import PageApp
from tui.runtime import InputEvent, Keyboard, Terminal
from tui.terminal import usable_size

log = logging.getLogger("mia.screen")

RESIZE_SECONDS = 0.1
CTRL_C_SECONDS = 1.0  # that it waits behind other keys


class ScreenFrontEnd:
    def __init__(self, client: Client, link: Link, arrival: Arrival) -> None:
        self._conversation = Conversation(client, arrival)
        self._terminal = Terminal(link)
        self._keyboard = Keyboard(self._deliver)
        self._size = usable_size(*arrival.size)
        self._resize_timer: asyncio.TimerHandle | None = None
        self._quit_timer: asyncio.TimerHandle | None = None
        self._reason: Refused | None = None
        self.app: MiaApp | None = (
            PageApp(self._conversation, self._terminal, arrival.page)
            if arrival.page
            else MiaApp(self._conversation, self._terminal)
        )

    def feed(self, data: bytes) -> None:
        self._keyboard.feed(data)

    def _deliver(self, event: InputEvent) -> None:
        if isinstance(event, events.Key) and event.key == "ctrl+c" and self._quit_timer is None:
            self._quit_timer = asyncio.get_running_loop().call_later(CTRL_C_SECONDS, self.stop)
        if self.app:
            self.app.feed(event)

    def end_input(self) -> None:
        if self.app:
            self.app.feed(events.Key("ctrl+c", "\x03"))  # after the keys that came before it

    def resize(self, columns: int, rows: int) -> None:
        self._size = usable_size(columns, rows)
        if self.app and self._resize_timer is None:
            self._resize_timer = asyncio.get_running_loop().call_later(RESIZE_SECONDS, self._resized)

    def _resized(self) -> None:
        self._resize_timer = None
        if self.app:
            self.app.resize(*self._size)

    def resume(self) -> None:
        if self.app:
            self.app.request_frame()

    def suspend(self) -> None:
        self._keyboard.close()
        self._keyboard = Keyboard(self._deliver)
        if self.app:
            self.app.expect_blind_input()

    def redraw(self) -> None:
        self._terminal.start_afresh()
        if self.app:
            self.app.redraw()

    def stop(self, reason: Refused | None = None) -> None:
        self._reason = self._reason or reason
        if self._conversation.farewell is None:
            self._conversation.quit()
        if self.app:
            self.app.exit()

    async def run(self) -> int:
        app, conversation = self.app, self._conversation
        assert app
        try:
            if conversation.farewell is None:
                await app.serve(self._size)
        finally:
            self.app, crash = None, app.crash
            self._keyboard.close()
            if self._quit_timer:
                self._quit_timer.cancel()
            self._terminal.restore()
            if crash:
                log.error("a screen crashed %s", describe_crash(crash))
                self._reason = Refused(Code.UNAVAILABLE, "Sorry, your screen has crashed. The game goes on.")
            if conversation.farewell is None:
                conversation.quit()
            lines = [conversation.look.words.refusal(self._reason)] if self._reason else []
            self._terminal.write("\n".join([*lines, conversation.farewell or "", ""]).replace("\n", "\r\n"))
            app.take_apart()
        return int(crash is not None)
