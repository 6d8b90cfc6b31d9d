"""The lobby: my seats, ways to start, and the listed tables, in one live list."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from engine.table.views import Listing
from engine.text import TABLE_NAME_LENGTH
from tui.draw import art, chrome
from tui.draw.canvas import Box, Canvas
from tui.draw.chrome import Chrome, Hint
from tui.draw.inks import Ink
from tui.line import Line
from tui.pages.help import help_page
from tui.pages.menu import Item, Menu
from tui.pages.name import ask_name
from tui.pages.page import Page
from tui.pages.preferences import PreferencesDialog
from tui.pages.prompt import Prompt
from tui.pages.quick import QuickGame
from tui.pages.records import MyRecords, leaderboard_page
from tui.text.values import game_name, table_state

if TYPE_CHECKING:
    from tui.ui import Ui

_TABLE = "table "  # starts the id of a table's item
_LIST_WIDTH = 72


class LobbyPage(Page):
    def __init__(self, ui: "Ui") -> None:
        super().__init__(ui)
        self._menu = Menu()

    def _items(self) -> list[Item]:
        _, ui, listings = self._, self.ui, self.ui.client.listings()
        mine = [self._table_item(each) for each in listings if each.mine]
        listed = [self._table_item(each) for each in listings if not each.mine]
        items = [Item("mine", _("Your seats")), *mine, Item("gap", "")] if mine else []
        items += [
            self._action("p", _("Quick game against bots"), lambda: ui.open(QuickGame(ui))),
            self._action("l", _("Learn in two minutes"), ui.client.guided_game),
            self._action("o", _("Open a table"), self._ask_new_table),
        ]
        if ui.arrival.address is None:
            return items
        heading = _("Listed tables") if listed else _("No table is listed right now.")
        join = self._action("j", _("Join a table by name"), self._ask_table)
        records = [self._action("b", _("Leaderboard"), lambda: ui.open(leaderboard_page(ui)))]
        records += [self._action("r", _("My records"), lambda: ui.open(MyRecords(ui)))]
        return [*items, join, Item("gap2", ""), Item("listed", heading), *listed, Item("gap3", ""), *records]

    def _action(self, key: str, label: str, action: Callable[[], object]) -> Item:
        def choose() -> None:
            action()

        return Item(key, label, choose=choose, key=key)

    def _table_item(self, table: Listing) -> Item:
        _, seats = self._, f"{table.players}/{table.seats}"
        label = f"{table.name} ({_('password')})" if table.locked and not table.mine else table.name
        game, state = game_name(_, table.rules), table_state(_, table)
        wide = self.ui.area.width >= 60
        value = f"{game:8} {seats:>5}  {state:>10}" if wide else f"{game} {seats} {state}"
        return Item(
            _TABLE + table.name,
            label,
            value,
            choose=partial(self.ui.go_to, table.name),
            may_cut=True,
        )

    def _ask_new_table(self) -> None:
        def answer(name: str) -> None:
            self.ui.client.open_table(name or None)

        _ = self._
        question = _("Name the table, or just press Enter for a name that is hard to guess.")
        self.ui.open(Prompt(self.ui, _("Open a table"), question, Line(TABLE_NAME_LENGTH), answer))

    def _ask_table(self) -> None:
        def answer(text: str) -> None:
            table, _plus, code = text.removeprefix("+").partition("+")
            self.ui.go_to(table, code=code or None)

        _ = self._
        question = _("Type the table's name. A returning guest types name+CODE.")
        self.ui.open(
            Prompt(self.ui, _("Join a table by name"), question, Line(2 * TABLE_NAME_LENGTH), answer)
        )

    def _table_under_cursor(self) -> str | None:
        item = self._menu.current(self._items())
        return item.id.removeprefix(_TABLE) if item.id.startswith(_TABLE) else None

    def _watch(self) -> None:
        if table := self._table_under_cursor():
            self.ui.go_to(table, watch=True)
        else:
            self.ui.say(self._("Move to a table first."))

    def press(self, key: str) -> None:
        ui = self.ui
        actions: dict[str, Callable[[], None]] = {
            "w": self._watch,
            "n": lambda: ask_name(ui),
            "m": lambda: ui.open(PreferencesDialog(ui)),
            "?": lambda: ui.open(help_page(ui)),
            "q": ui.quit,
            "escape": lambda: None,
        }
        if key.lower() in actions:
            actions[key.lower()]()
        elif not self._menu.press(self._items(), key):
            ui.say(self._("Choose with the arrows and Enter."))

    def draw(self, canvas: Canvas, frame: Chrome) -> None:
        _, person, body = self._, self.ui.client.info, frame.body
        rest = chrome.header(canvas, frame.header, "Mia", _("Lobby"))
        name = person.name if person.key or not person.name else _("{name} (guest)", name=person.name)
        canvas.text(rest, name, Ink.BAR_ACCENT, "right", may_cut=True)
        if body.height >= 16:
            size = art.SMALL if frame.compact else art.LARGE if body.height >= 34 else art.MEDIUM
            self._draw_title(canvas, body.rows(0, size.height + 2), size)
            body = body.rows(size.height + 3, body.height - size.height - 3)
        self._menu.draw(canvas, body.inset(1).centred(_LIST_WIDTH, body.height), self._items())

    def _draw_title(self, canvas: Canvas, box: Box, size: art.DieSize) -> None:
        canvas.fill(box, Ink.FELT)
        inner = box.inset(1, 1).centred(_LIST_WIDTH, size.height)
        art.pair(canvas, inner.columns(0, size.pair_width), (2, 1), size, Ink.DIE_TOP, Ink.DIE_EDGE)
        beside = inner.columns(size.pair_width + 3, inner.width - size.pair_width - 3)
        text = beside.centred(beside.width, 3)
        canvas.text(text, "M I A", Ink.FELT_ACCENT)
        canvas.paragraph(text.rows(1, 2), self._("Two dice, one cup, and a straight face."), Ink.FELT)

    def draw_keys(self, canvas: Canvas, frame: Chrome) -> None:
        _ = self._
        sit = [] if frame.compact else [Hint("Enter", _("sit"))]
        hints = [*sit, Hint("w", _("watch"))] if self._table_under_cursor() else []
        hints += [Hint("m", _("preferences")), Hint("n", _("name"))]
        hints += [Hint("?", _("help"), essential=True), Hint("q", _("quit"), essential=True)]
        chrome.keys(canvas, frame.keys, hints, self.ui.press)
