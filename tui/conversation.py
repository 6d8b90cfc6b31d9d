"""What the screens and plain mode both know about their player, and both do for them."""

from contextlib import suppress

from engine.lobby.client import Client
from engine.refusal import Refused
from engine.table.commands import HideDice, Play
from engine.table.inbox import Departed
from engine.table.views import TableView
from tui.arrival import Arrival
from tui.terminal import Look, look_for
from tui.text import status


class Conversation:
    def __init__(self, client: Client, arrival: Arrival) -> None:
        self.client = client
        self.arrival = arrival
        self.view: TableView | None = None
        self.hidden = False  # my dice and my code, from the person beside me
        self.farewell: str | None = None  # set when the visit is over
        self._left: TableView | None = None  # the last table, as I last saw it
        self._look = client.preferences, look_for(arrival, client.preferences)

    @property
    def look(self) -> Look:
        """Follows the preferences, whatever has changed them: a choice, a name, or being forgotten."""
        preferences = self.client.preferences
        if self._look[0] is not preferences:
            self._look = preferences, look_for(self.arrival, preferences)
        return self._look[1]

    @property
    def table(self) -> TableView:
        """A table that is lost stays as last seen, because its dialogs read it until they have closed."""
        view = self.view or self._left
        assert view
        return view

    def link_device(self, code: str) -> None:
        """Becomes the player who made `code`, and takes over their seat."""
        if table := self.client.link_device(code, "browser" if self.arrival.browser else "ssh"):
            self.client.join(table)

    def follow_address(self) -> Refused | None:
        """Goes to the table that the login names. Returns why that did not work."""
        if self.arrival.table and self.client.info.name:
            try:
                if self.arrival.watch:
                    self.client.watch(self.arrival.table)
                else:
                    self.client.join(self.arrival.table, code=self.arrival.code)
            except Refused as refused:
                return refused
        return None

    def roll_or_look(self) -> None:
        may_look = self.view and self.view.game and "peek" in self.view.game.choices.moves
        self.client.at_table().do(Play("peek" if may_look else "roll"))

    def hide(self, hidden: bool) -> None:
        """The table is told too, so that my next connection finds the dice as I left them."""
        self.hidden = hidden
        if self.client.handle:
            with suppress(Refused):  # they are hidden on this screen all the same
                self.client.handle.do(HideDice(hidden))

    def note_view(self, view: TableView) -> None:
        arrived, self.view = self.view is None or self.view.me != view.me, view
        if arrived and self.hidden != view.dice_hidden:
            self.hide(True)

    def note_departure(self, departed: Departed) -> str:
        """Returns what to tell the player."""
        self._left, self.view = None if departed.reason == "kicked" else self.view, None
        text = status.departure(self.look.words, departed)
        if departed.reason == "replaced":
            self.farewell = text
        return text

    def way_back(self) -> str:
        """For a guest who has left a table, the line that leads back to it."""
        left = self._left if self._left and self._left.code else None
        return status.seat_kept(self.look.words, self.arrival, self.client, left)

    def quit(self) -> None:
        _, view = self.look.words, self.view or self._left
        self.farewell = status.seat_kept(_, self.arrival, self.client, view) or _("Thanks for playing.")
