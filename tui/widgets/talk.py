"""The latest lines of play and of chat, and whatever advice there is for me."""

from collections.abc import Sequence

from msgspec import Struct
from textual.geometry import Region

from tui.art.palette import Colour
from tui.art.picture import Picture
from tui.art.text import Line, Paragraph, Run, cut_line, lines_of
from tui.runtime import Lines, ValueWidget
from tui.terminal import Look

_SIDE_BY_SIDE = 70  # columns
_TITLED = 5  # rows


class TalkValue(Struct, frozen=True, cache_hash=True, gc=False):
    look: Look
    log: tuple[Paragraph, ...]
    chat: tuple[Paragraph, ...] | None  # None where there is nobody to talk to
    tip: tuple[Paragraph, ...] = ()
    typing: bool = False


def draw_talk(talk: TalkValue, width: int, height: int) -> Lines:
    _, picture = talk.look.words, Picture(talk.look, width, height)
    box = Region(1, 0, width - 2, height)
    beside = width >= _SIDE_BY_SIDE and (talk.chat is not None or talk.tip)
    log, chat = (Region(1, 0, width // 2 - 2, height), Region(width // 2 + 1, 0, width // 2 - 2, height))
    if not beside:
        log = chat = box
    tip = lines_of(talk.tip, chat.width)
    if beside and len(tip) > height:
        beside, log, chat, tip = False, box, box, lines_of(talk.tip, box.width)
    titled = height >= (_TITLED if beside else 3 * _TITLED) or (talk.chat is None and not tip and height > 3)
    said = _latest(talk.chat or (), chat.width, height)
    if not beside:
        wanted = height // 2 if titled and talk.chat is not None else min(len(said), -(-height // 2))
        rows = min(height, max(len(tip), min(len(tip) + wanted, height - 1), wanted))
        if height == 1 and not (talk.typing or tip):
            rows = 0
        log, chat = box.split_horizontal(height - rows)
    if titled:
        log = _draw_title(picture, log, _("Play log"))
    if titled and chat.height > len(tip):
        chat = _draw_title(picture, chat, _("Chat") if talk.chat is not None else _("Guide"))
    picture.block(log, _latest(talk.log, log.width, log.height))
    picture.block(chat, [*_latest(talk.chat or (), chat.width, chat.height - len(tip)), *tip])
    return picture.lines()


def _draw_title(picture: Picture, box: Region, title: str) -> Region:
    """Returns the room below it."""
    x = picture.put(box.x, box.y, Run(f"{title} ", Colour.DIM))
    picture.put(x, box.y, Run("─" * (box.right - x), Colour.FAINT))
    return Region(box.x, box.y + 1, box.width, box.height - 1)


def _latest(paragraphs: Sequence[Paragraph], width: int, height: int) -> list[Line]:
    """One that is too long for the room keeps its start, which says who it is about."""
    lines: list[Line] = []
    for paragraph in reversed(paragraphs if height > 0 else ()):
        more = paragraph.lines(width, 2)
        if len(lines) + len(more) > height:
            rest = (*more[height - 1], Run(" " * width, paragraph.colour)) if not lines else ()
            return lines or [*more[: height - 1], cut_line(rest, width)]
        lines[:0] = more
    return lines


class Talk(ValueWidget[TalkValue]):
    draw = staticmethod(draw_talk)
