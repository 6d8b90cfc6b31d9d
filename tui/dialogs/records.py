"""The leaderboard, and my own figures and games."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from tui.controls.footer import FooterHint
from tui.controls.menu import Item
from tui.conversation import Conversation
from tui.dialogs.base import MenuDialog
from tui.dialogs.confirm import confirm
from tui.dialogs.figures import FiguresDialog, Row
from tui.dialogs.recap import RecapDialog
from tui.dialogs.review import ReviewDialog
from tui.text import records, review


class Leaderboard(FiguresDialog):
    def __init__(self, conversation: Conversation) -> None:
        self._players = conversation.client.leaderboard()
        super().__init__(conversation)

    def heading(self) -> str:
        return self._("Leaderboard")

    def columns(self) -> Sequence[str]:
        _ = self._
        return _("Games"), _("Wins"), _("Lifts +/-")

    def rows(self) -> Sequence[Row]:
        return [
            Row(
                each.name, (str(each.games), str(each.wins), f"{each.good_lifts}/{each.bad_lifts}"), each.mine
            )
            for each in self._players
        ]

    def note(self) -> str:
        return "" if self._players else records.no_standings(self._)


class MyRecords(MenuDialog[bool]):
    """The result says that the player is now forgotten."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "review")]

    def __init__(self, conversation: Conversation) -> None:
        self._records = conversation.client.records() if conversation.client.info.key else None
        super().__init__(conversation)

    def heading(self) -> str:
        return self._("My records")

    def intro(self) -> str:
        if self._records is None:
            return self._(
                "As a guest, you have standings at the tables where you played, and no other records."
            )
        return " ".join(records.figures(self._, self._records))

    def items(self) -> list[Item]:
        _ = self._
        games = [
            Item(game.id, *records.past_game(_, game), choose=partial(self._recap, game.id))
            for game in (self._records.past_games if self._records else ())
        ]
        ask = partial(confirm, self, _("Forget me"), records.forget_warning(_), self._forget)
        tells = [Item("tells", _("My tells and progress"), choose=self._show_tells)] if games else []
        return [*tells, *games, Item("forget", _("Forget me"), choose=ask)]

    def _recap(self, game_id: str) -> None:
        recap = self.client.past_recap(game_id)
        self.app.push_screen(RecapDialog(self.conversation, recap, partial(self._review, game_id)))

    def _review(self, game_id: str) -> None:
        self.app.push_screen(ReviewDialog.of(self.conversation, self.client.past_review(game_id)))

    def _show_tells(self) -> None:
        assert self._records
        sections = review.of_records(self._, self._records.notes)
        self.app.push_screen(ReviewDialog(self.conversation, self._("My tells and progress"), sections))

    def _game_to_review(self) -> str | None:
        """The one at the cursor, or else the latest."""
        ids = [game.id for game in self._records.past_games] if self._records else []
        current = self.menu.current
        return current.id if current and current.id in ids else next(iter(ids), None)

    def hints(self) -> Sequence[FooterHint]:
        return [
            *([FooterHint("c", "c", self._("review"))] if self._game_to_review() else []),
            *super().hints(),
        ]

    def action_review(self) -> None:
        if game_id := self._game_to_review():
            self._review(game_id)

    def _forget(self) -> None:
        self.client.forget_me()
        self.dismiss(True)
