"""The buttons that are on offer now, each with what pressing it posts to the screen."""

from collections.abc import Callable

from textual.message import Message

from tui.page.messages import Button


class Offers:
    """A press counts only while its id is here. An id holds all that the player saw when they pressed."""

    def __init__(self) -> None:
        self._posts: dict[str, Callable[[], Message]] = {}

    def add(self, id: str, post: Callable[[], Message]) -> str:
        self._posts[id] = post
        return id

    def button(
        self,
        name: str,
        label: str,
        post: Callable[[], Message],
        *,
        shown_for: object = "",
        key: str = "",
        style: str = "",
        repeats: bool = False,
    ) -> Button:
        """`shown_for` is the step of the game, or the dialog, after which the button means something else."""
        return Button(name, label, self.add(f"{name}|{label}|{shown_for}", post), key, style, repeats)

    def message_for(self, id: str) -> Message | None:
        post = self._posts.get(id)
        return post() if post else None
