"""Runs plain mode on a link. With a PTY it also echoes and edits the line, still without escape codes."""

from textual import events

from engine.lobby.client import Client
from engine.refusal import Code, Refused
from engine.table.inbox import LobbyChanged
from server.link import Link
from server.terminal.keyboard import Input, Keyboard
from tui.arrival import Arrival
from tui.draw.canvas import in_ascii
from tui.draw.cells import width_of
from tui.line import Line
from tui.plain.session import PlainSession

LINE_LENGTH = 400
PROMPT = "> "


class PlainFrontEnd:
    def __init__(self, visitor: Client, link: Link, arrival: Arrival) -> None:
        self._session = PlainSession(visitor, arrival)
        self._link = link
        self._has_pty = arrival.term is not None
        self._columns = arrival.size[0]
        self._keyboard = Keyboard(self._take)
        self._line = Line(LINE_LENGTH)
        self._overlong = False
        self._echoed = ""  # the prompt and the typing that the terminal shows now
        self._reason: Refused | None = None
        self._session.begin()

    def feed(self, data: bytes) -> None:
        self._keyboard.feed(data)
        self._wake()

    def _wake(self) -> None:
        self._session.client.inbox.put(LobbyChanged())

    def _take(self, event: Input) -> None:
        if self._session.farewell is not None:
            return
        if isinstance(event, events.Paste):
            self._overlong |= not self._line.insert(event.text)
        elif isinstance(event, events.Key):
            key = event.character if event.is_printable and event.character else event.key
            if key == "enter":
                self._enter()
            elif key == "ctrl+c" or (key == "ctrl+d" and not self._line.text):
                self._session.quit()
            else:
                self._overlong |= not self._line.press(" " if key == "tab" else key)

    def _enter(self) -> None:
        session, text = self._session, self._line.text
        if self._has_pty:
            self._write(self._echo() + "\r\n")
        self._line, self._echoed = Line(LINE_LENGTH), ""
        if self._overlong:
            self._overlong = False
            refusal = Refused(Code.TOO_LONG, "The limit is {limit} characters.", limit=LINE_LENGTH)
            session.say(session.look.words.refusal(refusal))
        else:
            session.enter(text)
        self._print(session.output())

    def _echo(self) -> str:
        """What brings the terminal's line up to date. The cursor stays at its end."""
        question = self._session.question
        typed = "" if question and question.secret else self._line.text
        before, self._echoed = self._echoed, PROMPT + typed
        if self._echoed.startswith(before):
            return self._echoed[len(before) :]
        if before.startswith(self._echoed) and width_of(before) < self._columns:
            return "\b \b" * width_of(before[len(self._echoed) :])
        return self._erase(before) + self._echoed

    def _erase(self, shown: str) -> str:
        if width_of(shown) >= self._columns:
            return "\r\n"  # it has wrapped, and only an escape code could go back up
        return f"\r{' ' * width_of(shown)}\r" if shown else ""

    def _print(self, lines: list[str]) -> None:
        if lines:
            erase, self._echoed = self._erase(self._echoed), ""
            newline = "\r\n" if self._has_pty else "\n"
            self._write(erase + "".join(line + newline for line in lines))

    def _write(self, text: str) -> None:
        if text:
            self._link.write(
                (in_ascii(text) if self._session.look.ascii_only else text).encode(errors="replace")
            )

    def end_input(self) -> None:
        if self._line.text and not self._has_pty:
            self._enter()  # a last line need not end in a newline
        self.stop()

    def resize(self, columns: int, rows: int) -> None:
        self._columns = columns or self._columns

    def resume(self) -> None:
        self._wake()

    def stop(self, reason: Refused | None = None) -> None:
        self._reason = self._reason or reason
        if self._session.farewell is None:
            self._session.quit()
        self._wake()

    async def run(self) -> int:
        session = self._session
        try:
            while True:
                lines = session.output()
                if session.farewell is not None:
                    break
                # What a stalled client misses is dropped; `status` tells where things stand.
                if not self._link.stalled:
                    self._print(lines)
                    self._write(self._echo() if self._has_pty else "")
                await session.client.inbox.wait()
        finally:
            self._keyboard.close()
        reason = [session.look.words.refusal(self._reason)] if self._reason else []
        self._print([*lines, *reason, session.farewell])
        return 0
