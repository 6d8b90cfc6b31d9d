"""A screen with a footer, which redraws itself from the player's present state."""

from collections.abc import Sequence
from typing import TypeVar

from textual import events, on

from tui.controls.footer import Footer, FooterHint, HintBar
from tui.conversation import Conversation
from tui.news import LobbyChanged, PreferencesChanged, TableChanged
from tui.screen import MiaScreen
from tui.themes import theme_name

Result = TypeVar("Result")


class FramedScreen(MiaScreen[Result]):
    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self.footer = Footer()
        self._opened_at_table = conversation.view is not None

    @property
    def theme(self) -> str:
        return theme_name(self.look)

    @property
    def for_thumbs(self) -> bool:
        return self.look.touch

    def hints(self) -> Sequence[FooterHint]:
        raise NotImplementedError

    def fill(self) -> None:
        """Gives each widget what it shows now."""

    @on(events.Mount)
    @on(events.Resize)
    @on(TableChanged)
    @on(LobbyChanged)
    @on(PreferencesChanged)
    def follow_news(self) -> None:
        """What was opened at a table stands still once that is gone, until the app takes it away."""
        if self.conversation.view or not self._opened_at_table:
            self.update_content()

    def update_content(self) -> None:
        self.fill()
        self.update_footer()

    def update_footer(self) -> None:
        """A page shows the hints as buttons of its own."""
        self.footer.show(() if self.conversation.arrival.page else self.hints(), self.theme)

    def notice(self, text: str) -> None:
        self.footer.refusal.show(text)

    def announce(self, text: str) -> None:
        self.footer.news.show(text)

    def on_hint_bar_pressed(self, event: HintBar.Pressed) -> None:
        self.press(event.key)
