"""What joins an app to its page. It outlives a socket, as the app does."""

from collections.abc import Callable, Sequence

from msgspec.structs import asdict
from textual.message import Message

from tui.page.messages import ChatLine, Controls

Send = Callable[[str, dict[str, object]], None]


class Pressed(Message):
    def __init__(self, button: str) -> None:
        super().__init__()
        self.button = button


class Entered(Message):
    def __init__(self, field: str, text: str) -> None:
        super().__init__()
        self.field, self.text = field, text


class PageLink:
    """Sends only what the page does not have yet."""

    def __init__(self) -> None:
        self.deliver: Callable[[Message], None] | None = None  # to the app, while it runs
        self.connect(None)

    def connect(self, send: Send | None) -> None:
        """A new socket has been told nothing."""
        self.keys = 0  # `stdin` messages on this socket
        self._send = send
        self._controls: dict[str, object] = {}
        self._chat: Sequence[ChatLine] | None = None

    def disconnect(self, send: Send) -> None:
        """Unless a newer socket has already taken over."""
        if self._send == send:
            self.connect(None)

    def receive(self, message: Pressed | Entered) -> None:
        if self.deliver:
            self.deliver(message)

    def show(self, controls: Controls, chat: Sequence[ChatLine]) -> None:
        if not self._send:
            return
        before, self._controls = self._controls, asdict(controls)
        if changes := {name: now for name, now in self._controls.items() if before.get(name, ...) != now}:
            self._send("controls", changes)
        if chat != self._chat:
            kept, self._chat = _overlap(self._chat or (), chat), chat
            self._send("chat", {"kept": kept, "lines": chat[kept:]})

    def answer(self, *, accepted: bool) -> None:
        """For each line of chat. The page puts one that was not accepted back into its field."""
        if self._send:
            self._send("answer", {"accepted": accepted})


def _overlap(before: Sequence[ChatLine], after: Sequence[ChatLine]) -> int:
    """How many lines at the end of `before` are at the start of `after`."""
    counts = range(min(len(before), len(after)), 0, -1)
    return next((count for count in counts if before[-count:] == after[:count]), 0)
