"""The three kinds of dialog that the others are made from: a box, a list, and a text."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.screen import ModalScreen

from tui.controls.caption import Caption
from tui.controls.footer import FooterHint
from tui.controls.framed import FramedScreen
from tui.controls.menu import Item, Menu
from tui.controls.text_view import TextBlock, TextView, wrapped
from tui.conversation import Conversation

Result = TypeVar("Result")

_FRAME_COLUMNS = 4
_ROWS_FOR_LONG_HINTS = 20


class Dialog(FramedScreen[Result], ModalScreen[Result], inherit_bindings=False):
    """Esc closes it with the result None."""

    WIDTH = 56
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self._box = VerticalGroup(id="dialog")

    def heading(self) -> str:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def hints(self) -> Sequence[FooterHint]:
        return [FooterHint("escape", "Esc", self._("close"))]

    @property
    def inner_width(self) -> int:
        return min(self.WIDTH, self.app.size.width - _FRAME_COLUMNS)

    def compose(self) -> ComposeResult:
        with self._box:
            yield from self.body()
        yield self.footer

    def update_content(self) -> None:
        self._box.styles.width = self.inner_width + _FRAME_COLUMNS
        if self._box.border_title != (title := Content(self.heading())).markup:
            self._box.border_title = title
        view = self.conversation.view
        self.footer.news.show(self._("Your turn!") if view and view.my_turn else "")
        super().update_content()

    def action_close(self) -> None:
        self.dismiss(None)

    def unbound_key(self, event: events.Key) -> None:
        if event.is_printable:
            self.remote.gate.ignore_rest()
        self.notice(self._("Press Esc to close this first."))


class MenuDialog(Dialog[Result]):
    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self.menu, self._intro, self._hint = Menu(), Caption("intro"), Caption("hint")
        self._hint_rows = 0

    def items(self) -> list[Item]:
        raise NotImplementedError

    def intro(self) -> str:
        return ""

    def body(self) -> ComposeResult:
        yield from (self._intro, self.menu, self._hint)

    def fill(self) -> None:
        items = self.items()
        self._intro.show(self.intro())
        self.menu.show(items, self.theme, for_thumbs=self.for_thumbs)
        # Room for the longest hint keeps the box still while the cursor moves.
        rows = [len(wrapped(item.hint, self.inner_width)) for item in items if item.hint]
        self._hint_rows = max(rows, default=0) if self.app.size.height >= _ROWS_FOR_LONG_HINTS else 0
        self._show_hint()

    def _show_hint(self) -> None:
        hint = self.menu.current.hint if self.menu.current else ""
        lines = [*wrapped(hint, self.inner_width)] if hint else []
        self._hint.show("\n".join(lines + [" "] * (self._hint_rows - len(lines))))

    def hints(self) -> Sequence[FooterHint]:
        _, item = self._, self.menu.current
        change = (
            [FooterHint("left", "←", ""), FooterHint("right", "→", _("change"))] if item and item.step else []
        )
        choose = [FooterHint("enter", "Enter", _("choose"))] if item and item.choose else []
        return [*change, *choose, *super().hints()]

    def on_option_list_option_highlighted(self) -> None:
        self._show_hint()
        self.update_footer()

    def on_screen_resume(self) -> None:
        self.follow_news()

    def unbound_key(self, event: events.Key) -> None:
        super().unbound_key(event)
        if event.key in ("enter", "space"):
            self.notice(self._("The list has changed. Choose again."))


class TextDialog(Dialog[Result]):
    WIDTH = 72
    FOLLOWS_END = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "close")]

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self._text = TextView(follows_end=self.FOLLOWS_END)

    def paragraphs(self) -> Sequence[TextBlock]:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield self._text

    def fill(self) -> None:
        self._text.show(self.paragraphs(), self.inner_width, self.theme)

    def hints(self) -> Sequence[FooterHint]:
        return [
            FooterHint("pageup", "↑", ""),
            FooterHint("pagedown", "↓", self._("scroll")),
            *super().hints(),
        ]
