"""The leaderboard, my own figures, and recaps."""

from functools import partial
from typing import TYPE_CHECKING

from engine.table.views import Recap
from tui.draw import chrome
from tui.draw.canvas import Run
from tui.draw.cells import cut, width_of
from tui.draw.inks import Ink
from tui.pages.menu import Confirm, Item, MenuDialog
from tui.pages.reader import Reader, plain
from tui.text import records

if TYPE_CHECKING:
    from tui.ui import Ui


def recap_page(ui: "Ui", recap: Recap) -> Reader:
    _ = ui.look.words
    runs: list[Run] = [(_("Rolls in [brackets] are those that you may know."), Ink.DIM)]
    for text, is_heading in records.recap_lines(_, recap, hide_dice=ui.hidden):
        runs += [("", Ink.TEXT), (text, Ink.ACCENT)] if is_heading else [(f"  {text}", Ink.TEXT)]
    return Reader(ui, _("Recap"), runs, width=56, closed_by="qv")


def leaderboard_page(ui: "Ui") -> Reader:
    _, standings = ui.look.words, ui.client.leaderboard()
    if not standings:
        return Reader(ui, _("Leaderboard"), plain(records.no_standings(_)), width=50)
    heads = (_("Wins"), _("Games"), _("Lifts +/-"))

    def row(place: str, name: str, *figures: object) -> str:
        cells = "".join(f" {figure!s:>{len(head)}}" for head, figure in zip(heads, figures, strict=True))
        room = chrome.dialog_width(chrome.chrome(ui.area), 50) - len(cells) - 4
        name = cut(name, room)
        return f"{place:>3} {name}{' ' * (room - width_of(name))}{cells}"

    def paragraphs() -> list[Run]:
        runs: list[Run] = [(row("", "", *heads), Ink.DIM)]
        for place, each in enumerate(standings, 1):
            text = row(
                "►" if each.mine else str(place),
                each.name,
                each.wins,
                each.games,
                f"{each.good_lifts}/{each.bad_lifts}",
            )
            runs.append((text, Ink.ACCENT if each.mine else Ink.TEXT))
        return runs

    return Reader(ui, _("Leaderboard"), paragraphs, width=50)


class MyRecords(MenuDialog):
    def __init__(self, ui: "Ui") -> None:
        super().__init__(ui)
        self._records = ui.client.records()

    def title(self) -> str:
        return self._("My records")

    def intro(self) -> str:
        return " ".join(records.figures(self._, self._records))

    def items(self) -> list[Item]:
        _ = self._
        games = [
            Item(game.id, *records.past_game(_, game), choose=partial(self._recap, game.id), may_cut=True)
            for game in self._records.past_games
        ]
        confirm = Confirm(self.ui, _("Forget me"), records.forget_warning(_), self._forget)
        return [*games, Item("forget", _("Forget me"), choose=partial(self.ui.open, confirm))]

    def _recap(self, game_id: str) -> None:
        self.ui.open(recap_page(self.ui, self.ui.client.past_recap(game_id)))

    def _forget(self) -> None:
        self.ui.client.forget_me()
        self.ui.close(self)
        self.ui.say(self._("You are forgotten."))
