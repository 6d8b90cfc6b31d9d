"""Changes to Textual itself, for what no subclass can reach. Importing this applies them."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, Protocol, cast

import textual.app
import textual.message_pump
from textual import constants
from textual.cache import LRUCache
from textual.message import Message
from textual.message_pump import MessagePump
from textual.scrollbar import ScrollBarRender
from textual.strip import Strip

from tui.runtime.activity import Activity, MessageQueue, Metered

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
    Strip.divide = _divide
    LRUCache.clear = _clear
