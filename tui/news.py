"""The messages that the app posts to each of its screens. Any screen may handle them, a stock one too."""

from textual.message import Message

from engine.table.inbox import TableUpdate


class TableChanged(Message, bubble=False):
    """Has the newest view, and every event since the last such message.

    The table's own screen gets these through its `follow`, because a message took a tenth of a claim.
    """

    def __init__(self, update: TableUpdate) -> None:
        super().__init__()
        self.view, self.events = update.view, update.events


class LobbyChanged(Message, bubble=False):
    """The listed tables have changed."""


class PreferencesChanged(Message, bubble=False):
    """The player's language, look or other preferences have changed."""
