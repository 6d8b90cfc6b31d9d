"""What the screens and plain mode both know about their player, and both do for them."""

from collections.abc import Callable

from engine.game.moves import Move
from engine.lobby.client import Client
from engine.refusal import Code, Refused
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

    def ask_password(self, table: str, answer: Callable[[str], None]) -> None:
        raise NotImplementedError

    def go_to(
        self, table: str, *, code: str | None = None, watch: bool = False, create: bool = False
    ) -> None:
        def enter(password: str | None) -> None:
            if watch:
                self.client.watch(table, password=password)
            else:
                self.client.join(table, password=password, code=code, create=create)

        try:
            enter(None)
        except Refused as refused:
            if refused.code is not Code.PASSWORD_NEEDED:
                raise
            self.ask_password(table, enter)

    @property
    def table(self) -> TableView:
        assert self.view
        return self.view

    def follow_address(self) -> Refused | None:
        """Sits down at the table that the login names. Returns why that did not work."""
        if self.arrival.table and self.client.info.name:
            try:
                self.client.join(self.arrival.table, code=self.arrival.code)
            except Refused as refused:
                return refused
        return None

    def roll_or_look(self) -> None:
        may_look = self.view and self.view.game and "peek" in self.view.game.choices.moves
        self.client.at_table().act(Move("peek" if may_look else "roll"))

    def note_departure(self, departed: Departed) -> str:
        """Returns what to tell the player."""
        self._left, self.view = self.view, None
        text = status.departure(self.look.words, departed)
        if departed.reason == "replaced":
            self.farewell = text
        return text

    def quit(self) -> None:
        self.farewell = status.farewell(self.look.words, self.arrival, self.client, self.view or self._left)
