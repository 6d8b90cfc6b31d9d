"""Runs one player's Textual app on a link."""

import asyncio

from textual import events
from textual.geometry import Size

from engine.lobby.client import Client
from engine.refusal import Code, Refused
from server.link import Link
from server.terminal.driver import LinkDriver, RemoteTerminal
from server.terminal.keyboard import Input, Keyboard
from tui.app import MiaApp
from tui.arrival import Arrival
from tui.terminal import has_title, usable_size
from tui.ui import Ui

RESIZE_SECONDS = 0.1
KEYS_QUEUED = 1024
KEYS_WAITED_FOR = 64  # by Ctrl+C; behind more, it jumps the queue


class ScreenFrontEnd:
    def __init__(self, visitor: Client, link: Link, arrival: Arrival) -> None:
        self._ui = Ui(visitor, arrival)
        self._terminal = RemoteTerminal(link, has_title=has_title(arrival))
        self._keyboard = Keyboard(self._deliver)
        self._size = usable_size(*arrival.size)
        self._resize_timer: asyncio.TimerHandle | None = None
        self._app: MiaApp | None = None
        self._early: list[Input] = []  # typed before the app exists
        self._stopped = False
        self._reason: Refused | None = None

    def feed(self, data: bytes) -> None:
        self._keyboard.feed(data)

    def _deliver(self, event: Input) -> None:
        waiting = self._app.message_queue_size if self._app else len(self._early)
        if waiting > KEYS_WAITED_FOR and isinstance(event, events.Key) and event.key == "ctrl+c":
            self.stop()
        elif waiting < KEYS_QUEUED:
            self._post(event)

    def _post(self, event: Input) -> None:
        if self._app:
            self._app.post_message(event)
        else:
            self._early.append(event)

    def end_input(self) -> None:
        self._post(events.Key("ctrl+c", "\x03"))  # after the keys that came before it

    def resize(self, columns: int, rows: int) -> None:
        self._size = usable_size(columns, rows)
        if self._app and self._resize_timer is None:
            self._resize_timer = asyncio.get_running_loop().call_later(RESIZE_SECONDS, self._resized)

    def _resized(self) -> None:
        self._resize_timer = None
        if self._app:
            self._app.post_message(events.Resize(Size(*self._size), Size(*self._size)))
            self.resume()  # the terminal may have cut its lines, even if it is now back at the old size

    def resume(self) -> None:
        if self._app:
            self._app.call_later(self._app.stage.paint, whole=True)

    def stop(self, reason: Refused | None = None) -> None:
        self._stopped, self._reason = True, self._reason or reason
        self._ui.quit()
        if self._app:
            self._app.exit()

    async def run(self) -> int:
        ui, crashed = self._ui, True
        try:
            if not self._stopped:
                await self._run_app()
            crashed = bool(self._app and self._app.return_code)
        finally:
            self._keyboard.close()
            self._terminal.restore()
            if crashed:
                self._reason = Refused(Code.UNAVAILABLE, "Sorry, your screen has crashed. The game goes on.")
            if ui.farewell is None:
                ui.quit()
            lines = [ui.look.words.refusal(self._reason)] if self._reason else []
            self._terminal.write("".join(f"{line}\r\n" for line in [*lines, ui.farewell]))
            self._take_apart()
        return int(crashed)

    async def _run_app(self) -> None:
        self._ui.begin()
        self._app = MiaApp(self._ui, self._terminal, LinkDriver)
        for event in self._early:
            self._post(event)
        await self._app.run_async(size=self._size)

    def _take_apart(self) -> None:
        """Leaves no cycle, so that all of this is freed at once."""
        app, self._app = self._app, None
        self._ui.close_all()
        if app:
            app.take_apart(app.stage)
