"""Where a browser's player is, so that the page can ask for the same place when it connects again."""

from engine.lobby.client import Client
from engine.table.handle import TableHandle
from server.web import messages


class Place:
    def __init__(self, client: Client, asked_for: str | None) -> None:
        """The table `asked_for` stands while the player is still giving a name or a password."""
        self.last_table = asked_for
        self._client = client
        self._table = asked_for
        self._handle: TableHandle | None = None
        self._only_watching = False
        self._told: tuple[str | None, str] | None = None

    def change(self) -> str | None:
        """The message for the page, if there is news."""
        handle, info = self._client.handle, self._client.info
        if handle is not self._handle or self._only_watching:
            self._follow(handle)
        if self._told == (self._table, info.name):
            return None
        self._told = self._table, info.name
        return messages.encode("place", table=self._table, name=info.name, connection=info.connection)

    def _follow(self, handle: TableHandle | None) -> None:
        self._handle, self._table, self._only_watching = handle, None, False
        if handle:
            view = handle.view
            # A table's address takes a seat, which somebody who chose to watch did not ask for.
            self._only_watching = any(each.name == view.me and not each.waiting for each in view.spectators)
            if not self._only_watching:
                self._table = self.last_table = view.name
