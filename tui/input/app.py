"""An app whose input passes through the gate."""

from collections.abc import Mapping, Sequence

from textual import events
from textual.message import Message
from textual.theme import Theme

from tui.input.gate import Focus, Gate
from tui.input.pauses import Pause, Pauses
from tui.runtime import RemoteApp, Terminal


class GatedApp(RemoteApp):
    """A subclass says what has the focus, and handles the messages `Word` and `Dropped`."""

    def __init__(self, terminal: Terminal, themes: Mapping[str, Theme], theme: str) -> None:
        super().__init__(terminal, themes, theme)
        self.gate, self.pauses = Gate(), Pauses(self.feed)

    def input_focus(self) -> Focus:
        raise NotImplementedError

    def feed(self, event: Message, *, admitted: bool = False) -> None:
        if isinstance(event, Pause):
            if self.is_settled and self.gate.end_burst_if_empty():
                return  # most pauses need no turn and no frame
        elif not admitted:
            self.pauses.note(event)
        super().feed(event, admitted=admitted)

    def expect_blind_input(self) -> None:
        """What comes within a beat, and all that follows it without a pause, makes no move."""
        self.gate.expect_blind_input()
        self.pauses.note()

    def meant(self, event: Message, *, beat: bool) -> Sequence[Message]:
        """Capitals work as keys too."""
        meant = self.gate.take(event, self.input_focus(), beat=beat)
        self.pauses.note_meant(event, meant)
        return [
            events.Key(each.key.lower(), None)
            if isinstance(each, events.Key)
            and len(each.key) == 1
            and each.key.isupper()
            and not self.is_typing
            else each
            for each in meant
        ]

    def on_unmount(self) -> None:
        self.pauses.close()
