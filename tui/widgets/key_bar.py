"""The keys that apply now: hints, which a mouse can click."""

from functools import lru_cache
from time import monotonic

from msgspec import Struct
from msgspec.structs import replace
from textual import events
from textual.geometry import Offset, Region
from textual.message import Message

from tui.art.palette import Colour
from tui.art.picture import Picture
from tui.art.text import Run, width_of
from tui.runtime import Lines, ValueWidget
from tui.terminal import Look

SETTLE_SECONDS = 0.35


class KeyHint(Struct, frozen=True, cache_hash=True, gc=False):
    key: str
    label: str
    action: str  # Textual's name for what a click runs; "" if it only explains
    main: bool = False  # a move, or whatever else everyone is waiting for


class KeyBarValue(Struct, frozen=True, cache_hash=True, gc=False):
    look: Look
    first: tuple[KeyHint, ...]  # the most useful first
    others: tuple[KeyHint, ...] = ()  # on further pages
    more: KeyHint | None = None  # turns the page
    last: KeyHint | None = None  # at the end of the first page, if there is room
    page: int = 0


Page = tuple[tuple[Region, KeyHint], ...]


def _placed(hints: list[KeyHint], width: int, height: int) -> Page | None:
    """None if they do not fit."""
    placed, x, y = [], 1, 0
    for hint in hints:
        size = width_of(hint.key) + width_of(hint.label) + 3
        if x + size - 2 > width and x > 1:
            x, y = 1, y + 1
        if y >= height or x + size - 2 > width:
            return None
        placed.append((Region(x, y, size, 1), hint))
        x += size
    return tuple(placed)


def _with_fixed_end(page: Page, width: int, height: int) -> Page:
    """The last two hints are always the same, and stay in the corner if they can."""
    *rest, (more, more_hint), (last, last_hint) = page
    last = Region(width - last.width + 1, height - 1, last.width, 1)
    more = Region(last.x - more.width, last.y, more.width, 1)
    if any(box.overlaps(more) for box, _hint in rest):
        return page
    return (*rest, (more, more_hint), (last, last_hint))


@lru_cache(maxsize=512)
def _pages(bar: KeyBarValue, width: int, height: int) -> tuple[Page, ...]:
    """What does not fit on one page starts the next, so every key can be found in any window."""
    more = [bar.more] if bar.more else []
    waiting = list(bar.first)
    pages: list[Page] = []
    while waiting or not pages:
        count = next((n for n in range(len(waiting), 1, -1) if _placed(waiting[:n] + more, width, height)), 1)
        shown, waiting = waiting[:count], waiting[count:]
        page = None
        if not pages:
            page = _placed([*shown, *more, bar.last], width, height) if bar.last else None
            if page:
                page = _with_fixed_end(page, width, height)
            waiting += [*([bar.last] if bar.last and not page else []), *bar.others]
            waiting = [hint for hint in waiting if hint.action]
        pages.append(page or _placed(shown + more, width, height) or _placed(shown, width, height) or ())
    return tuple(pages)


def _page(bar: KeyBarValue, width: int, height: int) -> Page:
    pages = _pages(replace(bar, page=0), width, height)
    return pages[bar.page % len(pages)]


def draw_key_bar(bar: KeyBarValue, width: int, height: int) -> Lines:
    picture = Picture(bar.look, width, height, Colour.PANEL)
    for box, hint in _page(bar, width, height):
        label = Run(f" {hint.label}", Colour.STRONG if hint.main else Colour.DIM)
        picture.put(box.x, box.y, Run(hint.key, Colour.ACCENT), label)
    return picture.lines()


class KeyBar(ValueWidget[KeyBarValue]):
    draw = staticmethod(draw_key_bar)

    class Pressed(Message):
        def __init__(self, action: str) -> None:
            super().__init__()
            self.action = action

    def __init__(self) -> None:
        super().__init__()
        self._earlier: KeyBarValue | None = None
        self._changed_at = 0.0

    def show(self, value: KeyBarValue) -> None:
        if value.look.mouse and value != self.value:
            self._earlier, self._changed_at = self.value, monotonic()
        super().show(value)

    def _hint_at(self, bar: KeyBarValue | None, offset: Offset) -> KeyHint | None:
        page = _page(bar, *self.size) if bar else ()
        return next((hint for box, hint in page if box.contains_point(offset)), None)

    def on_click(self, event: events.Click) -> None:
        """A click makes no move with a hint that has only just taken another's place."""
        hint, earlier = self._hint_at(self.value, event.offset), self._hint_at(self._earlier, event.offset)
        if hint and hint.action:
            replaced = (
                earlier and earlier.action != hint.action and monotonic() - self._changed_at < SETTLE_SECONDS
            )
            if not (hint.main and replaced):
                self.post_message(self.Pressed(hint.action))
