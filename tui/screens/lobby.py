"""The lobby: my tables, ways to start, and the listed tables, in one live list."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message as TextualMessage

from engine.refusal import Code, Refused
from engine.table.views import Listing
from engine.text import TABLE_NAME_LENGTH, typed_table_name
from tui.controls.footer import FooterHint
from tui.controls.framed import FramedScreen
from tui.controls.menu import Item, Menu
from tui.controls.title import Title, TitleBar
from tui.conversation import Conversation
from tui.dialogs.base import Dialog
from tui.dialogs.help import Help
from tui.dialogs.message import Message
from tui.dialogs.new_table import NewTable
from tui.dialogs.preferences import PreferencesDialog
from tui.dialogs.prompt import Prompt
from tui.dialogs.questions import name_prompt, password_prompt
from tui.dialogs.quick_game import QuickGame
from tui.dialogs.records import Leaderboard, MyRecords
from tui.dialogs.shared_table import players_prompt
from tui.runtime import Box
from tui.text.values import game_name, table_state

_TABLE = "table "  # starts the id of a table's item
_WIDE = 60


class LobbyScreen(FramedScreen[None]):
    TAKES_KEYS_AS = "lobby"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "watch"),
        Binding("n", "rename"),
        Binding("m", "preferences"),
        Binding("question_mark", "help"),
        Binding("q", "app.disconnect"),
    ]

    class Watch(TextualMessage):
        def __init__(self, table: str) -> None:
            super().__init__()
            self.table = table

    def __init__(
        self, conversation: Conversation, *, refused: Refused | None = None, message: str = ""
    ) -> None:
        """`refused` is why the login's table was not reached, and `message` why the last table was left."""
        super().__init__(conversation)
        self._refused, self._message = refused, message
        self._title, self._menu = TitleBar(), Menu()

    def compose(self) -> ComposeResult:
        yield from (self._title, Box(self._menu, classes="list"), self.footer)

    def on_mount(self) -> None:
        if not self.client.info.name:
            self.app.push_screen(name_prompt(self.conversation), self._named)
        elif self._message:
            self.app.push_screen(Message(self.conversation, "Mia", self._message))
        else:
            self._explain_arrival(self._refused)
        self._refused = None

    def _named(self, name: str | None) -> None:
        if name is None:
            self.conversation.quit()
        else:
            self._explain_arrival(self.conversation.follow_address())

    def _explain_arrival(self, refused: Refused | None) -> None:
        table = self.conversation.arrival.table
        if refused and table and refused.code is Code.PASSWORD_NEEDED:
            self.app.push_screen(
                password_prompt(self.conversation, table, watch=self.conversation.arrival.watch)
            )
        elif refused and table:
            self.app.push_screen(Message(self.conversation, table, self._.refusal(refused)))

    # The list

    def fill(self) -> None:
        _, info = self._, self.client.info
        name = info.name if info.key or not info.name else _("{name} (guest)", name=info.name)
        self._title.fit(Title(self.look, name), self.app.size)
        self._menu.show(self._items(), self.theme, for_thumbs=self.for_thumbs)

    def _items(self) -> list[Item]:
        _, listings = self._, self.client.listings()
        mine = [self._table_item(each) for each in listings if each.mine]
        listed = [self._table_item(each) for each in listings if not each.mine]
        items = [Item("mine", _("Your tables")), *mine, Item("gap", "")] if mine else []
        items += [
            Item("p", _("Quick game against bots"), key="p", choose=partial(self._open, QuickGame)),
            Item("l", _("Learn in two minutes"), key="l", choose=self.client.guided_game),
            Item("o", _("Open a table"), key="o", choose=partial(self._open, NewTable)),
            Item("d", _("One device for everyone"), key="d", choose=partial(self._open, players_prompt)),
        ]
        if self.conversation.arrival.address is None:
            return items
        return [
            *items,
            Item("j", _("Join a table by name"), key="j", choose=self._ask_table),
            Item("gap", ""),
            Item("listed", _("Listed tables") if listed else _("No table is listed right now.")),
            *listed,
            Item("gap", ""),
            Item("b", _("Leaderboard"), key="b", choose=partial(self._open, Leaderboard)),
            Item("r", _("My records"), key="r", choose=self._show_records),
        ]

    def _table_item(self, table: Listing) -> Item:
        _, seats = self._, f"{table.players}/{table.seats}"
        label = f"{table.name} ({_('password')})" if table.locked and not table.mine else table.name
        game, state = game_name(_, table.rules), table_state(_, table)
        value = (
            f"{game:8} {seats:>5}  {state:>10}" if self.app.size.width >= _WIDE else f"{game} {seats} {state}"
        )
        if table.mine and table.kept and not table.my_turn:
            present = ", ".join(table.present)
            value = _("there now: {names}", names=present) if present else _("nobody is there")
        return Item(_TABLE + table.name, label, value, choose=partial(self._go_to, table.name))

    def _table_under_cursor(self) -> str | None:
        item = self._menu.current
        return item.id.removeprefix(_TABLE) if item and item.id.startswith(_TABLE) else None

    def hints(self) -> Sequence[FooterHint]:
        _ = self._
        watch = [FooterHint("w", "w", _("watch"))] if self._table_under_cursor() else []
        own = [FooterHint("m", "m", _("preferences")), FooterHint("n", "n", _("name"))]
        return [*watch, *own, FooterHint("question_mark", "?", _("help")), FooterHint("q", "q", _("quit"))]

    def on_option_list_option_highlighted(self) -> None:
        self.update_footer()

    def on_screen_resume(self) -> None:
        self.update_content()

    def unbound_key(self, event: events.Key) -> None:
        if event.is_printable:
            self.remote.gate.ignore_rest()
        if event.key != "escape":
            self.notice(self._("Choose with the arrows and Enter."))

    # Actions

    def _open(self, dialog: Callable[[Conversation], Dialog[Any]]) -> None:
        self.app.push_screen(dialog(self.conversation))

    def _go_to(self, table: str, *, watch: bool = False) -> None:
        try:
            if watch:
                self.client.watch(table)
            else:
                self.client.join(table, create=False)
        except Refused as refused:
            if refused.code is not Code.PASSWORD_NEEDED:
                raise
            self.app.push_screen(password_prompt(self.conversation, table, watch=watch))

    def _ask_table(self) -> None:
        _, client = self._, self.client

        def parts(text: str) -> tuple[str, str | None]:
            table, _plus, code = text.removeprefix("+").partition("+")
            return typed_table_name(table), code or None

        async def accept(text: str) -> None:
            table, code = parts(text)
            try:
                client.join(table, code=code, create=False)
            except Refused as refused:
                if refused.code is not Code.PASSWORD_NEEDED:
                    raise

        def accepted(text: str | None) -> None:
            if text and not client.handle:
                self.app.push_screen(password_prompt(self.conversation, parts(text)[0]))

        title, question = (
            _("Join a table by name"),
            _("Type the table's name. A returning guest types name+CODE."),
        )
        self.app.push_screen(
            Prompt(self.conversation, title, question, accept, limit=2 * TABLE_NAME_LENGTH), accepted
        )

    def _show_records(self) -> None:
        def closed(forgotten: bool | None) -> None:
            if forgotten:
                self.notice(self._("You are forgotten."))

        self.app.push_screen(MyRecords(self.conversation), closed)

    def action_watch(self) -> None:
        if table := self._table_under_cursor():
            self._go_to(table, watch=True)
        else:
            self.notice(self._("Move to a table first."))

    def on_lobby_screen_watch(self, event: Watch) -> None:
        self._go_to(event.table, watch=True)

    def action_rename(self) -> None:
        self._open(name_prompt)

    def action_preferences(self) -> None:
        self._open(PreferencesDialog)

    def action_help(self) -> None:
        self._open(Help)
