"""One player's conversation in plain mode: lines in, lines out."""

from collections.abc import Callable
from typing import NamedTuple

from engine.lobby.client import Client
from engine.refusal import Refused
from engine.table.inbox import Announcement, Departed, TableUpdate
from engine.table.views import TableView
from tui.arrival import Arrival
from tui.conversation import Conversation
from tui.plain import commands, narration


class Question(NamedTuple):
    """Takes the next line, whatever it says."""

    text: str
    answer: Callable[[str], None]
    secret: bool = False


class PlainSession(Conversation):
    def __init__(self, visitor: Client, arrival: Arrival) -> None:
        super().__init__(visitor, arrival)
        self.question: Question | None = None
        self._said: list[str] = []

    @property
    def table(self) -> TableView:
        return self.client.at_table().view

    def say(self, *lines: str) -> None:
        self._said += filter(None, lines)

    def output(self) -> list[str]:
        """All that has been said since the last call."""
        self._catch_up()
        said, self._said = self._said, []
        return said

    def begin(self) -> None:
        if self.client.info.name:
            self._follow_address()
        else:
            self.ask(Question(self.look.words("What should the others call you?"), self._take_name))

    def _take_name(self, name: str) -> None:
        self.client.rename(name.strip())
        self._follow_address()

    def _follow_address(self) -> None:
        _ = self.look.words
        self.say(_("Welcome to Mia, {name}. Type help for the commands.", name=self.client.info.name))
        try:
            if self.arrival.table:
                self.go_to(self.arrival.table, code=self.arrival.code, create=True)
                return
        except Refused as refused:
            self.say(_.refusal(refused))
        self.say(*narration.lobby(_, self.client.listings()))

    def ask_password(self, table: str, answer: Callable[[str], None]) -> None:
        def answer_or_go_back(password: str) -> None:
            if password:
                answer(password)
            else:
                self.say(*narration.lobby(self.look.words, self.client.listings()))

        text = self.look.words("Type the password for {table}, or nothing to go back.", table=table)
        self.ask(Question(text, answer_or_go_back, secret=True))

    def ask(self, question: Question) -> None:
        self.question = question
        self.say(question.text)

    def enter(self, line: str) -> None:
        if self.client.handle:
            self.client.handle.touch()
        self._catch_up()
        question, self.question = self.question, None
        try:
            if question:
                question.answer(line)
            elif line.strip() and self.farewell is None:
                commands.run(self, line)
        except Refused as refused:
            self.say(self.look.words.refusal(refused))
            if question:
                self.ask(question)
        self._catch_up()

    def _catch_up(self) -> None:
        _ = self.look.words
        for message in self.client.inbox.drain():
            match message:
                case TableUpdate():
                    before, self.view = self.view, message.view
                    self.say(*narration.update(self, before, message))
                case Departed(reason="replaced"):
                    self.note_departure(message)
                case Departed():
                    self.say(self.note_departure(message))
                    if self.client.handle is None:  # not on the way to another table
                        self.say(*narration.lobby(_, self.client.listings()))
                case Announcement():
                    self.say(_("From the host: {text}", text=message.text))
