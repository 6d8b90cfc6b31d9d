"""Changes to Textual itself, for what no subclass can reach. Importing this applies them."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any, Protocol, cast

import textual.app
import textual.message_pump
from rich.segment import Segment
from textual import constants
from textual._compositor import Compositor, ReflowResult
from textual._styles_cache import StylesCache
from textual.cache import FIFOCache, LRUCache
from textual.message import Message
from textual.message_pump import MessagePump
from textual.scrollbar import ScrollBarRender
from textual.strip import Strip

from tui.runtime.activity import Activity, MessageQueue, Metered

STRIP_CACHE_ENTRIES = 4

# Every app redirects the process's stdout and stderr, and overlapping exits lose them for good.
vars(textual.app).update(redirect_stdout=nullcontext, redirect_stderr=nullcontext)

# The host's TEXTUAL_* variables would log players' keys, press keys for them and save their screens.
vars(constants).update(DEBUG=False, LOG_FILE=None, PRESS="", SCREENSHOT_DELAY=-1, SHOW_RETURN=False)
vars(textual.app).update(parse_features=lambda _features: frozenset())

# Windows consoles have no eighths of a block.
ScrollBarRender.VERTICAL_BARS = ["▄", " "]

vars(textual.message_pump).update(Queue=MessageQueue)


class _Supervisor(Protocol):
    """What these patches need of the app."""

    activity: Activity
    _running: bool

    def charge(self, seconds: float) -> None: ...

    def recover(self, error: Exception) -> bool: ...


def _start_messages(node: MessagePump) -> None:
    """As Textual's, but the node's work counts towards its app's activity and budget."""
    app, queue = cast(_Supervisor, node.app), cast(MessageQueue, node._message_queue)
    if not app._running:
        node._closing = node._closed = True
        return
    queue.open(app.activity)
    node._task = asyncio.create_task(Metered(node._process_messages(), app.charge))
    node._task.add_done_callback(lambda _task: queue.close())


_textual_dispatch_message = MessagePump._dispatch_message


async def _dispatch_message(node: MessagePump, message: Message) -> None:
    """Any exception would end the node's loop, even one that the app only wants to tell the user about."""
    try:
        await _textual_dispatch_message(node, message)
    except Exception as error:
        if not cast(_Supervisor, node.app).recover(error):
            raise


@cache
def _handlers(node: type, name: str, message: type) -> tuple[tuple[type, str], ...] | None:
    """None if a handler has the `on` decorator, which Textual has to match against each message."""
    found = []
    for kind in node.__mro__:
        if any(issubclass(message, each) for each in vars(kind).get("_decorated_handlers") or ()):
            return None
        if method := next((each for each in (f"_{name}", name) if each in vars(kind)), None):
            found.append((kind, method))
    return tuple(found)


_textual_get_dispatch_methods = MessagePump._get_dispatch_methods


def _get_dispatch_methods(
    node: MessagePump, name: str, message: Message
) -> Iterator[tuple[type, Callable[[Message], Any]]]:
    """Textual would search a dozen classes for handlers, twice for each message."""
    handlers = _handlers(cast(type, type(node)), name, cast(type, type(message)))
    if handlers is None:
        yield from _textual_get_dispatch_methods(node, name, message)
    for kind, method in handlers or ():
        if not message._no_default_action:
            yield kind, getattr(kind, method).__get__(node, kind)


_textual_reflow = Compositor.reflow


def _reflow(compositor: Compositor, *arguments: Any) -> ReflowResult:
    """The map is new, but Textual would work it out again for the first widget that asks for its size."""
    result = _textual_reflow(compositor, *arguments)
    compositor._full_map_invalidated = False
    return result


def _init_strip(strip: Strip, segments: Iterable[Segment], cell_length: int | None = None) -> None:
    """Textual gives each strip seven caches, which few use and every garbage collection has to visit."""
    strip._segments, strip._cell_length = list(segments), cell_length
    strip._render_cache = strip._link_ids = strip._cell_count = None


def _make_strip_cache(strip: Strip, name: str) -> FIFOCache[Any, Any]:
    if not name.endswith("_cache"):
        raise AttributeError(name)
    made: FIFOCache[Any, Any] = FIFOCache(STRIP_CACHE_ENTRIES)
    setattr(strip, name, made)
    return made


_textual_divide = Strip.divide


def _divide(strip: Strip, cuts: Iterable[int]) -> Sequence[Strip]:
    """An uncut strip would cache itself, and so stay until a full garbage collection."""
    length = strip.cell_length
    cuts = [cut for cut in cuts if cut <= length]
    return (strip,) if cuts == [length] else _textual_divide(strip, cuts)


_textual_clear = LRUCache.clear


def _clear(cache: LRUCache[Any, Any]) -> None:
    """Its entries are a ring of lists, which would keep each other and their values."""
    for link in cache._cache.values():
        link.clear()
    cache._head.clear()
    _textual_clear(cache)


# Textual's cache has the widget's StylesCache in its keys, and so keeps the lines of 1,024 closed widgets.
_get_inner_outer = lru_cache(64)(partial(StylesCache.get_inner_outer.__wrapped__, None))


class _NoLog:
    """Textual makes two loggers for each message, for a console that a server never has."""

    def __getattr__(self, name: str) -> "_NoLog":
        setattr(self, name, self)
        return self

    def __call__(self, *_arguments: Any, **_options: Any) -> "_NoLog":
        return self


vars(textual.message_pump).update(log=_NoLog())

if not TYPE_CHECKING:
    MessagePump._start_messages = _start_messages
    MessagePump._dispatch_message = _dispatch_message
    MessagePump._get_dispatch_methods = _get_dispatch_methods
    Compositor.reflow = _reflow
    Strip.__init__ = _init_strip
    Strip.__getattr__ = _make_strip_cache
    Strip.divide = _divide
    LRUCache.clear = _clear
    StylesCache.get_inner_outer = staticmethod(_get_inner_outer)
