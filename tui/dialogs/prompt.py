"""A dialog that asks for a line of text."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from textual.app import ComposeResult
from textual.widgets import Input, Static

from engine.text import printable
from tui.controls.footer import FooterHint
from tui.conversation import Conversation
from tui.dialogs.base import Dialog
from tui.runtime import LineInput

KEYS_HELD_SECONDS = 0.5  # while an answer is checked; after that, Esc works again


class Prompt(Dialog[str]):
    """The result is the accepted text. While `accept` refuses it, the dialog stays open."""

    WIDTH = 50

    def __init__(
        self,
        conversation: Conversation,
        title: str,
        question: str,
        accept: Callable[[str], Awaitable[object]],
        *,
        limit: int,
        text: str = "",
        secret: bool = False,
    ) -> None:
        super().__init__(conversation)
        self._title, self._question, self._accept = title, question, accept
        self._input = LineInput(text, limit=limit, clean=printable, password=secret)
        if conversation.arrival.page:
            self._input.styles.height = 0  # the page has a field of its own, just below the terminal
            self.styles.align_vertical = "bottom"
        self._checking: asyncio.Future[object] | None = None

    def heading(self) -> str:
        return self._title

    def body(self) -> ComposeResult:
        yield Static(self._question, markup=False, classes="intro")
        yield self._input

    def hints(self) -> Sequence[FooterHint]:
        return [FooterHint("enter", "Enter", self._("OK")), FooterHint("escape", "Esc", self._("cancel"))]

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._checking:
            self.notice(self._("One moment, please."))
            return
        text = event.value if self._input.password else event.value.strip()
        if self._input.password:
            self._input.clear()  # nobody can correct what they cannot read
        self._checking = checking = asyncio.ensure_future(self._accept(text))
        await asyncio.wait([checking], timeout=KEYS_HELD_SECONDS)
        if checking.done():
            self._checked(checking, text)
        else:
            self.notice(self._("One moment, please."))
            checking.add_done_callback(
                lambda _: checking.cancelled() or self.call_later(self._checked, checking, text)
            )

    def _checked(self, checking: asyncio.Future[object], text: str) -> None:
        self._checking = None
        checking.result()
        if self.is_active:
            self.dismiss(text)

    def on_unmount(self) -> None:
        if self._checking:
            self._checking.cancel()
