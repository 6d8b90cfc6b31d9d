"""What a plain-mode command can do to its conversation: say something, ask something, or wait."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from engine.lobby.client import Client
from engine.refusal import Code, Refused
from engine.table.credentials import Password
from engine.table.handle import TableHandle
from engine.table.views import TableView
from tui.arrival import Arrival
from tui.conversation import Conversation
from tui.plain import narration


class Question(NamedTuple):
    """Takes the next line, whatever it says."""

    text: str
    answer: Callable[[str], None]
    secret: bool = False


class PlainConversation(Conversation):
    def __init__(self, client: Client, arrival: Arrival) -> None:
        super().__init__(client, arrival)
        self.question: Question | None = None
        self.unconfirmed: Callable[[], object] | None = None  # is done if the next line says yes
        self.work: asyncio.Task[None] | None = None  # the next line has to wait for it
        self._said: list[str] = []

    @property
    def handle(self) -> TableHandle:
        return self.client.at_table()

    @property
    def table(self) -> TableView:
        return self.handle.view

    def say(self, *lines: str) -> None:
        self._said += filter(None, lines)

    def ask(self, question: Question) -> None:
        self.question = question
        self.say(question.text)

    def confirm(self, warning: str, action: Callable[[], object]) -> None:
        self.unconfirmed = action
        self.say(f"{warning} {narration.prompt(self.look.words, ['yes', 'no'])}")

    def wait_for(self, work: Callable[[], Awaitable[None]], if_refused: Question | None = None) -> None:
        """For what is too slow for the event loop, such as hashing a password."""

        async def finish() -> None:
            try:
                await work()
            except Refused as refused:
                self.refuse(refused, if_refused)

        self.work = asyncio.create_task(finish())

    def refuse(self, refused: Refused, ask_again: Question | None = None) -> None:
        self.say(self.look.words.refusal(refused))
        if ask_again:
            self.ask(ask_again)

    def go_to(
        self, table: str, *, code: str | None = None, watch: bool = False, create: bool = False
    ) -> None:
        """Asks for the table's password, if it has one."""

        def enter(password: Password | None) -> None:
            if watch:
                self.client.watch(table, password=password)
            else:
                self.client.join(table, password=password, code=code, create=create)

        async def enter_with(text: str) -> None:
            enter(await self.client.try_password(table, text))

        def answer(text: str) -> None:
            if text:
                self.wait_for(lambda: enter_with(text), question)
            elif self.client.handle is None:
                self.say(*narration.lobby(self.look.words, self.client.listings()))

        try:
            enter(None)
        except Refused as refused:
            if refused.code is not Code.PASSWORD_NEEDED:
                raise
            asked = self.look.words("Type the password for {table}, or nothing to go back.", table=table)
            question = Question(asked, answer, secret=True)
            self.ask(question)
