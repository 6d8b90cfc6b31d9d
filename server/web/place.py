"""Where a browser's player is, so that the page can ask for the same place when it connects again."""

from engine.lobby.client import Client
from engine.table.handle import TableHandle
from server.web import messages


class Whereabouts:
    def __init__(self, client: Client, asked_for: str | None, *, watch: bool) -> None:
        """The table `asked_for` stands while the player is still giving a name or a password."""
        self.last_table = asked_for
        self._client = client
        self._table = asked_for
        self._watching = watch
        self._handle: TableHandle | None = None
        self._told: tuple[str | None, bool, str] | None = None

    def change(self) -> str | None:
        """The message for the page, if there is news."""
        handle, info = self._client.handle, self._client.info
        if handle is not self._handle or (handle and self._watching):
            self._follow(handle)
        if self._told == (place := (self._table, self._watching, info.name)):
            return None
        self._told = place
        return messages.encode(
            "place", table=self._table, watch=self._watching, name=info.name, connection=info.connection
        )

    def _follow(self, handle: TableHandle | None) -> None:
        self._handle, self._table, self._watching = handle, None, False
        if handle:
            view = handle.view
            self._watching = any(each.name == view.me and not each.waiting for each in view.spectators)
            self._table = self.last_table = view.name
