"""A screen with a footer, which redraws itself from the player's present state."""

from collections.abc import Sequence
from typing import TypeVar

from textual import events, on

from tui.controls.footer import Footer, Hint, HintBar
from tui.conversation import Conversation
from tui.news import LobbyChanged, PreferencesChanged, TableChanged
from tui.screen import MiaScreen
from tui.themes import theme_name

Result = TypeVar("Result")

_PHONE_COLUMNS = 60
ROWS_FOR_THUMBS = 30  # a shorter window has no room for larger targets


class FramedScreen(MiaScreen[Result]):
    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self.footer = Footer()

    @property
    def theme(self) -> str:
        return theme_name(self.look)

    @property
    def for_thumbs(self) -> bool:
        return self.look.mouse and self.app.size.height >= ROWS_FOR_THUMBS

    def hints(self) -> Sequence[Hint]:
        raise NotImplementedError

    def fill(self) -> None:
        """Gives each widget what it shows now."""

    @on(events.Mount)
    @on(events.Resize)
    @on(TableChanged)
    @on(LobbyChanged)
    @on(PreferencesChanged)
    def _follow_news(self) -> None:
        self.update_content()

    def update_content(self) -> None:
        self.fill()
        self.update_footer()

    def update_footer(self) -> None:
        hints = self.hints()
        if self.conversation.arrival.browser and self.app.size.width < _PHONE_COLUMNS:
            # A phone has no such keys, so the words alone are the buttons.
            hints = [
                hint._replace(printed=hint.label, label="") if hint.printed.isascii() else hint
                for hint in hints
            ]
        self.footer.show(hints, self.theme, for_thumbs=self.for_thumbs)

    def notice(self, text: str) -> None:
        self.footer.refusal.show(text)

    def announce(self, text: str) -> None:
        self.footer.news.show(text)

    def on_hint_bar_pressed(self, event: HintBar.Pressed) -> None:
        self.press(event.key)
