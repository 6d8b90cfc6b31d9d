"""What every screen and dialog has."""

from functools import cached_property
from typing import Any, ClassVar, TypeVar, cast

from textual import events

from tui.conversation import Conversation
from tui.input.app import GatedApp
from tui.input.gate import Taker
from tui.runtime import LineInput, RemoteScreen
from tui.terminal import Look
from tui.text.language import Words

Result = TypeVar("Result")


class MiaScreen(RemoteScreen[Result]):
    """Whatever an action or a handler is refused, the app gives to `notice`. News comes as in `news.py`."""

    TAKES_KEYS_AS: ClassVar[Taker] = "menu"

    def __init__(self, conversation: Conversation, **options: Any) -> None:
        super().__init__(**options)
        self.conversation, self.client = conversation, conversation.client

    @cached_property
    def remote(self) -> GatedApp:
        return cast(GatedApp, self.app)

    @property
    def look(self) -> Look:
        return self.conversation.look

    @property
    def _(self) -> Words:
        return self.conversation.look.words

    def notice(self, text: str) -> None:
        """Says why a key did nothing. The app takes it away with "" before the next key."""
        raise NotImplementedError

    def announce(self, text: str) -> None:
        """Shows a line from the host, until the app takes it away with ""."""

    def press(self, key: str) -> None:
        """Does what the key with this Textual name does, for a click on its label."""
        self.remote.feed(events.Key(key, key if len(key) == 1 else None), admitted=True)

    def on_line_input_overflowed(self, event: LineInput.Overflowed) -> None:
        self.notice(self._("The limit is {limit} characters.", limit=event.limit))
