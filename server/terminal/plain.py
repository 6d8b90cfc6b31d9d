"""Runs plain mode on a link. With a PTY it also echoes and edits the line, still without escape codes."""

import asyncio
from collections import deque

from textual import events

from engine.lobby.client import Client
from engine.refusal import Code, Refused
from engine.table.inbox import LobbyChanged
from server.link import Link, charged_to, wait_for_credit
from tui.arrival import Arrival
from tui.plain.line import Echo, LineEditor
from tui.plain.session import PlainSession
from tui.runtime import InputEvent, Keyboard, in_ascii

LINE_LENGTH = 400
LINES_WAITING = 4096  # behind a password that is being checked
PROMPT = "> "


class PlainFrontEnd:
    def __init__(self, client: Client, link: Link, arrival: Arrival) -> None:
        self._session = PlainSession(client, arrival)
        self._link = link
        self._has_pty = arrival.term is not None
        self._echoes = self._has_pty and arrival.echo
        self._echo = Echo(arrival.size[0])
        self._keyboard = Keyboard(self._take)
        self._line = LineEditor(LINE_LENGTH)
        self._waiting: deque[LineEditor] = deque()
        self._input_ended = self._was_my_turn = False
        self._reason: Refused | None = None
        self._session.begin()

    def feed(self, data: bytes) -> None:
        self._keyboard.feed(data)
        self._wake()

    def _wake(self, *_: object) -> None:
        self._session.client.inbox.put(LobbyChanged())

    def _take(self, event: InputEvent) -> None:
        if self._session.farewell is not None:
            return
        if isinstance(event, events.Paste):
            self._line.insert(event.text)
        elif not isinstance(event, events.Key):
            return
        elif event.key == "enter":
            self._enter()
        elif event.key == "ctrl+c":
            self.stop()
        elif event.key == "ctrl+d" and not self._line.text:
            self.end_input()
        elif event.character and event.character >= " " and event.key != "backspace":
            self._line.insert(event.character)
        else:
            self._line.press(event.key)

    def _enter(self) -> None:
        if self._echoes:
            self._write(self._typing() + "\r\n")
            self._echo.forget()
        line, self._line = self._line, LineEditor(LINE_LENGTH)
        if len(self._waiting) >= LINES_WAITING:
            self.stop(
                Refused(Code.TOO_LONG, "That was too much input at once. Your seat is kept: connect again.")
            )
        elif self._session.work or self._waiting:
            self._waiting.append(line)
        else:
            self._answer(line)

    def _answer(self, line: LineEditor) -> None:
        session = self._session
        if line.overlong:
            session.refuse(Refused(Code.TOO_LONG, "The limit is {limit} characters.", limit=LINE_LENGTH))
        else:
            session.enter(line.text)
        if session.work:
            session.work.add_done_callback(self._wake)
        self._print(session.output())

    def _typing(self) -> str:
        session, line = self._session, self._line
        # While a password is checked, the next line may be a second try at it.
        if (session.question and session.question.secret) or (session.work and not session.view):
            return self._echo.show(PROMPT)
        return self._echo.show(PROMPT + line.text[: line.cursor], line.text[line.cursor :])

    def _print(self, lines: list[str]) -> None:
        if lines:
            newline = "\r\n" if self._has_pty else "\n"
            self._write(self._echo.erase() + "".join(line + newline for line in lines))

    def _ring(self) -> None:
        """Only in a browser, because a script that reads these lines expects no bell."""
        session = self._session
        my_turn = session.view is not None and session.view.my_turn
        if (
            my_turn
            and not self._was_my_turn
            and session.arrival.browser
            and session.client.preferences.alerts
        ):
            self._write("\a")
        self._was_my_turn = my_turn

    def _write(self, text: str) -> None:
        if text:
            self._link.write(
                (in_ascii(text) if self._session.look.ascii_only else text).encode(errors="replace")
            )

    def end_input(self) -> None:
        if self._line.text and not self._has_pty:
            self._enter()  # a last line need not end in a newline
        self._input_ended = True
        self._wake()

    def resize(self, columns: int, rows: int) -> None:
        self._echo.columns = columns or self._echo.columns

    def resume(self) -> None:
        self._wake()

    def suspend(self) -> None:
        self._line = LineEditor(LINE_LENGTH)

    def redraw(self) -> None:
        self._session.say_again()
        self._wake()

    def stop(self, reason: Refused | None = None) -> None:
        self._reason = self._reason or reason
        if self._session.farewell is None:
            self._session.quit()
        self._wake()

    async def run(self) -> int:
        session, budget = self._session, self._link.budget
        try:
            while True:
                await self._answer_waiting_lines()
                with charged_to(budget):
                    lines = session.output()
                    if self._input_ended and not session.work:
                        self.stop()
                    if session.farewell is not None:
                        break
                    # What a stalled client misses is dropped; `status` tells where things stand.
                    if not self._link.stalled:
                        self._print(lines)
                        self._ring()
                        self._write(self._typing() if self._echoes else "")
                await session.client.inbox.wait()
                if session.farewell is None:
                    await wait_for_credit(budget)
        finally:
            self._keyboard.close()
            if session.work:
                session.work.cancel()
        reason = [session.look.words.refusal(self._reason)] if self._reason else []
        self._print([*lines, *reason, *session.farewell.splitlines()])
        return 0

    async def _answer_waiting_lines(self) -> None:
        session = self._session
        while session.farewell is None:
            if session.work and session.work.done():
                work, session.work = session.work, None
                work.result()  # a crash in it is this session's crash
            if session.work or not self._waiting:
                return
            with charged_to(self._link.budget):
                self._answer(self._waiting.popleft())
            await asyncio.sleep(0)  # other tables go first
            await wait_for_credit(self._link.budget)
