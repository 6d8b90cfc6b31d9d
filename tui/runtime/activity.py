"""Tells when an app has nothing left to do, and what its work has cost.

Each widget handles its messages in a task of its own. A key that is posted while the last one is still
travelling can overtake it, and land in a widget that is about to lose the focus.
"""

import asyncio
from collections.abc import Callable, Coroutine, Generator, Iterable
from time import monotonic, thread_time
from typing import Any, Protocol, TypeVar

from textual.app import App
from textual.message import Message
from textual.message_pump import MessagePump

from tui.runtime.priority import loops_priority

Result = TypeVar("Result")


class Activity:
    """Counts one app's nodes that have a message waiting or in hand."""

    def __init__(self, on_idle: Callable[[], None]) -> None:
        self._on_idle = on_idle
        self._busy = 0
        self._waiter: asyncio.Future[None] | None = None

    @property
    def idle(self) -> bool:
        return not self._busy

    def begin(self) -> None:
        self._busy += 1

    def end(self) -> None:
        self._busy -= 1
        if self._busy:
            return
        if self._waiter is None:
            self._on_idle()
        elif not self._waiter.done():
            self._waiter.set_result(None)

    async def settled(self) -> None:
        """For one caller at a time. While it waits, `on_idle` is not called."""
        while self._busy:
            self._waiter = asyncio.get_running_loop().create_future()
            try:
                await self._waiter
            finally:
                self._waiter = None


class MessageQueue:
    """Takes the place of a node's queue. The node is busy whenever it is not waiting here."""

    __slots__ = ("_activity", "_messages", "_waiter")

    def __init__(self, messages: Iterable[Message | None]) -> None:
        self._messages = list(messages)  # short, and far smaller than a deque
        self._activity: Activity | None = None
        self._waiter: asyncio.Future[None] | None = None

    def open(self, activity: Activity) -> None:
        self._activity = activity
        activity.begin()

    def close(self) -> None:
        activity, self._activity = self._activity, None
        if activity and not self._waiter:
            activity.end()

    def put_nowait(self, message: Message | None) -> None:
        self._messages.append(message)
        if self._waiter and not self._waiter.cancelled():
            self._waiter.set_result(None)
            self._waiter = None
            if self._activity:
                self._activity.begin()

    async def get(self) -> Message | None:
        if not self._messages:
            self._waiter = waiter = asyncio.get_running_loop().create_future()
            if self._activity:
                self._activity.end()
            await waiter
        return self._messages.pop(0)

    def get_nowait(self) -> Message | None:
        if not self._messages:
            raise asyncio.QueueEmpty
        return self._messages.pop(0)

    def qsize(self) -> int:
        return len(self._messages)

    def empty(self) -> bool:
        return not self._messages

    def task_done(self) -> None:
        """Textual calls this, and nothing waits for it."""


class Meter:
    """Decides when an app's coroutines take their steps, and reports the processor time of each."""

    def __init__(self, charge: Callable[[float], None]) -> None:
        self.charge = charge
        self.priority = loops_priority()
        self.patient_since: float | None = monotonic()  # set while the app's work can wait for moves

    def give_way(self) -> None:
        self.patient_since = self.patient_since or monotonic()


class Metered(Coroutine[Any, Any, Result]):
    __slots__ = ("_coroutine", "_has_waited", "_meter")

    def __init__(self, coroutine: Coroutine[Any, Any, Result], meter: Meter) -> None:
        self._coroutine, self._meter, self._has_waited = coroutine, meter, False

    def send(self, value: Any = None) -> Any:
        meter = self._meter
        if meter.patient_since is None:
            meter.priority.urgent_steps += 1
        elif not self._has_waited:
            self._has_waited = True
            return next(meter.priority.wait(meter.patient_since).__await__())  # the task now waits for that
        self._has_waited, began = False, thread_time()
        try:
            return self._coroutine.send(value)
        finally:
            meter.charge(thread_time() - began)

    __next__ = send

    def throw(self, *error: Any) -> Any:
        return self._coroutine.throw(*error)

    def close(self) -> None:
        self._coroutine.close()

    def __await__(self) -> Generator[Any, Any, Result]:
        return self  # type: ignore[return-value]


class Supervisor(Protocol):
    activity: Activity
    meter: Meter

    def recover(self, error: Exception) -> bool: ...


def supervise(node: MessagePump, app: Supervisor) -> MessageQueue:
    """Makes this one node count towards its app's activity and budget. Textual's classes stay as they are."""
    kind, earlier = type(node), vars(node).get("_message_queue", MessageQueue(()))
    queue = MessageQueue(earlier.get_nowait() for _ in range(earlier.qsize()))

    async def run() -> None:
        try:
            await kind._process_messages(node)
        finally:
            queue.close()

    def start() -> Coroutine[Any, Any, None]:
        queue.open(app.activity)
        return Metered(run(), app.meter)

    async def dispatch(message: Message) -> None:
        """Any exception would end the node's loop, even one that the app only wants to report."""
        try:
            await kind._dispatch_message(node, message)
        except Exception as error:
            if not app.recover(error):
                raise

    vars(node).update(_message_queue=queue, _dispatch_message=dispatch)
    if not isinstance(node, App):  # whose loop `run_async` starts
        vars(node).update(_process_messages=start)
    return queue
