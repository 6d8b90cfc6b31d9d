"""One player's pages: which are open, who gets a key, and what a frame looks like."""

from collections.abc import Callable

from engine.lobby.client import Client
from engine.refusal import Refused
from engine.table.handle import TableHandle
from engine.table.inbox import Announcement, Departed, TableUpdate
from engine.table.settings import PASSWORD_LENGTH
from engine.table.views import TableView
from tui.arrival import Arrival
from tui.conversation import Conversation
from tui.draw import chrome
from tui.draw.canvas import Box, Canvas
from tui.draw.cells import width_of
from tui.draw.inks import Ink
from tui.line import Line
from tui.pages.lobby import LobbyPage
from tui.pages.name import ask_name
from tui.pages.page import Page
from tui.pages.prompt import Prompt
from tui.pages.reader import Reader, plain
from tui.table.page import TablePage
from tui.table.screen import my_turn_label
from tui.terminal import SMALLEST
from tui.text import status

ANNOUNCEMENT_SECONDS = 20


class Ui(Conversation):
    def __init__(self, visitor: Client, arrival: Arrival) -> None:
        super().__init__(visitor, arrival)
        self.area = Box(0, 0, *arrival.size)
        self.drawn_at = visitor.now()
        self.turn_arrived = False  # until the bell has rung for it
        self._pages: list[Page] = [LobbyPage(self)]  # the lobby or the table, then dialogs
        self._notice = ""
        self._announcement: tuple[str, float] | None = None
        self._canvas: Canvas | None = None
        visitor.browsing = True

    @property
    def table(self) -> TableView:
        assert self.view
        return self.view

    @property
    def handle(self) -> TableHandle:
        return self.client.at_table()

    def begin(self) -> None:
        """Follows the address that the player typed."""
        if self.client.info.name:
            self._follow_address()
        else:
            ask_name(self, then=self._follow_address)
        self.catch_up()

    def _follow_address(self) -> None:
        if self.arrival.table:
            try:
                self.go_to(self.arrival.table, code=self.arrival.code, create=True)
            except Refused as refused:
                self._tell(self.arrival.table, self.look.words.refusal(refused))

    # For the pages

    def open(self, dialog: Page) -> None:
        self._pages.append(dialog)

    def close(self, dialog: Page) -> None:
        if dialog in self._pages:
            self._pages.remove(dialog)

    def close_all(self) -> None:
        self._pages, self._canvas = [], None

    def say(self, notice: str) -> None:
        """Shown until the next key or move."""
        self._notice = notice

    def _tell(self, title: str, text: str) -> None:
        """Only Enter and Esc close it, so that what was being typed goes nowhere."""
        self.open(Reader(self, title, plain(text), width=50, closed_by=""))

    def ask_password(self, table: str, answer: Callable[[str], None]) -> None:
        _ = self.look.words
        question = _("Type the password for {table}.", table=table)
        self.open(Prompt(self, _("Password"), question, Line(PASSWORD_LENGTH), answer, secret=True))

    # Input

    def press(self, key: str) -> None:
        if key == "ctrl+c":
            self.quit()
            return
        if key == "escape":
            self._announcement = None
        self._perform(lambda: self._pages[-1].press(key))

    def paste(self, text: str) -> None:
        self._perform(lambda: self._pages[-1].paste(text))

    def click(self, x: int, y: int) -> None:
        # What was drawn is out of date once anything has happened, and its hotspots with it.
        self.catch_up()
        if self._canvas and (action := self._canvas.hotspot_at(x, y)):
            self._perform(action)

    def _perform(self, action: Callable[[], None]) -> None:
        """Each key sees what the last one did, however fast they come."""
        if self.client.handle:
            self.client.handle.touch()
        self.catch_up()
        self._notice, self._canvas = "", None
        try:
            if self.farewell is None:
                action()
        except Refused as refused:
            self.say(self.look.words.refusal(refused))
        self.catch_up()

    # News

    def catch_up(self) -> None:
        for message in self.client.inbox.drain():
            self._canvas = None
            match message:
                case TableUpdate():
                    self._update(message)
                case Departed():
                    self._depart(message)
                case Announcement():
                    self._announcement = message.text, self.client.now() + ANNOUNCEMENT_SECONDS

    def _update(self, update: TableUpdate) -> None:
        before, self.view = self.view, update.view
        if before is None:
            self._pages = [TablePage(self)]
        elif before.step != self.view.step:
            self._notice = ""
        if self.view.my_turn and not (before and before.my_turn):
            self.turn_arrived = True
        page = self._pages[0]
        assert isinstance(page, TablePage)
        page.updated(update)

    def _depart(self, departed: Departed) -> None:
        text, self._pages = self.note_departure(departed), [LobbyPage(self)]
        if departed.reason != "left":
            self._tell(departed.table, text)

    # Output

    def title(self) -> str:
        _, view = self.look.words, self.view
        place = f"Mia: {view.name}" if view else "Mia"
        return _("Your turn!") + f" {place}" if view and view.my_turn else place

    def repaint_in(self) -> float | None:
        """Seconds from the last frame until the picture changes by itself. An idle screen has no timer."""
        page = self._pages[0]
        waits = [page.repaint_in(self.drawn_at) if isinstance(page, TablePage) else None]
        if self._announcement:
            waits.append(self._announcement[1] - self.drawn_at)
        return min((wait for wait in waits if wait is not None), default=None)

    def draw(self, width: int, height: int) -> Canvas:
        _ = self.look.words
        canvas = self._canvas = Canvas(width, height, ascii_only=self.look.ascii_only)
        self.area, self.drawn_at = canvas.area, self.client.now()
        if self._announcement and self._announcement[1] <= self.drawn_at:
            self._announcement = None
        if width < SMALLEST[0] or height < SMALLEST[1]:
            note = _(
                "Please make this window at least {columns} by {rows}.", columns=SMALLEST[0], rows=SMALLEST[1]
            )
            canvas.paragraph(canvas.area, note, Ink.TEXT, may_cut=True)
            return canvas
        frame, top = chrome.chrome(canvas.area), self._pages[-1]
        self._pages[0].draw(canvas, frame)
        if top is not self._pages[0]:
            top.draw(canvas, frame)
        top.draw_keys(canvas, frame)
        if self._announcement:
            text = _("From the host: {text}", text=self._announcement[0])
            chrome.banner(canvas, frame.body.row(0), text, Ink.PICK, upwards=False)
        if self._notice:
            chrome.banner(
                canvas, self._place_for_notice(frame.status), self._notice, Ink.BANNER_BAD, upwards=True
            )
        return canvas

    def _place_for_notice(self, row: Box) -> Box:
        """A slip of the finger should not cover up that it is my turn."""
        if not (self.view and self.view.my_turn):
            return row
        taken = width_of(my_turn_label(status.status(self.look.words, self.view))) + 1
        beside = row.columns(taken, row.width - taken)
        return beside if width_of(self._notice) + 2 <= beside.width else row
