"""A link, as words and as a QR code."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import segno
from rich.segment import Segment
from rich.style import Style
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tui.controls.caption import Caption
from tui.controls.footer import FooterHint
from tui.controls.text_view import wrapped
from tui.conversation import Conversation
from tui.dialogs.base import Dialog
from tui.runtime import Lines, ValueWidget, line_of
from tui.text import inviting
from tui.themes import style_of

_MARGIN = 2  # modules; the standard asks for four, and readers manage with two
_FRAME_ROWS = 3  # the border and the keys
_WORDS_COLUMNS = 24
_LIGHT_ON_DARK = Style(color="color(231)", bgcolor="color(16)")


class _Picture(NamedTuple):
    rows: tuple[str, ...]
    theme: str


def qr_rows(link: str, *, ascii_only: bool) -> tuple[str, ...]:
    """What is drawn is the light modules, so that it also reads on a dark terminal with no colours."""
    dark = [list(row) for row in segno.make_qr(link, error="l").matrix_iter(border=_MARGIN)]
    if ascii_only:
        return tuple("".join("  " if module else "██" for module in row) for row in dark)
    pairs = zip(dark[::2], [*dark[1::2], [0] * len(dark)], strict=True)
    return tuple(
        "".join("█▀▄ "[2 * top + bottom] for top, bottom in zip(*pair, strict=True)) for pair in pairs
    )


def _draw(picture: _Picture, width: int, height: int) -> Lines:
    page = style_of(picture.theme, "ink")
    # Whole cells are blanks in reverse, which leaves no seam between rows, and needs no Unicode.
    light = _LIGHT_ON_DARK + Style(reverse=True)
    lines = [
        [Segment(" " * ((width - len(row)) // 2), page)]
        + [Segment(" ", light) if char == "█" else Segment(char, _LIGHT_ON_DARK) for char in row]
        for row in picture.rows[:height]
    ]
    return [line_of(line, width) for line in Segment.set_shape(lines, width, height, page)]


class _Code(ValueWidget[_Picture]):
    draw = staticmethod(_draw)


class QrCode(Dialog[None]):
    WIDTH = 76
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,plus,q", "close"), Binding("tab", "switch")]

    def __init__(self, conversation: Conversation, title: str, link: str | None, *texts: str) -> None:
        super().__init__(conversation)
        self.link = link
        self._title, self._texts = title, [text for text in (*texts, link) if text]
        self._rows_of_code = qr_rows(link, ascii_only=self.look.ascii_only) if link else ()
        self._code, self._words = _Code(), Caption("")
        self._cramped = self._words_alone = False

    def heading(self) -> str:
        return self._title

    def body(self) -> ComposeResult:
        yield from (self._code, self._words)

    def fill(self) -> None:
        """The words go below the code, or else beside it."""
        rows, width = self._rows_of_code, self.inner_width
        room, code_width = (
            self.app.size.height - _FRAME_ROWS,
            len(rows[0]) if rows else 0,
        )
        words, beside = _lines(self._texts, width), False
        if code_width > width or len(rows) + len(words) > room:
            beside = len(rows) <= room and width - code_width > _WORDS_COLUMNS
            if beside and self._words_alone:
                rows = ()
            elif beside:
                words = _lines(self._texts, width - code_width - 2)
            elif rows:
                rows, words = (
                    (),
                    _lines([*self._texts, self._("A larger window shows this as a QR code.")], width),
                )
        self._cramped, beside = beside, beside and not self._words_alone
        self._box.set_class(beside, "-beside")
        self._code.styles.height, self._code.styles.width = len(rows), code_width + 2 if beside else width
        self._code.show(_Picture(rows, self.theme))
        self._words.show("\n".join(words))

    def hints(self) -> Sequence[FooterHint]:
        other = FooterHint("tab", "Tab", "QR" if self._words_alone else self._("Text only"))
        return (
            [other, *super().hints()]
            if self._cramped and not self.conversation.arrival.page
            else super().hints()
        )

    def action_switch(self) -> None:
        """Beside the code, a line or a link is broken up, and cannot be copied."""
        self._words_alone = self._cramped and not self._words_alone
        self.update_content()


def _lines(texts: Sequence[str], width: int) -> list[str]:
    return [line for text in texts for line in wrapped(text, width)]


def invitation_dialog(conversation: Conversation) -> QrCode:
    _ = conversation.look.words
    command, link, notes = inviting.invite(_, conversation.arrival, conversation.table)
    texts = [*notes, command or ""]
    if command and not link:
        texts.insert(0, _("Each friend types this in a terminal, and is asked for a name."))
    return QrCode(conversation, _("Invite your friends"), link, *texts)
