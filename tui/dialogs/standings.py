"""How everyone has done at this table: tonight, for all time, and on past evenings."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from engine.table.commands import AskEvenings, AskStandings
from engine.table.events import Happened, Noted
from engine.table.score import Score
from engine.table.views import Evening
from tui.controls.footer import FooterHint
from tui.controls.menu import Item
from tui.conversation import Conversation
from tui.dialogs.base import MenuDialog
from tui.dialogs.figures import FiguresDialog, Row
from tui.dialogs.members import Members
from tui.news import TableChanged
from tui.text import standings

_ROWS_FOR_EXPLANATION = 20


class _Scores(FiguresDialog):
    WIDTH = 74
    SPARE_COLUMNS = (0, 3, 2)

    def scores(self) -> Sequence[tuple[str, Score]]:
        raise NotImplementedError

    def columns(self) -> Sequence[str]:
        return standings.headings(self._)

    def explanation(self) -> str:
        return standings.legend(self._)

    def note(self) -> str:
        has_room = self.app.size.height >= _ROWS_FOR_EXPLANATION
        lines = standings.best_reader(self._, self.scores()), self.explanation() * has_room
        return "\n".join(filter(None, lines))


class StandingsDialog(_Scores):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "close"),
        Binding("tab,left,right", "switch_period", priority=True),
        Binding("e", "evenings"),
        Binding("k", "members"),
    ]

    def __init__(self, conversation: Conversation) -> None:
        self._standings = conversation.client.at_table().do(AskStandings())
        super().__init__(conversation)
        self._tonight = any(row.tonight != Score() for row in self._standings.rows)

    def heading(self) -> str:
        return self._(
            "{table}: {period}", table=self._standings.table, period=standings.period(self._, self._tonight)
        )

    def scores(self) -> Sequence[tuple[str, Score]]:
        return [(row.name, row.tonight if self._tonight else row.total) for row in self._standings.rows]

    def rows(self) -> Sequence[Row]:
        scored = [(row, row.tonight if self._tonight else row.total) for row in self._standings.rows]
        scored.sort(key=lambda pair: (-pair[1].wins, pair[1].losses))
        return [
            Row(row.name, standings.cells(score), row.mine)
            for row, score in scored
            if score.games or row.present
        ]

    def explanation(self) -> str:
        return f"{super().explanation()} {standings.keeping(self._, self.conversation.table)}"

    def hints(self) -> Sequence[FooterHint]:
        _ = self._
        hints = [
            FooterHint("tab", "Tab", standings.period(_, not self._tonight)),
            FooterHint("e", "e", _("evenings")),
        ]
        if self.check_action("members", ()):
            hints.append(FooterHint("k", "k", _("members")))
        return [*hints, *super().hints()]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "members" or "reset_standings" in self.conversation.table.actions

    def action_switch_period(self) -> None:
        self._tonight = not self._tonight
        self.update_content()

    def action_evenings(self) -> None:
        self.app.push_screen(EveningsDialog(self.conversation))

    def action_members(self) -> None:
        self.app.push_screen(Members(self.conversation))

    def on_table_changed(self) -> None:
        self._standings = self.client.at_table().do(AskStandings())


class EveningsDialog(MenuDialog[None]):
    def __init__(self, conversation: Conversation) -> None:
        self._evenings = conversation.client.at_table().do(AskEvenings()).evenings
        super().__init__(conversation)

    def on_table_changed(self, news: TableChanged) -> None:
        if any(isinstance(event, Noted | Happened) for event in news.events):  # and not at each move
            self._evenings = self.client.at_table().do(AskEvenings()).evenings

    def heading(self) -> str:
        return self._("Past evenings")

    def intro(self) -> str:
        return "" if self._evenings else standings.no_evenings(self._)

    def items(self) -> list[Item]:
        return [
            Item(str(index), standings.evening_title(self._, evening), choose=partial(self._open, evening))
            for index, evening in enumerate(self._evenings)
        ]

    def _open(self, evening: Evening) -> None:
        self.app.push_screen(OneEvening(self.conversation, evening))


class OneEvening(_Scores):
    def __init__(self, conversation: Conversation, evening: Evening) -> None:
        super().__init__(conversation)
        self._evening = evening

    def heading(self) -> str:
        return standings.evening_title(self._, self._evening)

    def scores(self) -> Sequence[tuple[str, Score]]:
        return [(row.name, row.score) for row in self._evening.rows]

    def rows(self) -> Sequence[Row]:
        return [Row(name, standings.cells(score)) for name, score in self.scores()]
