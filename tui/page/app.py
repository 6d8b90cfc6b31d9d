"""The app in a browser: the same screens, with their keys, fields and chat handed to the page."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from msgspec.structs import replace
from textual import events
from textual.screen import Screen

from engine.refusal import Refused
from engine.table.commands import Say
from engine.text import CHAT_LENGTH, printable
from tui.app import MiaApp
from tui.controls.framed import FramedScreen
from tui.conversation import Conversation
from tui.dialogs.prompt import Prompt
from tui.dialogs.qr_code import QrCode
from tui.page.dialogs import hint_buttons
from tui.page.link import Entered, PageLink, Pressed
from tui.page.messages import Button, ChatLine, Controls, Field
from tui.page.offers import Offers
from tui.page.table import chat_lines, table_controls
from tui.runtime import LineInput, Terminal, TerminalModes
from tui.screens.lobby import LobbyScreen
from tui.screens.table import TableScreen
from tui.screens.table.scene import Scene
from tui.widgets.key_bar import KeyBar

CHAT = "chat"
_TABLES_TO_WATCH = 30
_IN_THE_LOBBYS_ROW = ("m", "n", "question_mark")


class PageApp(MiaApp):
    CSS_PATH: ClassVar = [f"../{name}" for name in MiaApp.CSS_PATH]

    def __init__(self, conversation: Conversation, terminal: Terminal, page: PageLink) -> None:
        super().__init__(conversation, terminal)
        self._page = page
        self._offers = Offers()
        self._of_table: tuple[Scene, Controls, Offers] | None = None  # most frames change none of it
        self._numbers: WeakKeyDictionary[Screen[Any], int] = WeakKeyDictionary()
        self._next_number = count()
        page.deliver = self.feed

    def on_unmount(self) -> None:
        self._page.deliver = None

    # From the page

    def on_pressed(self, event: Pressed) -> None:
        self._controls()
        if message := self._offers.message_for(event.button):
            self._notice("")
            # At once, not queued behind a second press. Only the app can turn a key into an action.
            (self if isinstance(message, events.Key) else self.screen).post_message(message)

    async def on_entered(self, event: Entered) -> None:
        self._notice("")
        field, line = self._controls().field, self.focused
        if event.field == CHAT:
            self._say(event.text) if event.text else self._close_chat()
        elif field and field.id == event.field and isinstance(line, LineInput):
            line.value = printable(event.text[: field.limit])
            await line.action_submit()

    def _say(self, text: str) -> None:
        try:
            self.conversation.client.at_table().do(Say(text))
        except Refused:
            self._page.answer(accepted=False)
            raise
        self._page.answer(accepted=True)

    def _close_chat(self) -> None:
        if isinstance(table := self.screen, TableScreen) and table.chatting:
            table.action_cancel()

    # To the page

    def modes(self) -> TerminalModes:
        """The page reports clicks without being asked. Asked, xterm.js would let nobody select text."""
        return super().modes()._replace(mouse=False)

    def with_frame(self) -> None:
        table = self.screen_stack[0]
        chat: Sequence[ChatLine] = ()
        if isinstance(table, TableScreen):
            chat = chat_lines(table.keys_scene)
            if not table.chatting:
                table.drop_draft()  # the page keeps it
        self._page.show(self._controls(), chat)

    def _controls(self) -> Controls:
        """Also puts their buttons on offer."""
        bottom, top = self.screen_stack[0], self.screen
        if isinstance(top, TableScreen):
            return self._table_controls(top)
        view, self._offers = self.conversation.view, Offers()
        controls = Controls(
            place="table" if isinstance(bottom, TableScreen) else "lobby",
            depth=isinstance(bottom, TableScreen) + len(self.screen_stack) - 1,
            playing=view is not None and view.phase == "playing",
        )
        return self._with_hints(controls, top) if isinstance(top, FramedScreen) else controls

    def _table_controls(self, table: TableScreen) -> Controls:
        _, scene = self.conversation.look.words, table.keys_scene
        if self._of_table is None or self._of_table[0] is not scene:
            offers = Offers()
            self._of_table = scene, table_controls(scene, offers), offers
        _scene, controls, self._offers = self._of_table
        if scene.view.shared and not table.chatting:
            return controls
        opener = self._offers.add("talk", partial(KeyBar.Pressed, "talk"))
        field = Field(CHAT, "chat", _("Say something"), _("send"), CHAT_LENGTH, wanted=False, opener=opener)
        return replace(controls, field=self._as_collected(field))

    def _with_hints(self, controls: Controls, screen: FramedScreen[Any]) -> Controls:
        if screen not in self._numbers:
            self._numbers[screen] = next(self._next_number)
        buttons = hint_buttons(screen, self._offers, self._numbers[screen])
        if not screen.is_modal:
            row = [buttons.pop(key) for key in _IN_THE_LOBBYS_ROW if key in buttons]
            buttons.pop("w", None)
            return replace(controls, moves=tuple(row), sheet=(*self._watching(), *buttons.values()))
        if not self.conversation.client.info.name:  # so there is no lobby to go back to yet
            controls = replace(controls, depth=0)
            buttons.pop("escape", None)
        if isinstance(screen, Prompt) and isinstance(line := self.focused, LineInput):
            title, submit = screen.heading(), buttons.pop("enter").label
            limit = line.max_length or 0
            field = Field(title, "password" if line.password else "answer", title, submit, limit, wanted=True)
            controls = replace(controls, field=self._as_collected(field))
        close = buttons.get("escape")
        # In the lobby a second row would take room from the terminal, and move the dialog.
        above = [] if controls.place == "lobby" else [each for each in buttons.values() if each is not close]
        return replace(
            controls,
            moves=tuple(each for each in buttons.values() if each not in above),
            extras=tuple(above),
            link=screen.link or "" if isinstance(screen, QrCode) else "",
            back=close.id if close else "",
        )

    def _watching(self) -> list[Button]:
        """A tap on a table takes a seat, so no thumb can put the cursor there for the lobby's own key."""
        _, tables = self.conversation.look.words, self.conversation.client.listings()
        return [
            self._offers.button(
                f"watch {name}", _("watch {table}", table=name), partial(LobbyScreen.Watch, name)
            )
            for name in (each.name for each in tables[:_TABLES_TO_WATCH] if not each.mine)
        ]

    def _as_collected(self, field: Field) -> Field:
        """Keys that were typed before the page's field had the focus have gone to the app's own line."""
        line = self.focused
        if not isinstance(line, LineInput):
            return field
        return replace(field, wanted=True, text=line.value, keys=-1 if self._input else self._page.keys)
