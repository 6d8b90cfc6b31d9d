"""The language and theme that a player has chosen, which the page follows."""

from engine.lobby.client import Client
from server.web import messages
from server.web.page import script_words
from tui.text.language import Words


class PageLook:
    def __init__(self, client: Client, browsers_words: Words) -> None:
        self.words = self._browsers_words = browsers_words
        self._client = client
        self._told: tuple[str, str] | None = None

    def change(self) -> str | None:
        """The message for the page, if there is news. The page came with the words of its own language."""
        language, theme = self._client.preferences.language, self._client.preferences.theme
        if self._told == (language, theme):
            return None
        self._told = language, theme
        self.words = self._browsers_words if language == "auto" else Words(language)
        words = None if self.words == self._browsers_words else script_words(self.words)
        return messages.encode("look", language=words and language, words=words, theme=theme)
